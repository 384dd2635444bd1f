package content

import (
	"regexp"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

type zone uint8

const (
	fileStart zone = iota
	frontmatterZone
	bodyZone
	dataZone
)

// Syntax colours Markdown and its frontmatter a line at a time, so that only the lines in view cost anything.
// It holds what the lines so far mean for the next. The zero value is the start of a Markdown file.
type Syntax struct {
	zone  zone
	fence markdown.Fence
}

// DataSyntax is the state throughout a YAML or JSON file.
func DataSyntax() Syntax { return Syntax{zone: dataZone} }

// InYAML reports whether the next line is YAML.
func (s Syntax) InYAML() bool { return s.zone == frontmatterZone || s.zone == dataZone }

// ColourRange gives a role to the bytes of a line from the previous range's end up to End.
type ColourRange struct {
	End  int
	Role themes.Role
}

// Next returns the state after a line.
func (s Syntax) Next(line string) Syntax {
	switch fence := strings.TrimRight(line, " \t") == "---"; {
	case s.zone == fileStart && fence:
		s.zone = frontmatterZone
	case s.zone == frontmatterZone && fence:
		s.zone = bodyZone
	case s.zone == bodyZone, s.zone == fileStart && line != "":
		s.zone = bodyZone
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
func (s Syntax) Colour(line string) []ColourRange {
	const longest = 4096
	whole := func(role themes.Role) []ColourRange { return []ColourRange{{End: len(line), Role: role}} }
	if next := s.Next(line); next.InYAML() != s.InYAML() {
		return whole(themes.Muted)
	}
	if len(line) > longest {
		return whole(themes.Text)
	}
	if s.InYAML() {
		return colourTokens(line, yamlToken, yamlRoles)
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
	return colourTokens(line, markdownToken, markdownRoles)
}

func colourTokens(line string, pattern *regexp.Regexp, roles []themes.Role) []ColourRange {
	var ranges []ColourRange
	for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
		for group, role := range roles {
			if match[2+2*group] >= 0 {
				ranges = append(ranges, ColourRange{End: match[0], Role: themes.Text})
				ranges = append(ranges, ColourRange{End: match[1], Role: role})
			}
		}
	}
	return append(ranges, ColourRange{End: len(line), Role: themes.Text})
}

// Outline shows a JSON text as indented keys, with each string as it reads and
// not as it is escaped. Any other text is shown as it is.
func Outline(text string) []widget.Row {
	value, err := frontmatter.ParseJSON(text)
	if err != nil {
		return Lines(themes.Text, text)
	}
	return outline(nil, 0, value)
}

// outline shows a value after its key, if it has one.
func outline(key draw.Line, indent int, value *frontmatter.Value) (rows []widget.Row) {
	margin := draw.Line{draw.Space(indent)}
	if len(value.Fields)+len(value.Items) == 0 && !strings.Contains(value.Text, "\n") {
		written := value.Text
		if written == "" {
			data, _ := value.MarshalJSON() // Every value has a JSON form.
			written = string(data)
		}
		return []widget.Row{{Gutter: margin, Line: append(key, draw.Marked(themes.Text, written, true)...), Hang: 2}}
	}
	if key != nil {
		rows = append(rows, widget.Row{Gutter: margin, Line: key})
		indent += 2
	}
	for _, field := range value.Fields {
		rows = append(rows, outline(draw.Line{draw.In(themes.Cyan, field.Key+": ")}, indent, field.Value)...)
	}
	for _, item := range value.Items {
		inner := outline(nil, indent+2, item)
		rest := inner[0].Gutter.Width() - indent - 2
		inner[0].Gutter = draw.Line{draw.Space(indent), draw.Muted("- "), draw.Space(rest)}
		rows = append(rows, inner...)
	}
	if value.IsScalar() {
		for line := range strings.SplitSeq(value.Text, "\n") {
			marked := draw.Marked(themes.Text, line, true)
			rows = append(rows, widget.Row{Gutter: draw.Line{draw.Space(indent)}, Line: marked})
		}
	}
	return rows
}
