package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tokens"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/engine"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// RenderRequest asks for the exact text of a skill, or for one of its resources.
type RenderRequest struct {
	Names    app.OptionNames
	Name     string
	Form     preview.Form
	Resource string
	Inputs   map[string]string
	// NeedsInputs makes a missing input an error even if no input is given. A preview only warns of it.
	NeedsInputs bool
}

// RenderReport is the text that a model gets. Measured fills in the hash and the tokens.
type RenderReport struct {
	Name        string             `json:"name"`
	Form        preview.Form       `json:"form,omitempty"`
	Resource    string             `json:"resource,omitempty"`
	Text        string             `json:"text"`
	Base64      []byte             `json:"base64,omitempty"`
	SHA256      string             `json:"sha256"`
	Tokens      int                `json:"tokens"`
	Tokenizer   string             `json:"tokenizer"`
	Segments    preview.Text       `json:"segments"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Match is set once the name is resolved, even if rendering then fails.
	Match app.Match `json:"-"`
}

// Render finds a skill, follows it to its successor, checks the inputs and renders it.
func Render(s *layers.Snapshot, request RenderRequest) (RenderReport, error) {
	match, err := app.Find(s, request.Name)
	if err != nil {
		return RenderReport{}, err
	}
	skill, deprecation, err := s.Route(match.Skill)
	if err != nil {
		return RenderReport{Match: match}, err
	}
	if request.Resource != "" {
		skill = match.Skill // The files of a deprecated skill stay its own.
	}
	report, err := RenderSkill(skill, request)
	report.Match = match
	var deprecated []model.Diagnostic
	if deprecation != "" {
		deprecated = append(deprecated, model.Range{Path: match.Skill.Path}.Finding(rule.Deprecated, deprecation))
	}
	report.Diagnostics = slices.Concat(skill.Diagnostics, deprecated, report.Diagnostics)
	return report, err
}

// RenderSkill is Render for a caller that has chosen the skill. Its diagnostics are only those of the inputs.
func RenderSkill(skill *model.Skill, request RenderRequest) (RenderReport, error) {
	if request.Resource != "" {
		data, err := skill.ReadResource(request.Resource)
		if withheld := preview.GuardResource(skill, request.Resource, data); err == nil && withheld != nil {
			return RenderReport{}, withheld
		}
		return RenderReport{Name: skill.Name, Resource: request.Resource, Text: string(data)}, err
	}
	missing, err := CheckInputs(skill.Inputs(), request.Inputs, request.NeedsInputs, request.Names)
	if err != nil {
		return RenderReport{}, err
	}
	text, err := preview.Skill(skill, request.Form, request.Inputs)
	if err = cmp.Or(err, preview.GuardInput(skill, request.Inputs)); err != nil {
		return RenderReport{}, err
	}
	report := RenderReport{
		Name:        skill.Name,
		Form:        request.Form,
		Text:        text.String(),
		Segments:    text,
		Diagnostics: missing,
	}
	return report, nil
}

// Measured returns the report with its hash and tokens, which are slow to count. Bytes that are no text move to Base64.
func (r RenderReport) Measured() RenderReport {
	r.SHA256 = textfile.Hash([]byte(r.Text))
	if !utf8.ValidString(r.Text) {
		r.Text, r.Base64 = "", []byte(r.Text)
	}
	r.Tokens = tokens.Count(r.Text)
	r.Tokenizer = tokens.Tokenizer
	return r
}

// CheckInputs fails with every invalid input at once. If none is given or needed, it only warns of the missing ones.
func CheckInputs(
	inputs []model.Input, given map[string]string, needed bool, names app.OptionNames,
) ([]model.Diagnostic, error) {
	problems := runspec.CheckInputs(inputs, given)
	if len(problems) > 0 && (needed || len(given) > 0) {
		return nil, engine.InputsError(problems)
	}
	var warnings []model.Diagnostic
	for _, problem := range problems {
		warning := model.Range{}.Finding(rule.InputMissing, problem.Error())
		warnings = append(warnings, warning.WithRemedy("give it as "+names.Of(app.SetInput)+" "+problem.Name+"=VALUE"))
	}
	return warnings, nil
}

// InvocationReport is what an agent sends when a skill is invoked.
type InvocationReport struct {
	app.SeenBy
	Parts []SentPart `json:"parts"`
	Notes []string   `json:"notes"`
}

// SentPart is one message of an InvocationReport.
type SentPart struct {
	Role     string       `json:"role"`
	Text     string       `json:"text"`
	Segments preview.Text `json:"segments"`
}

// NotLoadedError is a skill that an agent does not have. WhyForAgent gives the reasons.
type NotLoadedError struct{ Agent, Name string }

func (e NotLoadedError) Error() string {
	return fmt.Sprintf("%s loads no skill named %q, and so sends none", e.Agent, e.Name)
}

// RenderForAgent returns the exact text that an agent sends for a skill.
func RenderForAgent(view *survey.View, name string, call survey.Call) (InvocationReport, error) {
	c := view.Meant(name)
	if c == nil {
		return InvocationReport{}, NotLoadedError{Agent: view.Profile.Name, Name: name}
	}
	if view.Find(name) == nil {
		name = c.Name // The agent does not know the skill by this word.
	}
	invocation, err := view.Invoke(c, name, call)
	if err != nil {
		return InvocationReport{}, err
	}
	report := InvocationReport{SeenBy: app.SeenIn(view), Notes: invocation.Notes}
	if c.State() == survey.Ambiguous {
		report.Notes = append(report.Notes, view.Profile.Name+" "+c.Reason())
	}
	for _, part := range invocation.Parts {
		report.Parts = append(report.Parts, SentPart{Role: part.Role, Text: part.Text.String(), Segments: part.Text})
	}
	return report, nil
}
