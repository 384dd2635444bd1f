package tension

import "skillbench/model"

// Topic is what two orders are about: one of the Subjects, or any other word.
type Topic string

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

// Subjects returns the commonest topics, which have a title.
func Subjects() []Subject {
	return []Subject{
		{Topic: "asking", Title: "whether and how much to ask", Domain: model.Process},
		{Topic: "editing", Title: "whether to edit files", Domain: model.Process},
		{Topic: "committing", Title: "whether to commit", Domain: model.Process},
		{Topic: "length", Title: "whether to be short or long", Domain: model.Density, InOutput: true},
		{Topic: "layout", Title: "whether to write lists or prose", Domain: model.Process, InOutput: true},
		{Topic: "emoji", Title: "whether to use emoji", Domain: model.Voice, InOutput: true},
		{Topic: "comments", Title: "whether to comment code", Domain: model.Craft, InOutput: true},
		{Topic: "language", Title: "which language to write in", Domain: model.Voice, InOutput: true},
		{Topic: "package-manager", Title: "which package manager", Domain: model.Craft},
	}
}

// Subject describes the topic. Any other topic than the commonest is its own title, and has no domain.
func (t Topic) Subject() Subject { return t.in("") }

// in describes a topic that is known to fall in a domain. A matter of process does not show in a stage's output.
func (t Topic) in(domain model.Domain) Subject {
	for _, subject := range Subjects() {
		if subject.Topic == t {
			return subject
		}
	}
	return Subject{Topic: t, Title: string(t), Domain: domain, InOutput: domain != model.Process}
}
