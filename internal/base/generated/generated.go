// Package generated recognises the notice by which a file says that a program wrote it.
package generated

import (
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/work"
)

// Marker is a notice that a file is generated.
type Marker struct {
	// Line counts from 1.
	Line int
	// Source is the file that the notice names as the one to edit, as it is written there, or "".
	Source string
}

var (
	// The notice must stand in a comment or a quotation, since prose often speaks of generated code.
	notice = work.LazyRegexp(`(?i)^\s*(?:<!--|#\s|>)\W*(?:this \w+ (?:is|was) |code |do not edit\W+)?` +
		`(?:auto-?generated|automatically generated|generated (?:from|by|file)|@generated)`)
	source = work.LazyRegexp("(?i)\\b(?:from|edit|source:)\\s+[`'\"]?([\\w./-]*\\w\\.[A-Za-z]\\w*)")
)

// Is reports whether a file's text has a notice.
func Is(text string) bool {
	_, found := Notice(text, frontmatter.Parse(text).BodyLine)
	return found
}

// Notice looks for a notice in a file's frontmatter and in the first lines of its body, which starts on bodyLine.
func Notice(text string, bodyLine int) (marker Marker, found bool) {
	const linesOfBody = 5
	for line := range strings.Lines(text) {
		marker.Line++
		if marker.Line >= bodyLine+linesOfBody {
			break
		}
		isHeading := marker.Line >= bodyLine && strings.HasPrefix(line, "#")
		if isHeading || !strings.Contains(strings.ToLower(line), "generated") || !notice().MatchString(line) {
			continue
		}
		if named := source().FindStringSubmatch(line); named != nil {
			marker.Source = named[1]
		}
		return marker, true
	}
	return Marker{}, false
}
