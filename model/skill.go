// Package model defines a Skill and reads one from each dialect. Readers are
// tolerant and report strictly: a broken file is still a Skill, with what could
// be recovered and a Diagnostic for each fault.
package model

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
)

// Limits of the Agent Skills specification, in characters.
const (
	MaxNameLength        = 64
	MaxDescriptionLength = 1024
)

// Value is a piece of frontmatter, with scalars kept as they were written. A nil
// Value is an absent one, and its methods work on that too.
//
// Programs can rely on its Line and Text, and on these methods: Get and Field
// follow a path of keys; Pairs, List, Strings, String and Bool read it; IsNull,
// IsScalar, IsList and IsMap tell its shape; and MarshalJSON keeps its keys in order.
type Value = frontmatter.Value

// Field is one key of a map, with its Key, Line, Column and Value.
type Field = frontmatter.Field

// Skill is the header of a skill file. Its text and resources are read on
// demand, so that a large collection stays light. Treat it as read-only.
type Skill struct {
	Source
	// Name finds the skill among the others of a snapshot. It is PLUGIN:NAME for a plugin's skill that shares
	// its own name with another skill.
	Name        string
	Description string
	Dialect     Dialect
	// Tools are the names of the tools that the skill expects to have.
	Tools    []string
	Metadata Metadata
	SIP      Declaration
	// Fields holds every key of the file, known or not.
	Fields *Value
	// Size is the file's length in bytes.
	Size int
	// Diagnostics are the skill's Facts as the project's lint settings grade them.
	Diagnostics []Diagnostic

	facts       []Diagnostic
	fingerprint uint64
	content     *Contents
	unreadable  error
	// afterHeader is where the text after the frontmatter starts. It is zero for a dialect that is not read so.
	afterHeader textPlace
	// qualified is set if Name starts with the plugin's name.
	qualified bool
}

// Metadata is where a skill comes from.
type Metadata struct {
	Author  string `json:"author,omitempty"`
	License string `json:"license,omitempty"`
	Version string `json:"version,omitempty"`
	Origin  string `json:"origin,omitempty"`
}

// Facts returns what the reader found, whatever the project's lint settings say.
// A decision to run or serve a skill rests on these, never on Diagnostics.
func (s *Skill) Facts() []Diagnostic { return s.facts }

// Invalid reports whether one of the skill's Facts is an error.
func (s *Skill) Invalid() bool { return hasError(s.facts) }

// Broken reports whether one of the skill's Diagnostics is an error.
func (s *Skill) Broken() bool { return hasError(s.Diagnostics) }

func hasError(found []Diagnostic) bool {
	return slices.ContainsFunc(found, func(d Diagnostic) bool { return d.Severity == Error })
}

// SameText reports whether two skills were read from the same bytes.
func (s *Skill) SameText(other *Skill) bool {
	return s.unreadable == nil && other.unreadable == nil && s.Size == other.Size && s.fingerprint == other.fingerprint
}

// Field finds a key that describes the skill, wherever its dialect keeps it.
func (s *Skill) Field(key string) *Field {
	if field := s.Fields.Field("skill", key); field != nil && s.Dialect == Engine {
		return field
	}
	return s.Fields.Field(key)
}

// setting finds the first of keys that is given, at the top or under metadata.
func (s *Skill) setting(keys ...string) *Field {
	for _, key := range keys {
		if field := s.Field(key); field != nil {
			return field
		}
		if field := s.Fields.Field("metadata", key); field != nil {
			return field
		}
		if field := s.IR().Field("extensions", "skillbench", key); field != nil {
			return field
		}
	}
	return nil
}

// Lookup returns the value of the first of keys that is given, wherever the
// skill's dialect keeps it or under metadata, or nil.
func (s *Skill) Lookup(keys ...string) *Value {
	if field := s.setting(keys...); field != nil {
		return field.Value
	}
	return nil
}

// FoundBy says how a name led to a skill. The constants are in the order tried.
type FoundBy string

// The ways that a name resolves.
const (
	ByName    FoundBy = "name"
	ByCase    FoundBy = "case"
	ByPlugin  FoundBy = "plugin"
	ByFolder  FoundBy = "folder"
	ByDomain  FoundBy = "domain"
	ByCommand FoundBy = "command"
	ByPrefix  FoundBy = "prefix"
	// ByPhrase is for sentences only.
	ByPhrase FoundBy = "phrase"
)

var foundByWords = map[FoundBy]string{
	ByCase:    "name, ignoring case",
	ByPlugin:  "plugin and name",
	ByFolder:  "folder name",
	ByDomain:  "domain and name",
	ByCommand: "slash command",
	ByPhrase:  "trigger phrase",
}

// String words the way for people, to follow "found by".
func (by FoundBy) String() string { return cmp.Or(foundByWords[by], string(by)) }

// NameError is a name that fits no skill, or several equally well.
type NameError struct {
	Name      string
	Ambiguous bool
	// Candidates are the skills that it fits, or may be a slip for.
	Candidates []string
}

func (e *NameError) Error() string {
	const shown = 8
	candidates := e.Candidates
	if len(candidates) > shown {
		candidates = append(candidates[:shown:shown], "others")
	}
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%q is ambiguous: it could be %s", e.Name, words.Or(candidates))
	case len(candidates) > 0:
		return fmt.Sprintf("no skill is named %q; did you mean %s?", e.Name, words.Or(candidates))
	}
	return fmt.Sprintf("no skill is named %q; skillbench list shows the names", e.Name)
}
