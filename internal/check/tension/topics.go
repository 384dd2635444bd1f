package tension

import (
	"slices"
	"strings"

	"skillbench/model"
)

// Topic is what two orders disagree on. A model may name topics beyond those that words can find.
type Topic string

// The topics that words can find.
const (
	Asking         Topic = "asking"
	Editing        Topic = "editing"
	Committing     Topic = "committing"
	Length         Topic = "length"
	Layout         Topic = "layout"
	Emoji          Topic = "emoji"
	Comments       Topic = "comments"
	Language       Topic = "language"
	PackageManager Topic = "package-manager"
)

// Subject describes a topic.
type Subject struct {
	Topic Topic
	// Title names the disagreement for people.
	Title string
	// Domain is the one whose owner decides the topic.
	Domain model.Domain
	// InOutput is set if the topic shows in the text that a stage hands on, and not only in how the stage works.
	InOutput bool
}

// Subjects returns the topics that words can find, in the order in which tensions are listed.
func Subjects() []Subject {
	return []Subject{
		{Topic: Asking, Title: "whether to ask or decide alone", Domain: model.Process},
		{Topic: Editing, Title: "whether to edit files", Domain: model.Process},
		{Topic: Committing, Title: "whether to commit", Domain: model.Process},
		{Topic: Length, Title: "whether to be short or long", Domain: model.Density, InOutput: true},
		{Topic: Layout, Title: "whether to write lists or prose", Domain: model.Process, InOutput: true},
		{Topic: Emoji, Title: "whether to use emoji", Domain: model.Voice, InOutput: true},
		{Topic: Comments, Title: "whether to comment code", Domain: model.Craft, InOutput: true},
		{Topic: Language, Title: "which language to write in", Domain: model.Voice, InOutput: true},
		{Topic: PackageManager, Title: "which package manager", Domain: model.Craft},
	}
}

// Subject describes the topic. A topic that only a model knows is its own title, and has no domain.
func (t Topic) Subject() Subject {
	for _, subject := range Subjects() {
		if subject.Topic == t {
			return subject
		}
	}
	return Subject{Topic: t, Title: string(t)}
}

// Of each of these lists, a skill can want only one.
const (
	nodeManagers   = "npm, pnpm, yarn, bun"
	pythonManagers = "pip, uv, poetry, pipenv, conda, pdm"
	languages      = "english, chinese, japanese, korean, french, german, spanish, portuguese, italian, " +
		"russian, dutch, polish, turkish, arabic, hindi, vietnamese, swedish, norwegian, danish, finnish, czech, " +
		"ukrainian, greek, hebrew, thai, indonesian"
	usersLanguage = "the user's language"
)

func areAlternatives(a, b string) bool {
	return slices.ContainsFunc([]string{nodeManagers, pythonManagers, languages + ", " + usersLanguage},
		func(list string) bool {
			choices := strings.Split(list, ", ")
			return slices.Contains(choices, a) && slices.Contains(choices, b)
		})
}
