// Package origin reads what installers have recorded about a skill: where it came from, and in which version.
// It installs nothing and fetches nothing.
package origin

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// Origin is an installer's record. The zero value says that there is none.
type Origin struct {
	// Record is the file that holds the record.
	Record string `json:"record"`
	Source string `json:"source"`
	// Version is a plugin's version or a git ref. Revision is the id of a commit or a tree, or a hash of the files.
	Version  string `json:"version,omitempty"`
	Revision string `json:"revision,omitempty"`
	Updated  string `json:"updated,omitempty"`
	// Edited says why the skill seems to have been edited, and Unexamined why that cannot be told.
	Edited     string `json:"edited,omitempty"`
	Unexamined string `json:"unexamined,omitempty"`
	// Outdated says how a plugin's cached copy falls behind its marketplace's clone.
	Outdated string `json:"outdated,omitempty"`
}

// Finder finds origins, and reads each record once. It is not for several goroutines.
type Finder struct {
	snapshot *layers.Snapshot
	records  map[string]*model.Value
}

// NewFinder returns a finder for the skills of a snapshot.
func NewFinder(s *layers.Snapshot) *Finder {
	return &Finder{snapshot: s, records: map[string]*model.Value{}}
}

// read returns nil for a file that is missing or broken, which records nothing.
func (f *Finder) read(path string) *model.Value {
	record, isRead := f.records[path]
	if !isRead {
		record, _ = frontmatter.ParseJSON(textfile.TextOf(path))
		f.records[path] = record
	}
	return record
}

func (f *Finder) getenv(name string) string {
	if getenv := f.snapshot.Options().Getenv; getenv != nil {
		return getenv(name)
	}
	return ""
}

// Of returns the origin of a skill.
func (f *Finder) Of(skill *model.Skill) Origin {
	if skill.Kind == model.FromPlugin {
		for _, p := range f.snapshot.Plugins() {
			if _, holds := paths.Within(p.Dir, skill.Path); p.Installed && holds {
				return f.OfPlugin(p)
			}
		}
	}
	if !skill.Writable() {
		return Origin{}
	}
	metadata := skill.Fields.Get("metadata")
	if source := cmp.Or(metadata.Get("github-repo").String(), metadata.Get("local-path").String()); source != "" {
		return Origin{
			Record:     skill.Path,
			Source:     withoutLogin(source),
			Version:    cmp.Or(metadata.Get("github-pinned").String(), metadata.Get("github-ref").String()),
			Revision:   metadata.Get("github-tree-sha").String(),
			Unexamined: "edits cannot be detected, because gh skill rewrites the frontmatter as it installs",
		}
	}
	for _, file := range []string{skill.Path, cmp.Or(skill.Real, skill.Path)} {
		dir := filepath.Dir(file)
		lock := f.lockFor(dir)
		if lock == "" {
			continue
		}
		entries := f.read(lock).Get("skills")
		if entry := cmp.Or(entries.Get(filepath.Base(dir)), entries.Get(skill.OwnName())); entry.IsMap() {
			return fromLock(lock, entry, paths.Real(dir))
		}
	}
	return Origin{}
}

// lockFor returns the lock file that would list a skill's folder, or "" if no installer writes to that folder.
func (f *Finder) lockFor(dir string) string {
	root, home := filepath.Dir(dir), f.snapshot.Options().Home
	if filepath.Base(root) != "skills" {
		return ""
	}
	agentFolder := filepath.Dir(root)
	isHidden := strings.HasPrefix(filepath.Base(agentFolder), ".")
	if isHidden && filepath.Dir(agentFolder) != home {
		return filepath.Join(filepath.Dir(agentFolder), "skills-lock.json")
	}
	if below, isInHome := paths.Within(home, agentFolder); home == "" || !isInHome || below == "." || below[0] != '.' {
		return ""
	}
	if state := f.getenv("XDG_STATE_HOME"); state != "" {
		if lock := filepath.Join(state, "skills", ".skill-lock.json"); f.read(lock) != nil {
			return lock
		}
	}
	return filepath.Join(home, ".agents", ".skill-lock.json")
}

func fromLock(lock string, entry *model.Value, dir string) Origin {
	text := func(key string) string { return entry.Get(key).String() }
	o := Origin{
		Record:   lock,
		Source:   withoutLogin(cmp.Or(text("source"), text("sourceUrl"))),
		Version:  cmp.Or(text("pinnedRef"), text("ref")),
		Revision: cmp.Or(text("computedHash"), text("skillFolderHash")),
		Updated:  cmp.Or(text("updatedAt"), text("installedAt")),
	}
	if o.Revision == "" {
		o.Unexamined = "edits cannot be detected, because the lock file has no hash"
		return o
	}
	installed, err := readFolder(dir)
	if err != nil {
		o.Unexamined = "edits cannot be detected: " + err.Error()
		return o
	}
	if installed.matches(o.Revision) {
		return o
	}
	// The hash covers the source, of which the installer omits some files. So a mismatch alone proves no edit.
	doubt := ", though a source with a metadata.json differs from the start"
	if updated, err := time.Parse(time.RFC3339, o.Updated); err == nil && installed.isUntouchedSince(updated) {
		return o
	}
	if text("sourceType") == "local" {
		source, err := readFolder(paths.Place{Dir: filepath.Dir(lock)}.Abs(text("source")))
		if err == nil && source.matches(o.Revision) {
			if installed.matches(source.without(isOmitted).contentHash()) {
				return o
			}
			doubt = ""
		}
	}
	o.Edited = "seems to have been edited, and the installer's next update would erase the edit: " +
		"its files do not match the hash in " + filepath.Base(lock) + doubt
	return o
}

// withoutLogin removes the user and the token that the address of a private repository may hold.
func withoutLogin(source string) string {
	scheme, rest, isURL := strings.Cut(source, "://")
	host, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(host, '@'); isURL && at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return source
}
