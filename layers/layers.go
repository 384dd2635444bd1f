// Package layers finds skills in the project, its packs and the bundled layer,
// and decides which copy of each name wins. The result is an immutable
// Snapshot; a Watcher yields a new one whenever the files change.
package layers

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/core/plugin"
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
	// All also reads the test fixtures, the skeletons and the skills that git ignores, which a search leaves out.
	All bool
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
	// Getenv, if set, tells where agents keep their home folders, as CLAUDE_CONFIG_DIR does.
	Getenv func(string) string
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
	// Kind is empty for an ordinary folder of skills, which is the only kind that new skills are written to.
	Kind RootKind `json:"kind,omitempty"`
}

// RootKind says how a root is read.
type RootKind string

// The kinds of root.
const (
	// Searched is a repository or another folder in which skills may lie anywhere, among other files.
	Searched RootKind = "search"
	// CommandFolder holds slash commands.
	CommandFolder RootKind = "commands"
	// InstalledPlugin is the folder of a plugin that an agent has installed. Only what the plugin ships is read.
	InstalledPlugin RootKind = "plugin"
)

// Plugin is a set of skills that is installed as one, as one agent's manifests describe it.
type Plugin = plugin.Plugin

// Place is another path at which a skill appears, and which is no rival of it.
type Place struct {
	Path string    `json:"path"`
	Kind PlaceKind `json:"kind"`
	// Of is the path of the skill that appears there.
	Of string `json:"of"`
}

// PlaceKind says how a skill comes to be at another place.
type PlaceKind string

// The kinds of place.
const (
	Link PlaceKind = "link"
	// TextLink is a link that Git wrote as a text file.
	TextLink      PlaceKind = "text-link"
	IdenticalCopy PlaceKind = "copy"
	// Mirror is a copy in an agent's folder that is generated, or has the same description and body.
	Mirror      PlaceKind = "mirror"
	Translation PlaceKind = "translation"
)

// Copy is one file that claims a name.
type Copy struct {
	Skill *model.Skill
	Layer Layer
	Root  string

	// rank is the place of the copy's root among all roots, and depth that of the file below its root.
	rank, depth int
	// builtness is set if the project has several copies of the name.
	builtness int
	// inHome is set for a copy in one of the agents' own folders.
	inHome bool
	// file is nil for a bundled copy.
	file *file
}

// Repeat is a file that was folded into a copy because it repeats that copy. Folding is only for display: an agent may
// load the repeat, so whatever examines skills examines their repeats too.
type Repeat struct {
	Copy
	// Kind is IdenticalCopy, Mirror or Translation.
	Kind PlaceKind
	// Of is the path of the copy that the file repeats.
	Of string
}

// Entry is a name, with the copy that won it and those that it masks, strongest first.
type Entry struct {
	Copy
	Masked []Copy
	// Places are the links, mirrors and identical copies that were folded into these copies.
	Places []Place
	// Repeats are those of the Places that are files of their own.
	Repeats []Repeat
}

// Copies returns the winner and then every masked copy.
func (e *Entry) Copies() []Copy { return append([]Copy{e.Copy}, e.Masked...) }

// EveryCopy returns the Copies, and then the copy of each of the Repeats.
func (e *Entry) EveryCopy() []Copy {
	copies := e.Copies()
	for _, repeat := range e.Repeats {
		copies = append(copies, repeat.Copy)
	}
	return copies
}

// Shown returns the copy into which another was folded, or that copy itself.
func (e *Entry) Shown(c Copy) Copy {
	at := slices.IndexFunc(e.Repeats, func(repeat Repeat) bool { return repeat.Skill.Path == c.Skill.Path })
	if at < 0 {
		return c
	}
	copies := e.Copies()
	return copies[slices.IndexFunc(copies, func(shown Copy) bool { return shown.Skill.Path == e.Repeats[at].Of })]
}

// compare orders two copies of one name, the stronger first.
func (c Copy) compare(other Copy) int {
	if byKind := c.precedence() - other.precedence(); byKind != 0 {
		return byKind
	}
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

// precedence orders copies as Claude Code does: in a plugin a command beats a skill, and elsewhere it yields to one.
func (c Copy) precedence() int {
	isCommand := c.Skill.FileKind().NamedByPlace
	switch {
	case c.Layer == Bundled:
		return 4
	case c.Skill.Plugin == "" && isCommand:
		return 1
	case c.Skill.Plugin == "":
		return 0
	}
	place := 0
	if c.Layer == Pack {
		place += 2
	}
	if !isCommand {
		place++
	}
	return place
}

// isBackup recognises the skill triage in a folder such as triage-backup. The skill db-backup in db-backup is none.
func isBackup(skill *model.Skill) bool {
	before, after, named := strings.Cut(skill.Folder(), skill.Name)
	return named && paths.NamesBackup(before+" "+after)
}

// Beats says by which rule this copy wins over a weaker one.
func (c Copy) Beats(loser Copy) string {
	wins, loses := c.Skill.FileKind().NamedByPlace, loser.Skill.FileKind().NamedByPlace
	switch {
	case loses && !wins && c.Skill.Plugin == "":
		return "a skill beats a slash command"
	case wins && !loses && c.Layer == loser.Layer:
		return "in a plugin, a slash command beats a skill"
	case c.Layer != loser.Layer:
		return c.origin() + " beats " + loser.origin()
	case c.rank != loser.rank && c.Layer == Bundled:
		return "skills that this program bundles beat those that skillbench bundles"
	case c.rank != loser.rank && (c.inHome || loser.inHome):
		return "the copy in the folder that is searched first wins"
	case c.rank != loser.rank && c.Layer == Pack:
		return "the copy in the pack that is searched first wins"
	case c.rank != loser.rank:
		return "the copy in the project folder that is searched first wins"
	case isBackup(loser.Skill) && !isBackup(c.Skill):
		return "a skill beats a backup copy of itself"
	case c.depth != loser.depth:
		return "the copy that lies fewer folders deep wins"
	}
	return "the copy whose path sorts first wins"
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
	return resolve(options, plan, scanner.scan(plan), nil), nil
}
