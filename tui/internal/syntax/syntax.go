// Package syntax colours Markdown and its frontmatter a line at a time, so that
// only the lines in view cost anything.
package syntax

import (
	"regexp"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/themes"
)

type zone uint8

const (
	fileStart zone = iota
	frontmatter
	body
	data
)

// State is what the lines so far mean for the next. The zero value is the start of a Markdown file.
type State struct {
	zone  zone
	fence markdown.Fence
}

// InBody is the state at the start of Markdown with no frontmatter.
func InBody() State { return State{zone: body} }

// InData is the state throughout a YAML or JSON file.
func InData() State { return State{zone: data} }

// InYAML reports whether the next line is YAML.
func (s State) InYAML() bool { return s.zone == frontmatter || s.zone == data }

// Range gives a role to the bytes of a line from the previous range's end up to End.
type Range struct {
	End  int
	Role themes.Role
}

// Next returns the state after a line.
func (s State) Next(line string) State {
	switch fence := strings.TrimRight(line, " \t") == "---"; {
	case s.zone == fileStart && fence:
		s.zone = frontmatter
	case s.zone == frontmatter && fence:
		s.zone = body
	case s.zone == body, s.zone == fileStart && line != "":
		s.zone = body
		s.fence.Step(line)
	}
	return s
}

var (
	yamlToken     = regexp.MustCompile(`(^[\s{-]*"?[\w.$-]+"?:(?:\s|$))|("(?:[^"\\]|\\.)*")|((?:^|\s)#(?:\s.*|$))`)
	yamlRoles     = []themes.Role{themes.Blue, themes.Good, themes.Muted}
	markdownToken = regexp.MustCompile(strings.Join([]string{
		"(`[^`]+`)",                       // code
		`(\*\*[^*]+\*\*)`,                 // bold text
		`(\]\([^)\s]+\))`,                 // a link's target
		`(<!--.*?-->|</?[a-zA-Z][\w-]*>)`, // a comment or a tag
		`(\{\{[^{}]+\}\})`,                // a placeholder
		`(^\s*(?:[-*+>]|\d+[.)])\s|\|)`,   // the mark of a list, a quote or a table
	}, "|"))
	markdownRoles = []themes.Role{themes.Orange, themes.Pink, themes.Cyan, themes.Violet, themes.Violet, themes.Muted}
)

// Colour returns ranges that cover a line which follows the state.
func (s State) Colour(line string) []Range {
	const longest = 4096
	whole := func(role themes.Role) []Range { return []Range{{End: len(line), Role: role}} }
	if next := s.Next(line); next.InYAML() != s.InYAML() {
		return whole(themes.Muted)
	}
	if len(line) > longest {
		return whole(themes.Text)
	}
	if s.InYAML() {
		return tokens(line, yamlToken, yamlRoles)
	}
	switch s.fence.Step(line) {
	case markdown.FenceOpen, markdown.FenceClose:
		return whole(themes.Muted)
	case markdown.Code:
		return whole(themes.Cyan)
	}
	if level, _ := markdown.Heading(line); level > 0 {
		return whole(themes.Accent)
	}
	if !strings.ContainsAny(line, "`*]<{|-+>0123456789") {
		return whole(themes.Text)
	}
	return tokens(line, markdownToken, markdownRoles)
}

func tokens(line string, pattern *regexp.Regexp, roles []themes.Role) []Range {
	var ranges []Range
	for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
		for group, role := range roles {
			if match[2+2*group] >= 0 {
				ranges = append(ranges, Range{End: match[0], Role: themes.Text}, Range{End: match[1], Role: role})
			}
		}
	}
	return append(ranges, Range{End: len(line), Role: themes.Text})
}
