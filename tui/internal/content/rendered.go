package content

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/safetext"
	"skillbench/model"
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
	quickLexers = []string{
		"bash", "c", "css", "diff", "go", "html", "java", "javascript", "json",
		"python", "ruby", "rust", "sql", "toml", "typescript", "xml", "yaml",
	}
	lexerNames = map[string]string{
		"sh": "bash", "shell": "bash", "zsh": "bash",
		"js": "javascript", "ts": "typescript", "py": "python", "yml": "yaml",
	}
)

// patience is how long one text may take. The sections that are left then stay plain.
const patience = 4 * time.Second

// Renderer draws Markdown with Glamour, a section at a time. It remembers the
// last text's sections, so that an edit costs only the one it is in.
type Renderer struct {
	mutex sync.Mutex
	// cache is replaced whole and never changed, so that no rendering waits for another.
	cache map[sectionKey]drawing
}

type sectionKey struct {
	text, theme string
	width       int
}

// drawing is a section's lines. They are plain text if there is an obstacle.
type drawing struct {
	lines    []draw.Line
	obstacle error
}

// Render returns the rows of a body that starts at a place. What Glamour cannot
// finish, or has not finished when ctx is done, is plain text below a row that says so.
func (r *Renderer) Render(
	ctx context.Context, body string, from pane.Place, theme themes.Theme, width int,
) []widget.Row {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r.mutex.Lock()
	known := r.cache
	r.mutex.Unlock()

	kept := map[sectionKey]drawing{}
	var rows []widget.Row
	var lastObstacle error
	for _, s := range sections(body) {
		key := sectionKey{text: s.written, theme: theme.Name, width: width}
		drawn, isKnown := known[key]
		if !isKnown {
			drawn = drawSection(ctx, s, theme, width)
		}
		if !errors.Is(drawn.obstacle, errTooSlow) {
			kept[key] = drawn
		}
		place := pane.Place{Path: from.Path, Line: from.Line + s.line - 1}
		if drawn.obstacle != nil && !errors.Is(drawn.obstacle, lastObstacle) {
			reason := "Shown as plain text, since " + drawn.obstacle.Error() + "."
			notice := Labelled(Sign(model.Info), 2, draw.Muted(reason))
			notice.From = place
			rows = append(rows, notice)
		}
		lastObstacle = drawn.obstacle
		for _, line := range drawn.lines {
			rows = append(rows, widget.Row{Line: line, From: place})
			if drawn.obstacle != nil {
				place.Line++
			}
		}
		rows = append(rows, widget.Row{})
	}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.cache = kept
	return rows
}

type section struct {
	// text is what Glamour gets, and written is what the author wrote.
	text, written string
	line          int
}

// sections splits before each heading, and makes the text safe for Glamour.
func sections(body string) []section {
	var all []section
	var text, written strings.Builder
	start := 1
	for line := range markdown.Lines(safetext.Block(body)) {
		level, _ := markdown.Heading(line.Text)
		isHeading := level > 0 && line.Text[0] == '#'
		endsLongPart := line.Text == "" && text.Len() > 4096
		if line.Kind == markdown.Prose && text.Len() > 0 && (isHeading || endsLongPart) {
			all = append(all, section{text: text.String(), written: written.String(), line: start})
			start = line.Number
			text.Reset()
			written.Reset()
		}
		written.WriteString(line.Text + "\n")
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
	return append(all, section{text: text.String(), written: written.String(), line: start})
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

func drawSection(ctx context.Context, s section, theme themes.Theme, width int) drawing {
	styled, err := glamourise(ctx, s.text, theme, max(width, 20))
	if err == nil {
		return drawing{lines: styledLines(styled)}
	}
	plain := drawing{obstacle: err}
	for _, row := range Lines(themes.Text, strings.TrimRight(s.written, "\n")) {
		plain.lines = append(plain.lines, row.Line)
	}
	return plain
}

func styledLines(styled string) []draw.Line {
	var lines []draw.Line
	for line := range strings.SplitSeq(restore.Replace(styled), "\n") {
		if parsed := draw.FromANSI(line); parsed.Width() > 0 || len(lines) > 0 {
			lines = append(lines, parsed)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1].Width() == 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}
