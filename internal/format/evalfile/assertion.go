package evalfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/work"
)

var (
	statementKeys = []string{"text", "description", "assertion", "check", "criterion", "criteria", "statement", "name"}
	valueKeys     = []string{"value", "values", "pattern", "patterns", "schema", "substring", "expected"}
	// remarkKeys say nothing about how an output is graded.
	remarkKeys = []string{
		"type", "kind", "id", "label", "title", "note", "notes", "comment", "message", "reason", "rationale", "why",
		"weight", "points", "severity", "priority", "required", "critical", "category", "tags", "passed", "evidence",
	}
	negations = []string{"not", "negate", "negated", "invert"}
	// plainKinds has the names of each plain check, as plainKey spells them.
	plainKinds = map[string]Kind{
		"contains": Contains, "notcontains": NotContains,
		"regex": Matches, "pattern": Matches, "matches": Matches,
		"notregex": NotMatches, "notpattern": NotMatches, "notmatches": NotMatches,
		"jsonschema": Schema, "schema": Schema,
	}
	// judgedType matches the types under which other harnesses give a statement to a model.
	judgedType = work.LazyRegexp(`^$|llm|judge|rubric|semantic|model|qualitative`)
	// comparingType matches the types whose text is what is compared with the output, and is no statement.
	comparingType = work.LazyRegexp(`^(not|no)?i?` +
		`(contains?|includes?|excludes?|equals?|exact|regexp?|match(es)?|startswith|endswith)(any|all|none)?$`)
)

const knownChecks = "write a sentence for the judge, or use the type contains, not_contains, regex, not_regex " +
	`or json_schema with one "value"`

// readAssertion refuses a shape that it would grade by anything less than all that the author wrote.
func readAssertion(value *hujson.Value) (Assertion, error) {
	a := Assertion{Kind: Judged}
	a.Text, _ = textOf(value)
	if !isObject(value) {
		return a, a.Validate()
	}
	a.Text = textField(value, statementKeys...)
	var wanted *hujson.Value
	var err error
	if a.Kind, wanted = plainCheckOf(value); a.Kind == Judged {
		err = a.readStatement(value)
	} else {
		err = a.readValue(value, wanted)
	}
	return a, cmp.Or(err, a.Validate())
}

func (a *Assertion) readValue(object, wanted *hujson.Value) error {
	if items := itemsOf(wanted); len(items) > 1 {
		return fmt.Errorf("a check of the type %s takes one value; write a separate check for each value", a.Kind)
	} else if len(items) == 1 {
		text, isText := textOf(items[0])
		if a.Value = text; !isText {
			a.Value = compact(items[0])
		}
	} else if wanted == nil {
		a.Value = textField(object, "text")
	}
	a.Text = cmp.Or(a.Text, a.Value)
	members := membersOf(object)
	for i := range members {
		if value := &members[i].Value; value != wanted && !isAbsent(value) && !isIdle(members[i]) {
			key, _ := textOf(&members[i].Name)
			return fmt.Errorf("a check of the type %s does not know the key %q, which may change its meaning; %s",
				a.Kind, key, knownChecks)
		}
	}
	return nil
}

// isIdle reports whether a plain check means the same without a key.
func isIdle(member hujson.ObjectMember) bool {
	key := keyOf(member)
	if text, _ := textOf(&member.Value); key == "casesensitive" {
		return text == "true"
	} else if text == "false" {
		return true
	}
	return slices.Contains(remarkKeys, key) || slices.Contains(statementKeys, key)
}

func (a *Assertion) readStatement(object *hujson.Value) error {
	name := textField(object, "type", "kind")
	isForJudge := judgedType().MatchString(plainKey(name))
	operand := field(object, valueKeys...)
	if text, isText := textOf(operand); isForJudge && isText && a.Text == textField(object, "name") {
		a.Text, operand = text, nil // The value is the statement, and a name is only its label.
	}
	isLabel := !strings.Contains(strings.TrimSpace(a.Text), " ") && isASCII(a.Text)
	switch {
	case !isForJudge && (isLabel || !isAbsent(operand) || comparingType().MatchString(plainKey(name))):
		return fmt.Errorf("a check of the type %q cannot be graded; %s", name, knownChecks)
	case isLabel && a.Text != "" && a.Text == textField(object, "name"):
		return fmt.Errorf("the assertion has only the name %q, and nothing to grade by; %s", a.Text, knownChecks)
	}
	members := membersOf(object)
	for i := range members {
		key, value := keyOf(members[i]), &members[i].Value
		isNegation := slices.Contains(negations, key) && !isIdle(members[i])
		if !isAbsent(value) && (value == operand || isNegation || comparingType().MatchString(key)) {
			written, _ := textOf(&members[i].Name)
			return fmt.Errorf("the judge would not get what stands under %q; %s", written, knownChecks)
		}
	}
	return nil
}

func isASCII(text string) bool { return len(text) == utf8.RuneCountInString(text) }

// plainCheckOf reads both {"type": "contains", "value": "…"} and {"contains": "…"}.
func plainCheckOf(object *hujson.Value) (Kind, *hujson.Value) {
	if name := textField(object, "type", "kind"); name != "" {
		return cmp.Or(plainKinds[plainKey(name)], Judged), field(object, valueKeys...)
	}
	members := membersOf(object)
	for i := range members {
		if kind, isPlain := plainKinds[keyOf(members[i])]; isPlain {
			return kind, &members[i].Value
		}
	}
	return Judged, nil
}

// Validate says why an assertion cannot be graded.
func (a Assertion) Validate() error {
	switch {
	case a.Kind == Judged && strings.TrimSpace(a.Text) == "":
		return errors.New(`the assertion has no text; write a sentence, or {"type": "contains", "value": "…"}`)
	case a.Kind == Judged:
		return nil
	case a.Value == "":
		return fmt.Errorf(`the check of the type %s has no "value"`, a.Kind)
	}
	_, _, err := a.Check("")
	return err
}

// Check grades an output by a plain check, and says what it saw. The error is that of a faulty pattern or schema.
func (a Assertion) Check(output string) (passed bool, evidence string, err error) {
	switch a.Kind {
	case Contains, NotContains:
		if strings.Contains(output, a.Value) {
			return a.Kind == Contains, fmt.Sprintf("the output has the exact text %q", a.Value), nil
		}
		return a.Kind == NotContains, fmt.Sprintf("the output lacks the exact text %q", a.Value), nil
	case Matches, NotMatches:
		pattern, err := regexp.Compile(a.Value)
		if err != nil {
			cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
			return false, "", fmt.Errorf("the pattern is not a regular expression in RE2 syntax: %s", cause)
		}
		if at := pattern.FindStringIndex(output); at != nil {
			// A part of a credential can no longer be recognised, so the whole output is redacted first.
			match := secrets.Redact(output)[at[0]:at[1]]
			return a.Kind == Matches, fmt.Sprintf("the pattern matches %.200q", match), nil
		}
		return a.Kind == NotMatches, "the pattern matches nothing in the output", nil
	case Schema:
		return checkSchema(a.Value, output)
	default:
		return false, "", fmt.Errorf("an assertion of the type %q needs a judge", a.Kind)
	}
}
