package lint

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
)

// block is fenced code as Markdown pairs the fences, which may not be what its author meant.
type block struct {
	// line is that of its opening fence, and fence is that fence's run of marks.
	line  int
	fence string
	// isLabelled is set if the opening fence names a language, and so cannot have been meant to close anything.
	isLabelled bool
	// innerFence and heading are the first lines inside that look like an opening fence and like a heading, or 0.
	innerFence, heading int
}

// checkFences points at the block that put the fences out of step, which is seldom the last one.
func checkFences(_ *subject, p *page) {
	if p.refs.OpenFence == 0 || isHousekeeping(p.relative) || isForTests(p.relative) {
		return
	}
	cause := causeOfOpenFence(blocksOf(p.body))
	inFile := func(line int) int { return p.bodyLine + line - 1 }
	message := "this code fence is never closed"
	switch {
	case cause.innerFence > 0:
		const format = "this code block is still open when another starts at line %d, so the fences after it pair up wrongly"
		message = fmt.Sprintf(format, inFile(cause.innerFence))
	case cause.line != p.refs.OpenFence:
		const format = "this code block seems to lack its closing fence, since it takes in the heading at line %d"
		message = fmt.Sprintf(format, inFile(cause.heading))
	}
	p.report(p.atLine(inFile(cause.line)).Finding(rule.FenceOpen, message), "")
}

func blocksOf(body string) []block {
	var blocks []block
	afterBlank := false
	for line := range markdown.Lines(body) {
		switch line.Kind {
		case markdown.FenceOpen:
			text := line.Text[strings.IndexAny(line.Text, "`~"):]
			label := strings.TrimLeft(text, text[:1])
			fence := text[:len(text)-len(label)]
			blocks = append(blocks, block{line: line.Number, fence: fence, isLabelled: strings.TrimSpace(label) != ""})
		case markdown.Code:
			open := &blocks[len(blocks)-1]
			label, isFence := strings.CutPrefix(strings.TrimLeft(line.Text, " \t>"), open.fence)
			if isFence && open.innerFence == 0 && strings.Trim(label, "`~ \t") != "" {
				open.innerFence = line.Number
			}
			if level, _ := markdown.Heading(line.Text); level > 1 && afterBlank && open.heading == 0 {
				open.heading = line.Number
			}
		}
		afterBlank = strings.TrimSpace(line.Text) == ""
	}
	return blocks
}

// causeOfOpenFence goes back from the block that never closes to the last labelled one, since all was in step there.
// Of these blocks, the first that holds an opening fence is the cause, or else the first that holds a heading.
func causeOfOpenFence(blocks []block) block {
	start := len(blocks) - 1
	for start > 0 && !blocks[start].isLabelled {
		start--
	}
	suspects := blocks[start:]
	if at := slices.IndexFunc(suspects, func(b block) bool { return b.innerFence > 0 }); at >= 0 {
		return suspects[at]
	}
	if at := slices.IndexFunc(suspects, func(b block) bool { return b.heading > 0 }); at >= 0 {
		return suspects[at]
	}
	// An outer block that was cut short by an inner one leaves its own closing fence over, however far below.
	for _, b := range slices.Backward(blocks) {
		if b.innerFence > 0 && !blocks[len(blocks)-1].isLabelled {
			return b
		}
	}
	return blocks[len(blocks)-1]
}
