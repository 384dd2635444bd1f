package composing

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/runspec"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Notes are what the files say about a plan, beside its decisions.
type Notes struct {
	Links []LinkNote         `json:"links"`
	Flow  []runspec.FlowLine `json:"flow"`
	// Quotes are the rows of the protocol's own matrix for pairs of the plan's skills.
	Quotes []protocol.Conflict `json:"protocol_rows"`
	// Issues are the Section 10 issues of its skills that are not fixed.
	Issues      []protocol.Issue `json:"issues"`
	Suggestions []Suggestion     `json:"suggestions"`
	// Guesses are for the skills that declare no domain, and GuessedDecisions would follow if they were accepted.
	// Neither is in the text that is sent.
	Guesses          []app.Guess    `json:"guesses"`
	GuessedDecisions []sip.Decision `json:"guessed_decisions"`
}

// LinkNote is a handoff or consultation, with the text that it admits.
type LinkNote struct {
	sip.Link
	// Skill is empty if the target is missing.
	Skill  string `json:"skill"`
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
}

func (l LinkNote) String() string {
	if l.Skill == "" {
		return fmt.Sprintf("%s ⇢ %s, which is missing", l.From, l.To)
	}
	text := l.From + " ⇢ " + l.Skill
	if l.To != l.Skill {
		text += " (" + l.To + ")"
	}
	if l.When != "" {
		text += " when " + l.When
	}
	return text + "; admits " + words.Count(l.Tokens, "token")
}

func notesOn(s *layers.Snapshot, plan *sip.Plan, references []calls.Reference) Notes {
	skills := runspec.SkillsOf(plan)
	var names []string
	for _, skill := range skills {
		names = append(names, skill.Name)
	}
	notes := Notes{
		Flow:             runspec.FlowOf(s, plan),
		Quotes:           quotesOn(s, skills),
		Issues:           app.OpenIssues(s, names...),
		Guesses:          app.GuessesOf(skills...),
		GuessedDecisions: plan.GuessedDecisions(),
	}
	for _, link := range plan.Links {
		note := LinkNote{Link: link}
		if link.Target != nil {
			text, _ := preview.Skill(link.Target, preview.BodyForm, nil) // A broken target admits nothing.
			note.Skill = link.Target.Name
			note.Text = text.String()
			note.Tokens = tokens.Count(note.Text)
			names = append(names, note.Skill)
		}
		notes.Links = append(notes.Links, note)
	}
	for _, mention := range plan.Mentions {
		names = append(names, mention.Skill) // A skill that the sentence leaves out is not offered.
	}
	notes.Suggestions = suggestionsOf(references, names)
	return notes
}

// quotesOn returns the rows of the protocol's matrix that are about two of the skills. A row does not describe a
// namesake that declares no domain, or another domain than the row gives it.
func quotesOn(s *layers.Snapshot, skills []*model.Skill) []protocol.Conflict {
	isHere := func(name, label string) bool {
		stated := model.Domain(strings.ToLower(label))
		return slices.ContainsFunc(skills, func(skill *model.Skill) bool {
			return skill.Name == name && skill.SIP.Domain != "" && (!stated.Known() || stated == skill.SIP.Domain)
		})
	}
	contents, _ := s.Protocol().Contents() // Loading reports a protocol that cannot be read.
	return slices.DeleteFunc(protocol.Conflicts(contents.Text), func(c protocol.Conflict) bool {
		return !isHere(c.A, c.LabelA) || !isHere(c.B, c.LabelB)
	})
}
