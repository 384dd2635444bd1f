package runspec

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// slipFor returns the known word that a word is at most one slip away from, or "".
func slipFor(word string, known []string) string {
	for _, candidate := range known {
		if words.WithinOneSlip(word, candidate) {
			return candidate
		}
	}
	return ""
}

// keyMeant is slipFor for a key, which a lost colon or space may have joined to its neighbours.
func keyMeant(key string, known []string) string {
	if meant := slipFor(key, known); meant != "" {
		return meant
	}
	words := strings.FieldsFunc(key, func(r rune) bool { return !isKeyLetter(r) })
	for _, word := range words {
		if meant := slipFor(word, known); meant != "" && len(word) >= len(meant) {
			return meant
		}
	}
	return ""
}

func isKeyLetter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
}

// startsWithKey returns the known key that a lost colon has run together with its value, or "".
func startsWithKey(key string, known []string) string {
	for _, candidate := range known {
		if strings.HasPrefix(key, candidate) && strings.ContainsAny(key, " :\"'[{") {
			return candidate
		}
	}
	return ""
}

// strayKeys finds the keys that look like a limit or like actions, but are misspelt or stand where nothing reads them.
func strayKeys(skill *model.Skill, acts bool) []Doubt {
	search := straySearch{security: skill.Lookup("security"), actions: skill.Lookup("actions"), acts: acts}
	search.walk(skill.Fields, true)
	if !acts {
		return search.doubts
	}
	search.checkSpelling(search.security.Pairs(), securityKeys)
	search.checkSpelling(search.security.Get("network").Pairs(), networkKeys)
	for _, task := range tasksOf(skill) {
		// The keys id and then are one slip from if and when, and mean something themselves.
		isOwnWord := func(f model.Field) bool { return f.Key == "id" || f.Key == "then" }
		options := slices.DeleteFunc(task.options(), isOwnWord)
		search.checkSplit(options, conditionKeys)
		search.checkSpelling(options, conditionKeys)
	}
	return search.doubts
}

type straySearch struct {
	// security and actions are the values that a run reads.
	security, actions *model.Value
	acts              bool
	doubts            []Doubt
}

func (s *straySearch) walk(value *model.Value, atTop bool) {
	for _, item := range value.Items {
		s.walk(item, false)
	}
	for _, field := range value.Pairs() {
		if field.Value == s.security {
			continue
		}
		if field.Key == "" && s.acts {
			s.doubts = append(s.doubts, Doubt{
				Line:   field.Line,
				Cause:  "this key has no name, because YAML takes a leading &, ! or ? for an instruction",
				Remedy: "delete that character",
			})
		}
		if meant := s.meaningOf(field, atTop); meant != "" {
			s.report(field, meant)
			continue
		}
		s.walk(field.Value, false)
	}
}

// meaningOf returns the key that a field seems meant to be, or "". Below the top, a name alone is not enough,
// since a request's body or a tool's schema may use the same words.
func (s *straySearch) meaningOf(field model.Field, atTop bool) string {
	nearActions := len(words.Near(field.Key, []string{"actions"})) > 0 || keyMeant(field.Key, []string{"actions"}) != ""
	switch {
	case field.Value == s.actions:
		return ""
	case nearActions && slices.ContainsFunc(field.Value.List(), isAction):
		return "actions"
	case !s.acts:
		return ""
	case field.Key != "body" && slices.ContainsFunc(field.Value.Pairs(), isLimit):
		return "security"
	case !atTop, field.Key == "id", field.Key == "ir": // those two are one slip from if, and mean something themselves
		return ""
	}
	if meant := keyMeant(field.Key, securityKeys); meant != "" && fits(meant, field.Value) {
		return meant
	}
	return keyMeant(field.Key, slices.Concat([]string{"security", "actions", "filesystem"}, conditionKeys))
}

func isAction(item *model.Value) bool { return slices.Contains(actionTypes, item.Get("type").String()) }

// isLimit reports whether a field is a key of security with a value that fits it.
func isLimit(field model.Field) bool { return fits(field.Key, field.Value) }

// fits reports whether a value is one that a key of security takes.
func fits(key string, value *model.Value) bool {
	switch key {
	case "filesystem":
		_, known := parseFileAccess(value.String())
		return known
	case "sandbox":
		return slices.Contains(Levels(), value.String())
	case "network":
		return isOff(value.String()) || namesHost(value) || slices.ContainsFunc(value.Pairs(), isLimit)
	}
	return slices.Contains(networkKeys, key) && namesHost(value)
}

func namesHost(value *model.Value) bool {
	return slices.ContainsFunc(value.Strings(), func(text string) bool {
		return text == "localhost" || strings.ContainsAny(text, ".:") && !strings.Contains(text, " ")
	})
}

func (s *straySearch) checkSpelling(fields []model.Field, known []string) {
	for _, field := range fields {
		if slices.Contains(known, field.Key) {
			continue
		}
		if meant := keyMeant(field.Key, known); meant != "" {
			s.report(field, meant)
		} else if meant := startsWithKey(field.Key, known); meant != "" {
			s.report(field, meant)
		}
	}
}

// checkSplit finds a key that a stray comma has cut in two, the first half of which has no value.
func (s *straySearch) checkSplit(fields []model.Field, known []string) {
	for i := 1; i < len(fields); i++ {
		first, second := fields[i-1], fields[i]
		if meant := slipFor(first.Key+second.Key, known); meant != "" && first.Value.IsNull() {
			s.report(first, meant)
		}
	}
}

func (s *straySearch) report(field model.Field, meant string) {
	doubt := Doubt{
		Line:   field.Line,
		Cause:  fmt.Sprintf("the key %q is not known, so its setting would be ignored", field.Key),
		Remedy: "did you mean " + meant + "?",
	}
	if field.Key == meant {
		doubt.Cause = fmt.Sprintf("the key %s stands in a place where it is not read, so its setting would be ignored",
			meant)
		doubt.Remedy = "indent it so that it is " + placeOfKey(meant)
	}
	s.doubts = append(s.doubts, doubt)
}

func placeOfKey(key string) string {
	switch {
	case slices.Contains(conditionKeys, key):
		return "a key of its action"
	case slices.Contains(securityKeys, key):
		return "a key of security"
	}
	return "a top-level key, given only once"
}
