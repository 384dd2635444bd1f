// Package layers finds skills in the project, its packs and the bundled layer,
// and decides which copy of each name wins. The result is an immutable
// Snapshot; a Watcher yields a new one whenever the files change.
package layers

import (
	"cmp"
	"io/fs"
	"os"
	"strings"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// Layer is a rank in resolution. The first of a name wins whole.
type Layer string

// The layers, strongest first.
const (
	Project Layer = "project"
	Pack    Layer = "pack"
	Bundled Layer = "bundled"
)

// ManifestName is the manifest that is looked for when Options name no layers.
const ManifestName = "skillbench.yaml"

// Options name the layers. If they name no path at all,
// the layers are searched for from Dir.
type Options struct {
	// Path is a manifest, a folder or one skill's file.
	Path     string
	Manifest string
	Projects []string
	Packs    []string
	// OptionalPacks are further packs, which need not exist.
	OptionalPacks []string
	// NoBundled drops the bundled layer.
	NoBundled bool
	// Bundled adds a program's own skills to the bundled layer, before skillbench's.
	Bundled []fs.FS
	// Archetype, if set, hides the skills that this role may not see.
	Archetype string
	// Revision, if it has Files, is read in place of a folder.
	Revision Revision
	// Until, if set, lets Load stop once the winner of exactly this name is
	// certain. Other skills and masked copies may then be missing until a Reload.
	Until string
	// Now is the clock by which deprecations run out. It defaults to time.Now.
	Now func() time.Time
	// Dir and Home resolve relative paths and "~/". They default to the process's.
	Dir, Home string
	// Progress, if set, is told how many skill files the first scan has read so
	// far. It is called from several goroutines.
	Progress func(files int)
}

func (o Options) place() paths.Place { return paths.Place{Dir: o.Dir, Home: o.Home} }

func (o Options) files() tree.Tree { return tree.Tree{Dir: o.Revision.Dir, Files: o.Revision.Files} }

// Revision is a folder as it was at another time, such as a repository at a commit. Its skills keep the paths that
// they would have on disk, and are not writable.
type Revision struct {
	// Dir is the absolute path of the folder.
	Dir string
	// Files has links only if it implements fs.ReadLinkFS.
	Files fs.FS
}

// Root is a folder that a layer reads.
type Root struct {
	Layer Layer `json:"layer"`
	// Path is absolute, or "bundled".
	Path string `json:"path"`
	// Missing is set while the folder does not exist.
	Missing bool `json:"missing"`
	// File is set if only this one skill file of the folder is read.
	File string `json:"file,omitempty"`
}

// Copy is one file that claims a name.
type Copy struct {
	Skill *model.Skill
	Layer Layer
	Root  string

	// rank is the place of the copy's root among all roots, and depth that of the file below its root.
	rank, depth int
}

// Entry is a name, with the copy that won it and those that it masks, strongest first.
type Entry struct {
	Copy
	Masked []Copy
}

// Copies returns the winner and then every masked copy.
func (e *Entry) Copies() []Copy { return append([]Copy{e.Copy}, e.Masked...) }

// compare orders two copies of one name, the stronger first.
func (c Copy) compare(other Copy) int {
	if c.rank != other.rank {
		return c.rank - other.rank
	}
	if backup := isBackup(c.Skill); backup != isBackup(other.Skill) {
		if backup {
			return 1
		}
		return -1
	}
	return cmp.Or(
		c.depth-other.depth,
		strings.Compare(c.Skill.Path, other.Skill.Path),
		strings.Compare(c.Skill.File, other.Skill.File),
	)
}

// isBackup recognises the skill triage in a folder such as triage-backup. The skill db-backup in db-backup is none.
func isBackup(skill *model.Skill) bool {
	before, after, named := strings.Cut(skill.Folder(), skill.Name)
	return named && paths.NamesBackup(before+" "+after)
}

// Beats says by which rule this copy wins over a weaker one.
func (c Copy) Beats(loser Copy) string {
	switch {
	case c.Layer != loser.Layer:
		return string(c.Layer) + " beats " + string(loser.Layer)
	case c.rank != loser.rank && c.Layer == Bundled:
		return "the program's own skills beat skillbench's"
	case c.rank != loser.rank && c.Layer == Pack:
		return "the pack declared first wins"
	case c.rank != loser.rank:
		return "the project folder named first wins"
	case isBackup(loser.Skill) && !isBackup(c.Skill):
		return "a skill beats its own backup"
	case c.depth != loser.depth:
		return "the shallower path wins"
	}
	return "the bytewise first path wins"
}

// Load reads the layers. It fails only if the Path or Manifest that was asked
// for does not exist; every other fault is one of the snapshot's Diagnostics.
func Load(options Options) (*Snapshot, error) {
	if options.Dir == "" {
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		options.Dir = dir
	}
	if options.Home == "" {
		options.Home, _ = os.UserHomeDir() // without one, there are no home packs
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Revision.Files != nil {
		options.Revision.Dir = paths.Real(options.Revision.Dir)
	}
	if err := checkNamedPaths(options); err != nil {
		return nil, err
	}
	plan := discover(options)
	until, progress := options.Until, options.Progress
	options.Until, options.Progress = "", nil
	if until != "" {
		if s := loadUntil(until, options, plan, progress); s != nil {
			return s, nil
		}
	}
	scanner := newScanner(options.files(), nil, nil)
	scanner.progress = progress
	return resolve(options, plan, scanner.scan(plan.roots)), nil
}
