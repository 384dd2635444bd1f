package skills

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/draw"
)

// group is a plugin, a folder or the bundled layer. It is comparable, so that it stays the same across snapshots.
type group struct {
	layer layers.Layer
	// plugin is the name of a plugin. A group without one has a folder, unless it is the bundled layer.
	plugin, folder string
	installed      bool
	// documents is set for the group of all instruction files, and for one of subagents.
	documents *model.FileKind
}

var bundledGroup = group{layer: layers.Bundled}

func groupOf(entry *layers.Entry) group {
	skill := entry.Skill
	switch {
	case isDocument(entry) && skill.Plugin != "":
		installed := skill.Kind == model.FromPlugin
		return group{layer: entry.Layer, plugin: skill.Plugin, installed: installed, documents: skill.FileKind()}
	case isDocument(entry):
		return group{layer: entry.Layer, documents: skill.FileKind()}
	case entry.Layer == layers.Bundled:
		return bundledGroup
	case skill.Plugin != "":
		return group{layer: entry.Layer, plugin: skill.Plugin, installed: skill.Kind == model.FromPlugin}
	}
	folder := filepath.Dir(skill.Path)
	// A skill's own folder, and those that a command's name spells out, are no groups.
	ownLevels := strings.Count(skill.Command, ":")
	if skill.FileKind().OwnsFolder && filepath.Base(folder) == skill.Folder() && folder != entry.Root {
		ownLevels = 1
	}
	for range ownLevels {
		folder = filepath.Dir(folder)
	}
	return group{layer: entry.Layer, folder: folder}
}

// title returns the name under which the group is listed.
func (g group) title(place paths.Place) string {
	if g.documents != nil {
		owner := "project"
		if g.layer == layers.Pack {
			owner = "home"
		}
		return cmp.Or(g.plugin, owner) + " " + g.documents.Noun + "s"
	}
	if g.folder == "" {
		return cmp.Or(g.plugin, string(g.layer))
	}
	short := filepath.ToSlash(place.Short(g.folder))
	if short == "." {
		short = filepath.Base(g.folder)
	}
	return short + "/"
}

// kind says in a word or two what the group is, given where its files lie.
func (g group) kind(origin string) string {
	switch {
	case g.installed:
		return "installed plugin"
	case g.plugin != "":
		return "plugin"
	}
	return origin
}

// item is an entry, with what the list would otherwise work out again for every key.
type item struct {
	entry *layers.Entry
	// group is the number of the item's group in its index.
	group int
}

// index is the entries of one snapshot in the list's plain order: by layer, by group, and then by name.
type index struct {
	items  []item
	groups []group
	// titles and kinds are those of the groups.
	titles, kinds []string
	// hasOwn is set if there is a file that is not bundled.
	hasOwn    bool
	nameWidth int
}

// rank orders the groups by layer. What a project ships comes before its loose folders, and installed plugins last.
func (g group) rank() int {
	return slices.Index([]bool{
		g.documents == nil && g.layer == layers.Project && g.plugin != "",
		g.documents == nil && g.layer == layers.Project,
		g.documents == model.InstructionsKind && g.layer == layers.Project,
		g.layer == layers.Project,
		g.documents == nil && g.layer == layers.Pack && !g.installed,
		g.layer == layers.Pack && !g.installed,
		g.installed,
		g.layer == layers.Bundled,
	}, true)
}

func newIndex(snapshot *layers.Snapshot) *index {
	members := map[group][]*layers.Entry{}
	titles := map[group]string{}
	x := &index{items: make([]item, 0, len(snapshot.Entries()))}
	entries := slices.Clone(snapshot.Entries())
	for _, document := range snapshot.Documents() {
		entries = append(entries, &layers.Entry{Copy: document})
	}
	for _, entry := range entries {
		g := groupOf(entry)
		if members[g] == nil {
			x.groups = append(x.groups, g)
			titles[g] = g.title(query.Place(snapshot))
		}
		members[g] = append(members[g], entry)
		x.hasOwn = x.hasOwn || g != bundledGroup
	}
	slices.SortStableFunc(x.groups, func(a, b group) int {
		return cmp.Or(a.rank()-b.rank(), strings.Compare(titles[a], titles[b]))
	})
	for number, g := range x.groups {
		x.titles = append(x.titles, titles[g])
		x.kinds = append(x.kinds, g.kind(query.OriginOf(snapshot, members[g][0].Copy)))
		slices.SortStableFunc(members[g], skillsBeforeCommands)
		for _, entry := range members[g] {
			x.items = append(x.items, item{entry: entry, group: number})
		}
	}
	x.nameWidth = usualNameWidth(entries)
	return x
}

// usualNameWidth returns the room in which nineteen names of twenty fit, so that a few long ones cost no other row its
// description.
func usualNameWidth(entries []*layers.Entry) int {
	widths := []int{0}
	for _, entry := range entries {
		widths = append(widths, draw.Width(entry.Skill.OwnName()))
	}
	slices.Sort(widths)
	return widths[len(widths)*19/20]
}

func skillsBeforeCommands(a, b *layers.Entry) int {
	switch {
	case a.Skill.FileKind().NamedByPlace == b.Skill.FileKind().NamedByPlace:
		return strings.Compare(a.Skill.OwnName(), b.Skill.OwnName())
	case a.Skill.FileKind().NamedByPlace:
		return 1
	}
	return -1
}
