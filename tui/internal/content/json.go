package content

import (
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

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
