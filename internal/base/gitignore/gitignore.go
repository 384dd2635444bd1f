// Package gitignore says what git ignores: what a pattern covers, unless git tracks it. It is made for a walk from the
// top, since most patterns are then compared with one name, where general matchers try every folder of the path again.
package gitignore

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// FileName is the name of the file that holds a folder's patterns.
const FileName = ".gitignore"

// Zone is what decides, in one folder, which of its entries git ignores. The zero value ignores nothing.
type Zone struct {
	checkout *checkout
	rules    *Rules
	// covered is set below a folder that a pattern covers, where git ignores all that it does not track.
	covered bool
}

// Top returns the zone at the top of a checkout, before its own ignore file. The folder need not be a repository.
// Home is the user's home folder, or "" for that of the process.
func Top(dir, home string) Zone {
	c := openCheckout(dir, home)
	return Zone{checkout: c, rules: c.excludes}
}

// Heeded reports whether ignore files count in the zone.
func (z Zone) Heeded() bool { return z.checkout != nil }

// Sources returns the files, other than the folders' ignore files, whose change can alter what is ignored.
func (z Zone) Sources() []string { return z.checkout.sources }

// With returns the zone after the ignore file of the folder dir, which has these bytes.
func (z Zone) With(dir string, data []byte) Zone {
	if z.Heeded() && len(data) > 0 {
		text, _ := textfile.Decode(data)
		z.rules = z.rules.With(filepath.ToSlash(dir), text)
	}
	return z
}

// Enter reports whether git ignores an entry of the zone's folder, and returns the zone inside that entry.
// A folder that holds a tracked file is not ignored.
func (z Zone) Enter(path string, isDir bool) (inner Zone, isIgnored bool) {
	z.covered = z.covered || z.rules != nil && z.rules.Ignores(filepath.ToSlash(path), isDir)
	return z, z.covered && !z.checkout.tracks(path)
}

// IgnoresFile reports whether git ignores a file, which need not exist yet.
func IgnoresFile(file string) bool {
	return new(Matcher).Ignores(file)
}

// Matcher answers for many files on disk, and reads the ignore file of each folder once. The zero value is ready.
type Matcher struct{ zones map[string]Zone }

// Ignores reports whether git ignores a file. Outside a repository, it ignores none.
func (m *Matcher) Ignores(file string) bool {
	dir := paths.Real(filepath.Dir(file))
	_, isIgnored := m.zoneIn(dir).Enter(filepath.Join(dir, filepath.Base(file)), false)
	return isIgnored
}

// Restart makes the matcher heed no pattern from above a real folder in a repository.
func (m *Matcher) Restart(dir string) {
	above := m.zoneIn(dir)
	m.zones = map[string]Zone{dir: Zone{checkout: above.checkout}.withFileOf(dir)}
}

func (m *Matcher) zoneIn(dir string) Zone {
	if zone, isKnown := m.zones[dir]; isKnown {
		return zone
	}
	var zone Zone
	switch parent := filepath.Dir(dir); {
	case paths.Exists(filepath.Join(dir, ".git")):
		zone = Top(dir, "")
	case parent != dir:
		zone, _ = m.zoneIn(parent).Enter(dir, true)
	}
	if m.zones == nil {
		m.zones = map[string]Zone{}
	}
	m.zones[dir] = zone.withFileOf(dir)
	return m.zones[dir]
}

func (z Zone) withFileOf(dir string) Zone {
	if !z.Heeded() {
		return z
	}
	data, _ := textfile.Read(filepath.Join(dir, FileName)) // Most folders have none.
	return z.With(dir, data)
}

// tracks reports whether git tracks a file, or any file below a folder.
func (c *checkout) tracks(path string) bool {
	relative, _ := paths.Within(c.top, path)
	name := filepath.ToSlash(relative)
	tracked := c.tracked()
	if _, isFile := slices.BinarySearch(tracked, name); isFile {
		return true
	}
	next, _ := slices.BinarySearch(tracked, name+"/")
	return next < len(tracked) && strings.HasPrefix(tracked[next], name+"/")
}
