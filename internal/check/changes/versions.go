package changes

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/core/plugin"
)

// UnchangedVersions names each plugin whose skills or commands have changed while its version has not.
// A plugin without a version goes by its commit, so its users do get the change.
func (s *Set) UnchangedVersions() (notes []string) {
	isTouched := func(item plugin.Item) bool {
		return s.touched[item.Real] || isSkillFile(item.Real) && s.touched[filepath.Dir(item.Real)]
	}
	for _, now := range s.Now.Plugins() {
		at := slices.IndexFunc(s.Then.Plugins(), func(then *plugin.Plugin) bool {
			return then.Dir == now.Dir && then.Host == now.Host && then.Name == now.Name
		})
		if at < 0 || now.Installed || now.Version == "" || s.Then.Plugins()[at].Version != now.Version {
			continue
		}
		then := s.Then.Plugins()[at]
		const format = "the plugin %s has changed, but its version is still %s, so its users keep the old copy"
		note := fmt.Sprintf(format, now.Name, now.Version)
		items := slices.Concat(now.Skills, now.Commands, then.Skills, then.Commands)
		if slices.ContainsFunc(items, isTouched) && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
