package app

import (
	"errors"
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

func protocolText(s *layers.Snapshot) string {
	contents, _ := s.Protocol().Contents() // loading reports a protocol that cannot be read
	return contents.Text
}

// openIssues returns the Section 10 issues of the named skills that are not fixed.
func openIssues(s *layers.Snapshot, names ...string) []protocol.Issue {
	return slices.DeleteFunc(protocol.Issues(protocolText(s)), func(issue protocol.Issue) bool {
		return issue.Status == protocol.Fixed || !slices.ContainsFunc(names, issue.Concerns)
	})
}

// SlipsIn tells of each skill that an issue names and that looks like a slip for one that is here.
func SlipsIn(s *layers.Snapshot, issue protocol.Issue) (slips []string) {
	for _, name := range issue.Skills() {
		_, _, err := s.Find(name)
		if miss, ok := errors.AsType[*model.NameError](err); ok && !miss.Ambiguous && len(miss.Candidates) > 0 {
			slips = append(slips, miss.Error())
		}
	}
	return slips
}

func notesOn(s *layers.Snapshot, plan *sip.Plan) Notes {
	skills := runspec.SkillsOf(plan)
	var names []string
	for _, skill := range skills {
		names = append(names, skill.Name)
	}
	notes := Notes{Flow: runspec.FlowOf(s, plan), Issues: openIssues(s, names...)}
	notes.Quotes = slices.DeleteFunc(protocol.Conflicts(protocolText(s)), func(c protocol.Conflict) bool {
		return !slices.Contains(names, c.A) || !slices.Contains(names, c.B)
	})
	for _, link := range plan.Links {
		note := LinkNote{Link: link}
		if link.Target != nil {
			text, _ := preview.Skill(link.Target, preview.BodyForm, nil) // a broken target admits nothing
			note.Skill, note.Text, note.Tokens = link.Target.Name, text.String(), tokens.Count(text.String())
			names = append(names, note.Skill)
		}
		notes.Links = append(notes.Links, note)
	}
	for _, skill := range skills {
		contents, _ := skill.Contents()
		for _, span := range markdown.Scan(contents.Body).Spans {
			name := strings.TrimPrefix(span.Text, "/")
			if entry := s.Entry(name); entry != nil && !entry.Skill.IsProtocol() && !slices.Contains(names, name) {
				notes.Suggestions, names = append(notes.Suggestions, Suggestion{skill.Name, name}), append(names, name)
			}
		}
	}
	return notes
}
