package inspect

import (
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/model"
	"skillbench/preview"
)

// ContextReport is all that the user's own files put into one request of an agent.
type ContextReport struct {
	app.SeenBy
	// Subagent is set if the request is that of a subagent.
	Subagent string `json:"subagent,omitempty"`
	// Parts are in the order sent: system text, then tools, then messages.
	Parts []ContextPart `json:"parts"`
	// Tokens is the sum over the parts, and Shares divides it by their kind.
	Tokens    int                `json:"tokens"`
	Shares    []ContextShare     `json:"shares"`
	LeftOut   []survey.LeftOut   `json:"left_out"`
	Uncounted []survey.Uncounted `json:"uncounted"`
	Subagents []string           `json:"subagents"`
	Findings  []model.Diagnostic `json:"findings"`
}

// ContextPart is a stretch of a request that has one source.
type ContextPart struct {
	Kind survey.PartKind `json:"kind"`
	// Path is empty if the part has no single file of the user's.
	Path     string       `json:"path"`
	Text     string       `json:"text"`
	Tokens   int          `json:"tokens"`
	Segments preview.Text `json:"-"`
}

// ContextShare is what all parts of one kind cost.
type ContextShare struct {
	Kind   survey.PartKind `json:"kind"`
	Tokens int             `json:"tokens"`
}

// ContextCaveat says what the figures of a ContextReport are, and what they leave out.
const ContextCaveat = "Tokens are estimated from bytes. The agent's own system text and tools come on top."

// Context returns what the user's files put into a request of the agent. It runs nothing.
func Context(view *survey.View, ask survey.Ask) (ContextReport, error) {
	request, err := view.FirstRequest(ask)
	if err != nil {
		return ContextReport{}, err
	}
	report := ContextReport{
		SeenBy:    app.SeenIn(view),
		Subagent:  ask.Subagent,
		LeftOut:   request.LeftOut,
		Uncounted: request.Uncounted,
		Subagents: request.Subagents,
		Findings:  request.Surprises,
	}
	for _, part := range request.Parts {
		report.add(part)
	}
	if ask.Subagent == "" {
		report.LeftOut = append(report.LeftOut, missingFromCatalog(view, request.LeftOut)...)
	}
	return report, nil
}

func (r *ContextReport) add(part survey.RequestPart) {
	cost := part.Tokens()
	r.Parts = append(r.Parts, ContextPart{
		Kind:     part.Kind,
		Path:     part.Path,
		Text:     part.Text.String(),
		Tokens:   cost,
		Segments: part.Text,
	})
	r.Tokens += cost
	at := slices.IndexFunc(r.Shares, func(s ContextShare) bool { return s.Kind == part.Kind })
	if at < 0 {
		at = len(r.Shares)
		r.Shares = append(r.Shares, ContextShare{Kind: part.Kind})
	}
	r.Shares[at].Tokens += cost
}

// missingFromCatalog returns the skills that the agent comes across, and that its catalog cuts or does not list.
func missingFromCatalog(view *survey.View, known []survey.LeftOut) []survey.LeftOut {
	isKnown := map[string]bool{}
	for _, left := range known {
		isKnown[left.Path] = true
	}
	var missing []survey.LeftOut
	for _, c := range view.Files {
		if reason := catalogLoss(c); reason != "" && !isKnown[c.Path] {
			missing = append(missing, survey.LeftOut{Path: c.Path, Reason: view.Profile.Name + " " + reason})
		}
	}
	return missing
}

// catalogLoss returns the note that says why a copy's entry is cut or missing, or "".
func catalogLoss(c *survey.Copy) string {
	if c.IsDropped() || c.MaskedBy() != nil {
		return c.Reason()
	}
	for _, note := range slices.Backward(c.Notes) {
		if note.InCatalog || note.State == survey.Loads && len(c.Entry) == 0 {
			return note.Text
		}
	}
	return ""
}

// Text joins the parts. Nothing stands between two strings of the request.
func (r ContextReport) Text() string {
	var whole strings.Builder
	for _, part := range r.Parts {
		whole.WriteString(part.Text)
	}
	return whole.String()
}

// Percent returns how much of the request so many tokens are.
func (r ContextReport) Percent(tokens int) int { return (100*tokens + r.Tokens/2) / max(1, r.Tokens) }

// ByReason groups what is left out, in the order in which each reason first comes.
func ByReason(all []survey.LeftOut) [][]survey.LeftOut {
	var groups [][]survey.LeftOut
	index := map[string]int{}
	for _, left := range all {
		if _, seen := index[left.Reason]; !seen {
			index[left.Reason] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[left.Reason]] = append(groups[index[left.Reason]], left)
	}
	return groups
}
