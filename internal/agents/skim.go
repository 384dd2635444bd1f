package agents

import (
	"cmp"
	"slices"

	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Skim returns views from the top of a project, with its plugins for Claude Code as if installed. They are for asking
// what becomes of instruction files, subagents and hooks, so they have no catalog. Only Claude Code's view has skills,
// and only where they matter, since loading them is the slow part.
func Skim(s *layers.Snapshot, of ...*survey.Profile) []*survey.View {
	env := envOf(s)
	views := make([]*survey.View, len(of))
	for i, p := range of {
		views[i] = &survey.View{Profile: p, Env: env}
		if p == claude.Profile && skillsMaySurprise(s) {
			views[i] = survey.Skim(withPlugins(env, s), query.Skills(s), p)
		}
	}
	return views
}

// envOf returns the surroundings of an agent that starts at the top of a project.
func envOf(s *layers.Snapshot) survey.Env {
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
	return env
}

// skillsMaySurprise reports whether a project has a plugin, a subagent that may preload a skill, or a skill that may
// hide one of Claude Code's commands.
func skillsMaySurprise(s *layers.Snapshot) bool {
	commands := words.SetOf(claude.Profile.Commands)
	isSubagent := func(c layers.Copy) bool { return c.Skill.FileKind().Started }
	mayHide := func(skill *model.Skill) bool { return commands[skill.OwnName()] || commands[skill.Folder()] }
	return len(s.Plugins()) > 0 || slices.ContainsFunc(s.Documents(), isSubagent) ||
		slices.ContainsFunc(query.EverySkill(s), mayHide)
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
