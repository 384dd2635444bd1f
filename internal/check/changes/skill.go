package changes

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// Kind says what has happened to a skill or to one of its files.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Renamed Kind = "renamed"
	Changed Kind = "changed"
)

// Skill is what has happened to one skill.
type Skill struct {
	Name string `json:"name"`
	// Kind is that of the file: skill, command, instructions or subagent.
	Kind   string `json:"kind"`
	Change Kind   `json:"change"`
	// OldName is set for a renamed skill.
	OldName string `json:"old_name,omitempty"`
	// Path is the skill's file, or where it was if the skill is removed.
	Path string `json:"path"`
	// TokenDelta is what the exact text has gained, and DescriptionTokenDelta is the description's share of that.
	TokenDelta            int      `json:"token_delta"`
	DescriptionTokenDelta int      `json:"description_token_delta"`
	Notes                 []string `json:"notes"`
	// Grants are those of the notes which tell that the skill may now run or use more.
	Grants []string `json:"grants"`
	// Diff is that of the exact text, in system form.
	Diff  string `json:"diff"`
	Files []File `json:"files"`
	// Copies are the changes to the skill's other copies that differ from the change above.
	// Notes and Grants tell of those too.
	Copies []CopyChange `json:"copies"`
	// Indirect is set if the skill is listed only for what the change to other skills does to it.
	Indirect bool `json:"indirect"`

	then, now version
}

// version is what a model gets of a skill at one time. It is empty while the skill does not exist.
type version struct {
	skill             *model.Skill
	text, description string
}

func versionOf(skill *model.Skill) version {
	if skill == nil {
		return version{}
	}
	loaded, _ := skill.Load() // A skill that cannot be read has no text, and lint says why.
	v := version{skill: loaded, description: loaded.Description}
	if !loaded.FileKind().Listed {
		v.text = textOfDocument(loaded)
	} else if text, err := preview.Skill(loaded, preview.SystemForm, nil); err == nil {
		v.text = text.String() + "\n"
	}
	return v
}

// Describe compares the two versions of a skill, all but their tokens. It returns false if nothing has changed.
func (s *Set) Describe(pair Pair) (Skill, bool) {
	latest := cmp.Or(pair.Now, pair.Then).Skill
	c := Skill{Name: pair.Name(), Kind: latest.FileKind().Name, Change: Changed, Path: latest.Path}
	switch {
	case pair.Then == nil:
		c.Change = Added
	case pair.Now == nil:
		c.Change = Removed
	case pair.Then.Skill.OwnName() != pair.Now.Skill.OwnName():
		c.Change, c.OldName = Renamed, pair.Then.Skill.Name
		c.note("was called %s", c.OldName)
	}
	own := s.compare(cmp.Or(c.OldName, c.Name), c.Name, winnerOf(pair.Then), winnerOf(pair.Now))
	c.Diff, c.Files, c.then, c.now = own.Diff, own.Files, own.then, own.now
	c.Notes, c.Grants = append(c.Notes, own.Notes...), own.Grants
	if pair.Now != nil && pair.Then != nil {
		c.noteStanding(pair, s.Place)
	}
	if pair.Now != nil {
		c.noteMaskings(pair, s.Place)
		s.describeCopies(&c, pair, own)
	}
	return c, c.Change != Changed || c.Diff != "" || len(c.Notes) > 0
}

func winnerOf(entry *layers.Entry) *model.Skill {
	if entry == nil {
		return nil
	}
	return entry.Skill
}

// CountTokens fills in the deltas, which is the slow part of a description.
func (c *Skill) CountTokens() {
	if c.then.text != c.now.text {
		c.TokenDelta = c.now.tokens() - c.then.tokens()
		c.DescriptionTokenDelta = tokens.Count(c.now.description) - tokens.Count(c.then.description)
	}
}

// tokens leaves out the line end that the text has only for the diff.
func (v version) tokens() int { return tokens.Count(v.text[:max(0, len(v.text)-1)]) }

// File returns the present version of the file, or the last one if it is removed. It is nil for an Indirect change.
func (c *Skill) File() *model.Skill { return cmp.Or(c.now.skill, c.then.skill) }

// WholeDiff returns the diff of the exact text, and then those of the files and of the other copies.
// Credentials are hidden in it, for the screen's sake.
func (c *Skill) WholeDiff() string {
	whole := joinDiffs(c.Diff, c.Files)
	for _, other := range c.Copies {
		whole += joinDiffs(other.Diff, other.Files)
	}
	return secrets.Redact(whole)
}

func (c *Skill) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

func hasCopyAt(entry *layers.Entry, path string) bool {
	isThere := func(c layers.Copy) bool { return c.Skill.Path == path }
	return entry != nil && slices.ContainsFunc(entry.EveryCopy(), isThere)
}

func hasRepeatAt(entry *layers.Entry, path string) bool {
	return slices.ContainsFunc(entry.Repeats, func(r layers.Repeat) bool { return r.Skill.Path == path })
}

// noteStanding tells of a changed winner, a move and another plugin.
func (c *Skill) noteStanding(pair Pair, place paths.Place) {
	was, is := pair.Then.Skill, pair.Now.Skill
	from, to := place.Short(was.Path), place.Short(is.Path)
	switch {
	case was.Path == is.Path:
	case hasRepeatAt(pair.Now, was.Path):
		c.note("is now listed at %s, which %s repeats", to, from)
	case hasCopyAt(pair.Now, was.Path):
		c.note("has a new winner: %s now masks %s, because %s", to, from, pair.Now.Beats(pair.Then.Copy))
	case hasRepeatAt(pair.Then, is.Path):
		c.note("is no longer at %s, and is now listed at %s", from, to)
	case hasCopyAt(pair.Then, is.Path):
		c.note("has a new winner: %s, which %s had masked", to, from)
	case c.Change != Renamed:
		c.note("moved from %s to %s", from, to)
	}
	switch {
	case was.Plugin == is.Plugin:
	case is.Plugin == "":
		c.note("is no longer shipped by the plugin %s", was.Plugin)
	case was.Plugin == "":
		c.note("is now shipped by the plugin %s", is.Plugin)
	default:
		c.note("is now shipped by the plugin %s, and no longer by %s", is.Plugin, was.Plugin)
	}
	if was.SIP.Domain != is.SIP.Domain && (was.SIP.FromManifest || is.SIP.FromManifest) {
		c.note("has another domain in the manifest: %s", cmp.Or(string(is.SIP.Domain), "none"))
	}
}

// noteMaskings tells of a new copy that loses, since whoever added it may think that it is used.
func (c *Skill) noteMaskings(pair Pair, place paths.Place) {
	if pair.Then != nil && len(pair.Now.Masked) <= len(pair.Then.Masked) {
		return
	}
	for _, masked := range pair.Now.Masked {
		if !hasCopyAt(pair.Then, masked.Skill.Path) {
			where := place.Short(masked.Skill.Path)
			c.note("masks a new copy, %s, which only an agent that reads its folder gets", where)
		}
	}
}

// NoteFindings tells of those errors and warnings, among the new ones, that lie in the skill's files.
// The findings are given by their paths.
func (c *Skill) NoteFindings(found map[string][]model.Diagnostic) {
	const mostNoted = 5
	if c.now.skill == nil || len(found) == 0 {
		return
	}
	own := slices.Clone(found[c.Path])
	resources, _ := c.now.skill.Resources() // A folder that cannot be listed has no findings in it.
	for _, resource := range resources {
		own = append(own, found[resource.File()]...)
	}
	for _, d := range own[:min(len(own), mostNoted)] {
		c.note("new %s: %s [%s]", d.Severity, d.Message, d.Rule)
	}
	if len(own) > mostNoted {
		c.note("and %s", words.Count(len(own)-mostNoted, "more new finding"))
	}
}
