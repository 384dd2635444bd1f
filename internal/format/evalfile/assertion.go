package evalfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
)

var (
	statementKeys = []string{"text", "description", "assertion", "name"}
	valueKeys     = []string{"value", "pattern", "schema", "substring", "expected"}
	// plainKinds has the names of each plain check, as plainKey spells them. Any other type goes to the judge.
	plainKinds = map[string]Kind{
		"contains": Contains, "notcontains": NotContains,
		"regex": Matches, "pattern": Matches, "matches": Matches,
		"notregex": NotMatches, "notpattern": NotMatches, "notmatches": NotMatches,
		"jsonschema": Schema, "schema": Schema,
	}
)

func readAssertion(value *hujson.Value) (Assertion, error) {
	a := Assertion{Kind: Judged}
	a.Text, _ = textOf(value)
	if isObject(value) {
		a.Text = textField(value, statementKeys...)
		if kind, wanted := plainCheckOf(value); kind != Judged {
			a.Kind, a.Value = kind, a.Text
			if text, isText := textOf(wanted); isText {
				a.Value = text
			} else if !isAbsent(wanted) {
				a.Value = compact(wanted)
			}
			if _, isList := listOf(wanted); isList {
				return a, fmt.Errorf("a check of the type %s takes one value; write a separate check for each value",
					kind)
			}
			a.Text = cmp.Or(a.Text, a.Value)
		} else {
			a.Text = cmp.Or(a.Text, textField(value, "value"))
		}
	}
	return a, a.Validate()
}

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
			return a.Kind == Matches, fmt.Sprintf("the pattern matches %.200q", output[at[0]:at[1]]), nil
		}
		return a.Kind == NotMatches, "the pattern matches nothing in the output", nil
	case Schema:
		return checkSchema(a.Value, output)
	default:
		return false, "", fmt.Errorf("an assertion of the type %q needs a judge", a.Kind)
	}
}
