package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// sortOut divides the skills, as the given plugins see them, into those that one of them ships, those that are loose,
// and those that no user gets. Of the last it gives the reasons, by their real paths.
func (in *Installation) sortOut(
	plugins []*plugin.Plugin, host plugin.Host,
) (shipped, loose []installable, leftOut map[string]string) {
	isShipped, isForHost := map[string]bool{}, map[string]bool{}
	owners := map[string]*plugin.Plugin{}
	for _, p := range plugins {
		for _, item := range slices.Concat(p.Skills, p.Commands) {
			isShipped[item.Real] = true
			isForHost[item.Real] = isForHost[item.Real] || p.Host == host
		}
		for _, dir := range append([]string{p.Dir}, p.Outside...) {
			owners[in.files.Real(dir)] = p
		}
	}
	leftOut = map[string]string{}
	for _, skill := range in.skills {
		// The host's own plugin may ship a copy that the layers fold into the skill.
		repeats := in.repeats[skill.path]
		at := slices.IndexFunc(repeats, func(repeat installable) bool { return isForHost[repeat.real] })
		if at >= 0 && !isForHost[skill.real] {
			shipped = append(shipped, repeats[at])
			leftOut[skill.real] = "its plugin ships another copy, " + repeats[at].path
		} else if isShipped[skill.real] {
			shipped = append(shipped, skill)
		} else if reason := in.reasonToLeaveOut(skill, owners); reason != "" {
			leftOut[skill.real] = reason
		} else {
			loose = append(loose, skill)
		}
	}
	return shipped, loose, leftOut
}

// reasonToLeaveOut is for a skill that no plugin ships. It returns "" if the skill is loose.
func (in *Installation) reasonToLeaveOut(skill installable, owners map[string]*plugin.Plugin) string {
	if len(in.Only) > 0 {
		return in.notAskedFor
	}
	dirs := skill.above()
	for _, dir := range dirs {
		if p := owners[dir]; p != nil {
			return "it lies in the plugin " + p.Name + ", whose manifest does not ship it"
		}
	}
	if liesInAny(in.unusable, skill.path) {
		return "it lies in a marketplace whose manifest has an error"
	}
	// PLUGIN/skills/NAME inside a marketplace is a plugin's skill, even if no entry leads to that plugin.
	const levelOfPlugin = 2
	if len(dirs) > levelOfPlugin && filepath.Base(dirs[1]) == "skills" {
		isMarketplace := func(dir string) bool { return in.files.Exists(filepath.Join(dir, claudeMarketplace)) }
		if slices.ContainsFunc(dirs[levelOfPlugin+1:], isMarketplace) {
			return "no entry of the marketplace leads to " + filepath.Base(dirs[levelOfPlugin]) + ", where it lies"
		}
	}
	return ""
}

const claudeMarketplace = PluginManifestDir + "/marketplace.json"

func unusableMarketplaces(s *layers.Snapshot) []string {
	var dirs []string
	for _, problem := range s.LayerDiagnostics() {
		listsIt := func(p *plugin.Plugin) bool {
			_, manifest := p.MarketplaceFile()
			return manifest == problem.Path || p.Manifest == problem.Path
		}
		dir, isMarketplace := strings.CutSuffix(problem.Path, filepath.FromSlash("/"+claudeMarketplace))
		if isMarketplace && problem.Severity == model.Error && !slices.ContainsFunc(s.Plugins(), listsIt) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
