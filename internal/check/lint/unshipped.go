package lint

import (
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// checkShipping finds the skills that lie in a plugin or a marketplace, and that nobody who installs it gets.
func checkShipping(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		publishers := publishersOf(p.snapshot)
		if len(publishers.manifests) == 0 {
			continue
		}
		for _, entry := range p.snapshot.Entries() {
			if d, isUnshipped := publishers.judge(entry); isUnshipped {
				found = append(found, d)
			}
		}
	}
	return excuseWholeLibraries(found)
}

// excuseWholeLibraries turns warnings into hints where one manifest leaves out
// many skills. A few were forgotten, but so many are published in another way.
func excuseWholeLibraries(found []model.Diagnostic) []model.Diagnostic {
	const mostForgotten = 20
	byManifest := map[model.Ranges]int{}
	for _, d := range found {
		if d.Severity == model.Warning {
			byManifest[d.Related]++
		}
	}
	for i, d := range found {
		if byManifest[d.Related] > mostForgotten {
			found[i].Severity = model.Info
		}
	}
	return found
}

// publishers is what the plugins of a project ship.
type publishers struct {
	short func(path string) string
	// manifests holds the manifest for the folder of each plugin and marketplace.
	manifests map[string]string
	// shelves are the folders that hold the folder of a shipped skill, and shipped are those skills' own folders.
	shelves, shipped map[string]bool
	// ofClaude holds the folders of Claude Code's plugins, and the real paths of the skills that they ship.
	ofClaude map[string]bool
}

func publishersOf(s *layers.Snapshot) publishers {
	p := publishers{
		short:     query.Place(s).Short,
		manifests: map[string]string{},
		shelves:   map[string]bool{},
		shipped:   map[string]bool{},
		ofClaude:  map[string]bool{},
	}
	for _, each := range s.Plugins() {
		if each.Installed || each.Dir == "" {
			continue
		}
		for _, item := range each.Skills {
			p.shipped[filepath.Dir(item.Path)] = true
			p.shelves[filepath.Dir(filepath.Dir(item.Path))] = true
		}
		if each.Host != plugin.Claude {
			continue // Other hosts' plugins are often assembled by a build.
		}
		p.ofClaude[each.Dir] = true
		for _, item := range each.Skills {
			p.ofClaude[item.Real] = true
		}
		if p.manifests[each.Dir] == "" {
			p.manifests[each.Dir] = each.Manifest
		}
		if top, market := each.MarketplaceFile(); market != "" && p.manifests[top] == "" {
			p.manifests[top] = market
		}
	}
	return p
}

// judge warns only where the skill was plainly meant to ship. A folder of its own may hold drafts, so that gets a hint.
func (p publishers) judge(entry *layers.Entry) (d model.Diagnostic, isUnshipped bool) {
	skill := entry.Skill
	if entry.Layer != layers.Project || skill.Dialect != model.AgentSkills {
		return d, false
	}
	above := paths.Ancestors(filepath.Dir(skill.Path))
	if skill.Plugin != "" {
		return p.judgeDepth(skill, above)
	}
	for _, dir := range above {
		relative, _ := paths.Within(dir, skill.Path)
		relative = filepath.ToSlash(relative)
		manifest := p.manifests[dir]
		switch {
		case p.shipped[dir], strings.HasPrefix(relative, "."):
			return d, false // it goes along as a file of another skill, or serves an agent where it lies
		case manifest == "":
			continue
		}
		message := fmt.Sprintf("no plugin ships the skill %s, so nobody who installs from %s gets it",
			skill.Name, p.short(manifest))
		d = model.Range{Path: skill.Path, Line: 1, Column: 1}.Finding(rule.NotShipped, message)
		d = d.WithRelated(model.Range{Path: manifest})
		if !p.wasMeantToShip(above, dir) {
			d = d.WithSeverity(model.Info)
		}
		return d, true
	}
	return d, false
}

// judgeDepth finds a skill that another host's plugin ships, and that lies too deep for Claude Code's in that folder.
func (p publishers) judgeDepth(skill *model.Skill, above []string) (d model.Diagnostic, isUnshipped bool) {
	if p.ofClaude[skill.Real] || p.ofClaude[skill.Path] {
		return d, false
	}
	for i, dir := range above[1:] {
		top := filepath.Dir(dir)
		if p.shipped[dir] {
			break
		}
		if i > 0 && filepath.Base(dir) == "skills" && p.ofClaude[top] {
			message := fmt.Sprintf("the skill %s lies too deep for Claude Code, so nobody who installs from %s gets it",
				skill.Name, p.short(p.manifests[top]))
			d = model.Range{Path: skill.Path, Line: 1, Column: 1}.Finding(rule.NotShipped, message)
			if !p.wasMeantToShip(above, top) {
				d = d.WithSeverity(model.Info)
			}
			return d.WithRelated(model.Range{Path: p.manifests[top]}), true
		}
	}
	return d, false
}

// wasMeantToShip is true beside a shipped skill, and in a folder named skills or too deep below one that ships.
func (p publishers) wasMeantToShip(above []string, top string) bool {
	for _, dir := range above[1:] {
		if dir == top {
			break
		}
		if paths.NamesDrafts(filepath.Base(dir)) {
			return false
		}
	}
	for _, dir := range above[1:] {
		if p.shelves[dir] || dir == above[1] && filepath.Base(dir) == "skills" || dir == filepath.Join(top, "skills") {
			return true
		}
		if dir == top {
			break
		}
	}
	return false
}
