package guess

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// word is a run of letters and digits.
type word struct {
	start, end int
	// startsSentence is set after a full stop. followsPause is set after any punctuation that no phrase spans.
	startsSentence, followsPause bool
}

func isWordByte(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

// nextWord returns the first word from an offset on. At the end of the text, its start is the text's length.
func nextWord(text string, from int) word {
	w := word{start: from}
	for ; w.start < len(text) && !isWordByte(text[w.start]); w.start++ {
		switch text[w.start] {
		case '.', '!', '?':
			endsSentence := w.start+1 < len(text) && text[w.start+1] <= ' '
			w.startsSentence = w.startsSentence || endsSentence
			w.followsPause = w.followsPause || endsSentence
		case ',', ';', ':', '(', ')':
			w.followsPause = true
		}
	}
	for w.end = w.start; w.end < len(text) && isWordByte(text[w.end]); {
		w.end++
	}
	return w
}

// cue is a word or a phrase that speaks for a topic.
type cue struct {
	topic  topic
	weight int
	// words are in lower case. One that ends in * stands for any word that starts so.
	words []string
}

// keyOf returns a number for the first two letters of a word, in either case.
func keyOf(word string) int {
	key := int(word[0]&0x1f) << 5
	if len(word) > 1 {
		key |= int(word[1] & 0x1f)
	}
	return key
}

// cuesByKey holds the cues under the key of their first word, the longest phrases first.
var cuesByKey = sync.OnceValue(func() *[1 << 10][]*cue {
	var index [1 << 10][]*cue
	for _, group := range lexicon {
		for phrase := range strings.SplitSeq(group.phrases, ",") {
			c := &cue{topic: group.topic, weight: group.weight, words: strings.Fields(phrase)}
			key := keyOf(c.words[0])
			index[key] = append(index[key], c)
		}
	}
	for _, cues := range index {
		slices.SortStableFunc(cues, func(a, b *cue) int { return cmp.Compare(len(b.words), len(a.words)) })
	}
	return &index
})

// longestCue returns the longest cue that starts at a word, and where it ends.
func longestCue(text string, first word) (found *cue, end int) {
	for _, c := range cuesByKey()[keyOf(text[first.start:first.end])] {
		if !c.sharesThirdLetter(text[first.start:first.end]) {
			continue
		}
		if end, matches := c.matchAt(text, first); matches {
			return c, end
		}
	}
	return nil, 0
}

// sharesThirdLetter quickly rules out most of the cues that start with the same two letters as a word.
func (c *cue) sharesThirdLetter(word string) bool {
	own := c.words[0]
	return len(own) < 3 || own[2] == '*' || len(word) >= 3 && own[2]|0x20 == word[2]|0x20
}

func (c *cue) matchAt(text string, w word) (end int, matches bool) {
	for i, pattern := range c.words {
		if i > 0 {
			w = nextWord(text, w.end)
		}
		if i > 0 && w.followsPause || !fits(pattern, text[w.start:w.end]) {
			return 0, false
		}
	}
	return w.end, true
}

func fits(pattern, word string) bool {
	if stem, isStem := strings.CutSuffix(pattern, "*"); isStem {
		return len(word) >= len(stem) && strings.EqualFold(word[:len(stem)], stem)
	}
	return len(word) == len(pattern) && strings.EqualFold(word, pattern)
}
