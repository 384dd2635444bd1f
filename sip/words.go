package sip

import (
	"slices"
	"strings"

	"skillbench/internal/base/work"
)

// word is a word or a punctuation mark of a sentence or trigger phrase.
type word struct {
	text string // in lower case
	raw  string
	Span
	// glued is set for a word that a hyphen joins to the one before.
	glued bool
}

var wordPattern = work.LazyRegexp("\"[^\"]*\"|“[^”]*”|`[^`]*`|<[\\w -]+>|\\[[\\w -]+\\]|\\{+[\\w -]+\\}+|" +
	`/[\pL\pN][\pL\pN_:-]*(?:[./][\pL\pN_-]+)*|[\pL\pN][\pL\pN\pM_]*(?:['’./][\pL\pN_]+)*|[,;:.!?()\n—]`)

// wordsOf keeps a quotation or a path as one word, so that no skill is found in it.
func wordsOf(text string) []word {
	var words []word
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		raw := text[at[0]:at[1]]
		lower := strings.ReplaceAll(strings.ToLower(raw), "’", "'")
		w := word{text: lower, raw: raw, Span: Span{Start: at[0], End: at[1]}}
		if n := len(words); n > 0 && words[n-1].End+1 == w.Start && text[w.Start-1] == '-' {
			w.glued = true
		}
		stem, possessive := strings.CutSuffix(w.text, "'s")
		if possessive && !among(stem, "it that what let there here") {
			w.text = stem
		}
		words = append(words, w)
	}
	return words
}

func among(text, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == text {
			return true
		}
	}
	return false
}

func (w word) isPunctuation() bool { return w.text == "\n" || among(w.text, ", ; : . ! ? ( ) —") }

// isPlaceholder reports whether a trigger phrase's word stands for any object.
func (w word) isPlaceholder() bool {
	return among(w.text, "this it that these those") || among(w.raw, "X Y Z") || strings.ContainsAny(w.raw[:1], "<[{")
}

// stem makes "writing" and "write" equal, and "blogging" and "blog".
func stem(text string) string {
	if base, ok := strings.CutSuffix(text, "ing"); ok && len(base) >= 3 {
		if n := len(base); base[n-1] == base[n-2] && !slices.Contains([]byte("sl"), base[n-1]) {
			return base[:n-1]
		}
		return base
	}
	return strings.TrimSuffix(text, "e")
}

// The word lists of the sentence reader.
const (
	articles = "a an the"
	// fillers may stand between the start of a clause and its verb.
	fillers = "please now just also first next finally lastly then can could would will " +
		"you you've i i'd we we'd want need like to let's lets help me us go ahead " +
		"don't dont do not never forget remember make sure kindly quickly have"
	// joiners start a clause.
	joiners = "and but or then after before once when so while"
	// objects are what follows a verb, and seldom a noun.
	objects = "it this that them these those the a an my our your about everything all"
	// closers may follow a skill's name. After any other word, as in "memory leak", it is part of a longer noun.
	closers = "on for to about of from in with using and or but then after before once so " +
		"please too as it this that instead here again afterwards first at over skill mode post"
	layerWords  = "using with use via plus"
	runWords    = "run running do doing apply applying invoke invoking start perform write writing after before by"
	adviceWords = "follow following consult consulting per check"
	adviceNouns = "standards standard guidelines principles rules conventions heuristics advice guidance"
	negations   = "without don't dont not no never skip avoid except stop than instead"
)
