package model_test

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestInputs(t *testing.T) {
	for declaration, values := range map[string][2][]string{
		"type: number, min: 0, max: 2": {{"0", "1.5", "2"}, {"2.1", "-1", "NaN", "0x1", ""}},
		"type: integer":                {{"-3"}, {"1.0", "1e3"}},
		"type: bool":                   {{"true", "No"}, {"2"}},
		"type: string, validation: {min: 2, max: 3}":  {{"éé"}, {"é", "abcd"}},
		"type: string, validation: {options: [a, b]}": {{"a"}, {"A"}},
		"pattern: '^A-\\d+$'":                         {{"A-1"}, {"A-1x"}},
		"type: date":                                  {{"2026-02-28"}, {"2026-02-30", "1/2/2026"}},
		"type: datetime":                              {{"2026-02-28T10:00:00+01:00"}, {"2026-02-28"}},
		"type: array, max: 1":                         {{"[]", `["a"]`}, {"[1,2]", "a,b", "null"}},
		"type: object":                                {{"{}"}, {"[]"}},
		"type: json":                                  {{"[]", "{}"}, {"{"}},
		"type: url":                                   {{"https://example.com/a"}, {"example.com"}},
		"type: file_ref":                              {{"a.md"}, {" "}},
	} {
		s := parse("SKILL.md", testkit.Skill("demo", "", "inputs: [{name: x, "+declaration+"}]"))
		for invalid, texts := range values {
			for _, text := range texts {
				if _, err := s.Inputs()[0].Check(text); (err != nil) != (invalid == 1) || rules(s) != "" {
					t.Errorf("%s with %q: %v %s", declaration, text, err, rules(s))
				}
			}
		}
	}
	for _, declaration := range []string{"type: colour", "type: enum", "pattern: '('", "min: few", "type: integer, default: x"} {
		if got := rules(parse("SKILL.md", testkit.Skill("demo", "", "inputs: [{name: x, "+declaration+"}]"))); got != "warning:input:4" {
			t.Errorf("%s: got %q", declaration, got)
		}
	}
}
