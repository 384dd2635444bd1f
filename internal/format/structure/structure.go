// Package structure tells whether a stage kept the structure of its input:
// headings, tables and their shape, code blocks and frontmatter.
package structure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
)

// Loss is a piece of structure that did not survive. Line is where it stood before.
type Loss struct {
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Check returns what before has and after lacks. Both have LF line ends.
// Text inside a structure may change, except in code; additions are no loss.
func Check(before, after string) []Loss {
	was, is := frontmatter.Parse(before), frontmatter.Parse(after)
	losses := checkFrontmatter(was, is)
	old, fresh := elementsOf(body(was, before)), elementsOf(body(is, after))
	for _, kind := range []string{heading, table, code} {
		ofKind := func(all []element) []element {
			return slices.DeleteFunc(slices.Clone(all), func(e element) bool { return e.kind != kind })
		}
		losses = append(losses, compare(ofKind(old), ofKind(fresh))...)
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return a.Line - b.Line })
	return losses
}

// body does not take a rule at the top for frontmatter, unless keys follow it.
func body(doc *frontmatter.Document, text string) (string, int) {
	if len(doc.Fields.Pairs()) == 0 {
		return text, 1
	}
	return text[doc.BodyOffset:], doc.BodyLine
}

func checkFrontmatter(was, is *frontmatter.Document) []Loss {
	if len(was.Fields.Pairs()) > 0 && len(is.Fields.Pairs()) == 0 {
		return []Loss{{Kind: "frontmatter", Line: 1, Message: "the frontmatter is lost"}}
	}
	var losses []Loss
	kept := map[string]bool{}
	for _, field := range is.Fields.Pairs() {
		kept[field.Key] = true
	}
	for _, field := range was.Fields.Pairs() {
		if !kept[field.Key] {
			message := fmt.Sprintf("the frontmatter key %q is lost", field.Key)
			losses = append(losses, Loss{Kind: "frontmatter", Line: field.Line, Message: message})
		}
	}
	return losses
}

// compare pairs elements off, the surest matches first, and describes those left over.
func compare(old, fresh []element) []Loss {
	partner := make([]int, len(old)) // A partner is a place in fresh, counted from 1.
	free := pairIdentical(old, fresh, partner)
	// With thousands of elements, each looks only at the first that are still free.
	reach := max(32, mostComparisons/max(1, len(old)))
	pair := func(fits func(a, b element) bool, then func(a, b element)) {
		left := free
		for i, a := range old {
			if partner[i] != 0 {
				continue
			}
			inReach := left[:min(reach, len(left))]
			if n := slices.IndexFunc(inReach, func(j int) bool { return fits(a, fresh[j]) }); n >= 0 {
				partner[i] = left[n] + 1
				then(a, fresh[left[n]])
				copy(left[1:], left[:n])
				left = left[1:]
			}
		}
		free = left
	}
	var losses []Loss
	lose := func(e element, what string) {
		losses = append(losses, Loss{Kind: e.kind, Line: e.line, Message: e.name() + " " + what})
	}
	kept := func(_, _ element) {}
	pair(func(a, b element) bool { return a.text == b.text && a.sameShape(b) }, kept)
	pair(func(a, b element) bool { return a.kind != code && a.sameShape(b) && a.resembles(b) }, kept)
	pair(element.resembles, func(a, b element) { lose(a, a.change(b)) })
	pair(func(a, b element) bool { return a.kind == table && a.sameShape(b) }, kept)
	pair(func(a, _ element) bool { return a.kind != heading }, func(a, b element) { lose(a, a.change(b)) })
	latest := 0
	for i, e := range old {
		switch {
		case partner[i] == 0:
			lose(e, "is lost")
		case partner[i] < latest && e.kind == heading:
			lose(e, "has moved")
		}
		latest = max(latest, partner[i])
	}
	return losses
}

const mostComparisons = 4_000_000

// pairIdentical fills in the partners whose text and shape are the same.
// It returns the places in fresh that stay free.
func pairIdentical(old, fresh []element, partner []int) (free []int) {
	type identity struct {
		text       string
		size, rows int
	}
	places, taken := map[identity][]int{}, make([]bool, len(fresh))
	for j, b := range fresh {
		id := identity{text: b.text, size: b.size, rows: b.rows}
		places[id] = append(places[id], j)
	}
	for i, a := range old {
		id := identity{text: a.text, size: a.size, rows: a.rows}
		if len(places[id]) > 0 {
			first := places[id][0]
			partner[i] = first + 1
			taken[first] = true
			places[id] = places[id][1:]
		}
	}
	for j := range fresh {
		if !taken[j] {
			free = append(free, j)
		}
	}
	return free
}

func (e element) sameShape(other element) bool { return e.size == other.size && e.rows <= other.rows }

// resembles allows for a shortened text: all words of the shorter are in the longer.
func (e element) resembles(other element) bool {
	short, long := e.words, other.words
	if len(short) > len(long) {
		short, long = long, short
	}
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	isMissing := func(word string) bool { return !slices.Contains(long, word) }
	if len(short) == 0 || len(long) >= 200 || slices.ContainsFunc(short, isMissing) {
		return false
	}
	return e.kind != heading || digits(e.text) == digits(other.text)
}

func (e element) name() string {
	first, _, _ := strings.Cut(e.text, "\n")
	if runes := []rune(first); len(runes) > 60 {
		first = string(runes[:60]) + "…"
	}
	switch e.kind {
	case heading:
		return fmt.Sprintf("the heading %q", first)
	case table:
		return fmt.Sprintf("the table that starts with %q", first)
	}
	return fmt.Sprintf("the code block that starts with %q", first)
}

func (e element) change(now element) string {
	shape := func(t element) string {
		return words.Count(t.size, "column") + " and " + words.Count(t.rows, "row")
	}
	switch e.kind {
	case heading:
		return fmt.Sprintf("went from level %d to %d", e.size, now.size)
	case table:
		return "had " + shape(e) + ", and now has " + shape(now)
	}
	return "was changed"
}
