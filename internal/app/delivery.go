package app

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/model"
	"skillbench/preview"
)

// LeftOut is the state of an instruction file or a subagent that an agent comes across, and does not send at first.
const LeftOut survey.State = "left out"

// Delivery is what an agent sends of an instruction file or a subagent.
type Delivery struct {
	// Verdict says whether the file is in the agent's first request, and why.
	survey.Verdict
	// Parts are those of the first request that hold the file's text.
	Parts []survey.RequestPart
	// Started are the parts that a subagent's file adds to the subagent's own request.
	Started   []survey.RequestPart
	Surprises []model.Diagnostic
}

// Text returns the exact text of the parts in the first request.
func (d Delivery) Text() string {
	var text preview.Text
	for _, part := range d.Parts {
		text = append(text, part.Text...)
	}
	return text.String()
}

// DeliveryOf returns what the agent sends of a document that holds data, which may be unsaved. It reads the disk.
func (v *View) DeliveryOf(document *model.Skill, data []byte) Delivery {
	realPath := paths.Real(document.Path)
	seen := *v.Seen
	seen.Env.Files = tree.WithTexts(realPath, map[string][]byte{realPath: data})
	request, _ := seen.FirstRequest(survey.Ask{}) // It fails only for a subagent or a skill that is asked for.
	delivery := v.deliveryIn(byFile(request), document)
	if !document.FileKind().Started || len(delivery.Parts) == 0 {
		return delivery
	}
	for _, name := range []string{document.FullName(), document.Name} {
		if own, err := seen.FirstRequest(survey.Ask{Subagent: name}); err == nil {
			isEntry := func(part survey.RequestPart) bool { return part.Kind == survey.SubagentEntry }
			delivery.Started = slices.DeleteFunc(byFile(own)[realPath].parts, isEntry)
			break
		}
	}
	return delivery
}

// SavedDeliveryOf is DeliveryOf for the saved file, without a subagent's own request.
func (v *View) SavedDeliveryOf(document *model.Skill) Delivery {
	return v.deliveryIn(v.shares, document)
}

// share is what a request has of one file.
type share struct {
	parts     []survey.RequestPart
	reasons   []string
	surprises []model.Diagnostic
}

// byFile divides a request among its files, by their real paths.
func byFile(request *survey.Request) map[string]share {
	shares := map[string]share{}
	update := func(path string, change func(*share)) {
		if path != "" {
			path = paths.Real(path)
			s := shares[path]
			change(&s)
			shares[path] = s
		}
	}
	for _, part := range request.Parts {
		if part.Kind == survey.SkillCatalog {
			continue
		}
		for i, file := range part.Files() {
			if i == 0 || paths.Real(file) != paths.Real(part.Path) {
				update(file, func(s *share) { s.parts = append(s.parts, part) })
			}
		}
	}
	for _, left := range request.LeftOut {
		update(left.Path, func(s *share) { s.reasons = append(s.reasons, left.Reason) })
	}
	for _, surprise := range request.Surprises {
		update(surprise.Path, func(s *share) { s.surprises = append(s.surprises, surprise) })
	}
	return shares
}

func (v *View) deliveryIn(shares map[string]share, document *model.Skill) Delivery {
	s := shares[paths.Real(document.Path)]
	d := Delivery{Parts: s.parts, Surprises: s.surprises}
	d.Path = document.Path
	var verdict string
	switch {
	case len(s.parts) > 0 && document.FileKind().Started:
		d.State, verdict = survey.Loads, " offers this subagent to the model in every conversation"
	case len(s.parts) > 0:
		d.State, verdict = survey.Loads, " sends this file at the start of every conversation"
	case len(s.reasons) > 0:
		d.State, verdict = LeftOut, " leaves this file out of its first request"
	default:
		d.State, verdict = survey.Unread, " does not read this file when it starts in this folder"
	}
	isCut := func(part survey.RequestPart) bool {
		return slices.ContainsFunc(part.Text, func(s preview.Segment) bool { return s.Origin == preview.Cut })
	}
	if slices.ContainsFunc(s.parts, isCut) {
		d.State = survey.Cut
	}
	d.Reasons = []string{v.Agent.Name + verdict}
	for _, reason := range s.reasons {
		d.Reasons = append(d.Reasons, v.Survey.Env.ShortIn(reason))
	}
	return d
}
