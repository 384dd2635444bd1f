package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/model"
	"skillbench/sip"
)

// PartKind says what a Part of a request is.
type PartKind string

// The parts of a request, in the order that they are sent.
const (
	ProtocolPart   PartKind = "protocol"
	SkillPart      PartKind = "skill"
	KnowledgePart  PartKind = "knowledge"
	AdviserPart    PartKind = "adviser"
	DirectivePart  PartKind = "directive"
	InvocationPart PartKind = "invocation"
	// ValuesPart lists the values of inputs that no body has a place for.
	ValuesPart PartKind = "values"
	// RecordsPart is what a hub query found, and OutputPart says what shape the reply must have.
	RecordsPart PartKind = "records"
	OutputPart  PartKind = "output"
	InputPart   PartKind = "input"
	// ToolPart is a tool's definition, and HandoffPart the result of calling the handoff tool.
	ToolPart    PartKind = "tool"
	HandoffPart PartKind = "handoff"
)

// Part is a system block, or a piece of the user message.
type Part struct {
	Kind PartKind `json:"kind"`
	// Skill names the skill whose text this is, if it is one's.
	Skill string `json:"skill,omitempty"`
	Text  Text   `json:"segments"`
}

// Request is all that one stage sends.
type Request struct {
	// System does not change with arguments or input, declared inputs aside, because providers cache it.
	System []Part
	User   []Part
	Tools  []Tool
	// Taken holds what the handoffs in Options.Handoffs would admit, each as a tool's result.
	Taken []Part
}

// SystemBlocks returns the exact text of each system block. Anthropic gets them one by one.
func (r Request) SystemBlocks() []string {
	blocks := make([]string, len(r.System))
	for i, part := range r.System {
		blocks[i] = part.Text.String()
	}
	return blocks
}

// SystemMessage returns the one system message that Ollama and OpenAI-compatible servers get:
// the system blocks, joined by a blank line.
func (r Request) SystemMessage() string { return join(r.System) }

// UserMessage returns the exact user message: its parts, joined by a blank line.
func (r Request) UserMessage() string { return join(r.User) }

func join(parts []Part) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text.String()
	}
	return strings.Join(texts, "\n\n")
}

// Options adjust the requests of a plan.
type Options struct {
	// Input is what the first stage works on. It follows the sentence, if the plan is of one.
	Input string
	// Outputs are the outputs of the stages that have run. A placeholder stands for the others.
	Outputs []string
	// Inputs has values for the skills' declared inputs.
	Inputs     map[string]string
	NoProtocol bool
	// Handoffs names the skills to which a dry run takes the handoff.
	Handoffs []string
	// ToolBindings is the manifest's Setting("tools"). Without it, the tools that it binds are not offered.
	ToolBindings *model.Value
	// Records holds what each HubQuery found, or "" if the hub is unavailable. A placeholder stands for the others.
	Records map[string]string
}

// Requests returns what each stage of a plan sends.
func Requests(plan *sip.Plan, options Options) ([]Request, error) {
	requests := make([]Request, len(plan.Stages))
	for i := range plan.Stages {
		var err error
		if requests[i], err = StageRequest(plan, i+1, options); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

// StageRequest returns what one stage of a plan sends. Stages count from 1.
func StageRequest(plan *sip.Plan, number int, options Options) (Request, error) {
	if number < 1 || number > len(plan.Stages) {
		return Request{}, fmt.Errorf("the plan has no stage %d", number)
	}
	stage := plan.Stages[number-1]
	var r Request
	var failure error
	admit := func(parts *[]Part, kind PartKind, skill *model.Skill, form Form) {
		text, err := Skill(skill, form, options.Inputs)
		if err != nil && failure == nil {
			failure = err
		}
		*parts = append(*parts, Part{Kind: kind, Skill: skill.Name, Text: text})
	}
	if plan.Protocol != nil && !options.NoProtocol {
		admit(&r.System, ProtocolPart, plan.Protocol, SystemForm)
	}
	var active []*model.Skill
	for _, m := range stage.InRole(sip.Active) {
		admit(&r.System, SkillPart, m.Skill, SystemForm)
		active = append(active, m.Skill)
	}
	var fetched []Part
	for _, skill := range active {
		texts, err := Knowledge(skill)
		if _, isWithheld := errors.AsType[*GuardError](err); isWithheld { // ir validate and a run report a missing file
			failure = cmp.Or(failure, err)
		}
		for _, text := range texts {
			r.System = append(r.System, Part{Kind: KnowledgePart, Skill: skill.Name, Text: text})
		}
		for _, query := range HubQueries(skill) {
			fetched = append(fetched, Part{Kind: RecordsPart, Text: records(query, options.Records)})
		}
	}
	for _, m := range stage.InRole(sip.Advisory) {
		admit(&r.User, AdviserPart, m.Skill, BodyForm)
	}
	handoffs := plan.Handoffs(number)
	r.Tools = tools(active, options.ToolBindings, handoffs)
	for _, link := range handoffs {
		name := link.Target.Name
		taken := slices.ContainsFunc(r.Taken, func(p Part) bool { return p.Skill == name })
		if slices.Contains(options.Handoffs, name) && !taken {
			admit(&r.Taken, HandoffPart, link.Target, BodyForm)
		}
	}
	options.Input = firstInput(plan, options.Input)
	r.User = append(r.User,
		Part{Kind: DirectivePart, Text: Text{generated(directive(plan, number))}},
		Part{Kind: InvocationPart, Text: invocations(stage)},
		Part{Kind: ValuesPart, Text: unplaced(stage, r.System, options.Inputs)})
	r.User = append(append(r.User, fetched...),
		Part{Kind: OutputPart, Text: Text{generated(outputInstructions(active))}},
		Part{Kind: InputPart, Text: Text{input(number-1, options)}})
	r.User = slices.DeleteFunc(r.User, func(p Part) bool { return p.Text.String() == "" })
	given := input(number-1, options)
	if given.Origin == Placeholder {
		return r, cmp.Or(failure, guardArguments(stage))
	}
	return r, cmp.Or(failure, guardStage(stage, given.Text, options.Inputs))
}

// guardStage checks what each skill of a stage is given.
func guardStage(stage sip.Stage, input string, values map[string]string) error {
	for _, m := range stage.Members {
		if err := GuardInput(m.Skill, values, m.Call.Args, input); err != nil {
			return err
		}
	}
	return nil
}

// guardArguments is guardStage for a stage whose input is not known yet.
func guardArguments(stage sip.Stage) error {
	for _, m := range stage.Members {
		known := Text{{Text: m.Call.Args, Origin: FromUser}, {Origin: Placeholder}}
		if err := guard(m.Skill, InputPrompt, "the input", known); err != nil {
			return err
		}
	}
	return nil
}

func invocations(stage sip.Stage) Text {
	var text Text
	for _, m := range stage.Members {
		if m.Role != sip.Active {
			continue
		}
		if len(text) > 0 {
			text = append(text, generated("\n"))
		}
		text = append(text, generated("/"+m.Skill.Name))
		if m.Call.Args != "" {
			text = append(text, generated(" "), Segment{Text: m.Call.Args, Origin: FromUser})
		}
	}
	return text
}

// firstInput puts the sentence, if the plan is of one, before the input.
func firstInput(plan *sip.Plan, input string) string {
	switch {
	case !plan.IsSentence():
		return input
	case input == "":
		return plan.Text
	}
	return plan.Text + "\n\n" + input
}

func input(index int, options Options) Segment {
	switch {
	case index == 0:
		return Segment{Text: options.Input, Origin: FromUser}
	case index <= len(options.Outputs):
		return Segment{Text: options.Outputs[index-1], Origin: FromUser}
	}
	return Segment{Text: fmt.Sprintf("{{stage.%d.output}}", index), Origin: Placeholder}
}
