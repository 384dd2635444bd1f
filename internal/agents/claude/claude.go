// Package claude models how Claude Code finds, reads and sends skills.
package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/core/plugin"
	"skillbench/preview"
)

const defaultModel = "claude-opus-5-6"

// Profile is Claude Code.
var Profile = &survey.Profile{
	ID:      "claude-code",
	Name:    "Claude Code",
	Version: "2.1.358",
	Options: []survey.Option{
		{Key: "model", Default: defaultModel, Help: "the model, which sets the catalog's budget"},
		survey.ContextOption,
		{Key: "add-dir", Help: "a folder given with --add-dir (repeatable)"},
		{Key: "plugin-dir", Help: "a folder given with --plugin-dir (repeatable)"},
		{Key: "effort", Default: "medium", Help: "the value of ${CLAUDE_EFFORT}"},
		{Key: "agents", Help: "the JSON given with --agents"},
		{
			Key:     "mode",
			Default: "interactive",
			Help:    "how the agent is started; with -p it is headless, and a prompt loads only its first skill",
			Values:  []string{"interactive", "headless"},
		},
		survey.EtcOption,
	},
	Steps: survey.Steps{
		Load: load, Parse: parse, Invoke: invoke, Request: firstRequest, Turn: turn, TurnPlugin: turnPlugin,
	},
	Facts:      facts,
	Launcher:   launcher,
	Logs:       logFormat,
	PluginHost: plugin.Claude,
}

const (
	managedScope survey.Scope = "managed"
	pluginScope  survey.Scope = "plugin"
)

// place is a view with Claude Code's own folders.
type place struct {
	view *survey.View
	// config is the user's folder, and managed is the administrator's.
	config, managed string
}

func placeOf(v *survey.View) place {
	return place{
		view:    v,
		config:  v.AgentHome(),
		managed: filepath.Join(v.Etc(), "claude-code"),
	}
}

// loader collects the copies of one view, in their order of precedence.
type loader struct {
	place
	settings settings
	reach    survey.Reach
	copies   []*survey.Copy
	// suffixes end the catalog entries of skills that were renamed.
	suffixes map[*survey.Copy]preview.Segment
	// described are the commands that a manifest gives a description.
	described map[*survey.Copy]bool
}

func load(v *survey.View) {
	reach := survey.Reach{Depth: 1, Hidden: true, Dependencies: true, FileLinks: true, Order: survey.LocaleOrder()}
	l := loader{
		place:     placeOf(v),
		reach:     reach,
		suffixes:  map[*survey.Copy]preview.Segment{},
		described: map[*survey.Copy]bool{},
	}
	l.settings = l.readSettings()
	l.addSkills(managedScope, filepath.Join(l.managed, ".claude/skills"))
	l.copies = append(l.copies, v.SearchHome(survey.Home, filepath.Join(l.config, "skills"), reach)...)
	for _, dir := range v.Upward() {
		l.addSkills(survey.Project, filepath.Join(dir, ".claude/skills"))
	}
	for _, dir := range v.Options("add-dir") {
		l.addFolder(v.Env.Abs(dir))
	}
	l.addCommands(survey.Home, filepath.Join(l.config, "commands"))
	for _, dir := range v.Upward() {
		l.addCommands(survey.Project, filepath.Join(dir, ".claude/commands"))
	}
	l.copies = v.Distinct(l.copies)
	l.addPlugins()
	l.copies = l.settleNames(append(l.copies, builtins(v)...))
	l.dropTakenAliases()
	l.buildCatalog()
}

func (l *loader) addSkills(scope survey.Scope, root string) {
	l.copies = append(l.copies, l.view.Search(scope, root, l.reach)...)
}

// addFolder adds the skills of a folder given with --add-dir. Beside a project
// skill of its name, a skill stays under a longer name and with a note on its scope.
func (l *loader) addFolder(dir string) {
	label := filepath.Base(dir)
	for _, c := range l.view.Search(survey.Added, filepath.Join(dir, ".claude/skills"), l.reach) {
		inProject := slices.ContainsFunc(l.copies, func(other *survey.Copy) bool {
			return other.Name == c.Name && other.Origin.Scope == survey.Project
		})
		if inProject {
			l.suffixes[c] = survey.Prose(101 + 2*len(label) + len(c.Name))
			c.Name = label + ":" + c.Name
		}
		l.copies = append(l.copies, c)
	}
}

// addCommands adds the older command files, among which grp/cmd.md is named grp:cmd.
func (l *loader) addCommands(scope survey.Scope, root string) {
	isNew := l.view.AddRoot(root)
	if !isNew {
		return
	}
	origin := survey.Origin{Scope: scope, Kind: survey.Command}
	var found []*survey.Copy
	for _, file := range markdownFiles(l.view.Env.Files, root) {
		found = append(found, survey.NewCopy(origin, root, file, l.view.Env.Files.Real(file)))
	}
	commands := l.view.Read(found)
	for _, c := range commands {
		relative, _ := paths.Within(root, c.Path)
		c.Name = strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(relative, ".md")), "/", ":")
		c.Alias = ""
	}
	slices.SortStableFunc(commands, func(a, b *survey.Copy) int { return l.reach.Order(a.Name, b.Name) })
	l.copies = append(l.copies, commands...)
}

// settleNames keeps the first copy of each name. A plugin's command that the model is not offered still answers to
// the typed name, but the catalog then lists the skill of that name.
func (l *loader) settleNames(copies []*survey.Copy) []*survey.Copy {
	first := map[string]*survey.Copy{}
	stands := map[*survey.Copy]bool{}
	for _, c := range copies {
		command := first[c.Name]
		if command == nil {
			first[c.Name] = c
		} else if l.isUnlistedCommand(command) && c.Origin.Kind == survey.Skill {
			stands[command] = true
			const format = "runs the command %s when /%s is typed, and not this skill"
			c.Notef(survey.Ambiguous, 0, format, command.Path, c.Name)
		}
	}
	rivals := slices.DeleteFunc(slices.Clone(copies), func(c *survey.Copy) bool { return stands[c] })
	for _, winner := range survey.FirstWinsBy(rivals, reasonToWin) {
		stands[winner] = true
		for loser := range winner.Rivals() {
			loser.MaskedFor(decidingRule(winner, loser))
		}
	}
	return slices.DeleteFunc(copies, func(c *survey.Copy) bool { return !stands[c] })
}

func reasonToWin(winner *survey.Copy) string {
	switch {
	case winner.Plugin == nil:
		return "managed skills beat those in the home folder, the home folder beats the project, " +
			"and a nearer project folder beats one further up"
	case winner.Origin.Kind == survey.Command:
		return "a plugin's commands are read before its skills, and the first one with a name wins"
	}
	return "when a plugin has several skills with one name, the first one wins"
}

// decidingRule picks from the order of precedence the one rule that lets a copy mask another.
func decidingRule(winner, loser *survey.Copy) string {
	switch {
	case winner.Plugin != nil:
		return reasonToWin(winner)
	case loser.Plugin != nil:
		return "your own skills and commands beat those of a plugin"
	case winner.Origin.Kind != loser.Origin.Kind:
		return "a skill beats a slash command"
	case winner.Root == loser.Root:
		return "in one folder, the copy that is read first wins"
	case winner.Origin.Scope == managedScope:
		return "managed skills beat all others"
	case winner.Origin.Scope == survey.Home && loser.Origin.Scope == survey.Added:
		return "the home folder beats an added folder"
	case winner.Origin.Scope == survey.Home:
		return "the home folder beats the project"
	case winner.Origin.Scope == survey.Added:
		return "the folder that was added first wins"
	}
	return "a nearer project folder beats one further up"
}

func (l *loader) isUnlistedCommand(c *survey.Copy) bool {
	return c.Plugin != nil && c.Origin.Kind == survey.Command && (c.Manual || !l.isDescribed(c))
}

// dropTakenAliases removes each alias that is a skill's name, or an earlier skill's alias.
func (l *loader) dropTakenAliases() {
	taken := map[string]bool{}
	for _, c := range l.copies {
		taken[c.Name] = true
	}
	for _, c := range l.copies {
		if taken[c.Alias] {
			c.Alias = ""
		}
		taken[c.Alias] = true
	}
}

// markdownFiles returns the Markdown files at and below a folder. It follows no link to a folder below it.
func markdownFiles(files tree.Tree, dir string) []string {
	var found []string
	entries, _ := files.ReadDir(dir) // A folder that cannot be read has no commands.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); entry.IsDir() {
			found = append(found, markdownFiles(files, path)...)
		} else if strings.HasSuffix(path, ".md") {
			found = append(found, path)
		}
	}
	return found
}
