package app

import (
	"cmp"
	"slices"
	"unicode/utf8"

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
	Match Match `json:"-"`
}

// Render finds a skill, follows it to its successor, checks the inputs and renders it.
func Render(s *layers.Snapshot, request RenderRequest) (RenderReport, error) {
	match, err := Find(s, request.Name)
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
	missing, err := checkInputs(skill.Inputs(), request.Inputs, request.NeedsInputs)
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

// checkInputs fails with every invalid input at once. If none is given or needed, it only warns of the missing ones.
func checkInputs(inputs []model.Input, given map[string]string, needed bool) ([]model.Diagnostic, error) {
	problems := runspec.CheckInputs(inputs, given)
	if len(problems) > 0 && (needed || len(given) > 0) {
		return nil, engine.InputsError(problems)
	}
	var warnings []model.Diagnostic
	for _, problem := range problems {
		warning := model.Range{}.Finding(rule.InputMissing, problem.Error())
		warnings = append(warnings, warning.WithRemedy("give it as --set "+problem.Name+"=VALUE"))
	}
	return warnings, nil
}
