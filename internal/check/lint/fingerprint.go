package lint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// finding is a diagnostic that has no fingerprint yet.
type finding struct {
	model.Diagnostic
	// about tells the finding from the others of its rule in its file. It holds no line number and no count.
	about string
}

// knownByMessage takes in findings that were made elsewhere. One with related places is known by those.
func knownByMessage(diagnostics []model.Diagnostic) []finding {
	found := make([]finding, len(diagnostics))
	for i, d := range diagnostics {
		found[i].Diagnostic = d
		if d.Related == (model.Ranges{}) {
			found[i].about = gist(d.Message)
		}
	}
	return found
}

// gist returns a message without its numbers, and with each path cut down to its last name.
func gist(message string) string {
	var kept strings.Builder
	kept.Grow(len(message))
	for word := range strings.FieldsSeq(message) {
		if strings.Trim(word, "0123456789,.:;()") != "" {
			kept.WriteString(word[strings.LastIndexAny(word, `/\`)+1:])
			kept.WriteByte(' ')
		}
	}
	return kept.String()
}

// identify orders findings by place and gives each its fingerprint: a hash of its rule, its file, its related
// files and what it is about, then a number that counts the findings which agree in all of these.
// Users keep fingerprints, so a change to this recipe needs a migration.
func identify(found []finding, in project) []model.Diagnostic {
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	found = slices.Compact(found)
	identified := slices.Grow([]model.Diagnostic(nil), len(found))
	seen := make(map[string]int, len(found))
	for _, f := range found {
		identity := f.Rule + "\x00" + in.nameOf(f.Path) + "\x00" + f.about
		for _, place := range f.Related.All() {
			identity += "\x00" + in.nameOf(place.Path)
		}
		hash := hashOf(identity)
		seen[hash]++
		f.Fingerprint = hash + ":" + strconv.Itoa(seen[hash])
		identified = append(identified, f.Diagnostic)
	}
	return identified
}

func hashOf(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:8])
}

// project holds the top folders of what is linted, each with a separator at its end.
type project []string

// projectOf returns the repository of each snapshot or, outside of any, the folder of its manifest.
func projectOf(snapshots ...*layers.Snapshot) project {
	var tops project
	for _, snapshot := range snapshots {
		target := query.Place(snapshot).Abs(cmp.Or(snapshot.Options().Path, "."))
		if root, inRepository := paths.GitRoot(target); inRepository {
			tops = append(tops, root+string(filepath.Separator))
		} else if manifest := snapshot.Manifest(); manifest != nil {
			tops = append(tops, filepath.Dir(manifest.Path)+string(filepath.Separator))
		}
	}
	return tops
}

// nameOf names a file in the same way wherever the project lies. A file outside
// of the project goes by its own name, and by its folder's too if that names the skill.
func (p project) nameOf(path string) string {
	for _, top := range p {
		if relative, inside := strings.CutPrefix(path, top); inside {
			return filepath.ToSlash(relative)
		}
	}
	source := model.Source{Path: path}
	return source.Folder() + "/" + source.FileName()
}
