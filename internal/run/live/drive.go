package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/work"
	"skillbench/internal/core/plugin"
	"skillbench/internal/run/evals"
	"skillbench/model"
)

// mostToolCalls is how long a model may look around. If it has not loaded the skill by then, that is a miss.
const mostToolCalls = 12

// Driver answers trigger cases in a real agent, which has the user's home folder, variables and account.
type Driver struct {
	program *Program
	options DriveOptions
	// installed is what the agent has in a project without skills.
	installed *survey.View
}

// DriveOptions say how a Driver starts its agent.
type DriveOptions struct {
	Home string
	// Variables are the user's, as NAME=VALUE.
	Variables []string
	// Model is the agent's own choice if it is "".
	Model   string
	Timeout time.Duration
}

// NewDriver starts nothing. The program's agent must be among Drivable.
func NewDriver(program *Program, options DriveOptions) *Driver {
	options.Variables = outsideGit(options.Variables)
	d := &Driver{program: program, options: options}
	d.installed = d.viewFrom(filepath.Join(string(filepath.Separator), "skillbench-empty-project"), nil)
	return d
}

// outsideGit drops the variables that name the checkout in a git hook. An agent would take it for its project.
func outsideGit(variables []string) []string {
	return slices.DeleteFunc(slices.Clone(variables), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_WORK_TREE=")
	})
}

func (d *Driver) viewFrom(dir string, options []string) *survey.View {
	place := paths.Place{Dir: dir, Home: d.options.Home}
	return d.program.Profile.Load(survey.Env{Place: place, Getenv: lookUpIn(d.options.Variables), Options: options})
}

// Name implements evals.Answerer.
func (d *Driver) Name() string {
	return strings.TrimSpace(d.program.Profile.Name + " " + d.options.Model)
}

// Identity implements evals.Answerer. An update of the agent changes it, and so does a change in its installed skills.
func (d *Driver) Identity() string {
	parts := []string{"drive", d.Name(), paths.Real(d.program.Path), d.installed.Catalog.Text.String()}
	if info, err := os.Stat(d.program.Path); err == nil {
		parts = append(parts, fmt.Sprint(info.Size(), info.ModTime().Unix()))
	}
	return strings.Join(parts, "\n")
}

// Cost implements evals.Answerer. One start of the agent counts as one call. Its own instructions are not counted.
func (d *Driver) Cost(q evals.Question) evals.Estimate {
	return evals.Estimate{Calls: 1, MostCalls: 1, Tokens: tokens.Estimate(len(q.Catalog.Text) + len(q.Query))}
}

// Limits says in sentences what a run cannot do, and what of the user's own the agent may still start.
func (p *Program) Limits() string {
	const usual = "Each run has a temporary project, and the model's tools only read. "
	if left := p.Profile.Launcher.Driving.LeftOn; left != "" {
		const format = "Its switches for hooks and plugins are off, but %s may still %s."
		return usual + fmt.Sprintf(format, p.Profile.Name, left)
	}
	return usual + "Your hooks, plugins and MCP servers are off."
}

// Sends returns the user's own files that the agent puts into every request, imports included. A run copies no
// instruction file, but the agent finds those in the home folder and above the temporary project.
func (d *Driver) Sends() []string {
	view := d.viewFrom(filepath.Join(paths.Real(os.TempDir()), "skillbench-agent", launch.ProjectFolder), nil)
	request, _ := view.FirstRequest(survey.Ask{}) // Only a request for a subagent can fail.
	var files []string
	for _, part := range request.Parts {
		if short := d.installed.Env.Short(part.Path); part.Path != "" && !slices.Contains(files, short) {
			files = append(files, short)
		}
	}
	return files
}

// Warnings names the installed copies of a skill, which the agent has beside the one under test.
func (d *Driver) Warnings(skill *model.Skill) []string {
	var warnings []string
	for _, c := range d.installed.Skills {
		if c.Plugin != nil || c.Origin.Scope == survey.Extension {
			continue // The user's plugins are off.
		}
		name := c.Name
		isNamesake := name == skill.OwnName() || name == skill.Folder() || c.Declares(skill.OwnName())
		if (isNamesake || c.Description == skill.Description) && !c.Manual && c.Real != paths.Real(skill.Path) {
			const format = "%s also has an installed copy of %s, %s, which could be triggered instead; " +
				"move the installed copy away to test only this one"
			warnings = append(warnings,
				fmt.Sprintf(format, d.program.Profile.Name, skill.Name, d.installed.Env.Short(c.Path)))
		}
	}
	return warnings
}

var typedCommand = work.LazyRegexp(`^\s*(?:/[\w:.-]+(?:\s|$)|!)`)

// Answer implements evals.Answerer. It ends the agent as soon as the model asks for the skill.
func (d *Driver) Answer(ctx context.Context, q evals.Question) (evals.Answer, error) {
	if typedCommand().MatchString(q.Query) {
		const message = "the agent would take this request for a command, and not pass it to its model"
		return evals.Answer{}, errors.New(message)
	}
	folder, err := newScratch()
	if err != nil {
		return evals.Answer{}, err
	}
	defer folder.remove()
	begin, w, err := d.prepare(folder, q)
	if err != nil {
		return evals.Answer{}, err
	}
	if err := q.Spend(); err != nil {
		return evals.Answer{}, err
	}
	begin.onLine = func(line []byte) bool { return w.take(d.program.Profile.Launcher.Driving.Read(line)) }
	err = d.program.run(ctx, begin)
	switch agent := d.program.Profile.Name; {
	case w.isDecided():
		return w.answer, nil
	case w.failure != "":
		return w.answer, fmt.Errorf("%s failed: %s", agent, w.failure)
	case err == nil && !w.isAnswered:
		return w.answer, fmt.Errorf("%s ended, and its output shows no answer", agent)
	}
	return w.answer, err
}

// prepare makes a project with the catalog's skills, and none of their other files.
func (d *Driver) prepare(folder *scratch, q evals.Question) (start, *watcher, error) {
	how := d.program.Profile.Launcher.Driving
	project := folder.path(launch.ProjectFolder)
	folder.makeRepository(project)
	for name, text := range how.Config {
		folder.write(folder.path(name), []byte(strings.ReplaceAll(text, "{plugins}", d.pluginsOff())))
	}
	target := d.place(folder, q.Target.Skill) // It comes first, so it has the folder of its name.
	for _, offered := range q.Catalog.Skills {
		d.place(folder, offered.Skill)
	}
	if folder.err != nil {
		return start{}, nil, fmt.Errorf("the skills cannot be copied: %w", folder.err)
	}
	pluginArgs, options := folder.loadPlugins(d.program.Profile.Launcher.PluginFlag)
	w, err := newWatcher(d.viewFrom(project, options), target)
	begin := start{
		dir:       project,
		args:      slices.Concat(filled(how.Args, "{dir}", folder.dir), pluginArgs),
		variables: slices.Concat(d.options.Variables, how.Variables),
		input:     q.Query,
		timeout:   d.options.Timeout,
	}
	if d.options.Model != "" {
		begin.args = append(begin.args, filled(launch.ModelOption, "{value}", d.options.Model)...)
	}
	return begin, w, err
}

// pluginsOff returns a JSON object that has each of the user's plugins as false.
func (d *Driver) pluginsOff() string {
	off := map[string]bool{}
	if name := d.program.Profile.Launcher.Driving.PluginSettings; name != "" {
		for _, said := range plugin.Switches(d.installed.Env.Files, filepath.Join(d.installed.AgentHome(), name)) {
			off[said.ID] = false
		}
	}
	return string(encode.JSON(off))
}

// place writes a skill where the agent finds it, unless another has that place. It returns the path, or "".
func (d *Driver) place(folder *scratch, skill *model.Skill) string {
	hasPlugins := d.program.Profile.Launcher.PluginFlag != ""
	contents, err := skill.Contents()
	if err != nil || skill.FileKind().NamedByPlace && !hasPlugins {
		return ""
	}
	dir := folder.path(launch.ProjectFolder, d.program.Profile.Launcher.Driving.Folder)
	if skill.Plugin != "" && hasPlugins {
		dir = folder.plugin(skill.Plugin)
	}
	path, data := skillFile(dir, skill.Folder()), contents.Data
	switch {
	case skill.FileKind().NamedByPlace:
		path = commandFile(dir, skill.Command)
	case !strings.EqualFold(skill.FileName(), filepath.Base(path)): // No agent reads the other dialects.
		path = skillFile(dir, skill.OwnName())
		const format = "---\nname: %s\ndescription: %s\n---\n%s\n"
		data = fmt.Appendf(nil, format, encode.JSON(skill.OwnName()), encode.JSON(skill.Description), contents.Body)
	}
	if !paths.Exists(path) {
		folder.write(path, data)
	}
	return path
}
