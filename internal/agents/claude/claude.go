// Package claude models how Claude Code finds, reads and sends skills.
package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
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
		survey.EtcOption,
	},
	Steps: survey.Steps{Load: load, Parse: parse, Invoke: invoke},
}

const (
	managedScope survey.Scope = "managed"
	pluginScope  survey.Scope = "plugin"
)

// loader collects the copies of one view, in their order of precedence.
type loader struct {
	view *survey.View
	// config is the user's folder, and managed is the administrator's.
	config, managed string
	reach           survey.Reach
	copies          []*survey.Copy
	// suffixes end the catalog entries of skills that were renamed.
	suffixes map[*survey.Copy]preview.Segment
}

func load(v *survey.View) {
	reach := survey.Reach{Depth: 1, Hidden: true, Dependencies: true, FileLinks: true, Order: survey.LocaleOrder()}
	l := loader{
		view:     v,
		config:   v.Home("CLAUDE_CONFIG_DIR", ".claude"),
		managed:  filepath.Join(v.Etc(), "claude-code"),
		reach:    reach,
		suffixes: map[*survey.Copy]preview.Segment{},
	}
	l.addSkills(managedScope, filepath.Join(l.managed, ".claude/skills"))
	l.addSkills(survey.Home, filepath.Join(l.config, "skills"))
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
	for _, dir := range l.pluginFolders() {
		l.addPlugin(dir)
	}
	const precedence = "managed beats home, home beats project, and a nearer folder one further up"
	l.copies = append(v.Distinct(l.copies), builtins(v)...)
	l.copies = survey.FirstWins(l.copies, precedence)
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
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".md") {
			file := filepath.Join(root, path)
			found = append(found, survey.NewCopy(origin, root, file, paths.Real(file)))
		}
		return nil
	})
	for _, c := range l.view.Read(found) {
		relative, _ := paths.Within(root, c.Path)
		c.Name = strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(relative, ".md")), "/", ":")
		c.Alias = ""
		l.copies = append(l.copies, c)
	}
}

// pluginFolders returns the plugins given with --plugin-dir, and then those among the user's skills.
func (l *loader) pluginFolders() []string {
	inHome, _ := filepath.Glob(filepath.Join(l.config, "skills", "*", survey.PluginManifestDir))
	var dirs []string
	for _, dir := range slices.Concat(l.view.Options("plugin-dir"), inHome) {
		dirs = append(dirs, l.view.Env.Abs(strings.TrimSuffix(dir, survey.PluginManifestDir)))
	}
	return dirs
}

func (l *loader) addPlugin(dir string) {
	plugin := survey.ReadPlugin(dir)
	if plugin == nil {
		plugin = &survey.Plugin{Name: filepath.Base(dir), Dir: dir}
	}
	root := filepath.Join(dir, "skills")
	// The search of the home folder may have dropped these files as too deep.
	l.view.Forget(root)
	for _, c := range l.view.Search(pluginScope, root, l.reach) {
		plugin.Adopt(c)
		l.copies = append(l.copies, c)
	}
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
