package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

var closingQuotes = map[rune]string{'"': `"`, '\'': "'", '“': "”", '‘': "’", '「': "」", '«': "»", '„': "“"}

// claimedPhrases returns the phrases that a description quotes as its own, in lower case and each once.
func claimedPhrases(description string) []string {
	var phrases []string
	// unquoted is the sentence so far, less its quotations.
	unquoted := ""
	for rest := description; ; {
		at := strings.IndexAny(rest, `"'“‘「«„`)
		if at < 0 {
			return phrases
		}
		opening, size := utf8.DecodeRuneInString(rest[at:])
		unquoted += rest[:at]
		last, _ := utf8.DecodeLastRuneInString(rest[:at])
		rest = rest[at+size:]
		end := endOfQuotation(rest, closingQuotes[opening])
		if end < 0 || opening == '\'' && (unicode.IsLetter(last) || unicode.IsDigit(last)) {
			continue // an apostrophe
		}
		phrase := words.OneLine(strings.ToLower(strings.Trim(rest[:end], " .,;:?!…")))
		if strings.HasSuffix(rest[:end], ".") {
			unquoted += "."
		}
		rest = rest[end+len(closingQuotes[opening]):]
		unquoted = unquoted[strings.LastIndex(unquoted, ". ")+1:]
		if isPhrase(phrase) && !disclaims(unquoted, rest) && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
}

// endOfQuotation passes over an apostrophe inside a word.
func endOfQuotation(text, closing string) int {
	for from := 0; ; {
		at := strings.Index(text[from:], closing)
		if at < 0 {
			return -1
		}
		from += at + len(closing)
		next, _ := utf8.DecodeRuneInString(text[from:])
		if closing != "'" && closing != "’" || !unicode.IsLetter(next) {
			return from - len(closing)
		}
	}
}

// isPhrase is false for one word, which is a topic that many skills may share.
func isPhrase(text string) bool {
	const fewestIdeographs = 4
	first, _ := utf8.DecodeRuneInString(text)
	isUnspaced := unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	return strings.Contains(text, " ") || isUnspaced && utf8.RuneCountInString(text) >= fewestIdeographs
}

// disclaims reports whether the sentence around a phrase sends that phrase elsewhere.
func disclaims(before, after string) bool {
	after, _, _ = strings.Cut(after, ". ")
	before = " " + strings.ToLower(before)
	return words.ContainsAny(before, " not for", " not use", "n't use", " not trigger", "n't trigger", " never ", " not when",
		" skip ", " except ", " rather than", " instead of") || strings.Contains(after, " instead")
}

// rivalsAmong pairs each entry with the first before it that claims one of its phrases.
func rivalsAmong(entries []*checked) []twin {
	// A phrase that more skills quote is part of a template, and is reported for only these.
	const mostClaimants = 4
	claimants := map[string][]int{}
	var pairs []twin
	for later, c := range entries {
		if c.sketch == nil {
			continue
		}
		first := len(pairs)
		for _, phrase := range c.sketch.phrases {
			before := claimants[phrase]
			if len(before) == mostClaimants {
				continue
			}
			claimants[phrase] = append(before, later)
			at := slices.IndexFunc(before, func(i int) bool { return mayCompete(entries[i].entry.Skill, c.entry.Skill) })
			if at < 0 {
				continue
			}
			known := slices.IndexFunc(pairs[first:], func(pair twin) bool { return pair.earlier == before[at] })
			if known < 0 {
				known = len(pairs) - first
				pairs = append(pairs, twin{earlier: before[at], later: later})
			}
			pairs[first+known].phrases = append(pairs[first+known].phrases, phrase)
		}
	}
	return pairs
}

func sharedPhrases(skill, other *model.Skill, phrases []string) model.Diagnostic {
	const mostShown = 3
	var quoted []string
	for _, phrase := range phrases[:min(len(phrases), mostShown)] {
		quoted = append(quoted, strconv.Quote(phrase))
	}
	message := fmt.Sprintf("the description of %s also claims %s", other.Name, words.And(quoted))
	d := atDescription(skill).Finding(rule.PhraseShared, message+andMore(len(phrases)-len(quoted)))
	if skill.Plugin != other.Plugin && skill.Plugin != "" && other.Plugin != "" {
		return d.WithSeverity(model.Info) // few users install both plugins
	}
	return d
}
