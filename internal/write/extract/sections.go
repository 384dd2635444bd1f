// Package extract moves a section of a skill to a reference file, repairs the links both ways, and undoes that.
package extract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
)

// Section is a section of a file, with the tokens that it and its subsections cost.
type Section struct {
	markdown.Section
	Tokens int
}

// Sections returns the sections of a whole file's text, which has LF line ends, in order.
func Sections(text string) []Section {
	var sections []Section
	for _, section := range headingsOf(text) {
		sections = append(sections, Section{Section: section, Tokens: tokens.Estimate(section.End - section.Start)})
	}
	return sections
}

// Largest returns the sections that are worth moving, largest first. A title above the whole body is not one of them.
func Largest(text string) []Section {
	sections := Sections(text)
	if len(sections) > 0 && sections[0].End == len(text) && (sections[0].Level == 1 || len(sections) > 1) {
		sections = sections[1:]
	}
	slices.SortStableFunc(sections, func(a, b Section) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return sections
}

func headingsOf(text string) []markdown.Section {
	return markdown.Sections(text, frontmatter.Parse(text).BodyLine)
}

// AmbiguousError refuses a heading that several sections have.
type AmbiguousError struct {
	Heading string
	Lines   []int
}

func (e AmbiguousError) Error() string {
	var lines []string
	for _, line := range e.Lines {
		lines = append(lines, strconv.Itoa(line))
	}
	return fmt.Sprintf("the heading %q is ambiguous: it stands at lines %s", e.Heading, words.And(lines))
}

// find returns the index of the section that a request names.
func find(sections []markdown.Section, request Request) (int, error) {
	typed := strings.TrimSpace(request.Heading)
	level, title := markdown.Heading(typed)
	if level == 0 {
		title = typed
	}
	plain := func(title string) string {
		return words.OneLine(strings.ReplaceAll(markdown.PlainTitle(title), "*", ""))
	}
	var found []int
	var titles []string
	for i, section := range sections {
		titles = append(titles, section.Title)
		isNamed := typed == "" || strings.EqualFold(plain(section.Title), plain(title))
		if isNamed && (request.Line == 0 || request.Line == section.Line) {
			found = append(found, i)
		}
	}
	ofLevel := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return sections[i].Level != level })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(ofLevel) == 1:
		return ofLevel[0], nil
	case len(sections) == 0:
		return 0, errors.New("the file has no headings; put one above the text that you want to move")
	case len(found) == 0 && request.Line != 0:
		return 0, fmt.Errorf("no such heading starts at line %d", request.Line)
	case len(found) == 0:
		const mostNamed = 12
		return 0, fmt.Errorf("there is no heading %q; the headings are %s", title, words.Some(titles, mostNamed, "other"))
	}
	ambiguous := AmbiguousError{Heading: title}
	for _, i := range found {
		ambiguous.Lines = append(ambiguous.Lines, sections[i].Line)
	}
	return 0, ambiguous
}
