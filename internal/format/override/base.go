// Package override knows what a copy of a skill was made from. That version of the original is the copy's base. The
// package reads and writes its format, and compares the base with the copy and with the original of today.
package override

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

const (
	version = 1
	// baseFolder has a name that every search of skillbench skips, and holds no file that an agent takes for a skill.
	baseFolder  = ".skillbench-bases"
	largestBase = 1 << 30
)

// Base is an original as it was when it was copied, or last merged.
type Base struct {
	Original Original
	Files    Files
}

// Original names a skill in a way that holds on another machine.
type Original struct {
	Name   string       `json:"name"`
	Plugin string       `json:"plugin,omitempty"`
	Layer  layers.Layer `json:"layer"`
	// Pack tells apart the packs that have a skill of the name.
	Pack string `json:"pack,omitempty"`
}

// String returns the name by which a command finds the original.
func (o Original) String() string { return strings.TrimPrefix(o.Plugin+":"+o.Name, ":") }

func originalOf(s *layers.Snapshot, c layers.Copy) Original {
	original := Original{Name: c.Skill.OwnName(), Plugin: c.Skill.Plugin, Layer: c.Layer}
	if c.Layer != layers.Pack || c.Skill.Plugin != "" {
		return original
	}
	original.Pack = filepath.Base(c.Root)
	if relative, isInside := paths.Within(query.Root(s), paths.Real(c.Root)); isInside {
		original.Pack = filepath.ToSlash(relative)
	} else if relative, isInside := paths.Within(s.Options().Home, c.Root); isInside && relative[0] == '.' {
		original.Pack = "~/" + filepath.ToSlash(relative) // An agent's home folder is the same for every user.
	}
	return original
}

// NewBase returns the base of a copy that is made now, under the given name and in the given file.
func NewBase(s *layers.Snapshot, original *model.Skill, name, copyFile string) (Base, error) {
	_, c, _ := query.CopyAt(s, original.Path)
	c.Skill = original
	files, _, err := FilesOf(original, name, copyFile)
	return Base{Original: originalOf(s, c), Files: files}, err
}

// BasePath returns where the base of the skill with this file is kept. That is outside the skill's folder, because
// some agents list all of a skill's files to the model.
func BasePath(skillFile string) string { return basePathOfReal(paths.Real(skillFile)) }

func basePathOfReal(place string) string {
	if name := filepath.Base(place); strings.EqualFold(name, OwnFile) || strings.EqualFold(name, "claw.md") {
		place = filepath.Dir(place)
	}
	return filepath.Join(filepath.Dir(place), baseFolder, filepath.Base(place)+".json")
}

// CheckPlace refuses the path of a base if a link would lead a write elsewhere.
func CheckPlace(basePath string) error {
	if paths.Real(basePath) != basePath {
		return fmt.Errorf("%s leads through a link, so no base is kept there; remove the link", basePath)
	}
	return nil
}

type storedBase struct {
	Version  int          `json:"version"`
	Original Original     `json:"original"`
	Files    []storedFile `json:"files"`
}

// storedFile has Lines for a text in UTF-8, so that a change of the base can be reviewed, and Data for the rest.
type storedFile struct {
	Path       string   `json:"path"`
	Executable bool     `json:"executable,omitempty"`
	Lines      []string `json:"lines,omitempty"`
	Data       []byte   `json:"base64,omitempty"`
}

// Bytes returns the file of a base.
func (b Base) Bytes() []byte {
	stored := storedBase{Version: version, Original: b.Original}
	for _, path := range Paths(b.Files) {
		file := b.Files[path]
		entry := storedFile{Path: path, Executable: file.Executable, Data: file.Data}
		if _, isText := file.Text(); isText && utf8.Valid(file.Data) {
			entry.Lines, entry.Data = strings.Split(string(file.Data), "\n"), nil
		}
		stored.Files = append(stored.Files, entry)
	}
	data, _ := json.MarshalIndent(stored, "", " ") // These types always encode.
	return append(data, '\n')
}

// ParseBase reads the file of a base.
func ParseBase(data []byte) (Base, error) {
	var stored storedBase
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &stored); err != nil {
		return Base{}, err
	}
	if stored.Version != version {
		return Base{}, fmt.Errorf("its format has version %d, and this skillbench reads version %d", stored.Version, version)
	}
	base := Base{Original: stored.Original, Files: Files{}}
	for _, entry := range stored.Files {
		if !fs.ValidPath(entry.Path) {
			return Base{}, fmt.Errorf("the path %q lies outside the skill", entry.Path)
		}
		if entry.Lines != nil {
			entry.Data = []byte(strings.Join(entry.Lines, "\n"))
		}
		base.Files[entry.Path] = &File{Data: entry.Data, Executable: entry.Executable}
	}
	if base.Files[OwnFile] == nil {
		return Base{}, fmt.Errorf("it lacks %s", OwnFile)
	}
	return base, nil
}
