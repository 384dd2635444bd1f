package layers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/core/plugin"
	"skillbench/model"
)

// search finds the nearest manifest. Unless that names the layers, it adds the project's folders and the user's.
func (l *layout) search(place paths.Place) (manifest string) {
	dirs, inRepository := paths.UpToGitRoot(place.Dir)
	for _, dir := range dirs {
		candidate := filepath.Join(dir, ManifestName)
		if l.view.Exists(candidate) {
			manifest = candidate
			break
		}
		if inRepository || dir == place.Dir {
			l.wanted = append(l.wanted, candidate)
		}
	}
	if manifest != "" && !l.discovers(manifest) {
		return manifest
	}
	top := place.Dir
	if inRepository {
		top = dirs[len(dirs)-1]
	}
	l.adoptManifest(top, place.Dir)
	l.addProject(top, place.Dir)
	l.addHome(place.Home, top)
	return manifest
}

// adoptManifest reads a manifest of another name, such as servers/legal.yaml, if its own project folder lies beside it
// and it is the only one in, or one folder below, the given folders. The search then adds to its layers.
func (l *layout) adoptManifest(dirs ...string) {
	const mostListed = 64
	var found []string
	list := func(dir string) (folders []string) {
		entries, _ := l.view.List(dir) // A folder that cannot be listed shows no manifest.
		for _, entry := range entries {
			path := paths.Child(dir, entry.Name)
			if strings.HasSuffix(entry.Name, projectFolderEnding) {
				found = append(found, manifestsBeside(l.view, path)...)
			} else if entry.Type.IsDir() && !paths.IsSkipped(entry.Name) && !namesFixtures(entry.Name, "") {
				folders = append(folders, path)
			}
		}
		return folders
	}
	for _, dir := range slices.DeleteFunc(slices.Compact(dirs), l.holdsHome) {
		folders := list(dir)
		for _, folder := range folders[:min(len(folders), mostListed)] {
			if filepath.Base(folder) != "skills" {
				list(folder)
			}
		}
	}
	slices.Sort(found)
	if found = slices.Compact(found); len(found) == 1 {
		l.readManifest(found[0], l.options.Home)
	}
}

// isTopOfProject reports whether a folder is a repository, or holds the usual folders as a repository does.
func (l *layout) isTopOfProject(dir string) bool {
	holds := func(name string) bool { return l.view.Exists(filepath.Join(dir, name)) }
	return holds(".git") || slices.ContainsFunc(usualFolders, holds) || holds(".claude/commands")
}

// addProject adds every skill at and below top: first the usual folders, then the rest. The user stands in current.
func (l *layout) addProject(top, current string) {
	hasUsualFolder := false
	for _, usual := range usualFolders {
		added := l.addWithin(Root{Layer: Project, Path: filepath.Join(top, usual)}, reach{top: top})
		hasUsualFolder = hasUsualFolder || !added.Missing
	}
	// The top of the disk holds devices and processes, and nobody keeps skills loose in it.
	isTopOfDisk := filepath.Dir(current) == current
	if !hasUsualFolder && !isTopOfDisk && l.holdsSkills(current) {
		l.addWithin(Root{Layer: Project, Path: current}, l.reachIn(current))
	}
	l.addIfPresent(Root{Layer: Project, Path: filepath.Join(top, ".claude/commands"), Kind: CommandFolder})
	// A home folder may be a repository of settings, which is no reason to read all of it.
	if l.holdsHome(top) {
		top = current
	}
	l.project = top
	if !l.holdsHome(top) {
		l.addWithin(Root{Layer: Project, Path: top, Kind: Searched}, l.reachIn(top))
	}
}

// holdsHome reports whether a folder is the top of the disk, the user's home or above that. A repository that has the
// home folder inside it, as some CI jobs arrange, does not count: it is a project, and its search passes over the home.
func (l *layout) holdsHome(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home := l.view.Real(l.options.Home)
	below, holds := paths.Within(l.view.Real(dir), home)
	_, standsInHome := paths.Within(home, l.view.Real(l.options.Dir))
	isProject := below != "." && !standsInHome && l.view.Exists(filepath.Join(dir, ".git"))
	return holds && l.options.Home != "" && !isProject
}

// reachIn returns how far a search of a folder goes.
func (l *layout) reachIn(dir string) reach {
	top, inRepository := paths.GitRoot(dir)
	switch {
	case l.holdsHome(dir):
		return reach{top: dir, levels: probedLevels}
	case inRepository && !l.holdsHome(top):
		return reach{top: top}
	}
	return reach{top: dir, givesUp: true}
}

// addHome adds the user's own folders, and the plugins that are turned on in a project.
func (l *layout) addHome(home, project string) {
	if home == "" {
		return
	}
	l.add(Root{Layer: Pack, Path: filepath.Join(home, ".agents/skills")})
	l.add(Root{Layer: Pack, Path: filepath.Join(home, ".claude/skills")})
	var folders []string
	for _, agent := range agentHomes {
		folder := filepath.Join(home, agent.folder)
		if l.options.Getenv != nil && filepath.IsAbs(l.options.Getenv(agent.variable)) {
			folder = filepath.Join(l.options.Getenv(agent.variable), agent.below)
		}
		folders = append(folders, folder)
		l.addIfPresent(Root{Layer: Pack, Path: filepath.Join(folder, "skills")})
	}
	l.agentHomes = folders
	claude := folders[0]
	l.addIfPresent(Root{Layer: Pack, Path: filepath.Join(claude, "commands"), Kind: CommandFolder})
	installed := plugin.Installed(l.view, claude, project)
	l.wanted = append(l.wanted, installed.Files...)
	l.addInstalled(installed.Plugins)
}

func (l *layout) addInstalled(plugins []*Plugin) {
	for _, p := range plugins {
		l.roots = append(l.roots, root{Root: Root{Layer: Pack, Path: p.Dir, Kind: InstalledPlugin}, installed: p})
	}
}

// addIfPresent adds a folder that most users lack, and that would only clutter the list of what is read.
func (l *layout) addIfPresent(optional Root) {
	if l.view.IsDir(optional.Path) {
		l.add(optional)
	} else {
		l.wanted = append(l.wanted, optional.Path)
	}
}

const probedLevels = 2

// holdsSkills looks no further than two folders down, as dir may be a whole home.
func (l *layout) holdsSkills(dir string) bool {
	const mostProbed = 64
	level := []string{dir}
	for depth := 0; depth <= probedLevels; depth++ {
		var next []string
		for _, parent := range level {
			if len(l.probed) < mostProbed {
				l.probed = append(l.probed, l.view.Real(parent))
			}
			folders, holds := l.probe(parent, depth)
			if holds {
				return true
			}
			next = append(next, folders...)
		}
		level = next
	}
	return false
}

// probe returns the folders in dir, or reports that it holds a skill.
func (l *layout) probe(dir string, depth int) (folders []string, holdsSkill bool) {
	entries, _ := l.view.List(dir) // a folder that cannot be listed shows no skill
	for _, entry := range entries {
		if !mattersToScan(entry.Name, entry.Type, depth+1) || paths.IsSkipped(entry.Name) {
			continue
		}
		path := paths.Child(dir, entry.Name)
		switch dialect := model.DialectOf(entry.Name); {
		case entry.Type.IsDir() || entry.Type == os.ModeSymlink && l.view.IsDir(path):
			if !namesFixtures(entry.Name, filepath.Base(dir)) {
				folders = append(folders, path)
			}
		case dialect == model.Flat && depth == 0:
			data, err := l.view.Read(path)
			if err == nil && model.ParseHeader(model.Source{Path: path}, data).IsSkill() {
				return nil, true
			}
		case dialect != "" && dialect != model.Flat:
			return nil, true
		}
	}
	return folders, false
}

// OfInstalled returns a snapshot of only the installed plugins of a name, whether they are turned on or off.
// It is empty if the home folder is not among the layers.
func (s *Snapshot) OfInstalled(name string) *Snapshot {
	l := &layout{options: s.options, view: s.layout.view, agentHomes: s.layout.agentHomes}
	if s.ReadsHome() {
		l.addInstalled(plugin.Named(l.view, l.agentHomes[0], s.layout.project, name).Plugins)
	}
	l.order()
	return resolve(s.options, l, newScanner(l.view, nil, nil).scan(l), nil)
}
