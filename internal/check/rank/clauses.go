package rank

import (
	"iter"
	"strings"

	"skillbench/internal/base/work"
)

// clause is a part of a description. An excluding one says what the skill is not for.
type clause struct {
	text       string
	isExcluded bool
}

var (
	exclusion = work.LazyRegexp(`(?i)\b(?:not (?:for|when|intended|meant|suitable)|but not|except for|` +
		`(?:do not|don['’]t|never) (?:use|trigger|load|activate|invoke)|(?:should|must) not be used|` +
		`does not (?:cover|apply|handle)|skip (?:for|when|if))\b|不适用|不用于|不要用|不触发|勿用`)
	// referral matches a sentence such as "For slides, see decks."
	referral = work.LazyRegexp(`^(?:For|If) .+ (?:see|use|prefer) `)
	useThis  = work.LazyRegexp(`(?i)\buse (?:this|it|me|when|for)\b`)
)

// exclusionMarks are in every match of exclusion. Looking for them first spares most sentences the pattern.
var exclusionMarks = []string{"not ", "n't ", "n’t ", "never ", "except ", "skip ", "不", "勿"}

// clausesOf yields the parts of a description in order.
func clausesOf(description string) iter.Seq[clause] {
	return func(yield func(clause) bool) {
		for isFirst := true; description != ""; isFirst = false {
			length := sentenceLength(description)
			sentence := strings.TrimSpace(description[:length])
			description = description[length:]
			start, end := excludedPart(sentence)
			if !isFirst && isReferral(sentence) {
				start, end = 0, len(sentence)
			}
			goesOn := yield(clause{text: sentence[:start]}) &&
				yield(clause{text: sentence[start:end], isExcluded: true}) &&
				yield(clause{text: sentence[end:]})
			if !goesOn {
				return
			}
		}
	}
}

// sentenceLength returns where the first sentence ends: at a stop that a capital follows, or at a Chinese stop.
func sentenceLength(text string) int {
	for i := range len(text) {
		switch text[i] {
		case '.', '!', '?':
			rest := strings.TrimLeft(text[i+1:], `"')`)
			next := strings.TrimLeft(rest, " \n")
			if len(next) < len(rest) && next != "" && next[0] >= 'A' && next[0] <= 'Z' {
				return len(text) - len(next)
			}
		case "。"[0]:
			if strings.HasPrefix(text[i:], "。") {
				return i + len("。")
			}
		}
	}
	return len(text)
}

// excludedPart returns the stretch of a sentence that says what the skill is not for. It may be empty.
func excludedPart(sentence string) (start, end int) {
	if !mayExclude(sentence) {
		return 0, 0
	}
	match := exclusion().FindStringIndex(sentence)
	if match == nil {
		return 0, 0
	}
	start, end = match[0], len(sentence)
	before, rest := sentence[:start], sentence[match[1]:]
	isInBrackets := strings.LastIndex(before, "(") > strings.LastIndex(before, ")")
	if closing := strings.Index(rest, ")"); isInBrackets && closing >= 0 {
		end = match[1] + closing
	} else if resumes := useThis().FindStringIndex(rest); resumes != nil {
		end = match[1] + resumes[0]
	}
	return start, end
}

func mayExclude(sentence string) bool {
	lower := strings.ToLower(sentence)
	for _, mark := range exclusionMarks {
		if strings.Contains(lower, mark) {
			return true
		}
	}
	return false
}

func isReferral(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	if first != "For" && first != "If" {
		return false
	}
	return referral().MatchString(sentence) && !useThis().MatchString(sentence)
}
