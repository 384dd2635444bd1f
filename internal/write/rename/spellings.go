package rename

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
)

const betweenWords = "-_ "

func wordsIn(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(betweenWords, r) })
}

func spellingsOf(names []string) *regexp.Regexp {
	var patterns []string
	for _, name := range names {
		pattern := strings.Join(wordsIn(regexp.QuoteMeta(strings.ToValidUTF8(name, ""))), "["+betweenWords+"]+")
		patterns = append(patterns, cmp.Or(pattern, "["+betweenWords+"]+"))
	}
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// mayHoldName spares most files the slow search for every spelling.
func (p *planner) mayHoldName(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(p.oldNames, func(old string) bool {
		isMissing := func(word string) bool { return !strings.Contains(text, word) }
		return !slices.ContainsFunc(wordsIn(strings.ToLower(old)), isMissing)
	})
}

// spelled returns the places at which an old name stands as a whole word, in any spelling but another skill's.
func (p *planner) spelled(text string) []span {
	var found []span
	for _, at := range p.spellings.FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		isOurs := slices.Contains(p.oldNames, name) || name != p.New && p.snapshot.Entry(name) == nil
		if isOurs && calls.IsWholeName(text, at[0], at[1]) {
			found = append(found, span{start: at[0], end: at[1]})
		}
	}
	return found
}

// callLead is what stands before the name in a call of any form.
var callLead = work.LazyRegexp(`(?:(?:^|[^\w/.<~}-])/|Skill\(["']?)$`)

// leftIn lists the lines that keep an old name. A name of one word counts only where it is set off, and another
// spelling only where it has the form of a call.
func (p *planner) leftIn(f *file) []Line {
	if calls.IsHistory(filepath.ToSlash(f.path)) {
		return nil
	}
	var left []Line
	line, counted := 1, 0
	for _, s := range p.spelled(f.text) {
		name, lead := f.text[s.start:s.end], f.text[max(0, s.start-longestCallLead):s.start]
		isSetOff := strings.HasSuffix(lead, "`") || strings.HasSuffix(lead, "skills/")
		hasWords := calls.IsCompound(name) || strings.Contains(name, " ")
		isPlain := slices.Contains(p.oldNames, name) && (isSetOff || hasWords)
		if slices.ContainsFunc(f.changed, s.overlaps) || !isPlain && !callLead().MatchString(lead) {
			continue
		}
		line, counted = line+strings.Count(f.text[counted:s.start], "\n"), s.start
		if len(left) == 0 || left[len(left)-1].Line != line {
			text := calls.Excerpt(f.text, s.start, s.end)
			left = append(left, Line{Path: f.path, Line: line, Text: text, IsMention: slices.Contains(f.mentions, s)})
		}
	}
	return left
}
