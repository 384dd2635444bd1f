package authoring

import (
	"fmt"
	"path/filepath"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// MayChange is query.InProject for a path that may be a link, which counts where it lies and not where it leads.
func MayChange(s *layers.Snapshot, path string) bool {
	if isLink(path) {
		path = filepath.Dir(path)
	}
	return query.InProject(s, path)
}

// WhyFixed says why a skill's file may not be rewritten and what to do instead, or returns "".
// Text is that of the file.
func WhyFixed(skill *model.Skill, text string) string {
	if cause, remedy := whyFixed(skill, text); cause != "" {
		return cause + "; " + remedy
	}
	return ""
}

func whyFixed(skill *model.Skill, text string) (cause, remedy string) {
	switch {
	case skill.Bundled():
		return "it is bundled", "override it first"
	case !skill.Writable():
		return "it belongs to an installed plugin", "override it first"
	case skill.Dialect == model.IR:
		return "it is in the IR format", "edit its JSON instead"
	case baked.Is(skill):
		return "it is baked, and the next bake writes it again", "change its sources instead"
	case generated.Is(text):
		return "its file is generated", "change its template instead"
	}
	return "", ""
}

// PassesForProjects reports whether the user may take a copy for the project's own, wherever it really lies.
// Naming any other copy, such as a pack's, is consent to change its folder.
func PassesForProjects(s *layers.Snapshot, c layers.Copy) bool {
	return c.Layer == layers.Project && query.InProject(s, query.Root(s))
}

// hiddenPlace returns a clause that says where a copy really lies, if it passes for the project's but is not.
// Entry is the file, folder or link that would leave its place.
func hiddenPlace(s *layers.Snapshot, c layers.Copy, entry string) string {
	holder := paths.Real(filepath.Dir(entry))
	if holder == paths.Real(filepath.Dir(c.Skill.Path)) && paths.IsDir(filepath.Join(holder, ".git")) {
		holder = filepath.Dir(holder) // The skill is a clone of its own, which is no submodule.
	}
	if !PassesForProjects(s, c) || MayChange(s, holder) {
		return ""
	}
	return fmt.Sprintf("%s lies in %s, which is outside the project or in a submodule", c.Skill.Name,
		query.Place(s).Short(holder))
}

// linksTo returns the links in the project that stand for a copy alone, by the places that they give it.
func linksTo(s *layers.Snapshot, c layers.Copy) map[string]string {
	links := map[string]string{}
	file := c.Skill.Path
	if isLink(file) || isLink(filepath.Dir(file)) {
		return links // Only that link goes, and what it leads to stays.
	}
	for _, place := range s.Entry(c.Skill.Name).Places {
		if place.Of != file || place.Kind != layers.Link {
			continue
		}
		link := place.Path
		if !isLink(link) && c.Skill.OwnsFolder() {
			link = filepath.Dir(link)
		}
		if isLink(link) && MayChange(s, link) {
			links[place.Path] = filepath.Join(paths.Real(filepath.Dir(link)), filepath.Base(link))
		}
	}
	return links
}
