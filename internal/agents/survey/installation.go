package survey

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// Installation is what a publisher's users get. An Env that has one shows the agents as if it were installed.
type Installation struct {
	// Plugins are the project's local plugins, for every host, in the order of their marketplaces.
	Plugins []*plugin.Plugin
	// Only names the plugins that were asked for. If it is empty, all are installed, and the loose skills too.
	Only []string

	// notAskedFor is the reason to leave out a skill that none of Only ships.
	notAskedFor string
	// skills and commands are those of the project layer.
	skills, commands []installable
	// repeats are the copies that the layers fold into one of those skills, by the path of that skill.
	repeats map[string][]installable
	// known are all plugins of the snapshot, also the remote ones and those that Only leaves out.
	known []*plugin.Plugin
	// unusable are the folders of Claude Code's marketplaces whose faults leave them without any plugin.
	unusable []string
	// files is what the snapshots were read from.
	files tree.Tree
}

type installable struct {
	path, real string
	// above returns the real folder of the file and its parents, as far as the git root. Each agent asks for them.
	above func() []string
}

func (in *Installation) installableOf(skill *model.Skill) installable {
	file := installable{path: skill.Path, real: skill.Real}
	if file.real == "" {
		file.real = in.files.Real(skill.Path)
	}
	file.above = sync.OnceValue(func() []string {
		dirs, _ := paths.UpToGitRoot(in.files.Real(filepath.Dir(skill.Path)))
		return dirs
	})
	return file
}

// NewInstallation takes the project layers of snapshots, or only those of their plugins that have the given names.
func NewInstallation(only []string, snapshots ...*layers.Snapshot) (*Installation, error) {
	in := &Installation{Only: only, repeats: map[string][]installable{}}
	if len(only) > 0 {
		in.notAskedFor = "it is not shipped by " + words.Or(only)
	}
	var local []*plugin.Plugin
	for _, s := range snapshots {
		in.files = filesOf(s)
		in.take(s)
		in.known = append(in.known, s.Plugins()...)
		in.unusable = append(in.unusable, unusableMarketplaces(s)...)
		local = appendLocalPlugins(local, s, in.skills)
	}
	in.known = append(in.known, local...)
	for _, name := range only {
		if !slices.ContainsFunc(local, func(p *plugin.Plugin) bool { return isCalled(p, name) }) {
			return nil, noSuchPlugin(name, local, in.known)
		}
	}
	for _, p := range local {
		if len(only) == 0 || in.Names(p) {
			in.Plugins = append(in.Plugins, p)
		}
	}
	return in, nil
}

// Names reports whether a plugin was asked for by its name.
func (in *Installation) Names(p *plugin.Plugin) bool {
	return slices.ContainsFunc(in.Only, func(name string) bool { return isCalled(p, name) })
}

// Lacks returns the first plugin that p depends on and that its marketplace does not list, or "".
// One of another marketplace is taken to be there.
func (in *Installation) Lacks(p *plugin.Plugin) string {
	for _, need := range p.Needs {
		name, marketplace, _ := strings.Cut(need, "@")
		isListed := slices.ContainsFunc(in.known, func(other *plugin.Plugin) bool { return other.Entry == name })
		if p.Marketplace != "" && cmp.Or(marketplace, p.Marketplace) == p.Marketplace && !isListed {
			return need
		}
	}
	return ""
}

func isCalled(p *plugin.Plugin, name string) bool {
	return name != "" && (name == p.Name || name == p.Entry || name == p.ID())
}

func filesOf(s *layers.Snapshot) tree.Tree {
	return tree.Tree{Dir: s.Options().Revision.Dir, Files: s.Options().Revision.Files}
}

// take adds the skills and commands of a snapshot.
func (in *Installation) take(s *layers.Snapshot) {
	for _, entry := range s.Entries() {
		for _, repeat := range entry.Repeats {
			file := in.installableOf(repeat.Skill)
			in.repeats[repeat.Of] = append(in.repeats[repeat.Of], file)
		}
	}
	for _, skill := range publishable(s) {
		file := in.installableOf(skill)
		if !skill.FileKind().Specified {
			in.commands = append(in.commands, file)
		} else {
			in.skills = append(in.skills, file)
		}
	}
}

// publishable returns every skill and command of a snapshot's project layer, also the masked ones.
func publishable(s *layers.Snapshot) []*model.Skill {
	var skills []*model.Skill
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			if c.Layer == layers.Project && !c.Skill.IsProtocol() {
				skills = append(skills, c.Skill)
			}
		}
	}
	return skills
}

// appendLocalPlugins adds the plugins in the project's folders, and those around them that ship one of the skills.
func appendLocalPlugins(local []*plugin.Plugin, s *layers.Snapshot, skills []installable) []*plugin.Plugin {
	add := func(p *plugin.Plugin) {
		isSame := func(other *plugin.Plugin) bool {
			return other.Host == p.Host && other.Dir == p.Dir && other.ID() == p.ID()
		}
		if !slices.ContainsFunc(local, isSame) {
			local = append(local, p)
		}
	}
	var roots []string
	for _, root := range s.Roots() {
		if root.Layer == layers.Project && !root.Missing {
			roots = append(roots, root.Path)
		}
	}
	for _, p := range s.Plugins() {
		if !p.Installed && p.Dir != "" && liesInAny(roots, p.Dir) {
			add(p)
		}
	}
	isOurs := map[string]bool{}
	for _, skill := range skills {
		isOurs[skill.real] = true
	}
	for _, root := range roots {
		dirs, inRepository := paths.UpToGitRoot(root)
		top := dirs[len(dirs)-1]
		if !inRepository || liesInAny(roots, top) {
			continue
		}
		for _, p := range plugin.Find(filesOf(s), top, dirs[1:]).Plugins {
			if slices.ContainsFunc(p.Skills, func(item plugin.Item) bool { return isOurs[item.Real] }) {
				add(p)
			}
		}
	}
	return local
}

func liesInAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, inside := paths.Within(dir, path)
		return inside
	})
}

func noSuchPlugin(name string, local, all []*plugin.Plugin) error {
	for _, p := range all {
		if p.Remote != "" && isCalled(p, name) {
			return fmt.Errorf("the plugin %q is remote (%s), and remote plugins are never fetched", name, p.Remote)
		}
	}
	var names []string
	for _, p := range local {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	const mostNamed = 10
	message := fmt.Sprintf("there is no local plugin %q", name)
	switch {
	case len(names) == 0:
		message += "; no manifest of a plugin or a marketplace was found"
	case len(names) > mostNamed:
		message += "; the command skillbench plugins lists the " + words.Number(len(names)) + " that there are"
	default:
		message += "; use " + words.Or(names)
	}
	return errors.New(message)
}

// ForHost returns the plugins that a host's users can install. Inside a marketplace, those are the ones that it lists,
// and any that was asked for by name.
func (in *Installation) ForHost(host plugin.Host) []*plugin.Plugin {
	marketplaces := slices.Clone(in.unusable)
	for _, p := range in.known {
		if dir, _ := p.MarketplaceFile(); dir != "" && p.Host == host {
			marketplaces = append(marketplaces, dir)
		}
	}
	return slices.DeleteFunc(slices.Clone(in.Plugins), func(p *plugin.Plugin) bool {
		dir, _ := p.MarketplaceFile()
		isUnlisted := dir == "" && liesInAny(marketplaces, p.Dir) && !slices.Contains(marketplaces, p.Dir)
		return p.Host != host || isUnlisted && !in.Names(p)
	})
}
