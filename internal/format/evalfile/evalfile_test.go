package evalfile

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/dev/testkit"
	"skillbench/model"
)

const skillText = "---\nname: notes\ndescription: Writes notes.\n---\nWrite notes.\n"

func skillWith(t testing.TB, files map[string]string) *model.Skill {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "notes")
	files["SKILL.md"] = skillText
	testkit.Write(t, dir, files)
	return model.Parse(model.Source{Path: filepath.Join(dir, "SKILL.md")}, []byte(skillText))
}

// suiteOf reads the bytes of an evals.json without a disk.
func suiteOf(data []byte) Suite {
	var suite Suite
	skill := model.Parse(model.Source{Path: "/notes/SKILL.md"}, []byte(skillText))
	r := reader{suite: &suite, skill: skill, file: model.Resource{Path: "evals/evals.json"}}
	r.read(data)
	return suite
}

func summary(suite Suite) string {
	var lines []string
	for _, c := range suite.Triggers {
		lines = append(lines, fmt.Sprintf("%d: %s %t", c.Line, c.Query, c.ShouldTrigger))
	}
	for _, c := range suite.Evals {
		lines = append(lines, fmt.Sprintf("%d: #%s %s %v", c.Line, c.ID, c.Prompt, c.Criteria()))
	}
	for _, fault := range suite.Faults {
		lines = append(lines, fmt.Sprintf("%d:%d %s: %s", fault.Line, fault.Column, fault.Rule, fault.Message))
	}
	return strings.Join(lines, "\n")
}

func TestShapesAndFaults(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"evals/trigger_evals.json", "\uFEFF[\r\n{\"query\": \"a\", \"should_trigger\": true, \"why\": 1}]", "2: a true"},
		{"eval_queries.json", `{"queries": [{"prompt": "a", "shouldTrigger": "false"},]} // end`, "1: a false"},
		{"evals/trigger-cases.json", `{"should_trigger": ["a"], "should_not_trigger": ["b"]}`, "1: a true\n1: b false"},
		{"evals/evals.json", `{"evals": [{"id": 7, "prompt": "p", "assertions": ["x"]}]}`, "1: #7 p [{x judge }]"},
		{"evals/evals.json", `[{"task": "p", "expectations": [{"id": "1.1", "text": "x"}]}]`, "1: #1 p [{x judge }]"},
		{"evals/evals.json", `[{"prompt": "p", "expected_output": "x"}]`,
			"1: #1 p [{The output fits this description: x judge }]"},
		{"evals/evals.json", `[{"prompt": "p", "assertions": [{"contains": "x"}, {"type": "regex", "pattern": "y"}]}]`,
			"1: #1 p [{x contains x} {y regex y}]"},
		{"evals/grading.json", `not an eval file`, ""},
		{"evals/evals.json", "[\n{\"prompt\": \"é\" \"id\": 1}]", "2:16 eval-file: the file is not valid JSON: " +
			`invalid character '"' after object value (expecting ',' or '}'); ` +
			"a comma is missing, or a quote inside a text needs a backslash"},
		{"evals/evals.json", " ", "1:1 eval-file: the eval file is empty"},
		{"evals/trigger-eval.json", "[{\"query\": \"a\", \"should_triger\": true},\n" +
			`{"query": "b", "should_trigger": true}]`,
			"2: b true\n" + `1:2 eval-case: the case lacks "should_trigger": true or false; is "should_triger" a misspelling of it?`},
		{"evals/trigger-eval.json", `[{"query": "a", "should_trigger": "maybe"}]`,
			`1:35 eval-case: should_trigger must be true or false, not "maybe"`},
	} {
		if got := summary(Read(skillWith(t, map[string]string{c.file: c.text}))); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestFilesStayInTheSkillsFolder(t *testing.T) {
	for written, want := range map[string]string{
		"evals/files/a.csv": "evals/files/a.csv", `files\\a.csv`: "files/a.csv", "files": "files/a.csv",
		"evals": "evals/files/a.csv", "../secret": "outside", "files/../../../secret": "outside", "/secret": "outside",
		"link": "never read", "evals.json": "holds the assertions", "b.csv": "is not in the skill's folder",
	} {
		text := `[{"prompt": "p", "assertions": ["x"], "files": ["` + written + `"]}]`
		skill := skillWith(t, map[string]string{"evals/evals.json": text, "evals/files/a.csv": "1", "../secret": "2"})
		if written == "link" {
			if !testkit.HasLinks() {
				continue
			}
			testkit.Symlink(t, "../secret", filepath.Join(skill.Dir(), "link"))
		}
		c := Read(skill).Evals[0]
		if c.Fault != "" && (len(c.Inputs) > 0 || !strings.Contains(c.Fault, want)) ||
			c.Fault == "" && (len(c.Inputs) != 1 || c.Inputs[0].Name != want) {
			t.Errorf("%s gives %v and the fault %q, want %s", written, c.Inputs, c.Fault, want)
		}
	}
}

func TestPlainChecks(t *testing.T) {
	const schema = `{"type": "object", "required": ["n"]}`
	for _, c := range []struct {
		kind          Kind
		value, output string
		want          bool
	}{
		{Contains, "b", "abc", true}, {Contains, "B", "abc", false}, {NotContains, "b", "abc", false},
		{Matches, `^a\d`, "a1", true}, {NotMatches, `^a\d`, "a1", false}, {Matches, `^a\d`, "b1", false},
		{Schema, schema, `{"n": 1}`, true}, {Schema, schema, "Here:\n```json\n{\"n\": 1}\n```", true},
		{Schema, schema, `{}`, false}, {Schema, schema, "prose", false},
		{Schema, `{"$schema": "http://json-schema.org/draft-04/schema#", "items": {"$ref": "#"}}`, "[[]]", true},
	} {
		passed, evidence, err := Assertion{Kind: c.kind, Value: c.value}.Check(c.output)
		if passed != c.want || evidence == "" || err != nil {
			t.Errorf("%v gives %t, %q, %v", c, passed, evidence, err)
		}
	}
	for _, a := range []Assertion{
		{Kind: Matches, Value: "("}, {Kind: Schema, Value: `{"$ref": "other.json"}`}, {Kind: Contains}, {Kind: Judged},
		{Kind: Schema, Value: `{"$ref": "#"}`},
		{Kind: Schema, Value: `{"items": {"$ref": "#/$defs/a"}, "$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}]}}}`},
	} {
		if a.Validate() == nil {
			t.Errorf("%v is accepted", a)
		}
	}
}

func TestEditsKeepEverythingElse(t *testing.T) {
	const before = "\uFEFF{\"owner\": \"\\u00e9\", \"evals\": [\r\n" +
		"\t{\r\n\t\t\"id\": 4,\r\n\t\t\"task\": \"p\", // why\r\n" +
		"\t\t\"expectations\": [{\"id\": \"a\", \"text\": \"x\"}, \"y\"]\r\n\t}\r\n]}"
	was := suiteOf([]byte(before)).Evals[0]
	now := was
	now.Prompt, now.Assertions = "q <b>", []Assertion{{Kind: Judged, Text: "z"}, was.Assertions[1]}
	after, err := SetEval([]byte(before), was, now)
	if want := strings.NewReplacer(`"p"`, `"q <b>"`, `"x"`, `"z"`).Replace(before); string(after) != want {
		t.Errorf("got %q, %v", after, err)
	}
	if _, err := Remove(after, was.Place); !errors.Is(err, ErrCaseGone) {
		t.Errorf("removing a case that has changed gives %v", err)
	}
	added, err := AddEval([]byte(before), "notes", Eval{Prompt: "r", Assertions: now.Assertions[:1]})
	testkit.Must(t, err)
	const newCase = ",\r\n\t{\r\n\t\t\"id\": 5,\r\n\t\t\"prompt\": \"r\",\r\n" +
		"\t\t\"expectations\": [\r\n\t\t\t\"z\"\r\n\t\t]\r\n\t}"
	if want := strings.TrimSuffix(before, "\r\n]}") + newCase + "\r\n]}"; string(added) != want {
		t.Errorf("got %q", added)
	}
	if back, err := Remove(added, suiteOf(added).Evals[1].Place); string(back) != before {
		t.Errorf("got %q, %v", back, err)
	}
}

func TestEditsReadBack(t *testing.T) {
	starts := []string{
		"", "[]", "[ // none\n]", "{}", `{"should_trigger": [], "should_not_trigger": []}`, "{\r\n \"evals\": [\r\n ]\r\n}",
	}
	text := rapid.StringMatching(`[a-c]["\\\n é]{0,2}`)
	assertions := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Assertion {
		return Assertion{Kind: Judged, Text: rapid.StringMatching(`[a-d]`).Draw(t, "statement")}
	}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(rapid.SampledFrom(starts).Draw(t, "start"))
		var want []string
		for range 8 {
			suite := suiteOf(data)
			trigger := Trigger{Query: text.Draw(t, "query"), ShouldTrigger: rapid.Bool().Draw(t, "should")}
			eval := Eval{Prompt: text.Draw(t, "prompt"), Assertions: assertions.Draw(t, "assertions")}
			drop := func(c string) { at := slices.Index(want, c); want = slices.Delete(want, at, at+1) }
			var err error
			switch step := rapid.IntRange(0, 4).Draw(t, "step"); {
			case step == 0 && len(suite.Triggers) > 0:
				was := rapid.SampledFrom(suite.Triggers).Draw(t, "was")
				drop(fmt.Sprint(was.Query, was.ShouldTrigger))
				data, err = Remove(data, was.Place)
			case step == 1 && len(suite.Triggers) > 0:
				was := rapid.SampledFrom(suite.Triggers).Draw(t, "was")
				drop(fmt.Sprint(was.Query, was.ShouldTrigger))
				want = append(want, fmt.Sprint(trigger.Query, trigger.ShouldTrigger))
				data, err = SetTrigger(data, was, trigger)
			case step == 2 && len(suite.Evals) > 0:
				was := rapid.SampledFrom(suite.Evals).Draw(t, "was")
				drop(fmt.Sprint(was.Prompt, was.Assertions))
				want = append(want, fmt.Sprint(eval.Prompt, eval.Assertions))
				data, err = SetEval(data, was, eval)
			case step == 3:
				want = append(want, fmt.Sprint(eval.Prompt, eval.Assertions))
				data, err = AddEval(data, "notes", eval)
			default:
				want = append(want, fmt.Sprint(trigger.Query, trigger.ShouldTrigger))
				data, err = AddTrigger(data, trigger)
			}
			var got []string
			for _, c := range suiteOf(data).Triggers {
				got = append(got, fmt.Sprint(c.Query, c.ShouldTrigger))
			}
			for _, c := range suiteOf(data).Evals {
				got = append(got, fmt.Sprint(c.Prompt, c.Assertions))
			}
			slices.Sort(got)
			slices.Sort(want)
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s\nholds %q, want %q (%v)", data, got, want, err)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"evals": [{"id": 1, "prompt": "p", "files": ["a"], "assertions": [{"regex": "a"}]}]}`))
	f.Add([]byte(`[{"query": "q", "should_trigger": true}, /* more */ {"query": "r", "should_trigger": 0},]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, c := range suiteOf(data).Triggers {
			same, err := SetTrigger(data, c, c)
			if err == nil && !bytes.Equal(same, data) {
				t.Errorf("an edit that changes nothing gives %q", same)
			}
			if less, err := Remove(data, c.Place); err == nil && len(suiteOf(less).Triggers) >= len(suiteOf(data).Triggers) {
				t.Errorf("the case is still in %q", less)
			}
		}
	})
}

func TestACheckIsGradedAsWrittenOrRefused(t *testing.T) {
	for check, want := range map[string]string{
		`{"name": "polite", "type": "not_contains", "values": ["sorry"]}`:  "{polite not_contains sorry}",
		`{"type": "contains", "text": "Fixed", "id": 1, "negate": false}`:  "{Fixed contains Fixed}",
		`{"type": "llm-rubric", "name": "polite", "value": "Is polite"}`:   "{Is polite judge }",
		`{"type": "behavior", "text": "Is polite"}`:                        "{Is polite judge }",
		`{"name": "polite", "check": "Is polite"}`:                         "{Is polite judge }",
		`{"type": "not_contains", "values": ["a", "b"]}`:                   "takes one value",
		`{"name": "polite", "type": "not_contains"}`:                       `has no "value"`,
		`{"text": "Is polite", "type": "not_contains", "needle": "sorry"}`: `does not know the key "needle"`,
		`{"type": "contains", "value": "a", "negate": true}`:               `does not know the key "negate"`,
		`{"type": "not_contains", "value": "a", "case_sensitive": false}`:  "does not know the key",
		`{"contains": "a", "not_contains": "b"}`:                           "does not know the key",
		`{"type": "not_contains_any", "value": "sorry"}`:                   "cannot be graded",
		`{"type": "starts_with", "text": "Dear reader"}`:                   "cannot be graded",
		`{"type": "max_length", "text": "Is short", "value": 9}`:           "cannot be graded",
		`{"text": "Names a tool", "contains_any": ["a"]}`:                  "would not get",
		`{"name": "polite"}`: "only the name",
	} {
		text := `[{"prompt": "p", "assertions": [` + check + `]}]`
		suite := Read(skillWith(t, map[string]string{"evals/evals.json": text}))
		isRefused := suite.Evals[0].Fault != "" && len(suite.Faults) == 1
		if got := summary(suite); !strings.Contains(got, want) || isRefused == strings.HasPrefix(want, "{") {
			t.Errorf("%s\ngot  %s\nwant %s", check, got, want)
		}
	}
}

func TestAListOfWhatIsExpectedHoldsTheAssertions(t *testing.T) {
	const one = `{"query": "p", "expected_behavior": ["Sums it", "Says so"]}`
	read := func(text string) Suite { return Read(skillWith(t, map[string]string{"evals/evals.json": text})) }
	for _, text := range []string{one, "[" + one + "]"} {
		suite := read(text)
		if got := summary(suite); got != "1: #1 p [{Sums it judge } {Says so judge }]" {
			t.Fatalf("%s gives %s", text, got)
		}
		was, now := suite.Evals[0], suite.Evals[0]
		now.Assertions, now.ExpectedOutput = now.Assertions[1:], "A sum"
		edited, err := SetEval([]byte(text), was, now)
		if want := `[{"query": "p", "expected_behavior": [ "Says so"], "expected_output": "A sum"}]`; err != nil ||
			strings.ReplaceAll(string(edited), " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Errorf("the edit gives %s and %v", edited, err)
		}
		if left, err := Remove([]byte(text), was.Place); err != nil || string(left) != "[]" {
			t.Errorf("the removal leaves %s and %v", left, err)
		}
	}
}
