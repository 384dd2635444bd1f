package agents

import (
	"cmp"

	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/tree"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Skim returns views from the top of a project, with its plugins for Claude Code as if installed. They are for asking
// what becomes of instruction files, subagents and hooks, so they have no catalog. Only Claude Code's view has skills,
// which its subagents preload and which may hide its commands.
func Skim(s *layers.Snapshot, of ...*survey.Profile) []*survey.View {
	options := s.Options()
	env := survey.Env{
		Place:  query.Place(s),
		Getenv: options.Getenv,
		Files:  tree.Tree{Dir: options.Revision.Dir, Files: options.Revision.Files},
	}
	env.Dir = cmp.Or(s.Top(), env.Dir)
	if env.Getenv == nil {
		env.Getenv = func(string) string { return "" }
	}
	views := make([]*survey.View, len(of))
	for i, p := range of {
		views[i] = &survey.View{Profile: p, Env: env}
		if p == claude.Profile {
			views[i] = survey.Take(withPlugins(env, s), query.Skills(s), p).Views[0]
			views[i].Catalog = survey.Catalog{}
		}
	}
	return views
}

// withPlugins installs the project's own plugins for Claude Code, and none of its loose skills.
func withPlugins(env survey.Env, s *layers.Snapshot) survey.Env {
	var names []string
	for _, p := range s.Plugins() {
		if p.Host == plugin.Claude && p.Dir != "" && !p.Installed && query.Holds(s, p.Dir) {
			names = append(names, p.Name)
		}
	}
	if names != nil {
		env.Installation, _ = survey.NewInstallation(names, s) // It fails only for a plugin that is not the project's.
	}
	return env
}
