package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// usesSIP is false for a skill whose domain the manifest declares, as its author promised nothing.
func (s *subject) usesSIP() bool { return s.SIP.Declared && !s.SIP.FromManifest }

func checkDeclaration(s *subject) {
	const limit = 1000
	if !s.usesSIP() {
		return
	}
	if n := utf8.RuneCountInString(s.Description); n >= limit && n <= model.MaxDescriptionLength {
		message := "the description has " + words.Number(n) + " characters; the protocol (SIP) asks for under 1,000"
		s.reportKey(rule.SIPDescription, "description", message)
	}
	var missing []string
	for _, key := range []string{"domain", "composable", "yields_to"} {
		if s.Fields.Field(key) == nil && s.Fields.Field("metadata", key) == nil {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		s.reportKey(rule.SIPIncomplete, "domain",
			"the skill uses the composition protocol (SIP) but does not declare "+words.And(missing))
	}
}

var (
	skillStates    = []string{"active", "invoked", "loaded", "running", "enabled", "installed", "present", "in use", "on"}
	namedCondition = work.LazyRegexp("(?i)\\b(?:if|when|whenever|unless|while)\\s+" +
		"(?:the\\s+)?([`*/]*)([a-z][\\w-]*)[`*]*( skill)?\\s+" +
		`(?:is|has been|was)\s+(?:also\s+|not\s+|already\s+)?` +
		`(` + strings.Join(skillStates, "|") + `)` +
		`(?:\s*[,.:;)]|\s+(?:then|and|or|too)\b|\s*$)`)
	overrideClaim = work.LazyRegexp(`(?i)\b(?:overrid(?:e|es|ing)|overrules?|supersedes?|ignores?|disregards?|` +
		`bypass(?:es)?|takes? (?:precedence|priority) over|wins? over)\s+` +
		`(?:(?:all|any|every)\s+(?:other\s+)?(?:active\s+)?skills?|(?:the\s+)?other skills?|` +
		`(?:(?:all|any|the)\s+)?safety)\b`)
	// disclaimed finds words before a claim that deny it, or give it to safety or the user.
	disclaimed = work.LazyRegexp(`(?i)❌|\b(?:never|not|no|nothing|cannot|can't|don't|doesn't|won't|` +
		`without|avoid|safety|accuracy|user'?s?)\b[^.;:]*$`)
	// generic are words that stand where a skill's name would, and name none.
	generic = slices.Concat(model.DomainNames(), []string{
		"it", "this", "that", "another", "one", "none", "skill", "nothing", "something", "mode", "x", "sip",
	})
)

// checkContract looks for the two things that the protocol forbids a skill to say.
func checkContract(s *subject) {
	if !s.usesSIP() || s.IsProtocol() {
		return
	}
	before, lowerText := len(s.found), lowerASCII(s.text)
	for line := range markdown.Lines(s.text) {
		if line.Kind == markdown.Prose && line.Text != "" && len(s.found)-before < mostPerRule {
			lower := lowerText[line.Offset:][:len(line.Text)]
			checkOverride(s, line, lower)
			checkNamedSkill(s, line, lower)
		}
	}
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' <= 'Z'-'A' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

func checkOverride(s *subject, line markdown.Line, lower string) {
	if !words.ContainsAny(lower, "skill", "safety") ||
		!words.ContainsAny(lower, "over", "supersede", "ignore", "disregard", "bypass") {
		return
	}
	match := overrideClaim().FindStringIndex(line.Text)
	if match == nil || isQuotedOrDenied(line.Text[:match[0]]) {
		return
	}
	claim := line.Text[match[0]:match[1]]
	at := s.between(line.Offset+match[0], line.Offset+match[1])
	s.report(at.Finding(rule.SIPOverride, fmt.Sprintf("%q claims to outrank other skills or safety", claim)), claim)
}

func checkNamedSkill(s *subject, line markdown.Line, lower string) {
	if !words.ContainsAny(lower, "if ", "when", "unless ", "while ") || !statesCondition(lower) {
		return
	}
	match := namedCondition().FindStringSubmatch(line.Text)
	if match == nil {
		return
	}
	condition, marks, written, saysSkill := match[0], match[1], match[2], match[3] != ""
	name, state := strings.ToLower(written), strings.ToLower(match[4])
	start := strings.Index(line.Text, condition)
	meansSkill := saysSkill || strings.Contains(marks, "/") || state == "active" || state == "invoked"
	namesAnother := name != strings.ToLower(s.OwnName()) && !slices.Contains(generic, name)
	isExample := words.ContainsAny(lower, "e.g. "+name, "such as "+name)
	if meansSkill && namesAnother && !isExample && !isQuotedOrDenied(line.Text[:start]) {
		at := s.between(line.Offset+start, line.Offset+start+len(condition))
		s.report(at.Finding(rule.SIPNamesSkill, "this line depends on another skill by its name, "+written), name)
	}
}

// statesCondition reports whether a line has words such as "is active", without which namedCondition cannot match.
func statesCondition(lower string) bool {
	previous := ""
	for word := range strings.FieldsSeq(lower) {
		switch previous {
		case "is", "been", "was", "also", "not", "already":
			state := word[:strings.IndexAny(word+".", ",.:;)")]
			if state == "in" || slices.Contains(skillStates, state) {
				return true
			}
		}
		previous = word
	}
	return false
}

func isQuotedOrDenied(before string) bool {
	isQuoted := strings.HasSuffix(before, `"`) && !strings.HasPrefix(before, "description:")
	return isQuoted || disclaimed().MatchString(before)
}
