package content

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/glamour/v2"

	"skillbench/internal/markdown"
	"skillbench/internal/safetext"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Glamour hides tags, comments and link definitions, which a model reads, and
// decodes entities into control characters. Stand-ins carry them past it.
const lessThan, ampersand, bracket = "\uf8f0", "\uf8f1", "\uf8f2"

var (
	restore    = strings.NewReplacer(lessThan, "<", ampersand, "&", bracket, "[")
	definition = regexp.MustCompile(`^([\s>*+-]*)\[([^\]]*\]:)`)
	// Glamour tries every lexer on a fence whose label is no lexer's first name.
	quickLexers = []string{"bash", "c", "css", "diff", "go", "html", "java", "javascript", "json", "python", "ruby", "rust", "sql", "toml", "typescript", "xml", "yaml"}
	lexerNames  = map[string]string{"sh": "bash", "shell": "bash", "zsh": "bash", "js": "javascript", "ts": "typescript", "py": "python", "yml": "yaml"}
)

// largestSection is the most that Glamour gets at once; it slows down badly on more.
const largestSection = 64 << 10

// Renderer draws Markdown with Glamour, a section at a time. It remembers the
// last text's sections, so that an edit costs only the one it is in.
type Renderer struct {
	mutex sync.Mutex
	cache map[sectionKey][]draw.Line
}

type sectionKey struct {
	text, theme string
	width       int
}

// Render returns the rows of a body that starts at a place.
func (r *Renderer) Render(body string, from pane.Place, theme themes.Theme, width int) []widget.Row {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	kept := map[sectionKey][]draw.Line{}
	var rows []widget.Row
	for _, s := range sections(body) {
		key := sectionKey{s.text, theme.Name, width}
		lines, known := r.cache[key]
		if !known {
			lines = renderSection(key, theme)
		}
		kept[key] = lines
		for _, line := range lines {
			rows = append(rows, widget.Row{Line: line, From: pane.Place{Path: from.Path, Line: from.Line + s.line - 1}})
		}
		rows = append(rows, widget.Row{})
	}
	r.cache = kept
	return rows
}

type section struct {
	text string
	line int
}

// sections splits before each heading, and makes the text safe for Glamour.
func sections(body string) []section {
	var all []section
	var text strings.Builder
	start := 1
	for line := range markdown.Lines(safetext.Block(body)) {
		level, _ := markdown.Heading(line.Text)
		if line.Kind == markdown.Prose && text.Len() > 0 && (level > 0 && line.Text[0] == '#' || line.Text == "" && text.Len() > 4096) {
			all, start = append(all, section{text.String(), start}), line.Number
			text.Reset()
		}
		switch line.Kind {
		case markdown.Prose:
			line.Text = definition.ReplaceAllString(line.Text, "${1}"+bracket+"${2}")
			line.Text = strings.ReplaceAll(strings.ReplaceAll(line.Text, "<", lessThan), "&", ampersand)
		case markdown.FenceOpen:
			line.Text = relabel(line.Text)
		case markdown.Code:
			line.Text = strings.ReplaceAll(line.Text, "&#", ampersand+"#")
		}
		text.WriteString(line.Text + "\n")
	}
	return append(all, section{text.String(), start})
}

func relabel(fence string) string {
	end := strings.IndexAny(fence, "`~")
	for end < len(fence) && (fence[end] == '`' || fence[end] == '~') {
		end++
	}
	label, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(fence[end:])), " ")
	if name, ok := lexerNames[label]; ok {
		label = name
	} else if !slices.Contains(quickLexers, label) {
		label = "text"
	}
	return fence[:end] + label
}

func renderSection(key sectionKey, theme themes.Theme) []draw.Line {
	text := key.text
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(theme.Markdown()), glamour.WithWordWrap(max(key.width, 20)), glamour.WithChromaFormatter("terminal16m"))
	if err == nil && len(text) <= largestSection {
		if rendered, err := renderer.Render(text); err == nil {
			text = rendered
		}
	}
	var lines []draw.Line
	for line := range strings.SplitSeq(restore.Replace(text), "\n") {
		if parsed := draw.FromANSI(line); parsed.Width() > 0 || len(lines) > 0 {
			lines = append(lines, parsed)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1].Width() == 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}
