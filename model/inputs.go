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

	"skillbench/internal/base/rule"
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
	return []InputType{
		StringInput, NumberInput, IntegerInput, BooleanInput, EnumInput, DateInput, DateTimeInput,
		ArrayInput, ObjectInput, FileInput, HubRecordInput,
	}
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
	isNameless := func(item *Value) bool { return item.Get("name").String() == "" }
	for _, path := range [][]string{{"capabilities", "inputs"}, {"inputs"}, {"parameters"}, {"ir", "parameters"}} {
		if list := s.Fields.Get(path...); list.IsList() {
			return slices.DeleteFunc(slices.Clone(list.Items), isNameless)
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
			s.report(s.atLine(item.Line).Finding(rule.Input, fmt.Sprintf("the input %s: %v", input.Name, err)))
		}
	}
}

// spellings are the other names that the engine's dialect has for the types.
var spellings = map[string]InputType{
	"": StringInput, "text": StringInput, "url": StringInput, "markdown": StringInput, "json": ObjectInput,
	"file": FileInput, "int": IntegerInput, "float": NumberInput, "bool": BooleanInput, "list": ArrayInput,
}

// ReadInput reads one declaration. With an error, the result holds what could be read.
func ReadInput(item *Value) (Input, error) {
	spelt := strings.ToLower(item.Get("type").String())
	required, _ := item.Get("required").Bool()
	least, badLeast := readBound(limitOf(item, "min", "minimum", "minLength"))
	most, badMost := readBound(limitOf(item, "max", "maximum", "maxLength"))
	in := Input{
		Name:        item.Get("name").String(),
		Type:        cmp.Or(spellings[spelt], InputType(spelt)),
		Format:      item.Get("format").String(),
		Required:    required,
		Default:     limitOf(item, "default"),
		Description: item.Get("description").String(),
		Validation: Validation{
			Min:     least,
			Max:     most,
			Enum:    limitOf(item, "enum", "options", "values").Strings(),
			Pattern: limitOf(item, "pattern").String(),
		},
	}
	if spelt == "url" || spelt == "markdown" || spelt == "json" {
		in.Format = spelt
	}
	if in.Format == "json" && in.Default.IsList() {
		in.Type = ArrayInput
	}
	var badType error
	if !slices.Contains(InputTypes(), in.Type) {
		in.Type = StringInput
		badType = fmt.Errorf("the type %q is not known, and is taken as string", spelt)
	}
	return in, cmp.Or(badLeast, badMost, badType, in.checkDeclaration())
}

// limitOf returns the first of keys that a declaration gives, under validation or beside its name.
func limitOf(item *Value, keys ...string) *Value {
	for _, key := range keys {
		if value := cmp.Or(item.Get("validation", key), item.Get(key)); !value.IsNull() {
			return value
		}
	}
	return nil
}

func readBound(value *Value) (*float64, error) {
	if value == nil {
		return nil, nil
	}
	bound, err := strconv.ParseFloat(value.String(), 64)
	if err != nil || math.IsNaN(bound) || math.IsInf(bound, 0) {
		return nil, fmt.Errorf("the bound %q is not a number", value.String())
	}
	return &bound, nil
}

func (in Input) checkDeclaration() error {
	if in.Type == EnumInput && len(in.Validation.Enum) == 0 {
		return errors.New("its type is enum, but it lists no values")
	}
	if _, err := regexp.Compile(in.Validation.Pattern); err != nil {
		return fmt.Errorf("its pattern cannot be used: %w", err)
	}
	if in.Default == nil {
		return nil
	}
	if _, err := in.Check(in.DefaultText()); err != nil {
		return fmt.Errorf("its default %w", err)
	}
	return nil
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
	value, limits := in.parse(text), in.Validation
	switch {
	case !value.valid:
		return text, fmt.Errorf("must be %s, not %q", value.expected, text)
	case len(limits.Enum) > 0 && !slices.Contains(limits.Enum, value.plain):
		return text, fmt.Errorf("must be %s, not %q", words.Or(limits.Enum), text)
	case limits.Min != nil && value.measure < *limits.Min:
		return text, fmt.Errorf("must be at least %v%s, not %v", *limits.Min, value.unit, value.measure)
	case limits.Max != nil && value.measure > *limits.Max:
		return text, fmt.Errorf("must be at most %v%s, not %v", *limits.Max, value.unit, value.measure)
	}
	if matches, err := regexp.MatchString(limits.Pattern, value.plain); !matches {
		return text, cmp.Or(err, fmt.Errorf("must match %s, which %q does not", limits.Pattern, text))
	}
	return value.plain, nil
}

var decimal = work.LazyRegexp(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// typedValue is a text as an input's type reads it.
type typedValue struct {
	valid bool
	// expected says in words what the type takes.
	expected string
	plain    string
	// measure is what Min and Max bound, and unit follows it in a message.
	measure float64
	unit    string
}

func (in Input) parse(text string) typedValue {
	v := typedValue{valid: true, plain: text, measure: float64(utf8.RuneCountInString(text)), unit: " characters"}
	switch {
	case in.Format == "json":
		v.valid, v.expected = json.Valid([]byte(text)), "JSON"
	case in.Format == "url":
		address, err := url.Parse(text)
		v.valid = err == nil && address.Scheme != "" && address.Host != ""
		v.expected = "a URL such as https://example.com"
	case in.Type == NumberInput || in.Type == IntegerInput:
		number, err := strconv.ParseFloat(text, 64)
		v.measure, v.unit = number, ""
		v.valid, v.expected = err == nil && decimal().MatchString(text), "a number"
		if in.Type == IntegerInput {
			v.valid, v.expected = v.valid && !strings.ContainsAny(text, ".eE"), "a whole number"
		}
	case in.Type == BooleanInput:
		on, isSwitch := (&Value{Text: text}).Bool()
		v = typedValue{valid: isSwitch, expected: "true or false", plain: strconv.FormatBool(on)}
	case in.Type == DateInput:
		_, err := time.Parse(time.DateOnly, text)
		v.valid, v.expected = err == nil, "a date such as 2026-04-12"
	case in.Type == DateTimeInput:
		_, err := time.Parse(time.RFC3339, text)
		v.valid, v.expected = err == nil, "a time such as 2026-04-12T09:30:00Z"
	case in.Type == ArrayInput:
		var items []json.RawMessage
		err := json.Unmarshal([]byte(text), &items)
		v.measure, v.unit = float64(len(items)), " items"
		v.valid, v.expected = err == nil && items != nil, `a JSON list such as ["a", "b"]`
	case in.Type == ObjectInput:
		var keys map[string]json.RawMessage
		err := json.Unmarshal([]byte(text), &keys)
		v.measure, v.unit = float64(len(keys)), " keys"
		v.valid, v.expected = err == nil && keys != nil, `a JSON object such as {"a": 1}`
	case in.Type == FileInput || in.Type == HubRecordInput:
		v.valid, v.expected = strings.TrimSpace(text) != "", "a reference"
	}
	return v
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
			problems = append(problems, InputError{Name: in.Name, Missing: true, Message: "is required"})
		default:
			values[in.Name] = in.DefaultText()
		}
	}
	return values, problems
}
