package evaltab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/format/evalfile"
	"skillbench/tui/internal/widget"
)

// A field has one line, so signs stand in it for the line breaks and tabs of a text.
var (
	toSigns   = strings.NewReplacer("\n", "↵", "\t", "⇥")
	fromSigns = strings.NewReplacer("↵", "\n", "⇥", "\t")
)

func toField(text string) string { return toSigns.Replace(text) }

// fromField returns the text of a field that was opened with was. If it was not edited, that is was, byte for byte.
func fromField(value, was string) string {
	if value == toField(was) {
		return was
	}
	return fromSigns.Replace(value)
}

func requestField(label, text string) widget.Field {
	field := widget.Field{Label: label, Value: toField(text), Help: "What a user would write. ↵ is a line break."}
	field.Check = func(value string) error {
		if strings.TrimSpace(fromField(value, text)) == "" {
			return errors.New("a case needs a " + strings.ToLower(label))
		}
		return nil
	}
	return field
}

func pathsOf(list string) (paths []string) {
	for path := range strings.SplitSeq(list, ",") {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

var plainKinds = []evalfile.Kind{
	evalfile.Contains, evalfile.NotContains, evalfile.Matches, evalfile.NotMatches, evalfile.Schema,
}

// assertionText writes a statement for the judge as it is, and a plain check as in "contains: Fixed".
func assertionText(a evalfile.Assertion) string {
	if slices.Contains(plainKinds, a.Kind) {
		return string(a.Kind) + ": " + a.Value
	}
	return a.Text
}

// assertionOf reads a field that was opened with the assertion was.
func assertionOf(value string, was evalfile.Assertion) evalfile.Assertion {
	text := fromField(value, assertionText(was))
	if text == assertionText(was) {
		return was
	}
	name, wanted, hasKind := strings.Cut(text, ":")
	if !hasKind || !slices.Contains(plainKinds, evalfile.Kind(name)) {
		return evalfile.Assertion{Kind: evalfile.Judged, Text: text}
	}
	wanted = strings.TrimPrefix(wanted, " ")
	now := evalfile.Assertion{Kind: evalfile.Kind(name), Text: wanted, Value: wanted}
	if hasLabel := slices.Contains(plainKinds, was.Kind) && was.Text != was.Value; hasLabel {
		now.Text = was.Text
	}
	return now
}

func assertionField(number int, was evalfile.Assertion) widget.Field {
	return widget.Field{
		Label: fmt.Sprint("Assertion ", number),
		Value: toField(assertionText(was)),
		Help: "A sentence for the judge, or a plain check that starts with contains:, not_contains:, regex:, " +
			"not_regex: or json_schema:. An empty one is left out.",
		Check: func(value string) error {
			if strings.TrimSpace(value) == "" {
				return nil
			}
			return assertionOf(value, was).Validate()
		},
	}
}
