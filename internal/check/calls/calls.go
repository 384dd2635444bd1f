// Package calls finds the places at which skills call each other, and says where each leads.
//
// Find reads one text and knows of no skill. A Resolver adds what a snapshot knows: the skill that a call leads to,
// the names that are only mentioned, and which calls are stale.
package calls

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
)

// Form is the way in which a call is written.
type Form string

// The forms of call.
const (
	Tool     Form = "tool"     // Skill(name)
	Link     Form = "link"     // [text](../name/SKILL.md)
	Slash    Form = "slash"    // /name
	Prefixed Form = "prefixed" // plugin:name
	Worded   Form = "worded"   // the `name` skill
	Listed   Form = "listed"   // an item under a heading such as "Related skills"
	Key      Form = "key"      // a key of the frontmatter that takes names of skills
	Subagent Form = "subagent" // subagent_type: name, which leads to a subagent and not to a skill
	Mention  Form = "mention"  // the name of an existing skill, on its own
)

// Certainty says how plainly a text shows that it means a skill.
type Certainty uint8

// The degrees of certainty.
const (
	// Possible is a call only if a skill has that name.
	Possible Certainty = iota
	// Likely has the shape of a call, which a route or a label may have too.
	Likely
	// Sure is said to be a skill, or is ordered to be run.
	Sure
)

// Call is a place in a text that names a skill.
type Call struct {
	// Name is as it is written, with its prefix and without a slash. For a link it is the folder that the link enters.
	Name      string
	Form      Form
	Certainty Certainty
	// Line and Column count from 1, columns in characters.
	Line, Column int
	// Start and End are the bytes of Name in the text.
	Start, End int
	// Target is the relative path of a link.
	Target string
	// Hedged is set if the line treats the skill as an example, as optional or as gone, so that it need not exist.
	Hedged bool
	// IsOrder is set if the model is told to start the skill itself, and not to have the user do so.
	IsOrder bool
}

// Prefix returns the part of the name before its first colon, or "".
func (c Call) Prefix() string {
	if prefix, _, found := strings.Cut(c.Name, ":"); found {
		return prefix
	}
	return ""
}

// Find returns the calls in a Markdown or plain text with LF line ends, in their order. It looks only around
// slashes, colons, subagent_type and the word "skill", so it finds no Mention and no Key.
func Find(text string) []Call {
	f := finder{text: text}
	f.subagents()
	f.slashes()
	f.skillWords()
	f.colons()
	return settle(text, f.found)
}

// finder gathers the candidates of one text.
type finder struct {
	text  string
	found []Call
}

func (f *finder) add(form Form, certainty Certainty, start, end int) {
	// pi calls every skill as /skill:NAME.
	if strings.HasPrefix(f.text[start:end], "skill:") {
		start += len("skill:")
	}
	f.found = append(f.found, Call{Name: f.text[start:end], Form: form, Certainty: certainty, Start: start, End: end})
}

// settle orders the candidates, keeps one for each place, and judges each by the line and the block that hold it.
func settle(text string, found []Call) []Call {
	found = merged(found)
	if len(found) == 0 {
		return found
	}
	kept, fences := found[:0], markdown.Fences(text)
	var line, lastFence markdown.Line
	column, counted, language := 0, 0, ""
	for _, call := range found {
		if line.Number == 0 || call.Start > line.End() {
			line = line.Advance(text, call.Start)
			column, counted = 1, line.Offset
		}
		column += utf8.RuneCountInString(text[counted:call.Start])
		call.Line, call.Column, counted = line.Number, column, call.Start
		for len(fences) > 0 && fences[0].Number <= line.Number {
			lastFence, fences = fences[0], fences[1:]
			if lastFence.Kind == markdown.FenceOpen {
				language = languageOf(lastFence.Text)
			}
		}
		isInBlock := lastFence.Kind == markdown.FenceOpen || lastFence.Number == line.Number
		if isInBlock && !fitsBlock(&call, line, language) {
			continue
		}
		if !call.Hedged {
			before := sentenceBefore(text, call)
			call.Hedged = call.Certainty > Possible && isHedged(text, before, call)
			call.IsOrder = !call.Hedged && isOrder(before, call)
		}
		kept = append(kept, call)
	}
	return kept
}

// merged sorts the candidates. Of those at one place it keeps the first that was found, with the highest certainty.
func merged(found []Call) []Call {
	slices.SortStableFunc(found, func(a, b Call) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, call := range found {
		if last := len(kept) - 1; last >= 0 && call.Start < kept[last].End {
			kept[last].Certainty = max(kept[last].Certainty, call.Certainty)
			continue
		}
		kept = append(kept, call)
	}
	return kept
}

func languageOf(fence string) string {
	info := fence[strings.LastIndexAny(fence, "`~")+1:]
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	return strings.ToLower(language)
}

var proseLanguages = words.Set("text txt plaintext markdown md dot mermaid")

// fitsBlock reports whether a candidate in a fenced block is a call. Such a block is often a sample of something else.
func fitsBlock(call *Call, line markdown.Line, language string) bool {
	if call.Form == Tool || call.Form == Subagent {
		return true
	}
	isProse := language == "" || proseLanguages[language]
	opensLine := strings.Trim(line.Text[:call.Start-line.Offset], " \t>$#/") == ""
	call.Hedged = true
	switch call.Form {
	case Slash:
		if !opensLine && call.Certainty != Sure {
			call.Certainty = Possible
		}
		return isProse || opensLine || call.Certainty == Sure || IsCompound(call.Name)
	case Mention:
		return isProse && IsCompound(call.Name)
	}
	return true
}

// Suspects returns what Resolve needs of a file's calls to find those that cannot work, detached from the text so that
// they can be kept. It is nil if none of the calls can fail.
func Suspects(found []Call) []Call {
	matters := func(call Call) bool { return call.mustExist() || call.IsOrder }
	if !slices.ContainsFunc(found, matters) {
		return nil
	}
	var suspects []Call
	for _, call := range found {
		if matters(call) || call.Form == Slash || call.Form == Listed {
			call.Name = strings.Clone(call.Name)
			suspects = append(suspects, call)
		}
	}
	return suspects
}

// mustExist reports whether the call would be a fault if no skill had its name.
func (c Call) mustExist() bool {
	if c.Form == Subagent {
		_, own := splitSubagent(c.Name)
		isStandIn := isPlaceholder(own) || own == "subagent" || own == "agent"
		return c.Certainty == Sure && !c.Hedged && !builtInSubagents[strings.ToLower(c.Name)] && !isStandIn
	}
	return c.Certainty > Possible && !c.Hedged && c.Name == strings.ToLower(c.Name) && !builtIn[c.Name] &&
		(c.Form != Slash || !systemFolders[c.Name]) && !isPlaceholder(c.Name)
}
