package sip

import (
	"fmt"
	"slices"

	"skillbench/model"
)

// PipelineOffer is the pipeline that the protocol's section 6 prescribes where a process is layered with a density
// for files: the process writes its file, and the density then shortens it. The plan itself stays as it was typed.
type PipelineOffer struct {
	// Stage counts from 1, and is the one that Expression divides.
	Stage      int    `json:"stage"`
	Process    string `json:"process"`
	Density    string `json:"density"`
	Expression string `json:"expression"`
}

// Reason says why the pipeline is offered.
func (o PipelineOffer) Reason() string {
	const format = "The protocol's §6 prescribes a pipeline here: %s writes the file first, and %s then shortens it."
	return fmt.Sprintf(format, o.Process, o.Density)
}

// PipelineOffers returns an offer for each stage that should be two.
func (p *Plan) PipelineOffers() (offers []PipelineOffer) {
	for _, last := range p.Decisions {
		ownsProcess := func(d Decision) bool {
			return d.Stage == last.Stage && d.Kind == Owns && d.Domain == model.Process
		}
		process := slices.IndexFunc(p.Decisions, ownsProcess)
		if last.Kind == AppliesLast && last.Domain == model.Density && process >= 0 {
			offers = append(offers, PipelineOffer{
				Stage:      last.Stage,
				Process:    p.Decisions[process].Winner,
				Density:    last.Winner,
				Expression: p.withDensityAfter(last.Stage).String(),
			})
		}
	}
	return offers
}

// withDensityAfter moves a stage's density skills for files into a new stage that follows it.
func (p *Plan) withDensityAfter(number int) Expression {
	var first, second []Call
	for i, call := range p.Expression[number-1] {
		m := p.Stages[number-1].Members[i]
		if m.Role == Active && m.domain() == model.Density && m.Skill.SIP.Scope == filesScope {
			second = append(second, call)
		} else {
			first = append(first, call)
		}
	}
	return slices.Concat(p.Expression[:number-1], Expression{first, second}, p.Expression[number:])
}
