package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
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
		s.atKey("sip-description", "description", fmt.Sprintf("the description has %s characters; SIP wants under 1,000", words.Number(n)))
	}
	var missing []string
	for _, key := range []string{"domain", "composable", "yields_to"} {
		if s.Fields.Field(key) == nil && s.Fields.Field("metadata", key) == nil {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		s.atKey("sip-incomplete", "domain", "the skill uses SIP but does not declare "+words.And(missing))
	}
}

var (
	namedCondition = work.LazyRegexp("(?i)\\b(?:if|when|whenever|unless|while)\\s+(?:the\\s+)?([`*/]*)([a-z][\\w-]*)[`*]*( skill)?\\s+" +
		`(?:is|has been|was)\s+(?:also\s+|not\s+|already\s+)?(active|invoked|loaded|running|enabled|installed|present|in use|on)(?:\s*[,.:;)]|\s+(?:then|and|or|too)\b|\s*$)`)
	overrideClaim = work.LazyRegexp(`(?i)\b(?:overrid(?:e|es|ing)|overrules?|supersedes?|ignores?|disregards?|bypass(?:es)?|takes? (?:precedence|priority) over|wins? over)\s+` +
		`(?:(?:all|any|every)\s+(?:other\s+)?(?:active\s+)?skills?|(?:the\s+)?other skills?|(?:(?:all|any|the)\s+)?safety)\b`)
	// disclaimed finds words before a claim that deny it, or give it to safety or the user.
	disclaimed = work.LazyRegexp(`(?i)❌|\b(?:never|not|no|nothing|cannot|can't|don't|doesn't|won't|without|avoid|safety|accuracy|user'?s?)\b[^.;:]*$`)
	// generic are words that stand where a skill's name would, and name none.
	generic = slices.Concat(model.DomainNames(), []string{"it", "this", "that", "another", "one", "none", "skill", "nothing", "something", "mode", "x", "sip"})
)

// checkContract looks for the two things that the protocol forbids a skill to say.
func checkContract(s *subject) {
	if !s.usesSIP() || s.IsProtocol() {
		return
	}
	reported := 0
	for line := range markdown.Lines(s.contents.Text) {
		if line.Kind != markdown.Prose || reported == mostPerRule {
			continue
		}
		lower := strings.ToLower(line.Text)
		if strings.Contains(lower, "skill") || strings.Contains(lower, "safety") {
			if at := overrideClaim().FindStringIndex(line.Text); at != nil && !isQuotedOrDenied(line.Text[:at[0]]) {
				reported++
				s.at("sip-override", line.Offset+at[0], fmt.Sprintf("%q claims to outrank other skills or safety", line.Text[at[0]:at[1]]))
			}
		}
		if !strings.Contains(lower, "if ") && !strings.Contains(lower, "when") && !strings.Contains(lower, "unless ") && !strings.Contains(lower, "while ") {
			continue
		}
		if m := namedCondition().FindStringSubmatch(line.Text); m != nil {
			at, name, state := strings.Index(line.Text, m[0]), strings.ToLower(m[2]), strings.ToLower(m[4])
			meansSkill := m[3] != "" || strings.Contains(m[1], "/") || state == "active" || state == "invoked"
			isExample := strings.Contains(lower, "e.g. "+name) || strings.Contains(lower, "such as "+name)
			if meansSkill && !isExample && name != strings.ToLower(s.Name) && !slices.Contains(generic, name) && !isQuotedOrDenied(line.Text[:at]) {
				reported++
				s.at("sip-names-skill", line.Offset+at, fmt.Sprintf("this depends on another skill by its name, %s", m[2]))
			}
		}
	}
}

func isQuotedOrDenied(before string) bool {
	return strings.HasSuffix(before, `"`) && !strings.HasPrefix(before, "description:") || disclaimed().MatchString(before)
}
