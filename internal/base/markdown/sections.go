package markdown

import (
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"skillbench/internal/base/work"
)

// Section is a heading with all that stands below it, up to the next heading of its own or a higher level.
type Section struct {
	Title string
	Level int
	// Line is the heading's first line, TextLine the one after the heading, and EndLine the one after the section.
	// They count from 1.
	Line, TextLine, EndLine int
	// Start and End are the section's bytes, with those of its subsections.
	Start, End int
}

// Sections returns the sections of a text with LF line ends, in order. The lines before bodyLine are frontmatter.
func Sections(text string, bodyLine int) []Section {
	var sections []Section
	var open []int
	lineCount := 0
	add := func(section Section) {
		for len(open) > 0 && sections[open[len(open)-1]].Level >= section.Level {
			ended := &sections[open[len(open)-1]]
			ended.End, ended.EndLine = section.Start, section.Line
			open = open[:len(open)-1]
		}
		open = append(open, len(sections))
		sections = append(sections, section)
	}
	var fence Fence
	var paragraph Section // A paragraph becomes a heading if it is underlined.
	inComment, inBlock := false, false
	for line := range Lines(text) {
		lineCount = line.Number
		if line.Number < bodyLine {
			continue
		}
		trimmed := strings.TrimSpace(line.Text)
		isIndented := strings.HasPrefix(line.Text, "    ") || strings.HasPrefix(line.Text, "\t")
		level, title := Heading(line.Text)
		above := paragraph
		paragraph = Section{}
		switch {
		case inComment:
			inComment = !strings.Contains(trimmed, "-->")
		case fence.Step(line.Text) != Prose, trimmed == "":
			inBlock = false
		case isIndented:
		case strings.HasPrefix(trimmed, "<!--"):
			inComment = !strings.Contains(trimmed, "-->")
		case level > 0:
			inBlock = false
			add(Section{Title: title, Level: level, Line: line.Number, TextLine: line.Number + 1, Start: line.Offset})
		case strings.Trim(trimmed, "=") == "" || strings.Trim(trimmed, "-") == "":
			if above.Line > 0 {
				above.Level, above.TextLine = 1+strings.IndexByte("=-", trimmed[0]), line.Number+1
				add(above)
			}
		case inBlock, listMarkerLength(trimmed) > 0, strings.IndexByte("><|", trimmed[0]) >= 0:
			inBlock = true
		case above.Line > 0:
			paragraph = above
			paragraph.Title += " " + trimmed
		case line.Text[0] != ' ':
			paragraph = Section{Title: trimmed, Line: line.Number, Start: line.Offset}
		}
	}
	for _, i := range open {
		sections[i].End, sections[i].EndLine = len(text), lineCount+1
	}
	return sections
}

var (
	titleLink      = work.LazyRegexp(`!?\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])`)
	titleMarkup    = work.LazyRegexp(`</?[a-zA-Z][^>]*>|\s*\{#[^}]*\}`)
	titleEmphasis  = work.LazyRegexp(`(^|\s)_+([^_]+)_+($|[\s[:punct:]])`)
	anchorInTag    = work.LazyRegexp(`(?i)<[a-z][^>]*\s(?:id|name)\s*=\s*["']?([^"'\s>]+)`)
	anchorInBraces = work.LazyRegexp(`\{#([^}\s]+)\}`)
)

// PlainTitle returns a heading's title without its links, tags and backticks.
func PlainTitle(title string) string {
	if !strings.ContainsAny(title, "[<{_&") {
		return strings.TrimSpace(strings.ReplaceAll(title, "`", ""))
	}
	parts := strings.Split(titleLink().ReplaceAllString(title, "$1"), "`")
	for i := 0; i < len(parts); i += 2 {
		bare := titleMarkup().ReplaceAllString(parts[i], "")
		parts[i] = html.UnescapeString(titleEmphasis().ReplaceAllString(bare, "$1$2$3"))
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// Slug returns the anchor that GitHub gives to the first heading with a title.
func Slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Nd, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, PlainTitle(title))
}

// Slugs returns the anchor of each section of one file. A repeated one gets a number, as in setup-1.
func Slugs(sections []Section) []string {
	slugs := make([]string, len(sections))
	taken, repeats := map[string]bool{}, map[string]int{}
	for i, section := range sections {
		first := Slug(section.Title)
		slug := first
		for taken[slug] {
			repeats[first]++
			slug = first + "-" + strconv.Itoa(repeats[first])
		}
		slugs[i], taken[slug] = slug, true
	}
	return slugs
}

// ExplicitAnchors returns, in lower case, the anchors that a text sets with an HTML tag or with {#name}.
func ExplicitAnchors(text string) []string {
	var matches [][]string
	for piece := range strings.SplitSeq(text, ">") {
		if assignsName(piece) {
			matches = append(matches, anchorInTag().FindAllStringSubmatch(piece, -1)...)
		}
	}
	var anchors []string
	for _, match := range append(matches, anchorInBraces().FindAllStringSubmatch(text, -1)...) {
		anchors = append(anchors, strings.ToLower(match[1]))
	}
	return anchors
}

// assignsName reports whether a text without ">" may have a tag with an id or a name. The pattern for that is slow.
func assignsName(piece string) bool {
	_, tag, _ := strings.Cut(piece, "<")
	for {
		before, after, found := strings.Cut(tag, "=")
		if !found {
			return false
		}
		before = strings.TrimSpace(before)
		key := before[strings.LastIndexFunc(before, unicode.IsSpace)+1:]
		if strings.EqualFold(key, "id") || strings.EqualFold(key, "name") {
			return true
		}
		tag = after
	}
}

// Anchor returns what follows the # of a link's target, decoded and in lower case, or "".
func Anchor(target string) string {
	_, anchor, _ := strings.Cut(target, "#")
	if decoded, err := url.PathUnescape(anchor); err == nil {
		anchor = decoded
	}
	return strings.ToLower(anchor)
}

// LinkTo returns a path as a link's target.
func LinkTo(path string) string { return linkEscapes.Replace(path) }
