package changes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/core/plugin"
)

// usualParts are what an agent takes from a plugin's folder, besides its skills, commands and subagents.
var usualParts = []string{"hooks", "bin", "monitors", "output-styles", "settings.json", ".mcp.json", ".lsp.json"}

// UnchangedVersions names each plugin that gives an agent something else while its version is the same.
// A plugin without a version goes by its commit, so its users do get the change.
func (s *Set) UnchangedVersions() (notes []string) {
	changedScripts := sync.OnceValue(s.changedScriptsOfPlugins)
	for _, now := range s.Now.Plugins() {
		at := slices.IndexFunc(s.Then.Plugins(), func(then *plugin.Plugin) bool {
			return then.Dir == now.Dir && then.Host == now.Host && then.Name == now.Name
		})
		if at < 0 || now.Installed || now.Dir == "" || now.Version == "" || s.Then.Plugins()[at].Version != now.Version {
			continue
		}
		then, dir := s.Then.Plugins()[at], s.head().Real(now.Dir)
		isItsScript := func(script string) bool { return isInside(dir, script) }
		hasChanged := s.touchesParts(now) || s.touchesParts(then) || !slices.Equal(inlineParts(then), inlineParts(now)) ||
			s.touched[dir] && slices.ContainsFunc(changedScripts(), isItsScript)
		const format = "the plugin %s has changed, but its version is still %s, so its users keep the old copy"
		if note := fmt.Sprintf(format, now.Name, now.Version); hasChanged && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// touchesParts reports whether a file that an agent takes from a plugin has changed.
func (s *Set) touchesParts(p *plugin.Plugin) bool {
	for _, item := range slices.Concat(p.Skills, p.Commands, p.TOMLCommands) {
		if s.touched[item.Real] || isSkillFile(item.Real) && s.touched[filepath.Dir(item.Real)] {
			return true
		}
	}
	parts := slices.Clone(p.Subagents)
	if parts == nil {
		parts = []string{filepath.Join(p.Dir, "agents")}
	}
	for _, name := range usualParts {
		parts = append(parts, filepath.Join(p.Dir, name))
	}
	for _, component := range slices.Concat(p.Hooks, p.Servers) {
		if component.Inline == nil {
			parts = append(parts, component.Path)
		}
	}
	return slices.ContainsFunc(parts, func(part string) bool { return s.touched[part] || s.touched[s.head().Real(part)] })
}

// inlineParts returns the hooks, servers and commands that a plugin's manifests spell out.
func inlineParts(p *plugin.Plugin) (parts []string) {
	for _, component := range slices.Concat(p.Hooks, p.Servers) {
		if component.Inline != nil {
			parts = append(parts, asJSON(component.Inline))
		}
	}
	for _, command := range p.Inline {
		parts = append(parts, command.Name, command.Description, command.Content)
	}
	return parts
}

// changedScriptsOfPlugins returns the changed scripts that hooks and servers run, less those that only serve the
// work on the repository.
func (s *Set) changedScriptsOfPlugins() (scripts []string) {
	found := s.survey()
	isForRepository := func(file string) bool {
		_, inPlugin := found.pluginOf(file)
		folder, _, isInFolder := strings.Cut(inPlugin, "/")
		return isInFolder && strings.HasPrefix(folder, ".") && !plugin.IsManifestName(filepath.Base(file))
	}
	found.configs = slices.DeleteFunc(found.configs, func(c config) bool { return isForRepository(c.path) })
	for script := range found.scripts() {
		if s.touched[script] && !isForRepository(script) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}
