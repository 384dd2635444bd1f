package extract

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
)

// linker knows where each anchor of the skill's file lies after the move. Its paths start at the skill's folder.
type linker struct {
	dir, source, target string
	anchors             map[string]place
}

type place struct{ file, anchor string }

// mapAnchors follows every heading, since a repeated one is numbered anew in both files.
func (l *linker) mapAnchors(sections []markdown.Section, chosen int, movedText string) {
	end := chosen + 1
	for end < len(sections) && sections[end].Start < sections[chosen].End {
		end++
	}
	before := markdown.Slugs(sections)
	moved := markdown.Slugs(sections[chosen:end])
	kept := markdown.Slugs(slices.Concat(sections[:chosen+1], sections[end:]))
	l.anchors = map[string]place{}
	for _, anchor := range markdown.ExplicitAnchors(movedText) {
		l.anchors[anchor] = place{file: l.target, anchor: anchor}
	}
	for i, slug := range before {
		switch {
		case i < chosen:
		case i < end:
			l.anchors[slug] = place{file: l.target, anchor: moved[i-chosen]}
		default:
			l.anchors[slug] = place{file: l.source, anchor: kept[i-(end-chosen-1)]}
		}
	}
}

var htmlTarget = work.LazyRegexp(`(?i)<(?:a|img)\s[^>]*?\b(?:href|src)=["']([^"']+)`)

// linksOf returns the Markdown and HTML links of a text, in order.
func linksOf(text string) []markdown.Ref {
	links := markdown.Scan(text).Links
	for line := range markdown.Lines(text) {
		for _, at := range htmlTarget().FindAllStringSubmatchIndex(line.Text, -1) {
			if line.Kind == markdown.Prose && strings.Count(line.Text[:at[0]], "`")%2 == 0 {
				links = append(links, markdown.Ref{Text: line.Text[at[2]:at[3]], Offset: line.Offset + at[2]})
			}
		}
	}
	slices.SortFunc(links, func(a, b markdown.Ref) int { return a.Offset - b.Offset })
	return links
}

// relink returns the lines of a text that was written in one file, as they must read in another or the same one.
func (l *linker) relink(text, from, to string) []string {
	var out strings.Builder
	done := 0
	for _, link := range linksOf(text) {
		at := strings.Index(text[link.Offset:], link.Text)
		if start := link.Offset + at; at >= 0 && start >= done {
			out.WriteString(text[done:start] + l.retarget(link.Text, from, to))
			done = start + len(link.Text)
		}
	}
	return strings.Split(out.String()+text[done:], "\n")
}

func (l *linker) retarget(written, from, to string) string {
	was, suffix := from, written[strings.IndexAny(written+"#", "#?"):]
	if !strings.HasPrefix(written, "#") {
		local, isLocal := markdown.LocalPath(written)
		was = path.Join(path.Dir(from), local)
		if !isLocal || markdown.IsBareWord(local) && !paths.Exists(filepath.Join(l.dir, was)) {
			return written
		}
		if inner, isInside := paths.Within(l.dir, filepath.Join(l.dir, was)); isInside {
			was = filepath.ToSlash(inner) // The path may leave the folder and come back.
		}
		if local == l.source && !strings.HasPrefix(from, "../") && !paths.Exists(filepath.Join(l.dir, was)) {
			was = l.source // Many references write their paths from the skill's folder.
		}
		if strings.HasSuffix(local, "/") {
			suffix = "/" + suffix
		}
	}
	file, anchor := was, markdown.Anchor(written)
	now, isKnown := l.anchors[anchor]
	isRenumbered := false
	if isKnown && was == l.source {
		file, isRenumbered = now.file, now.anchor != anchor
	}
	if isRenumbered {
		suffix = "#" + now.anchor
	}
	switch {
	case written == "#", file == was && from == to && !isRenumbered:
		return written
	case file == to && anchor != "":
		return suffix
	}
	return l.pathTo(file, to) + suffix
}

// pathTo returns the target by which a link in one file leads to another.
func (l *linker) pathTo(file, from string) string {
	// Both paths lie below one folder, so Rel cannot fail.
	relative, _ := filepath.Rel(filepath.Join(l.dir, path.Dir(from)), filepath.Join(l.dir, file))
	return markdown.LinkTo(filepath.ToSlash(relative))
}

var definition = work.LazyRegexp(`^ {0,3}(\[[^\[\]]+\]):\s*\S`)

// definitionsFor returns the lines of other that define the reference links and footnotes which a text uses.
func definitionsFor(text, other []string) []string {
	lower := strings.ToLower(strings.Join(text, "\n"))
	var needed []string
	for line := range markdown.Lines(strings.Join(other, "\n")) {
		match := definition().FindStringSubmatch(line.Text)
		if match == nil || line.Kind != markdown.Prose {
			continue
		}
		label := strings.ToLower(match[1])
		if strings.Count(lower, label) > strings.Count(lower, label+"(") && !strings.Contains(lower, "\n"+label+":") {
			needed = append(needed, line.Text)
		}
	}
	if needed != nil {
		needed = slices.Insert(needed, 0, "")
	}
	return needed
}
