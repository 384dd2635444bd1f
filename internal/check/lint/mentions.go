package lint

import (
	"iter"
	"strings"
)

// mention is a word with a slash in it, which may be a path.
type mention struct {
	text string
	// offset is that of its first byte in the body.
	offset int
}

// inPath holds the bytes that a path is made of, with those of variables and patterns.
var inPath = func() (table [256]bool) {
	for c := range table {
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
		table[c] = isLetter || c >= '0' && c <= '9' || strings.IndexByte("/._-~${}<>*@+%:", byte(c)) >= 0
	}
	return table
}()

// mentionsIn yields each word of a text that has a slash and is no URL, less the punctuation around it.
func mentionsIn(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for end := 0; ; {
			slash := strings.IndexByte(text[end:], '/')
			if slash < 0 {
				return
			}
			start := end + slash
			for start > end && inPath[text[start-1]] {
				start--
			}
			end += slash
			for end < len(text) && inPath[text[end]] {
				end++
			}
			word := strings.TrimLeft(text[start:end], "*@")
			offset := end - len(word)
			word = strings.TrimRight(word, ".:*")
			if !strings.Contains(word, "://") && !yield(mention{text: word, offset: offset}) {
				return
			}
		}
	}
}

// lineAround returns what stands before and after a mention on its line, within reason.
func lineAround(text string, m mention) (before, after string) {
	const reach = 300
	end := m.offset + len(m.text)
	before = text[max(0, m.offset-reach):m.offset]
	after, _, _ = strings.Cut(text[end:min(len(text), end+reach)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

// skillFolderVariables are the ways in which authors write the skill's own folder.
var skillFolderVariables = []string{
	"./", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/", "${SKILL_DIR}/", "$SKILL_DIR/",
}

// plainPath returns the relative path of the file that a mention names, or false for a pattern or a folder.
func plainPath(word string) (string, bool) {
	for _, variable := range skillFolderVariables {
		word = strings.TrimPrefix(word, variable)
	}
	dot := strings.LastIndexByte(word, '.')
	hasExtension := dot > strings.LastIndexByte(word, '/')+1 && dot < len(word)-1 && word[dot+1] > '9'
	isPlain := hasExtension && word[0] != '/' && !strings.ContainsAny(word, "~${}<>*@%:")
	return word, isPlain && strings.Contains(word, "/")
}
