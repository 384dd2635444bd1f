package app

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/format/origin"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// PluginSummary is a plugin as one agent's manifests describe it.
type PluginSummary struct {
	layers.Plugin
	SkillCount   int `json:"skills"`
	CommandCount int `json:"commands"`
	// Outdated says how an installed copy falls behind its marketplace's clone.
	Outdated string `json:"outdated,omitempty"`
}

// PluginsReport lists the plugins of a snapshot.
type PluginsReport struct {
	Plugins []PluginSummary `json:"plugins"`
}

// Plugins lists the plugins in order of name. Remote ones are among them, and are never fetched.
func Plugins(s *layers.Snapshot) PluginsReport {
	var report PluginsReport
	origins := origin.NewFinder(s)
	for _, p := range s.Plugins() {
		commands := len(p.Commands) + len(p.TOMLCommands)
		summary := PluginSummary{Plugin: *p, SkillCount: len(p.Skills), CommandCount: commands}
		summary.Outdated = origins.OfPlugin(p).Outdated
		report.Plugins = append(report.Plugins, summary)
	}
	slices.SortStableFunc(report.Plugins, func(a, b PluginSummary) int { return strings.Compare(a.Name, b.Name) })
	return report
}

// NotRead says in sentences which skills the layers name or hold, and yet leave out.
func NotRead(s *layers.Snapshot, names OptionNames) []string {
	var notes, remote []string
	if count := len(s.SetAside()); count > 0 {
		const format = "Left out as test fixtures, skeletons or backups: %s. Pass %s to read them too."
		notes = append(notes, fmt.Sprintf(format, words.Count(count, "skill"), names.Of(ReadAll)))
	}
	short := func(files []string) (names []string) {
		for _, file := range files {
			names = append(names, query.Place(s).Short(file))
		}
		return names
	}
	const mostNamed = 3
	if ignored := short(s.Ignored()); ignored != nil {
		const format = "Left out because git ignores them: the skills in %s. Pass %s to read them too."
		notes = append(notes, fmt.Sprintf(format, words.Some(ignored, mostNamed, "other folder"), names.Of(ReadAll)))
	}
	if unused := short(s.UnusedManifests()); unused != nil {
		const format = "Manifests that are not in use, and so neither are their layers: %s. Pass %s to choose one."
		notes = append(notes, fmt.Sprintf(format, words.Some(unused, mostNamed, "other"), names.Of(ChooseManifest)))
	}
	for _, p := range s.Plugins() {
		if p.Remote != "" && !slices.Contains(remote, p.Name) {
			remote = append(remote, p.Name)
		}
	}
	if len(remote) > mostNamed {
		remote = append(remote[:mostNamed], "and "+words.Number(len(remote)-mostNamed)+" more")
	}
	if remote != nil {
		const format = "Remote plugins are never fetched: %s. The command skillbench plugins lists their sources."
		notes = append(notes, fmt.Sprintf(format, strings.Join(remote, ", ")))
	}
	return notes
}

// NothingFound says where skills were looked for, for when there are none.
func NothingFound(s *layers.Snapshot) string {
	var folders []string
	for _, root := range s.Roots() {
		short := query.Place(s).Short(root.Path)
		switch {
		case root.Kind == layers.Searched && short == ".":
			folders = append(folders, "anywhere below the current folder")
		case root.Kind == layers.Searched:
			folders = append(folders, "anywhere below "+short)
		case root.Layer != layers.Bundled:
			folders = append(folders, short)
		}
	}
	return "No skills of your own were found. skillbench looked in " + strings.Join(folders, ", ") + "."
}
