package composing

import (
	"cmp"
	"slices"

	"skillbench/internal/base/markdown"
	"skillbench/internal/check/calls"
	"skillbench/model"
	"skillbench/sip"
)

// Suggestion is a skill that a skill of the plan calls or mentions, and that the plan lacks. It is only an offer.
type Suggestion struct {
	From  string `json:"from"`
	Skill string `json:"skill"`
	// Called is false if the text only names the skill.
	Called bool `json:"called"`
	// Path and Line say where it does.
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Verb says what the skill of the plan does with the suggested one.
func (s Suggestion) Verb() string {
	if s.Called {
		return "calls"
	}
	return "mentions"
}

// suggestionsOf returns each skill that the references lead to once, unless it is known. Calls come before mentions.
func suggestionsOf(references []calls.Reference, known []string) []Suggestion {
	var all []Suggestion
	for _, r := range references {
		if r.To != nil && !r.To.IsProtocol() {
			isCall := r.Form != calls.Mention && r.Form != calls.Listed
			all = append(all, Suggestion{From: r.From.Name, Skill: r.To.Name, Called: isCall, Path: r.Path, Line: r.Line})
		}
	}
	slices.SortStableFunc(all, func(a, b Suggestion) int { return cmp.Compare(a.Verb(), b.Verb()) })
	var suggestions []Suggestion
	for _, suggestion := range all {
		if !slices.Contains(known, suggestion.Skill) {
			suggestions = append(suggestions, suggestion)
			known = append(known, suggestion.Skill)
		}
	}
	return suggestions
}

// callIndex keeps the references of the skills that were composed, since finding them reads all of a skill's files.
type callIndex struct {
	resolver *calls.Resolver
	uses     map[*model.Skill][]calls.Reference
}

func (c *callIndex) usesOf(skills []*model.Skill) []calls.Reference {
	var references []calls.Reference
	for _, skill := range skills {
		if _, known := c.uses[skill]; !known {
			c.uses[skill] = append(c.resolver.Uses(skill), c.inBackticks(skill)...)
		}
		references = append(references, c.uses[skill]...)
	}
	return references
}

// inBackticks returns the names of skills that stand in backticks in a body. That is too little for a call, and enough
// for an offer, unless the name is that of a bundled tool such as grep.
func (c *callIndex) inBackticks(skill *model.Skill) []calls.Reference {
	var references []calls.Reference
	contents, _ := skill.Contents() // A skill that cannot be read mentions nothing.
	for _, span := range markdown.Scan(contents.Body).Spans {
		to := c.resolver.Lookup(skill, span.Text)
		if to != nil && (!to.Bundled() || to.SIP.Domain != "") {
			mention := calls.Call{Name: span.Text, Form: calls.Mention, Line: contents.BodyLine + span.Line - 1}
			references = append(references, calls.Reference{Call: mention, From: skill, Path: skill.Path, To: to})
		}
	}
	return references
}

// Extension is a way to add a suggested skill to a composition.
type Extension struct {
	// Role says in a few words what the skill does then.
	Role       string
	Expression string
}

// Extensions returns the ways to add a suggested skill: after the stage of the skill that calls it, or in that stage.
func (c *Composition) Extensions(s Suggestion) []Extension {
	at := max(0, slices.IndexFunc(c.Plan.Stages, func(stage sip.Stage) bool {
		return slices.ContainsFunc(stage.Members, func(m sip.Member) bool { return m.Skill.Name == s.From })
	}))
	layered := func(call sip.Call) string {
		expression := slices.Clone(c.Plan.Expression)
		expression[at] = append(slices.Clone(expression[at]), call)
		return expression.String()
	}
	piped := slices.Insert(slices.Clone(c.Plan.Expression), at+1, []sip.Call{{Name: s.Skill}})
	return []Extension{
		{Role: "as the next stage", Expression: piped.String()},
		{Role: "as a layer", Expression: layered(sip.Call{Name: s.Skill})},
		{Role: "as an adviser", Expression: layered(sip.Call{Name: s.Skill, Advisory: true})},
	}
}
