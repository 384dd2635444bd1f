// Package ruling holds the user's decisions between two lines: how a manifest keeps them, how their lines are found
// again, and what a model is told of them.
package ruling

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/manifestfile"
	"skillbench/internal/base/words"
)

// Verdict is what the user has decided about two lines.
type Verdict string

// The verdicts.
const (
	// Wins has the first line win over the second.
	Wins Verdict = manifestfile.Wins
	// Instead puts the user's own words in the place of both lines.
	Instead Verdict = manifestfile.Instead
	// NoConflict says that both lines can be obeyed. A model is not told of it.
	NoConflict Verdict = manifestfile.NoConflict
)

// Ruling is the user's decision between two lines.
type Ruling struct {
	// ID is the ruling's key in the manifest.
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict"`
	// Lines are two. The first is the winner, if there is one. At most one is of an instruction file.
	Lines []Line `json:"lines"`
	// Say is what to do, if the verdict is Instead.
	Say string `json:"say"`
	// ManifestLine is the line of the manifest on which the ruling starts.
	ManifestLine int `json:"manifest_line"`
}

// Line is one or more whole sentences of a skill or of an instruction file.
type Line struct {
	// Skill is the name of the skill or of the instruction file. Path is empty if there is none of that name.
	Skill string `json:"skill"`
	Path  string `json:"path"`
	// Line is where the text starts today. It is 0 if the text is gone.
	Line           int    `json:"line"`
	Text           string `json:"text"`
	IsInstructions bool   `json:"instructions"`
	// Kept is what the manifest holds.
	Kept Kept `json:"-"`

	lastLine int
	// first and last are the indexes of the line's words among all those of its text.
	first, last, all int
}

// Kept is a line as a manifest has it.
type Kept struct {
	// Name is the full name of a skill, or the name of an instruction file.
	Name string
	// Text is empty if Digest stands for it, as it does for a private file, whose words a shared manifest must not hold.
	Text, Digest string
}

// IsGone reports whether the line was not found.
func (l Line) IsGone() bool { return l.Line == 0 }

// Covers reports whether a quotation from a file is this line, a part of it, or holds it.
func (l Line) Covers(path string, line int, text string) bool {
	if l.IsGone() || l.Path != path {
		return false
	}
	own, other := keyOf(l.Text), keyOf(text)
	isHere := line <= l.lastLine && line >= l.Line
	return own == other || isHere && (strings.Contains(own, other) || strings.Contains(other, own))
}

func (l Line) overlaps(other Line) bool {
	return l.Kept == other.Kept ||
		!l.IsGone() && !other.IsGone() && l.Path == other.Path && l.first <= other.last && other.first <= l.last ||
		l.Covers(other.Path, other.Line, other.Text)
}

// IsLost reports whether a line of the ruling is gone, so that it has no effect.
func (r Ruling) IsLost() bool { return slices.ContainsFunc(r.Lines, Line.IsGone) }

// Repeats reports whether two rulings are about the same two lines.
func (r Ruling) Repeats(other Ruling) bool {
	return r.Lines[0].overlaps(other.Lines[0]) && r.Lines[1].overlaps(other.Lines[1]) ||
		r.Lines[0].overlaps(other.Lines[1]) && r.Lines[1].overlaps(other.Lines[0])
}

// Skills returns the names of the one or two skills that the ruling is about.
func (r Ruling) Skills() (names []string) {
	for _, line := range r.Lines {
		if !line.IsInstructions {
			names = append(names, line.Skill)
		}
	}
	return names
}

// Summary says the verdict in a few words, for people.
func (r Ruling) Summary() string {
	first, second := r.Lines[0].Skill, r.Lines[1].Skill
	switch r.Verdict {
	case Instead:
		return fmt.Sprintf("in place of the lines of %s and %s: “%s”", first, second, r.Say)
	case NoConflict:
		return fmt.Sprintf("the lines of %s and %s do not conflict", first, second)
	}
	return fmt.Sprintf("the line of %s wins over that of %s", first, second)
}

// Order returns what a model is told, on one line, or "" if there is no conflict. It never holds the words or the name
// of an instruction file. Label gives the name by which the model knows a skill.
func (r Ruling) Order(label func(skill string) string) string {
	const standing = "the user's standing instructions"
	says := func(l Line) string {
		if l.Text == "" {
			return label(l.Skill) + " has a line on this"
		}
		return label(l.Skill) + " says " + quoted(l.Text)
	}
	first, second := r.Lines[0], r.Lines[1]
	if r.Verdict == Instead && first.IsInstructions {
		first, second = second, first
	}
	switch {
	case r.Verdict == NoConflict:
		return ""
	case r.Verdict == Instead && second.IsInstructions:
		const format = "%s. In place of that, and of what %s say on the matter, do this: %s"
		return fmt.Sprintf(format, says(first), standing, quoted(r.Say))
	case r.Verdict == Instead:
		return fmt.Sprintf("%s, and %s. In place of both, do this: %s", says(first), says(second), quoted(r.Say))
	case first.IsInstructions:
		return fmt.Sprintf("%s. Set that aside where %s differ, and follow those.", says(second), standing)
	case second.IsInstructions:
		return fmt.Sprintf("%s. Follow that, even where %s differ.", says(first), standing)
	}
	return fmt.Sprintf("%s, and %s. Where these two conflict, follow %s.", says(first), says(second), label(first.Skill))
}

// PlainOrder is Order with each skill under its own name.
func (r Ruling) PlainOrder() string { return r.Order(func(skill string) string { return skill }) }

// innerQuotes keeps a text from closing the quotation marks around it.
var innerQuotes = strings.NewReplacer("“", `"`, "”", `"`)

func quoted(text string) string { return "“" + innerQuotes.Replace(words.OneLine(text)) + "”" }
