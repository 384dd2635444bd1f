package model

import (
	"cmp"
	"fmt"

	"skillbench/internal/base/words"
)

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
