package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// InputType is the kind of value that an Input takes.
type InputType string

// The types of the IR, onto which the engine's are mapped.
const (
	StringInput    InputType = "string"
	NumberInput    InputType = "number"
	IntegerInput   InputType = "integer"
	BooleanInput   InputType = "boolean"
	EnumInput      InputType = "enum"
	DateInput      InputType = "date"
	DateTimeInput  InputType = "datetime"
	ArrayInput     InputType = "array"
	ObjectInput    InputType = "object"
	FileInput      InputType = "file_ref"
	HubRecordInput InputType = "hub_record_ref"
)

// InputTypes returns every type.
func InputTypes() []InputType {
	return []InputType{StringInput, NumberInput, IntegerInput, BooleanInput, EnumInput, DateInput, DateTimeInput, ArrayInput, ObjectInput, FileInput, HubRecordInput}
}

// Input is a value that a skill takes. The body has it as {{name}}.
type Input struct {
	Name string    `json:"name"`
	Type InputType `json:"type"`
	// Format is "url", "markdown" or "json", if that is how the type was spelt.
	Format      string     `json:"format,omitempty"`
	Required    bool       `json:"required"`
	Default     *Value     `json:"default,omitempty"`
	Description string     `json:"description"`
	Validation  Validation `json:"validation,omitzero"`
}

// Validation narrows an Input. Min and Max bound a number, or the length of a text or list.
type Validation struct {
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
}

func (s *Skill) declaredInputs() []*Value {
	for _, list := range []*Value{s.Fields.Get("capabilities", "inputs"), s.Fields.Get("inputs"), s.Fields.Get("parameters"), s.Fields.Get("ir", "parameters")} {
		if list.IsList() {
			return slices.DeleteFunc(slices.Clone(list.Items), func(item *Value) bool { return item.Get("name").String() == "" })
		}
	}
	return nil
}

// Inputs returns what the skill declares under capabilities.inputs, inputs or parameters.
func (s *Skill) Inputs() []Input {
	var inputs []Input
	for _, item := range s.declaredInputs() {
		input, _ := ReadInput(item) // loading has reported it
		inputs = append(inputs, input)
	}
	if inputs == nil {
		return s.workflowInputs()
	}
	return inputs
}

func (s *Skill) checkInputs() {
	for _, item := range s.declaredInputs() {
		if input, err := ReadInput(item); err != nil {
			s.report(Warning, "input", place{item.Line, 1}, fmt.Sprintf("the input %s: %v", input.Name, err), "correct its declaration")
		}
	}
}

var spellings = map[string]InputType{"": StringInput, "text": StringInput, "url": StringInput, "markdown": StringInput, "json": ObjectInput,
	"file": FileInput, "int": IntegerInput, "float": NumberInput, "bool": BooleanInput, "list": ArrayInput}

// ReadInput reads one declaration. With an error, the result holds what could be read.
func ReadInput(item *Value) (Input, error) {
	limit := func(keys ...string) *Value {
		for _, key := range keys {
			if value := cmp.Or(item.Get("validation", key), item.Get(key)); !value.IsNull() {
				return value
			}
		}
		return nil
	}
	spelt := strings.ToLower(item.Get("type").String())
	in := Input{Name: item.Get("name").String(), Type: cmp.Or(spellings[spelt], InputType(spelt)), Format: item.Get("format").String(), Description: item.Get("description").String(),
		Validation: Validation{Enum: limit("enum", "options", "values").Strings(), Pattern: limit("pattern").String()}}
	in.Required, _ = item.Get("required").Bool()
	if spelt == "url" || spelt == "markdown" || spelt == "json" {
		in.Format = spelt
	}
	in.Default = limit("default")
	if in.Format == "json" && in.Default.IsList() {
		in.Type = ArrayInput
	}
	var problems []error
	number := func(value *Value) *float64 {
		n, err := strconv.ParseFloat(value.String(), 64)
		if err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return &n
		} else if value != nil {
			problems = append(problems, fmt.Errorf("the bound %q is not a number", value.String()))
		}
		return nil
	}
	in.Validation.Min, in.Validation.Max = number(limit("min", "minimum", "minLength")), number(limit("max", "maximum", "maxLength"))
	_, badPattern := regexp.Compile(in.Validation.Pattern)
	switch {
	case !slices.Contains(InputTypes(), in.Type):
		in.Type, problems = StringInput, append(problems, fmt.Errorf("the type %q is not known, and is taken as string", spelt))
	case in.Type == EnumInput && len(in.Validation.Enum) == 0:
		problems = append(problems, errors.New("it is an enum with no values"))
	case badPattern != nil:
		problems = append(problems, fmt.Errorf("its pattern cannot be used: %w", badPattern))
	case in.Default != nil:
		if _, err := in.Check(in.DefaultText()); err != nil {
			problems = append(problems, fmt.Errorf("its default %w", err))
		}
	}
	return in, cmp.Or(problems...)
}

// DefaultText returns the default as a user would type it.
func (in Input) DefaultText() string {
	if in.Default.IsScalar() {
		return in.Default.Text
	}
	if in.Default == nil {
		return ""
	}
	data, _ := in.Default.MarshalJSON() // a Value always encodes
	return string(data)
}

// Check returns a value in its plain form, or says what is wrong with it.
func (in Input) Check(text string) (string, error) {
	plain, measure, unit, expected := in.parse(text)
	limits := in.Validation
	switch {
	case expected != "":
		return text, fmt.Errorf("must be %s, not %q", expected, text)
	case len(limits.Enum) > 0 && !slices.Contains(limits.Enum, plain):
		return text, fmt.Errorf("must be %s, not %q", words.Or(limits.Enum), text)
	case limits.Min != nil && measure < *limits.Min:
		return text, fmt.Errorf("must be at least %v%s, not %v", *limits.Min, unit, measure)
	case limits.Max != nil && measure > *limits.Max:
		return text, fmt.Errorf("must be at most %v%s, not %v", *limits.Max, unit, measure)
	}
	if matches, err := regexp.MatchString(limits.Pattern, plain); !matches {
		return text, cmp.Or(err, fmt.Errorf("must match %s, which %q does not", limits.Pattern, text))
	}
	return plain, nil
}

var decimal = work.LazyRegexp(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// parse returns what Min and Max measure, or else what was expected.
func (in Input) parse(text string) (plain string, measure float64, unit, expected string) {
	unless := func(ok bool, what string) string {
		if ok {
			return ""
		}
		return what
	}
	length := float64(utf8.RuneCountInString(text))
	var items []json.RawMessage
	var keys map[string]json.RawMessage
	switch in.Format {
	case "json":
		return text, length, " characters", unless(json.Valid([]byte(text)), "JSON")
	case "url":
		u, err := url.Parse(text)
		return text, length, " characters", unless(err == nil && u.Scheme != "" && u.Host != "", "a URL such as https://example.com")
	}
	switch in.Type {
	case NumberInput, IntegerInput:
		n, err := strconv.ParseFloat(text, 64)
		if in.Type == IntegerInput {
			return text, n, "", unless(err == nil && decimal().MatchString(text) && !strings.ContainsAny(text, ".eE"), "a whole number")
		}
		return text, n, "", unless(err == nil && decimal().MatchString(text), "a number")
	case BooleanInput:
		value, ok := (&Value{Text: text}).Bool()
		return strconv.FormatBool(value), 0, "", unless(ok, "true or false")
	case DateInput, DateTimeInput:
		layout, example := time.DateOnly, "a date such as 2026-04-12"
		if in.Type == DateTimeInput {
			layout, example = time.RFC3339, "a time such as 2026-04-12T09:30:00Z"
		}
		_, err := time.Parse(layout, text)
		return text, length, " characters", unless(err == nil, example)
	case ArrayInput:
		err := json.Unmarshal([]byte(text), &items)
		return text, float64(len(items)), " items", unless(err == nil && items != nil, `a JSON list such as ["a", "b"]`)
	case ObjectInput:
		err := json.Unmarshal([]byte(text), &keys)
		return text, float64(len(keys)), " keys", unless(err == nil && keys != nil, `a JSON object such as {"a": 1}`)
	case FileInput, HubRecordInput:
		return text, length, " characters", unless(strings.TrimSpace(text) != "", "a reference")
	}
	return text, length, " characters", ""
}

// NeedsValue reports whether the input is required and has no default.
func (in Input) NeedsValue() bool { return in.Required && in.Default == nil }

// InputError is a value that an input does not take.
type InputError struct {
	Name string `json:"name"`
	// Missing is set for a required input that has no value.
	Missing bool   `json:"missing"`
	Message string `json:"message"`
}

func (e InputError) Error() string { return "the input " + e.Name + " " + e.Message }

// Bind returns the value of each input: the one given, else its default, else
// for an optional one nothing. It reports every input that has no valid value.
func Bind(inputs []Input, given map[string]string) (map[string]string, []InputError) {
	values := map[string]string{}
	var problems []InputError
	for _, in := range inputs {
		text, isGiven := given[in.Name]
		switch {
		case isGiven:
			if plain, err := in.Check(text); err == nil {
				values[in.Name] = plain
			} else {
				problems = append(problems, InputError{Name: in.Name, Message: err.Error()})
			}
		case in.NeedsValue():
			problems = append(problems, InputError{in.Name, true, "is required"})
		default:
			values[in.Name] = in.DefaultText()
		}
	}
	return values, problems
}
