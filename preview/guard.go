package preview

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// GuardKey is the key of the frontmatter that lists a skill's guardrails.
const GuardKey = "guardrails"

// Prompt names a kind of text that a guardrail can cover.
type Prompt string

// The prompts of a skill.
const (
	DescriptionPrompt Prompt = "description"
	// BodyPrompt is the body with the values of its inputs filled in.
	BodyPrompt     Prompt = "body"
	ResourcePrompt Prompt = "resources"
	// InputPrompt is what the skill is given: its arguments, the values of its inputs, and the text to work on.
	InputPrompt Prompt = "input"
)

var (
	promptNames = []string{string(DescriptionPrompt), string(BodyPrompt), string(ResourcePrompt), string(InputPrompt)}
	checkKeys   = []string{"deny", "require", "max_chars", "no_secrets"}
	guardKeys   = append(slices.Clip(checkKeys), "prompt", "message")
)

// GuardError says that a text is withheld: it breaks a guardrail, or the guardrails cannot be read.
// It never quotes the text.
type GuardError struct {
	Skill string
	// Line is that of the guardrail in the skill's file.
	Line  int
	Cause string
}

func (e *GuardError) Error() string {
	return fmt.Sprintf("the guardrail at line %d of %s %s", e.Line, e.Skill, e.Cause)
}

// Guardrail is one item of a skill's guardrails.
type Guardrail struct {
	// Declared is the item as it is written.
	Declared *model.Value

	deny, require []*regexp.Regexp
	maxChars      int
	noSecrets     bool
}

// Covers reports whether the guardrail checks a prompt. One that names no prompt checks them all.
func (g Guardrail) Covers(prompt Prompt) bool {
	named := g.Declared.Get("prompt")
	return named == nil || slices.Contains(named.Strings(), string(prompt))
}

// Guardrails reads a skill's guardrails. Its error is a *GuardError.
// It finds none in a key that holds only prose, as other tools use the same word.
func Guardrails(skill *model.Skill) ([]Guardrail, error) {
	for _, field := range skill.Fields.Pairs() {
		if field.Key != GuardKey && words.WithinOneSlip(field.Key, GuardKey) && holdsChecks(field.Value) {
			cause := fmt.Sprintf("cannot be read: the key %q is not known; write %s", field.Key, GuardKey)
			return nil, &GuardError{Skill: skill.Name, Line: field.Line, Cause: cause}
		}
	}
	declared := skill.Lookup(GuardKey)
	if !holdsChecks(declared) {
		return nil, nil
	}
	var rails []Guardrail
	for _, item := range declared.List() {
		rail, err := readGuardrail(item)
		if err != nil {
			return nil, &GuardError{Skill: skill.Name, Line: item.Line, Cause: "cannot be read: " + err.Error()}
		}
		rails = append(rails, rail)
	}
	return rails, nil
}

// holdsChecks counts a misspelt check too, so that a slip cannot turn a guardrail into prose.
func holdsChecks(declared *model.Value) bool {
	for _, item := range declared.List() {
		for _, field := range item.Pairs() {
			isMeant := func(key string) bool { return field.Key == key || words.WithinOneSlip(field.Key, key) }
			if slices.ContainsFunc(checkKeys, isMeant) {
				return true
			}
		}
	}
	return false
}

func readGuardrail(item *model.Value) (rail Guardrail, err error) {
	rail.Declared = item
	for _, field := range item.Pairs() {
		if err := rail.read(field); err != nil {
			return rail, err
		}
	}
	switch {
	case !slices.ContainsFunc(checkKeys, func(key string) bool { return item.Get(key) != nil }):
		return rail, errors.New("it checks nothing; give it " + words.Or(checkKeys))
	case rail.require != nil && item.Get("prompt") == nil:
		return rail, errors.New("require needs to know where to look; add a key such as prompt: body")
	}
	return rail, nil
}

func (g *Guardrail) read(field model.Field) (err error) {
	switch value := field.Value; field.Key {
	case "deny":
		g.deny, err = patternsOf(field)
	case "require":
		g.require, err = patternsOf(field)
	case "max_chars":
		if g.maxChars, err = strconv.Atoi(value.String()); err != nil || g.maxChars < 1 {
			return errors.New("max_chars must be a whole number above 0")
		}
	case "no_secrets":
		var isSwitch bool
		if g.noSecrets, isSwitch = value.Bool(); !isSwitch {
			return errors.New("no_secrets must be true or false")
		}
	case "prompt":
		isUnknown := func(name string) bool { return !slices.Contains(promptNames, name) }
		if names := value.Strings(); len(names) == 0 || slices.ContainsFunc(names, isUnknown) {
			return errors.New("prompt must be " + words.Or(promptNames) + ", or a list of these")
		}
	case "message":
	default:
		return fmt.Errorf("the key %q is not known; use %s", field.Key, words.Or(guardKeys))
	}
	return err
}

func patternsOf(field model.Field) (patterns []*regexp.Regexp, err error) {
	unfit := fmt.Errorf("%s must be a pattern in quotes, or a list of patterns", field.Key)
	for _, item := range field.Value.List() {
		if item.String() == "" {
			return nil, unfit
		}
		pattern, err := regexp.Compile(item.Text)
		if err != nil {
			return nil, fmt.Errorf("correct the pattern of %s (%w)", field.Key, err)
		}
		patterns = append(patterns, pattern)
	}
	if patterns == nil {
		return nil, unfit
	}
	return patterns, nil
}

// breach says how a text breaks the guardrail, or returns "". A text with gaps may yet gain what is required.
func (g Guardrail) breach(text string, hasGaps bool) string {
	for _, pattern := range g.deny {
		if pattern.MatchString(text) {
			return "it matches the denied pattern " + pattern.String()
		}
	}
	for _, pattern := range g.require {
		if !hasGaps && !pattern.MatchString(text) {
			return "it lacks the required pattern " + pattern.String()
		}
	}
	if length := utf8.RuneCountInString(text); g.maxChars > 0 && !hasGaps && length > g.maxChars {
		return fmt.Sprintf("it has %s characters, and the limit is %s", words.Number(length), words.Number(g.maxChars))
	}
	if g.noSecrets && secrets.Redact(text) != text {
		return "it seems to hold a secret"
	}
	return ""
}

// guard checks one of a skill's prompts, which the error calls what.
func guard(skill *model.Skill, prompt Prompt, what string, text Text) error {
	rails, err := Guardrails(skill)
	if len(rails) == 0 {
		return err
	}
	hasGaps := slices.ContainsFunc(text, func(s Segment) bool { return s.Origin == Placeholder })
	plain := textfile.ToLF(text.String())
	for _, rail := range rails {
		if !rail.Covers(prompt) {
			continue
		}
		if breach := rail.breach(plain, hasGaps); breach != "" {
			remedy := rail.Declared.Get("message").String()
			if remedy == "" {
				remedy = "change the text, or the guardrail"
			}
			cause := fmt.Sprintf("withholds %s: %s; %s", what, breach, remedy)
			return &GuardError{Skill: skill.Name, Line: rail.Declared.Line, Cause: cause}
		}
	}
	return nil
}

// GuardDescription returns a *GuardError if a skill's guardrails withhold its description, or cannot be read.
func GuardDescription(skill *model.Skill) error {
	return guard(skill, DescriptionPrompt, "the description", Text{{Text: skill.Description, Origin: FromFile}})
}

// GuardResource returns a *GuardError if a skill's guardrails withhold one of its files.
func GuardResource(skill *model.Skill, path string, data []byte) error {
	if skill.Lookup(GuardKey) == nil {
		return nil // This spares decoding the files of nearly every skill.
	}
	text, _ := textfile.Decode(data)
	return guard(skill, ResourcePrompt, "the file "+path, Text{{Text: text, Origin: FromFile}})
}

// GuardInput returns a *GuardError if a skill's guardrails withhold what it is given.
// The values of its own inputs and the texts are checked as one, each on a line. If all are empty, nothing is checked.
func GuardInput(skill *model.Skill, values map[string]string, texts ...string) error {
	var given []string
	for _, in := range skill.Inputs() {
		given = append(given, values[in.Name])
	}
	given = slices.DeleteFunc(append(given, texts...), func(text string) bool { return text == "" })
	if len(given) == 0 {
		return nil
	}
	return guard(skill, InputPrompt, "the input", Text{{Text: strings.Join(given, "\n"), Origin: FromUser}})
}
