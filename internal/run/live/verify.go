package live

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// Comparison is a real agent's first request against the one that its profile gives for the same files.
type Comparison struct {
	// Version is that of the program which was started.
	Version string `json:"agent_version"`
	// Entries counts those of the real catalog, and Builtins how many of them are the agent's own skills.
	Entries  int `json:"entries"`
	Builtins int `json:"builtins"`
	// Files counts the instruction files, imports and subagents that were compared.
	Files int `json:"files"`
	// Diff leads from our request to the real one, and is "" if they match. If only the order differs, there are no
	// Differences.
	Differences []Difference `json:"differences"`
	Diff        string       `json:"diff"`
	// Notes say what the comparison does not cover.
	Notes []string `json:"notes"`
}

// Verify copies the skills, instruction files and subagents of a view into a temporary home folder and project, and
// starts the agent there against a recorder. Of the user's settings the agent gets only the keys that bear on these.
func (p *Program) Verify(ctx context.Context, view *survey.View, timeout time.Duration) (Comparison, error) {
	if err := ctx.Err(); err != nil {
		return Comparison{}, err
	}
	folder, err := newScratch()
	if err != nil {
		return Comparison{}, err
	}
	defer folder.remove()
	untilRecorded, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	recorder, err := startRecorder(func() { stop(errEnough) })
	if err != nil {
		return Comparison{}, err
	}
	defer recorder.close()

	files := &mirror{scratch: folder, visited: map[string]bool{}}
	files.copyView(view, p.Profile.Launcher)
	shown, err := view.FirstRequest(survey.Ask{})
	if err != nil {
		return Comparison{}, err
	}
	notes := files.copyRequest(view, shown, p.Profile.Launcher.Recording)
	begin, env, optionNotes := p.prepareRecording(files, view, recorder.url)
	notes = append(notes, optionNotes...)
	if files.err != nil {
		return Comparison{}, fmt.Errorf("the files cannot be copied: %w", files.err)
	}
	begin.timeout = timeout
	copied := p.Profile.Load(env) // The agent adds files of its own once it runs.
	ours, err := copied.FirstRequest(survey.Ask{})
	if err != nil {
		return Comparison{}, err
	}
	if note := noteOnSettings(view, copied); note != "" {
		notes = append(notes, note)
	}
	result := Comparison{Notes: notes}
	if result.Version, err = p.version(ctx, begin); err != nil {
		return result, err
	}
	err = p.run(untilRecorded, begin)
	request := recorder.request.Load()
	if request == nil {
		return result, cmp.Or(err, fmt.Errorf("%s ended without sending a request to skillbench's recorder",
			p.Profile.Name))
	}
	p.compare(&result, copied, ours, *request, files)
	return result, nil
}

// prepareRecording writes the agent's settings. It returns how to start the agent, and the same for its profile.
func (p *Program) prepareRecording(files *mirror, view *survey.View, url string) (start, survey.Env, []string) {
	user := view.Env
	r := p.Profile.Launcher.Recording
	place := paths.Place{Dir: files.follow(user.Dir), Home: files.follow(user.Home)}
	temporary := files.makeDir(files.path("tmp"))
	variables := append(filled(r.Variables, "{url}", url),
		"HOME="+place.Home, "USERPROFILE="+place.Home, "TMPDIR="+temporary, "TEMP="+temporary, "LANG=C.UTF-8",
		"HTTP_PROXY="+url, "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1",
	)
	home := view.AgentHome()
	if variable := p.Profile.Settings.Variable; user.Getenv(variable) != "" {
		variables = append(variables, variable+"="+files.makeDir(files.follow(home)))
	}
	files.copySettings(view, r, home, url)
	pluginArgs, options := files.loadPlugins(p.Profile.Launcher.PluginFlag)
	args := slices.Concat(r.Args, pluginArgs)
	var notes []string
	for _, option := range user.Options {
		key, value, _ := strings.Cut(option, "=")
		if given := slices.Concat(r.Options[key], r.Options[option]); given != nil {
			args = append(args, filled(given, "{value}", value)...)
			options = append(options, option)
		} else if slices.ContainsFunc(p.Profile.Options, func(o survey.Option) bool { return o.Key == key }) {
			notes = append(notes, "The option "+option+" was left out on both sides.")
		}
	}
	options = append(options, "mode=headless") // That is how the agent is started.
	env := survey.Env{Place: place, Getenv: lookUpIn(variables), Options: options}
	return start{dir: place.Dir, args: args, variables: variables}, env, notes
}

// lookUpIn returns a Getenv for a list of NAME=VALUE, in which the last of a name counts.
func lookUpIn(variables []string) func(string) string {
	return func(name string) string {
		for _, variable := range slices.Backward(variables) {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}
}

// noteOnSettings returns "" unless settings or variables that are not copied change which skills there are.
func noteOnSettings(view, copied *survey.View) string {
	names := func(v *survey.View) []string {
		var names []string
		for _, c := range v.Skills {
			names = append(names, c.Name)
		}
		slices.Sort(names)
		return names
	}
	if slices.Equal(names(view), names(copied)) && view.Catalog.Budget == copied.Catalog.Budget {
		return ""
	}
	const format = "Some of your settings and variables are not copied, or do not count in a headless run, so both " +
		"sides had %s. With all of them the agent has %s, and its budget may differ."
	return fmt.Sprintf(format, words.Count(len(copied.Skills), "skill"), words.Count(len(view.Skills), "skill"))
}

var versionNumber = work.LazyRegexp(`\d+\.\d+\.\d+(?:-[\w.]*\w)?`)

func (p *Program) version(ctx context.Context, s start) (version string, err error) {
	s.args = []string{"--version"}
	s.onLine = func(line []byte) bool {
		version = string(versionNumber().Find(line))
		return version != ""
	}
	if err = p.run(ctx, s); err == nil && version == "" {
		err = fmt.Errorf("%s --version prints no version, so that program may not be %s", p.Path, p.Profile.Name)
	}
	return version, err
}

func (p *Program) compare(
	result *Comparison, copied *survey.View, shown *survey.Request, request []byte, files *mirror,
) {
	r := p.Profile.Launcher.Recording
	ours, real := toCompare(r, copied, r.Layout.EntriesIn(request))
	// A bug report should name neither the temporary folder nor the user.
	places := []string{copied.Env.Dir, ".", copied.Env.Home, "~"}
	if len(copied.Env.Home) > len(copied.Env.Dir) {
		places = []string{copied.Env.Home, "~", copied.Env.Dir, "."}
	}
	shorten := strings.NewReplacer(append(places, files.at(""), "")...)
	for _, entries := range [][]launch.Entry{ours, real} {
		for i := range entries {
			entries[i].Text = shorten.Replace(entries[i].Text)
		}
	}
	result.Entries = len(real)
	for _, c := range copied.Builtins {
		if slices.ContainsFunc(real, func(e launch.Entry) bool { return e.Name == c.Name }) {
			result.Builtins++
		}
	}
	result.Differences = differences(ours, real)
	others, count := compareRequest(copied, shown, wireOf(request), files.copied)
	result.Files = count
	for _, d := range others {
		d.Ours, d.Real = shorten.Replace(d.Ours), shorten.Replace(d.Real)
		result.Differences = append(result.Differences, d)
		ours = append(ours, launch.Entry{Text: "== " + d.Name + "\n" + d.Ours})
		real = append(real, launch.Entry{Text: "== " + d.Name + "\n" + d.Real})
	}
	from := fmt.Sprintf("skillbench's profile of %s %s", p.Profile.Name, p.Profile.Version)
	to := fmt.Sprintf("%s %s on %s/%s", p.Profile.Name, result.Version, runtime.GOOS, runtime.GOARCH)
	result.Diff = diff.Unified(from, to, joined(ours), joined(real))
}

// Record is what is remembered of the last time that an agent was verified.
type Record struct {
	AgentVersion string    `json:"agent_version"`
	Time         time.Time `json:"time"`
	Matches      bool      `json:"matches"`
	Entries      int       `json:"entries"`
}

// Records returns the folder that has the record of each agent, under its ID.
func Records(getenv func(string) string) store.Folder[Record] {
	return store.Of[Record](getenv, "verified")
}
