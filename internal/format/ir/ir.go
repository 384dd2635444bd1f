// Package ir builds, checks and compares the Skill IR, a JSON form of a skill.
// A Document keeps every key that it was given, known or not.
package ir

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/gowebpki/jcs"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// Schema is the JSON Schema of the IR.
//
//go:embed schema.json
var Schema string

// Document is an IR.
type Document struct{ *model.Value }

// Parse is Read for a caller that has reported the slips already.
func Parse(data []byte) (Document, error) {
	doc, _, err := Read(data)
	return doc, err
}

// Read reads the bytes of an IR file, and names the comments and trailing commas that it read past.
func Read(data []byte) (Document, []frontmatter.JSONSlip, error) {
	text, _ := textfile.Decode(data)
	value, slips, err := frontmatter.RecoverJSON(text)
	if err != nil {
		return Document{}, nil, fmt.Errorf("invalid JSON: %w", err)
	}
	if !value.IsMap() {
		return Document{}, nil, fmt.Errorf("it is not a JSON object")
	}
	if twice := value.Duplicates(); len(twice) > 0 {
		return Document{}, nil, fmt.Errorf("line %d: the key %q is given twice", twice[0].Line, twice[0].Key)
	}
	return Document{Value: value}, slips, nil
}

// CheckVersion refuses an IR version that is not known, in the document or pinned by the manifest.
func CheckVersion(manifest *layers.Manifest, declared *model.Value) error {
	if pin := manifest.Setting("ir", "version"); pin != nil && pin.String() != model.IRVersion {
		return fmt.Errorf("%s pins the IR version %q, which is not known; only %s is",
			manifest.Path, pin.String(), model.IRVersion)
	}
	if version := declared.Get("ir_version"); version != nil && version.String() != model.IRVersion {
		return fmt.Errorf("the IR version %q is not known; only %s is", version.String(), model.IRVersion)
	}
	return nil
}

// Hash returns "sha256:" and the digest of the canonical JSON (RFC 8785) without ir_hash.
func (d Document) Hash() (string, error) {
	without := d.Value
	if d.Get("provenance", "ir_hash") != nil {
		without = d.With(nil, "provenance", "ir_hash")
	}
	data, _ := without.MarshalJSON() // A Value always encodes.
	canonical, err := jcs.Transform(data)
	return "sha256:" + textfile.Hash(canonical), err
}

// Bytes returns the document as indented JSON.
func (d Document) Bytes() []byte {
	data, _ := d.MarshalJSON() // A Value always encodes.
	var out bytes.Buffer
	_ = json.Indent(&out, data, "", "  ")
	return append(out.Bytes(), '\n')
}

// Text returns the string at a path.
func (d Document) Text(path ...string) string { return d.Get(path...).String() }

// Body returns the system prompt as a skill's body has it.
func (d Document) Body() string { return asBody(cmp.Or(d.Get("system_prompt"), &model.Value{}).Text) }

func asBody(prompt string) string {
	body, _ := frontmatter.TrimBody(textfile.ToLF(prompt))
	return body
}

// Extension returns what skillbench keeps under extensions, where the IR has no place for it.
func (d Document) Extension(key string) *model.Value { return d.Get("extensions", "skillbench", key) }

// Inputs returns the parameters.
func (d Document) Inputs() []model.Input {
	var inputs []model.Input
	for _, item := range d.Get("parameters").List() {
		input, _ := model.ReadInput(item) // Validate reports it
		inputs = append(inputs, input)
	}
	return inputs
}

func text(s string) *model.Value { return frontmatter.From(s) }

// meanings explains the keys of the IR that an author of a SKILL.md has never had to write.
var meanings = map[string]string{
	"function":        "the business area that it serves",
	"owner":           "who publishes it",
	"archetypes":      "the roles that it is meant for",
	"output_contract": "the format and sections of its output",
	"telemetry":       "what is recorded about each run",
	"rbac":            "who may run it",
	"lifecycle":       "whether it is a draft, published or deprecated",
}

// noteOnFilling says that a key which the skill lacks was filled from another source. A section is named and not
// quoted, because its inner keys mean nothing to someone who did not write them.
func noteOnFilling(key, source string, value *model.Value) string {
	subject := key
	if meaning, isExplained := meanings[key]; isExplained {
		subject += " (" + meaning + ")"
	}
	note := fmt.Sprintf("the skill does not set %s, so the IR has %s", subject, source)
	if len(value.Fields) > 0 {
		return note
	}
	shown, _ := value.MarshalJSON()
	return note + ", " + string(shown)
}
