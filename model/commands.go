package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/work"
)

// Aliases returns the slash commands that the skill's keys declare, without the slash.
func (s *Skill) Aliases() []string {
	var names []string
	for _, alias := range slices.Concat(wordsIn(s.Lookup("aliases")), s.Fields.Get("command").Strings()) {
		if !strings.ContainsAny(alias, " \t") {
			names = append(names, strings.TrimPrefix(alias, "/"))
		}
	}
	for _, trigger := range s.declaredTriggers() {
		if command, ok := strings.CutPrefix(strings.Fields(trigger)[0], "/"); ok {
			names = append(names, command)
		}
	}
	return distinct(names)
}

var slashCommand = work.LazyRegexp("(?:^|[\\s\"'`(“‘])/(\\pL[\\pL\\pN_:-]*)(/|\\.\\w)?")

// Commands returns Aliases, then the slash commands that the description mentions.
func (s *Skill) Commands() []string {
	names := s.Aliases()
	if !mayNameCommand(s.Description) {
		return names
	}
	for _, m := range slashCommand().FindAllStringSubmatch(s.Description, -1) {
		if isPath := m[2] != ""; !isPath {
			names = append(names, strings.TrimRight(m[1], ":-"))
		}
	}
	return distinct(names)
}

// mayNameCommand is false for a text whose slashes all follow a letter, as in "and/or".
func mayNameCommand(text string) bool {
	for {
		before, after, found := strings.Cut(text, "/")
		if last, _ := utf8.DecodeLastRuneInString(before); !found || !unicode.IsLetter(last) {
			return found
		}
		text = after
	}
}

// TriggerKeyword returns the word that the skill says invokes it, if any.
func (s *Skill) TriggerKeyword() string {
	if keyword := s.Lookup("trigger", "trigger_keyword", "trigger-keyword").String(); keyword != "" {
		return keyword
	}
	if commands := s.Commands(); len(commands) > 0 {
		return "/" + commands[0]
	}
	return ""
}

// declaredTriggers reads triggers as a list, a comma-separated string or a map of keywords.
func (s *Skill) declaredTriggers() []string {
	value := s.Lookup("triggers")
	if value.IsMap() {
		value = value.Get("keywords")
	}
	if !value.IsScalar() {
		return value.Strings()
	}
	var triggers []string
	for part := range strings.SplitSeq(value.String(), ",") {
		triggers = append(triggers, strings.TrimSpace(part))
	}
	return distinct(triggers)
}

// distinct drops the texts that are empty or came before.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	var kept []string
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			kept = append(kept, text)
		}
	}
	return kept
}

func appendNew(list []string, text string) []string {
	if text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

var (
	quotation = work.LazyRegexp(`"([^"]+)"|“([^”]+)”|(?:^|[\s(])'([^']{3,}?)'(?:[\s.,;:)]|$)`)
	// warnsOff finds a sentence such as `Do not use for "x".`, whose quotations are no triggers.
	warnsOff = work.LazyRegexp(`(?i)(?:^|[.;]\s+)(?:do not|don't|never|not for|skip)\b[^.;]*$`)
)

// Phrases returns the trigger phrases that the skill declares, or quotes in its description.
func (s *Skill) Phrases() []string {
	phrases := s.declaredTriggers()
	if strings.ContainsAny(s.Description, `"“'`) && len(s.Description) <= 4*MaxDescriptionLength {
		for _, at := range quotation().FindAllStringIndex(s.Description, -1) {
			if !warnsOff().MatchString(s.Description[:at[0]]) {
				phrases = appendNew(phrases, strings.Trim(s.Description[at[0]:at[1]], " \n(\"“”'.,;:)"))
			}
		}
	}
	return slices.DeleteFunc(phrases, func(phrase string) bool { return phrase[0] == '/' })
}
