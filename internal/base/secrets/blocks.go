package secrets

import (
	"strings"

	"skillbench/internal/base/words"
)

// keyBlock is a private key, or the part of one that an excerpt or a hunk of a diff shows.
type keyBlock struct {
	// opener is the key's heading, or the head of the hunk. It is empty for a key that is known only by its footer.
	opener token
	// lines are the key's own characters, without what frames them.
	lines []run
	// firstLineEnd is where the first full line ends, and fullLines counts those.
	firstLineEnd, fullLines int
	// gap holds the words since the last full line, which may yet prove to be the end of the key.
	gap []token
}

// mayHaveHeading reports whether a text has the words of a key's heading or footer.
func mayHaveHeading(text string) bool {
	return words.ContainsAny(text, "PRIVATE KEY", "Private-Lines:")
}

// keyBlocksIn finds each chain of lines in base 64 that follows a key's heading or the head of a hunk,
// or that leads to a key's footer.
func keyBlocksIn(text string) []keyBlock {
	var blocks []keyBlock
	var block keyBlock
	finish := func(hasFooter bool) {
		if block.conclude(hasFooter) {
			blocks = append(blocks, block)
		}
		block = keyBlock{}
	}
	for _, next := range tokensOf(text) {
		switch {
		case next.kind == heading || next.kind == hunkHead:
			finish(false)
			block.opener = next
		case next.kind == publicHeading:
			finish(false)
		case next.kind == footer:
			finish(true)
		case block.takesAsLine(text[next.start:next.end]):
			block.addLine(next)
		case len(block.gap) < block.longestGap():
			block.gap = append(block.gap, next)
		default:
			finish(false)
		}
	}
	finish(false)
	return blocks
}

// longestGap is how many other words may stand before a line of a key, as they do in a script that writes one.
func (b *keyBlock) longestGap() int {
	if b.opener.kind == heading {
		return 16
	}
	return 5
}

// takesAsLine asks less of a word that directly follows the heading or another line.
func (b *keyBlock) takesAsLine(text string) bool {
	const shortestLine, shortestAlone = 20, 40
	if len(b.gap) == 0 && (b.opener.kind == heading || b.fullLines > 0) {
		return len(text) >= shortestLine
	}
	capitals := 0
	for _, c := range text {
		if c >= 'A' && c <= 'Z' {
			capitals++
		}
	}
	// Two fifths of random base 64 are capitals, and far fewer of a path or a name.
	return len(text) >= shortestAlone && capitals*8 >= len(text) && strings.ToUpper(text) != text
}

func (b *keyBlock) addLine(line token) {
	if b.fullLines == 0 {
		b.firstLineEnd = line.end
	} else {
		b.takeGap(false)
	}
	b.lines = append(b.lines, line.run)
	b.fullLines++
	b.gap = nil
}

// takeGap adds the short last line of a key, which stands alone on its line or just before the footer.
func (b *keyBlock) takeGap(hasFooter bool) {
	for _, short := range b.gap {
		if hasFooter || short.startsLine && short.endsLine {
			b.lines = append(b.lines, short.run)
		}
	}
}

// conclude reports whether the block is a key.
func (b *keyBlock) conclude(hasFooter bool) bool {
	b.takeGap(hasFooter)
	if b.opener.kind == hunkHead {
		return hasFooter || b.fullLines > 1
	}
	return b.fullLines > 0 && (hasFooter || b.opener.kind == heading)
}
