package pi

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/agents/survey"
)

// setting is the list under skills in one settings.json. It reaches only the skills of its own scope.
type setting struct {
	// paths are searched for skills, of which only those that match a glob in only load, if there is one.
	paths, only []string
	// excluded are the globs after a !, kept the paths after a +, and removed the paths after a -.
	excluded, kept, removed []string
}

func readSetting(v *survey.View, dir string) setting {
	var file struct{ Skills []string }
	survey.ReadSettings(v, &file, survey.FromJSON, filepath.Join(dir, "settings.json"))
	var s setting
	for _, entry := range file.Skills {
		switch {
		case strings.HasPrefix(entry, "!"):
			s.excluded = append(s.excluded, afterSign(v, entry))
		case strings.HasPrefix(entry, "+"):
			s.kept = append(s.kept, pathOf(v, entry))
		case strings.HasPrefix(entry, "-"):
			s.removed = append(s.removed, pathOf(v, entry))
		case strings.ContainsAny(entry, "*?"):
			s.only = append(s.only, entry)
		default:
			s.paths = append(s.paths, entry)
		}
	}
	return s
}

func afterSign(v *survey.View, entry string) string {
	if strings.HasPrefix(entry[1:], "~/") {
		return filepath.ToSlash(v.Env.Abs(entry[1:]))
	}
	return filepath.ToSlash(entry[1:])
}

// pathOf returns the path after a + or a -.
func pathOf(v *survey.View, entry string) string {
	return strings.TrimPrefix(afterSign(v, entry), "./")
}

// apply drops the copies that the setting turns off, and returns the others. Relative entries start at base.
func (s setting) apply(copies []*survey.Copy, base string, only []string) []*survey.Copy {
	if len(only)+len(s.excluded)+len(s.removed) == 0 {
		return copies
	}
	for _, c := range copies {
		places, names := spellings(c.Location(), base)
		isPlace := func(path string) bool { return slices.Contains(places, path) }
		matches := func(glob string) bool {
			fits := func(text string) bool { return doublestar.MatchUnvalidated(glob, text) }
			return slices.ContainsFunc(places, fits) || slices.ContainsFunc(names, fits)
		}
		isExcluded := slices.ContainsFunc(s.excluded, matches) || only != nil && !slices.ContainsFunc(only, matches)
		if slices.ContainsFunc(s.removed, isPlace) || isExcluded && !slices.ContainsFunc(s.kept, isPlace) {
			c.SwitchOff("an entry of the setting skills switches the skill off")
		}
	}
	return slices.DeleteFunc(copies, (*survey.Copy).IsDropped)
}

// spellings returns the paths, absolute and from base, and the last names by which an entry can mean a skill's file.
func spellings(file, base string) (places, names []string) {
	targets := []string{file}
	if filepath.Base(file) == survey.SkillFile {
		targets = append(targets, filepath.Dir(file))
	}
	for _, target := range targets {
		places = append(places, filepath.ToSlash(target))
		if relative, err := filepath.Rel(base, target); err == nil {
			places = append(places, filepath.ToSlash(relative))
		}
		names = append(names, filepath.Base(target))
	}
	return places, names
}
