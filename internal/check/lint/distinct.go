package lint

import (
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/model"
)

func (c *checked) looksLike(other *checked) bool {
	a, b := c.entry.Skill, other.entry.Skill
	return c.sketch.resembles(other.sketch) && !namesOwnSubject(a, other) && !namesOwnSubject(b, c) && mayCompete(a, b)
}

// namesOwnSubject reports whether a description has a word that the other lacks, and that says what the skill is
// about: a word of its name, a proper noun or a version. Descriptions from one template differ in just such words.
func namesOwnSubject(skill *model.Skill, other *checked) bool {
	if skill.Description == other.entry.Skill.Description {
		return false
	}
	name := strings.ToLower(skill.OwnName())
	startsSentence := true
	for spelt := range strings.FieldsSeq(skill.Description) {
		for word := range strings.FieldsFuncSeq(spelt, separatesWords) {
			lower := strings.ToLower(word)
			isProper := word != lower && !startsSentence || strings.ContainsAny(word, "0123456789")
			isOwn := isProper && !strings.Contains(other.entry.Skill.Description, word)
			if isOwn || !other.sketch.has(lower) && (isProper || isPartOfName(lower, name)) {
				return true
			}
			startsSentence = false
		}
		startsSentence = strings.HasSuffix(spelt, ".")
	}
	return false
}

func isPartOfName(word, name string) bool {
	const shortestStem = 4
	for part := range strings.SplitSeq(name, "-") {
		if part == word || len(part) >= shortestStem && strings.Contains(word, part) {
			return true
		}
	}
	return len(word) >= shortestStem && strings.Contains(name, word)
}

func (s *sketch) has(word string) bool {
	hash := fnv.New64a()
	hash.Write([]byte(word))
	_, found := slices.BinarySearch(s.words, uint32(hash.Sum64()))
	return found
}

// mayCompete is false for two copies of one skill, and for two of which one leads to the other.
func mayCompete(a, b *model.Skill) bool {
	return a.OwnName() != b.OwnName() && !isHubOf(a, b) && !isHubOf(b, a) && !refersTo(a, b) && !refersTo(b, a)
}

// isHubOf reports whether another skill lies in a skill's folder, as a part that the skill routes to.
func isHubOf(hub, part *model.Skill) bool {
	inside, isInside := paths.Within(filepath.Dir(hub.Path), filepath.Dir(part.Path))
	return isInside && inside != "." && !hub.AtRoot
}

// refersTo reports whether a description names another skill as the one to turn to.
func refersTo(skill, other *model.Skill) bool {
	name, previous := strings.ToLower(other.OwnName()), ""
	description := strings.ToLower(skill.Description)
	if !strings.Contains(description, name) {
		return false
	}
	for word := range strings.FieldsFuncSeq(description, separatesWords) {
		// A name of one word may be just that word.
		isPointedAt := slices.Contains([]string{"see", "use", "prefer", "try"}, previous)
		if word == name && (isPointedAt || strings.Contains(name, "-")) || previous == name && word == "skill" {
			return skill.Description != other.Description
		}
		previous = word
	}
	return words.ContainsAny(description, "`"+name+"`", " /"+name) && skill.Description != other.Description
}
