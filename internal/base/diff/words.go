package diff

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Part is a piece of a line of a diff.
type Part struct {
	Text string
	// IsChanged is set for words that the line's other version lacks.
	IsChanged bool
}

// Parts splits each line into its changed and its kept words. A line that resembles no other is one kept part,
// since its sign says all. The time grows only with the length of the text, as both searches have a fixed depth.
func Parts(lines []Line) [][]Part {
	parts := make([][]Part, len(lines))
	var removed, added []wording
	for i, line := range lines {
		parts[i] = []Part{{Text: line.Text}}
	}
	for i, line := range lines {
		switch {
		case line.Kind == Removed:
			removed = append(removed, wordingOf(i, line.Text))
		case line.Kind == Added:
			added = append(added, wordingOf(i, line.Text))
		case !strings.HasPrefix(line.Text, `\`): // The remark on a missing line end stands inside a change.
			markPairs(parts, removed, added)
			removed, added = nil, nil
		}
	}
	markPairs(parts, removed, added)
	return parts
}

// wording is a removed or an added line, split into words, spaces and punctuation.
type wording struct {
	index  int
	sign   string
	pieces []string
	words  map[string]bool
}

func wordingOf(index int, text string) wording {
	w := wording{index: index, sign: text[:1], words: map[string]bool{}}
	text = text[1:]
	start, last := 0, space
	endPiece := func(end int) {
		if end > start {
			w.pieces = append(w.pieces, text[start:end])
			if last != space {
				w.words[text[start:end]] = true
			}
		}
		start = end
	}
	for at, r := range text {
		if unicode.In(r, unicode.Mark, unicode.Join_Control) {
			continue
		}
		if class := classOf(r); class != last || class == ideograph {
			endPiece(at)
			last = class
		}
	}
	endPiece(len(text))
	return w
}

type runeClass int

const (
	space runeClass = iota
	letter
	// An ideograph is a word by itself, since its script has no spaces.
	ideograph
	punctuation
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsSpace(r):
		return space
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ideograph
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return punctuation
}

// likeness is the share of their words that two lines have in common, from 0 to 1.
func (w wording) likeness(other wording) float64 {
	if len(w.words) > len(other.words) {
		return other.likeness(w)
	}
	shared := 0
	for word := range w.words {
		if other.words[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(w.words)+len(other.words)))
}

// markPairs compares each removed line of one change with the likest of the next added ones.
func markPairs(parts [][]Part, removed, added []wording) {
	const lookAhead, leastLikeness = 32, 0.4
	if len(removed) == 1 && len(added) == 1 && removed[0].likeness(added[0]) > 0 {
		markWords(parts, removed[0], added[0])
		return
	}
	for i, was := range removed {
		best, bestLikeness := -1, leastLikeness
		for j, is := range added[:min(len(added), lookAhead)] {
			if likeness := was.likeness(is); likeness > bestLikeness {
				best, bestLikeness = j, likeness
			}
		}
		if best < 0 || i+1 < len(removed) && removed[i+1].likeness(added[best]) > bestLikeness {
			continue
		}
		markWords(parts, was, added[best])
		added = added[best+1:]
	}
}

func markWords(parts [][]Part, was, is wording) {
	var gone, come []stretch
	for _, edit := range lcs.DiffLines(was.pieces, is.pieces) {
		gone = was.extend(gone, stretch{from: edit.Start, to: edit.End})
		come = is.extend(come, stretch{from: edit.ReplStart, to: edit.ReplEnd})
	}
	parts[was.index], parts[is.index] = was.split(gone), is.split(come)
}

// stretch is a run of a line's pieces.
type stretch struct{ from, to int }

// extend adds a stretch, and joins it to the last one if only a space parts them.
func (w wording) extend(changed []stretch, next stretch) []stretch {
	if next.from == next.to {
		return changed
	}
	if last := len(changed) - 1; last >= 0 && strings.TrimSpace(w.text(changed[last].to, next.from)) == "" {
		changed[last].to = next.to
		return changed
	}
	return append(changed, next)
}

func (w wording) text(from, to int) string { return strings.Join(w.pieces[from:to], "") }

func (w wording) split(changed []stretch) []Part {
	var parts []Part
	lead, done := w.sign, 0
	for _, each := range changed {
		kept := Part{Text: lead + w.text(done, each.from)}
		parts = append(parts, kept, Part{Text: w.text(each.from, each.to), IsChanged: true})
		lead, done = "", each.to
	}
	if rest := lead + w.text(done, len(w.pieces)); rest != "" {
		parts = append(parts, Part{Text: rest})
	}
	return parts
}
