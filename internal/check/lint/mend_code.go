package lint

import (
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/work"
)

// closeFence repairs the two cases in which the end of a block is certain.
func closeFence(_ *subject, p *page) edits {
	if p.refs.OpenFence == 0 {
		return nil
	}
	cause := causeOfOpenFence(blocksOf(p.body))
	lines := slices.Collect(markdown.Lines(strings.TrimRight(p.body, "\n")))
	if !cause.isLabelled || cause.line >= len(lines) {
		return nil
	}
	opening, rest := lines[cause.line-1], lines[cause.line:]
	label, isAtMargin := strings.CutPrefix(opening.Text, cause.fence)
	if !isAtMargin {
		return nil
	}
	if cause.innerFence > 0 {
		end, isSure := endOfOuterBlock(rest, cause.fence)
		if label = strings.TrimSpace(label); !isSure || label != "markdown" && label != "md" {
			return nil
		}
		mark := cause.fence[:1]
		return edits{p.replacing(opening.Offset, opening.Offset, mark), p.replacing(end, end, mark)}
	}
	// After a blank line, the text may be prose again.
	mayEnd := func(line markdown.Line) bool {
		return strings.TrimSpace(line.Text) == "" || strings.Contains(line.Text, cause.fence[:2])
	}
	if cause.line != p.refs.OpenFence || slices.ContainsFunc(rest, mayEnd) {
		return nil
	}
	last := rest[len(rest)-1]
	end := last.Offset + len(last.Text)
	return edits{p.replacing(end, end, "\n"+cause.fence)}
}

// endOfOuterBlock finds the offset of the fence that closes a block in which labelled blocks are nested.
// It is sure only if every other fence, to the end of the text, opens with a label or closes such a block.
func endOfOuterBlock(lines []markdown.Line, fence string) (end int, isSure bool) {
	isInner := false
	for _, line := range lines {
		label, isFence := strings.CutPrefix(strings.TrimSpace(line.Text), fence)
		switch {
		case !isFence:
		case strings.HasPrefix(label, fence[:1]), label != "" && isInner:
			return 0, false
		case label != "" || isInner:
			isInner = !isInner
		case end > 0 || !strings.HasPrefix(line.Text, fence):
			return 0, false
		default:
			end = line.Offset
		}
	}
	return end, end > 0 && !isInner
}

var (
	shellFence    = work.LazyRegexp("^\\s*(```+|~~~+)\\s*(ba|z)?sh(ell)?\\s*$")
	awkProgram    = work.LazyRegexp(`\bawk(?: +-F *(?:'[^']*'|"[^"]*"|[^\s'"]+))? +'([^']*)'`)
	shellFunction = work.LazyRegexp(`^(\s*)(?:function +)?[\w-]+ *\(\) *\{\s*$`)
	singleDigit   = work.LazyRegexp(`\$\d\b`)
)

// shieldDollars writes a field of awk as $(1), and a shell function's parameter as ${1}. Both mean the same as before,
// and neither can have been meant as the skill's argument.
func shieldDollars(_ *subject, p *page) (changes edits) {
	isShell, functionEnd := false, ""
	for line := range markdown.Lines(p.body) {
		if line.Kind != markdown.Code {
			isShell, functionEnd = line.Kind == markdown.FenceOpen && shellFence().MatchString(line.Text), ""
			continue
		}
		if !isShell || isComment(line.Text) {
			continue
		}
		if start := shellFunction().FindStringSubmatch(line.Text); start != nil {
			functionEnd = start[1] + "}"
		}
		// What follows a quote that stays open, or the start of a here-document, may be another language.
		if strings.HasPrefix(line.Text, functionEnd) || strings.Count(line.Text, "'")%2 == 1 ||
			strings.Contains(line.Text, "<<") {
			functionEnd = ""
		}
		for _, at := range singleDigit().FindAllStringIndex(line.Text, -1) {
			before, digit := line.Text[:at[0]], line.Text[at[0]+1:at[1]]
			start, end := line.Offset+at[0], line.Offset+at[1]
			switch {
			case strings.HasSuffix(before, `\`), strings.HasSuffix(before, "$"):
			case isAwkField(line.Text, at[0]):
				changes = append(changes, p.replacing(start, end, "$("+digit+")"))
			case functionEnd != "" && !strings.Contains(before, "'"):
				changes = append(changes, p.replacing(start, end, "${"+digit+"}"))
			}
		}
	}
	return changes
}

// isAwkField reports whether a byte of a line lies in a program for awk that the shell passes on as it is.
func isAwkField(line string, offset int) bool {
	return slices.ContainsFunc(awkProgram().FindAllStringSubmatchIndex(line, -1), func(at []int) bool {
		if offset < at[2] || offset >= at[3] {
			return false
		}
		command := line[strings.LastIndex(line[:at[0]], "$(")+1 : at[0]]
		inProgram := line[at[2]:offset]
		return strings.Count(command, `"`)%2 == 0 && strings.Count(inProgram, `"`)%2 == 0 &&
			strings.Count(inProgram, "/")%2 == 0
	})
}
