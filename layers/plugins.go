package layers

import (
	"maps"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/internal/core/plugin"
)

// shipment says that a plugin ships a file, and under which name. The name is empty if the file gives it.
type shipment struct {
	plugin, name string
	host         plugin.Host
	// nearness is the length of the path of the plugin's folder.
	nearness int
}

func (c Copy) shipments() []shipment {
	if c.file == nil {
		return nil
	}
	return c.file.shipments
}

// shippedBy returns the file with these shipments, and its skill labelled with the first of them.
func (f *file) shippedBy(shipments []shipment) *file {
	name := ""
	if len(shipments) > 0 {
		name = shipments[0].plugin
	}
	if f.skill.Plugin == name && slices.Equal(f.shipments, shipments) {
		return f
	}
	next := *f
	next.shipments = shipments
	if f.skill.Plugin != name {
		labelled := *f.skill
		labelled.Plugin = name
		next.skill = &labelled
	}
	return &next
}

// readPlugins reads the manifests of the folders that were marked, and what they ship that no walk came across.
func (s *scanner) readPlugins() {
	dirs, ranks, boundsOfRank := map[string][]string{}, map[string]int{}, map[int]string{}
	for _, at := range s.marked {
		if boundsOfRank[at.rank] == "" {
			boundsOfRank[at.rank] = s.boundsOf(s.roots[at.rank])
		}
		bounds := boundsOfRank[at.rank]
		if _, inside := paths.Within(bounds, at.real); !inside {
			bounds = at.real // the user linked this folder in
		}
		dirs[bounds], ranks[bounds] = append(dirs[bounds], at.path), at.rank
	}
	s.marked = nil
	for _, bounds := range slices.Sorted(maps.Keys(dirs)) {
		set := plugin.Find(s.view, bounds, dirs[bounds])
		s.tree.problems = append(s.tree.problems, set.Problems...)
		s.tree.targets = append(s.tree.targets, set.Files...)
		s.tree.probed = append(s.tree.probed, set.Folders...)
		s.tree.ownManifests = s.tree.ownManifests || len(set.Plugins)+len(set.Problems) > 0
		for _, p := range set.Plugins {
			s.addPlugin(p, ranks[bounds])
		}
	}
}

// readPluginsAbove gives their plugin's name to the skills of roots that lie inside a plugin.
// The rest of such a plugin was not asked for, so it is neither read nor judged.
func (s *scanner) readPluginsAbove(layer Layer) {
	if layer != Project {
		return
	}
	seen := map[string]bool{}
	for _, r := range s.roots {
		if r.Layer != layer || r.Missing {
			continue
		}
		dirs, inRepository := paths.UpToGitRoot(r.real)
		if !inRepository {
			continue
		}
		top := dirs[len(dirs)-1]
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return seen[dir] || s.tree.folders[dir] != nil })
		for _, dir := range dirs {
			seen[dir] = true
		}
		set := plugin.Find(s.view, top, dirs)
		s.tree.targets = append(s.tree.targets, set.Files...)
		for _, p := range set.Plugins {
			s.ship(p)
		}
	}
}

func (s *scanner) ship(p *Plugin) {
	for _, item := range slices.Concat(p.Commands, p.Skills) {
		shipped := shipment{plugin: p.Name, name: item.Name, host: p.Host, nearness: len(p.Dir)}
		s.shipments[item.Real] = append(s.shipments[item.Real], shipped)
	}
}

func (s *scanner) addPlugin(p *Plugin, rank int) {
	s.tree.plugins = append(s.tree.plugins, p)
	s.ship(p)
	s.readItems(p.Commands, rank, true)
	s.readItems(p.Skills, rank, false)
}

func (s *scanner) readCommands(start spot) {
	items, folders := plugin.Commands(s.view, start.path, func(string) bool { return true })
	s.tree.probed = append(s.tree.probed, folders...)
	s.readItems(items, start.rank, true)
}

// readItems reads those files of a plugin, or of a folder of commands, that were not seen before.
func (s *scanner) readItems(items []plugin.Item, rank int, areCommands bool) {
	if areCommands {
		s.forgetLookalikes(items)
	}
	items = slices.DeleteFunc(slices.Clone(items), func(item plugin.Item) bool { return s.seenFiles[item.Real] })
	files := make([]*file, len(items))
	work.Each(len(items), func(disk *textfile.Scanner, i int) {
		const depthInPlugin = 3
		at := spot{path: items[i].Path, real: items[i].Real, rank: rank, depth: depthInPlugin}
		source := s.sourceAt(at)
		if areCommands {
			source.Command = items[i].Name
		}
		info, err := s.view.Stat(at.real)
		files[i] = s.load(disk, at, source, err != nil || info.Mode().IsRegular(), s.changed[filepath.Dir(at.real)])
	})
	for _, f := range files {
		s.keep(f)
		s.tree.targets = append(s.tree.targets, f.real)
	}
}

// forgetLookalikes takes back the commands, such as commands/skill.md, that a walk took for skills by their names.
func (s *scanner) forgetLookalikes(commands []plugin.Item) {
	for _, item := range commands {
		if !s.seenFiles[item.Real] || item.Path != item.Real || !mayBeSkill(filepath.Base(item.Path), 0) {
			continue
		}
		isLookalike := func(f *file) bool { return f.real == item.Real && !f.skill.FileKind().NamedByPlace }
		if at := slices.IndexFunc(s.tree.files, isLookalike); at >= 0 {
			s.tree.files = slices.Delete(s.tree.files, at, at+1)
			delete(s.seenFiles, item.Real)
		}
	}
}

// labelShipped tells each file which plugins ship it. Of the first agent's plugins, the innermost names it.
func (s *scanner) labelShipped() {
	for _, pointer := range slices.Sorted(maps.Keys(s.pointers)) {
		target := s.view.Real(s.pointers[pointer])
		s.shipments[target] = append(s.shipments[target], s.shipments[pointer]...)
	}
	for i, f := range s.tree.files {
		shipments := s.shipments[f.real]
		for j := 1; j < len(shipments); j++ {
			if shipments[j].host == shipments[0].host && shipments[j].nearness > shipments[0].nearness {
				shipments[0], shipments[j] = shipments[j], shipments[0]
			}
		}
		s.tree.files[i] = f.shippedBy(shipments)
	}
}
