package runspec

import (
	"slices"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/model"
)

// line is one line of frontmatter, as it is written.
type line struct {
	number int
	text   string
}

// writtenKey is a word with a colon after it, which YAML may or may not have taken for a key.
type writtenKey struct {
	before, word, value string
}

var wordWithColon = work.LazyRegexp(`([\pL_]+)["']?[ \t]*:`)

func (l line) keys() []writtenKey {
	var keys []writtenKey
	for _, at := range wordWithColon().FindAllStringSubmatchIndex(l.text, -1) {
		keys = append(keys, writtenKey{
			before: l.text[:at[0]],
			word:   l.text[at[2]:at[3]],
			value:  strings.TrimSpace(l.text[at[1]:]),
		})
	}
	return keys
}

// resembles also allows for a lost line end, which joins a key to the word before it.
func (k writtenKey) resembles(known ...string) string {
	for _, candidate := range known {
		if len(candidate) > len("when") && strings.HasSuffix(k.word, candidate) {
			return candidate
		}
	}
	return slipFor(k.word, known)
}

// firstWord returns the start of the value, without quotes or what ends it in a flow map.
func (k writtenKey) firstWord() string {
	value := strings.TrimLeft(k.value, `"'`)
	if end := strings.IndexAny(value, "\"',} \t"); end >= 0 {
		return value[:end]
	}
	return value
}

// opensCollection reports whether a list or a map follows, on this line or below it.
func (k writtenKey) opensCollection() bool {
	return k.value == "" || k.value[0] == '[' || k.value[0] == '{'
}

// standsApart tells a key from a word in a sentence: a key follows an indent, or the mark of a comment, a tag or
// an anchor.
func (k writtenKey) standsApart() bool {
	before := strings.TrimRight(k.before, " \t")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "#&") || strings.HasSuffix(k.before, "!") ||
		len(k.before)-len(before) >= 2
}

// mentionsActions reports whether the line declares actions, even if YAML took it for part of a value.
func (l line) mentionsActions() bool {
	return slices.ContainsFunc(l.keys(), func(k writtenKey) bool {
		return k.word == "actions" && strings.TrimSpace(k.before) == "" && strings.HasPrefix(k.value, "[{")
	})
}

// swallowedKeys finds the limits that are written in the frontmatter, but that YAML took for a comment or for a
// part of another key's text. One stray space or # does that, and leaves the file valid.
func swallowedKeys(skill *model.Skill, lines []line) []Doubt {
	tasks := tasksOf(skill)
	realKeys := map[keyAt]bool{}
	collectKeys(skill.Fields, realKeys)
	var doubts []Doubt
	for _, line := range lines {
		for _, key := range line.keys() {
			if realKeys[keyAt{line: line.number, key: key.word}] {
				continue
			}
			lost := lostLimit(skill, key)
			condition := key.resembles(conditionKeys...)
			if condition != "" && key.standsApart() && lacksCondition(skill, tasks, line.number) {
				lost = condition
			}
			if lost != "" {
				doubts = append(doubts, Doubt{
					Line: line.number,
					Cause: "the key " + lost + " is read as a comment or as another key's text, " +
						"so it would be lost",
					Remedy: "give it a line of its own and indent it so that it is " + placeOfKey(lost) +
						", or delete it",
				})
			}
		}
	}
	return doubts
}

type keyAt struct {
	line int
	key  string
}

func collectKeys(value *model.Value, keys map[keyAt]bool) {
	for _, item := range value.Items {
		collectKeys(item, keys)
	}
	for _, field := range value.Pairs() {
		keys[keyAt{line: field.Line, key: field.Key}] = true
		collectKeys(field.Value, keys)
	}
}

// lostLimit returns the key that is written here, with a value that fits it, although the skill does not have it.
func lostLimit(skill *model.Skill, key writtenKey) string {
	security := skill.Lookup("security")
	_, isAccess := parseFileAccess(key.firstWord())
	namesHosts := key.opensCollection() || strings.Contains(strings.TrimRight(key.firstWord(), "."), ".")
	switch {
	case security == nil && key.resembles("security") != "" && key.opensCollection():
		return "security"
	case skill.Lookup("actions") == nil && key.word == "actions" && key.opensCollection():
		return "actions"
	case security.Get("filesystem") == nil && key.resembles("filesystem") != "" && isAccess:
		return "filesystem"
	case security.Get("network") == nil && key.resembles("network") != "" && (isOff(key.firstWord()) || namesHosts):
		return "network"
	case security != nil && hostsOf(security) == nil && namesHosts && key.standsApart():
		return key.resembles(hostKeys...)
	}
	return ""
}

// lacksCondition reports whether a line belongs to a task that has no condition. A task reaches to the next task, or
// to the next top-level key.
func lacksCondition(skill *model.Skill, tasks []task, number int) bool {
	var owner *task
	for i, task := range tasks {
		if task.fields.Line <= number && (owner == nil || task.fields.Line > owner.fields.Line) {
			owner = &tasks[i]
		}
	}
	if owner == nil || owner.conditional {
		return false
	}
	return !slices.ContainsFunc(skill.Fields.Pairs(), func(top model.Field) bool {
		return owner.fields.Line < top.Line && top.Line <= number
	})
}
