// Package baked knows what a baked skill was made from: the record in its folder, the sources that the record
// names, and whether those have changed since. It writes nothing.
package baked

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/model"
)

const (
	// RecordFile is the name of the record, beside SKILL.md.
	RecordFile = "bake.json"
	// MarkKey is the key under metadata by which a header shows that its skill is baked.
	MarkKey = "baked-from"
	// Version is that of the record's format.
	Version = 1
)

// Record says what a baked skill was made from, and what was written. It holds no time and no absolute path.
type Record struct {
	Version    int    `json:"version"`
	Expression string `json:"expression"`
	// Description is set only if the user gave one, which a renewal then keeps.
	Description string        `json:"description,omitempty"`
	Sources     []Fingerprint `json:"sources"`
	// Files holds the Hash of each file that was written, by its path from the skill's folder.
	Files map[string]string `json:"files"`
}

// Fingerprint is one source as it was when it was baked. Its hashes are SHA-256.
type Fingerprint struct {
	// Name is PLUGIN:NAME for a plugin's skill.
	Name string `json:"name"`
	// From says which copy of that name it was, such as the one in ~/.claude/skills. An early record does not say.
	From string `json:"from,omitempty"`
	// CalledAs holds the names by which the expression calls it. It is empty if another source brought it in.
	CalledAs []string     `json:"called_as"`
	Domain   model.Domain `json:"domain,omitempty"`
	Text     string       `json:"text_sha256"`
	Files    string       `json:"files_sha256,omitempty"`
	// Licenses is about the licence files that were found above the skill's folder.
	Licenses string `json:"licenses_sha256,omitempty"`
	// Rulings is about what the baked skill says of the user's rulings on this source.
	Rulings string `json:"rulings_sha256,omitempty"`
}

// Is reports whether a skill's header says that it is baked.
func Is(skill *model.Skill) bool { return skill.Fields.Field("metadata", MarkKey) != nil }

// Parse reads a record, in any encoding and with any line ends.
func Parse(data []byte) (Record, error) {
	text, _ := textfile.Decode(data)
	var record Record
	err := json.Unmarshal([]byte(text), &record)
	switch {
	case record.Version > Version:
		return Record{}, fmt.Errorf("%s has version %d, which only a newer skillbench reads", RecordFile, record.Version)
	case err != nil:
		return Record{}, fmt.Errorf("%s is damaged: %w", RecordFile, err)
	case record.Version < 1 || record.Expression == "" || len(record.Sources) == 0:
		return Record{}, errors.New(RecordFile + " is damaged: it lacks its version, its expression or its sources")
	}
	for file := range record.Files {
		if !IsPortable(file) {
			return Record{}, fmt.Errorf("%s is damaged: %q is not a path inside the skill's folder", RecordFile, file)
		}
	}
	return record, nil
}

// IsPortable reports whether a path with forward slashes names a file inside a folder on every system.
func IsPortable(file string) bool {
	return fs.ValidPath(file) && file != "." && !strings.Contains(file, `\`)
}

// Bytes returns the record's file.
func (r Record) Bytes() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out) // It writes the keys of a map in order.
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(r) // Writing strings to memory cannot fail.
	return out.Bytes()
}

// Hash returns the SHA-256 of a file. A text has the same one with any line ends, because Git may convert those.
func Hash(data []byte) string {
	if bytes.IndexByte(data, 0) < 0 {
		data = withLF(data)
	}
	return textfile.Hash(data)
}

func withLF(data []byte) []byte {
	for bytes.Contains(data, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data
}
