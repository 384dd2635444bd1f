package rename

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// settingsFile is a file of an agent's settings.
type settingsFile struct {
	agent *survey.Settings
	// isUsers is set for the user's own file, which serves all projects.
	isUsers bool
}

// findSettingsFiles looks for the agents' settings by their real paths. Git often ignores them, so no walk finds all.
func (p *planner) findSettingsFiles() {
	options := p.snapshot.Options()
	dirs := slices.Concat(paths.Ancestors(paths.Real(options.Dir)), paths.Ancestors(query.Root(p.snapshot)))
	for _, place := range p.places() {
		dirs = append(dirs, paths.Ancestors(filepath.Dir(place))...)
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !p.reach.mayChange(dir) })
	p.settings = map[string]settingsFile{}
	add := func(path string, found settingsFile) {
		if path = paths.Real(path); paths.Exists(path) {
			p.settings[path] = found
		}
	}
	for _, profile := range agents.Profiles() {
		agent := &profile.Settings
		for _, name := range agent.InProject {
			for _, dir := range dirs {
				add(filepath.Join(dir, name), settingsFile{agent: agent})
			}
			for _, path := range p.reach.files {
				if strings.HasSuffix(filepath.ToSlash(path), "/"+name) {
					add(path, settingsFile{agent: agent})
				}
			}
		}
		home := filepath.Join(options.Home, agent.Home)
		if options.Getenv != nil {
			home = cmp.Or(options.Getenv(agent.Variable), home)
		}
		for _, name := range agent.Own {
			add(filepath.Join(query.Place(p.snapshot).Abs(home), name), settingsFile{agent: agent, isUsers: true})
		}
	}
}

// holdsOtherSettings is true of the files that have no switches, but hold the keys of servers and other programs.
func holdsOtherSettings(path string) bool {
	name := strings.TrimPrefix(filepath.Base(path), ".")
	isData := slices.Contains([]string{".json", ".jsonc", ".toml"}, filepath.Ext(name))
	return isData && words.ContainsAny(name, "mcp", "settings") || name == "env" || strings.HasPrefix(name, "env.local")
}

// keepsOldSwitch reports whether a switch for the old name may still serve another skill, so that it has to stay.
func (p *planner) keepsOldSwitch(f *file) bool {
	if p.settings[f.path].isUsers && p.request.Entry.Layer == layers.Project {
		return true // Another project may have a skill of that name.
	}
	return slices.ContainsFunc(p.snapshot.Namesakes(p.Old), func(entry *layers.Entry) bool {
		return slices.ContainsFunc(entry.Copies(), func(c layers.Copy) bool {
			return !c.Skill.Bundled() && !p.ownFiles[paths.Real(c.Skill.Path)]
		})
	})
}

// namePair is a name by which settings know the skill, before and after.
type namePair struct{ old, new string }

// namePairs has the names with a command's group, and with and without a plugin's prefix.
func (p *planner) namePairs() []namePair {
	own := p.skill.OwnName()
	prefixes := []string{own[:strings.LastIndexByte(own, ':')+1]}
	if p.skill.Plugin != "" {
		prefixes = append(prefixes, p.skill.Plugin+":"+prefixes[0])
	}
	var pairs []namePair
	for _, prefix := range prefixes {
		for _, old := range p.oldNames {
			pairs = append(pairs, namePair{old: prefix + old, new: prefix + p.New})
		}
	}
	return pairs
}

// verdict is what a key of an agent's settings says of the old name, or of the new name alone.
type verdict struct {
	agent      *survey.Settings
	path, key  string
	value      string
	isOfOldOne bool
}

// checkVerdicts refuses a rename after which another setting would overrule the skill's restriction.
func (p *planner) checkVerdicts(verdicts []verdict) error {
	for _, old := range verdicts {
		if !old.isOfOldOne || old.value == "on" || old.value == "allow" {
			continue
		}
		for _, other := range verdicts {
			if other.agent == old.agent && !other.isOfOldOne && other.value != old.value {
				const format = "%s sets %s to %q, but %s sets %s to %q, which would then apply to this skill; " +
					"remove one of the two settings; nothing was changed"
				return fmt.Errorf(format, p.short(old.path), old.key, old.value,
					p.short(other.path), other.key, other.value)
			}
		}
	}
	return nil
}
