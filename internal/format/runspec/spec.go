package runspec

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/core/toolset"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Spec is all that a skill declares about its run. Each part holds its own problems.
type Spec struct {
	Skill      *model.Skill
	Inputs     []model.Input
	Outputs    []model.Output
	Security   Security
	Runtime    Runtime
	Steps      []Step
	Actions    []Action
	HubQueries []HubQuery
	Contract   Contract
	Telemetry  Telemetry
	// Problems are those of security and of the skill's top-level keys.
	Problems Problems
}

// Runtime is the skill's own choice of what makes its output.
type Runtime struct {
	// Name is empty if the skill leaves the choice to the user.
	Name, Model string
	// MaxTokens is 0 if the skill does not cap a reply.
	MaxTokens int
	Timeout   Timeout
	// NamesEndpoint is set if the skill says where a model is, or with which key, which no run heeds.
	NamesEndpoint bool
	Problems      Problems

	fields *model.Value
}

// HubQuery is a knowledge source that a run fetches from the user's hub.
type HubQuery struct {
	Name string
	Body Shape
}

// Contract is what an IR demands of a reply.
type Contract struct {
	IsJSON    bool
	Sections  []string
	MaxTokens int
}

// Telemetry names the values that a run's record holds, and those of them that it must hide.
type Telemetry struct {
	Emitted, Redacted []string
}

// idleKeys are those of the engine dialect that no run acts on.
var idleKeys = []string{"society", "adapters", "hooks", "environment", "knowledge"}

// Decode reads a skill's declarations. The catalog says which steps name a tool.
func Decode(skill *model.Skill, catalog *toolset.Catalog) *Spec {
	s := &Spec{
		Skill:   skill,
		Inputs:  skill.Inputs(),
		Outputs: skill.Outputs(),
		Runtime: readRuntime(skill.Lookup("runtime")),
	}
	s.Security = s.readSecurity(skill.Lookup("security"))
	for _, key := range idleKeys {
		if value := skill.Lookup(key); value != nil && skill.Dialect == model.Engine {
			cause := "its key " + key + " is not acted on"
			s.Problems = append(s.Problems, Problem{Line: value.Line, Cause: cause, Warning: true})
		}
	}
	s.Problems.checkKeys(skill.Lookup("security"), securityKeys)
	for _, step := range skill.Workflow() {
		s.Steps = append(s.Steps, s.readStep(step, catalog))
	}
	for _, action := range skill.Actions() {
		s.Actions = append(s.Actions, s.readAction(action))
	}
	for _, query := range preview.HubQueries(skill) {
		s.HubQueries = append(s.HubQueries, HubQuery{Name: query.Name, Body: Shape{value: query.Source}})
	}
	contract := skill.IR().Get("output_contract")
	s.Contract = Contract{
		IsJSON:    contract.Get("format").String() == "json",
		Sections:  contract.Get("required_sections").Strings(),
		MaxTokens: count(contract.Get("max_tokens")),
	}
	telemetry := skill.IR().Get("telemetry")
	s.Telemetry = Telemetry{
		Emitted:  slices.Concat(telemetry.Get("always_emit").Strings(), telemetry.Get("extra").Strings()),
		Redacted: telemetry.Get("redact_in_mode_c").Strings(),
	}
	return s
}

func readRuntime(fields *model.Value) Runtime {
	runtime := Runtime{
		Name:          runtimeName(fields),
		Model:         option(fields, "model").String(),
		MaxTokens:     count(option(fields, "max_tokens", "maxTokens")),
		NamesEndpoint: option(fields, "endpoint", "url", "host", "base_url", "baseUrl", "api_key", "apiKey") != nil,
		fields:        fields,
	}
	runtime.Timeout = readTimeout(fields, &runtime.Problems)
	return runtime
}

func runtimeName(fields *model.Value) string {
	return cmp.Or(fields.Get("type").String(), fields.String())
}

// option returns the first of the keys that an action, a step or a runtime has.
func option(fields *model.Value, keys ...string) *model.Value {
	return frontmatter.Option(fields, keys...)
}

// count reads a positive number. Anything else is 0.
func count(value *model.Value) int {
	number, _ := strconv.Atoi(value.String())
	return max(0, number)
}

// Uses reports whether an action's template names an input, which then needs no declaration.
func (s *Spec) Uses(input string) bool {
	written := Shape{value: s.Skill.Lookup("actions")}.String()
	return regexp.MustCompile(`(inputs?\.|\{\{ *)` + regexp.QuoteMeta(input) + `\b`).MatchString(written)
}

// WithKnowledge returns a skill that holds the text of its knowledge files, as an IR can.
// A file that cannot be read is left for preview.Knowledge to report.
func WithKnowledge(skill *model.Skill) *model.Skill {
	declared := skill.IR().Get("knowledge_sources")
	if declared == nil {
		return skill
	}
	sources := &model.Value{Kind: frontmatter.List}
	for _, source := range declared.List() {
		if source.Get("type").String() == "static_file" && !source.Get("content").IsString() {
			if data, err := skill.ReadResource(source.Get("path").String()); err == nil {
				source = source.With(frontmatter.From(textfile.Repair(string(data))), "content")
			}
		}
		sources.Items = append(sources.Items, source)
	}
	whole := *skill
	if skill.Dialect == model.IR {
		whole.Fields = skill.Fields.With(sources, "knowledge_sources")
	} else {
		whole.Fields = skill.Fields.With(sources, "ir", "knowledge_sources")
	}
	return &whole
}

// SkillsOf returns each skill of a plan once.
func SkillsOf(plan *sip.Plan) []*model.Skill {
	var skills []*model.Skill
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			if !slices.Contains(skills, m.Skill) {
				skills = append(skills, m.Skill)
			}
		}
	}
	return skills
}

// InputsOf returns the inputs of several skills.
func InputsOf(skills ...*model.Skill) []model.Input {
	var inputs []model.Input
	for _, skill := range skills {
		inputs = append(inputs, skill.Inputs()...)
	}
	return inputs
}

// CheckInputs returns every input that has no valid value, and every value that no input takes.
func CheckInputs(inputs []model.Input, given map[string]string) []model.InputError {
	_, problems := model.Bind(inputs, given)
	var names []string
	for _, in := range inputs {
		names = append(names, in.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			problems = append(problems, Undeclared(name, names))
		}
	}
	return slices.Compact(problems)
}

// Undeclared is the error for a value that none of the declared inputs takes.
func Undeclared(name string, declared []string) model.InputError {
	return model.InputError{Name: name, Message: "is not declared" + words.Hint(name, declared)}
}
