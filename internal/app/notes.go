package app

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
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

// Suggestion is a skill that another's prose mentions. Nothing follows from that.
type Suggestion struct {
	From  string `json:"from"`
	Skill string `json:"skill"`
}

func notesOn(s *layers.Snapshot, plan *sip.Plan) Notes {
	skills := runspec.SkillsOf(plan)
	var names []string
	for _, skill := range skills {
		names = append(names, skill.Name)
	}
	notes := Notes{Flow: runspec.FlowOf(s, plan), Quotes: quotesOn(s, names), Issues: openIssues(s, names...)}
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
	notes.Suggestions = suggestionsOf(s, skills, names)
	return notes
}

// quotesOn returns the rows of the protocol's matrix whose two skills are both named.
func quotesOn(s *layers.Snapshot, names []string) []protocol.Conflict {
	contents, _ := s.Protocol().Contents() // Loading reports a protocol that cannot be read.
	return slices.DeleteFunc(protocol.Conflicts(contents.Text), func(c protocol.Conflict) bool {
		return !slices.Contains(names, c.A) || !slices.Contains(names, c.B)
	})
}

// suggestionsOf returns each skill that the bodies mention once, unless its name is already known.
func suggestionsOf(s *layers.Snapshot, skills []*model.Skill, known []string) []Suggestion {
	var suggestions []Suggestion
	for _, skill := range skills {
		contents, _ := skill.Contents() // A skill that cannot be read mentions nothing.
		for _, span := range markdown.Scan(contents.Body).Spans {
			name := strings.TrimPrefix(span.Text, "/")
			entry := s.Entry(name)
			if entry != nil && !entry.Skill.IsProtocol() && !slices.Contains(known, name) {
				suggestions = append(suggestions, Suggestion{From: skill.Name, Skill: name})
				known = append(known, name)
			}
		}
	}
	return suggestions
}
