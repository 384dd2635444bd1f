package frontmatter

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func asJSON(v *Value) string { return string(v.appendJSON(nil)) }

func TestRecovery(t *testing.T) {
	for _, c := range []struct {
		name, yaml, want string
		fault            Fault
		line, column     int
		cause            string
	}{
		{"colon", "name: a\ndescription: Use when: x\n", `{"name":"a","description":"Use when: x"}`, Unquoted, 3, 22, "colon"},
		{"colon on a later line", "d: one\n  two is: three\nn: b\n", `{"d":"one two is: three","n":"b"}`, Unquoted, 2, 4, "colon"},
		{"ends in a colon", "d: Use for these:\n", `{"d":"Use for these:"}`, Unquoted, 2, 17, "colon"},
		{"inner quotes", "d: \"say \"hi\" now\"\n", `{"d":"say \"hi\" now"}`, Unquoted, 2, 4, "quotes"},
		{"apostrophe", "d: 'it's here'\n", `{"d":"it's here"}`, Unquoted, 2, 4, "quotes"},
		{"leading quote", "d: \"Quoted\" then more\n", `{"d":"\"Quoted\" then more"}`, Unquoted, 2, 4, "quotes"},
		{"open quote", "d: \"never closed\nn: b\n", `{"d":"never closed","n":"b"}`, Unquoted, 2, 4, "quotes"},
		{"backslash", "d: \"in C:\\dir\"\n", `{"d":"in C:\\dir"}`, Unquoted, 2, 4, "backslash"},
		{"two brackets", "n: b\nh: [a] [b]\n", `{"n":"b","h":"[a] [b]"}`, Unquoted, 3, 4, `"["`},
		{"open bracket", "h: [a, b\nn: b\n", `{"h":"[a, b","n":"b"}`, Invalid, 2, 4, "bracket"},
		{"glob", "g: *.md\n", `{"g":"*.md"}`, Unquoted, 2, 4, `"*"`},
		{"no space", "name:a\nd: b\n", `{"name":"a","d":"b"}`, Unquoted, 2, 6, "space"},
		{"full-width colon", "n: b\nd：文字\n", `{"n":"b","d":"文字"}`, Unquoted, 3, 3, "plain colon"},
		{"unindented wrap", "d: one\ntwo words\nn: b\n", `{"d":"one two words","n":"b"}`, Unquoted, 2, 4, "not indented"},
		{"non-breaking space", "n: b\nd:\u00a0x\n", `{"n":"b","d":"x"}`, Unquoted, 3, 4, "non-breaking"},
		{"control character", "d: a\x07\n", `{"d":"a\u0007"}`, Unquoted, 2, 4, "U+0007"},
		{"tabs", "m:\n\ta: 1\n\tb: 2\n", `{"m":{"a":1,"b":2}}`, Tabs, 3, 1, "tab"},
		{"nested", "skill:\n  id: x\n  description: a: b\n", `{"skill":{"id":"x","description":"a: b"}}`, Unquoted, 4, 17, "colon"},
		{"in a list", "i:\n  - name: x\n    d: a: b\n  - name: y\n", `{"i":[{"name":"x","d":"a: b"},{"name":"y"}]}`, Unquoted, 4, 9, "colon"},
		{"twice", "d: a\nd: b\n", `{"d":"a","d":"b"}`, Duplicate, 3, 1, "duplicate"},
		{"too deep", "a: " + strings.Repeat("[", 70) + strings.Repeat("]", 70) + "\n", `{}`, Refused, 2, 1, "64"},
		{"far too deep", "a: " + strings.Repeat("[", 20000) + "\n", `{}`, Refused, 2, 1, "64"},
		{"alias loop", "a: &a [*a]\n", `{}`, Refused, 2, 1, "64"},
		{"alias bomb", "a: &a [1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]\nb: &b [" + strings.Repeat("*a,", 30) + "]\nc: [" + strings.Repeat("*b,", 30) + "]\n", `{}`, Refused, 2, 1, "aliases"},
		{"too large", "a: " + strings.Repeat("x", MaxSize) + "\n", `{}`, Refused, 1, 1, "256 KiB"},
	} {
		doc := Parse("---\n" + c.yaml + "---\nbody")
		if got := asJSON(doc.Fields); got != c.want {
			t.Errorf("%s: fields %s, want %s", c.name, got, c.want)
		}
		if len(doc.Problems) != 1 {
			t.Errorf("%s: problems %+v", c.name, doc.Problems)
			continue
		}
		if p := doc.Problems[0]; p.Fault != c.fault || p.Line != c.line || p.Column != c.column || !strings.Contains(p.Message, c.cause) {
			t.Errorf("%s: got %+v, want fault %d at %d:%d about %s", c.name, p, c.fault, c.line, c.column, c.cause)
		}
	}
}

func TestFences(t *testing.T) {
	for _, c := range []struct {
		text, fields, body string
		faults             []Fault
	}{
		{"--- \na: 1\n---\t\nb\n---\nc", `{"a":1}`, "b\n---\nc", nil},
		{"---\na: 1\n---", `{"a":1}`, "", nil},
		{"---\n---\nb", `{}`, "b", nil},
		{"---\na: |\n  x\n  ---\n---\nb", `{"a":"x\n---\n"}`, "b", nil},
		{"\n---\na: 1\n---\nb", `{"a":1}`, "b", []Fault{Misplaced}},
		{"# T\n---\na: 1\n---\n", `{}`, "# T\n---\na: 1\n---\n", []Fault{Missing}},
		{"---\na: 1\n\n# T\n\nSome prose.\n", `{"a":1}`, "\n# T\n\nSome prose.\n", []Fault{Unclosed}},
		{"---\na: 1\n\nSome prose.\n\n---\nMore.", `{"a":1}`, "\nSome prose.\n\n---\nMore.", []Fault{Unclosed}},
		{"---\na: 1\n  ---\n\nSome prose.", `{"a":1}`, "\nSome prose.", []Fault{Invalid}},
	} {
		doc := Parse(c.text)
		var faults []Fault
		for _, p := range doc.Problems {
			faults = append(faults, p.Fault)
		}
		if asJSON(doc.Fields) != c.fields || c.text[doc.BodyOffset:] != c.body || !reflect.DeepEqual(faults, c.faults) {
			t.Errorf("%q: fields %s, body %q, faults %v", c.text, asJSON(doc.Fields), c.text[doc.BodyOffset:], faults)
		}
	}
}

func agreeWithLibrary(text string) (accepted bool, problem string) {
	fast, ok := parseSimple(text, 2)
	if !ok {
		return false, ""
	}
	full, err := parseFully(text, 2)
	if err != nil {
		return true, "the library refuses it: " + err.Error()
	}
	if !reflect.DeepEqual(fast, full) {
		return true, "got " + asJSON(fast) + ", the library " + asJSON(full)
	}
	return true, ""
}

func TestSimpleParserEqualsTheLibrary(t *testing.T) {
	value := rapid.SampledFrom([]string{"", "", "a", "a b ", "007", "null", "é", "a#b", "a #b", "a: b", "a:b", `"q"`, `"q\n"`, `"q\"r"`, `"q\\"`, `"q\"`, `"\\" "`, "'''", "''''",
		"'s'", "'s''t'",
		`""`, ">", ">-", "|", "|-", "|+", "[a, b]", "[]", "[a,]", `["a, b"]`, "{a: b}", "- x", "*a", "a, b]", "<<", "="})
	line := rapid.Custom(func(t *rapid.T) string {
		indent := rapid.SampledFrom([]string{"", "", "", "  ", "  ", " ", "    "}).Draw(t, "indent")
		start := rapid.SampledFrom([]string{"k: ", "key-2: ", "k: ", "k:", "- ", "", "# "}).Draw(t, "start")
		return indent + start + value.Draw(t, "value") + "\n"
	})
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		for _, lines := range rapid.SliceOfN(rapid.SliceOfN(line, 1, 4), 50, 50).Draw(t, "documents") {
			text := strings.Join(lines, "")
			ok, problem := agreeWithLibrary(text)
			if problem != "" {
				t.Fatalf("%q: %s", text, problem)
			}
			if ok {
				accepted++
			}
		}
	})
	if accepted < 100 {
		t.Errorf("the fast path took only %d documents", accepted)
	}
}

func TestQuoteReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z0-9 :#"'\\\[.-]{0,8}`)).Draw(t, "text")
		value, err := parseFully("k: "+Quote(text)+"\n", 1)
		if err != nil || value.Get("k").Text != text || !value.Get("k").IsString() {
			t.Fatalf("%q is quoted as %s: %v", text, Quote(text), err)
		}
	})
}

func TestOnlyALineFeedCountsAsALine(t *testing.T) {
	for _, separator := range []string{"\u0085", "\u2028", "\u2029"} {
		first := "a: \"x" + separator + "y" + separator + "z\"\n"
		value, err := ParseYAML(first+"b:\n  - c\n", 2)
		if err != nil {
			t.Fatalf("%q: %v", separator, err)
		}
		if got := [3]int{value.Field("a").Line, value.Field("b").Line, value.Get("b").Items[0].Line}; got != [3]int{2, 3, 4} {
			t.Errorf("%q: the lines are %v", separator, got)
		}
		for _, fault := range []string{"b: c: d\n", "--- b\n"} {
			if _, err := parseFully(first+fault, 2); err == nil || err.Line != 3 {
				t.Errorf("%q, then %q: %v", separator, fault, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("name: a\ndescription: >\n  b\n  c\nl:\n- x\nm:\n  k: [a, 'b']\n")
	f.Add("description: a: b\n  c #d\nskill:\n\tid: \"x\"y\"\n  - k: *a\n")
	f.Fuzz(func(t *testing.T, yaml string) {
		if _, problem := agreeWithLibrary(yaml); problem != "" {
			t.Fatalf("%q: %s", yaml, problem)
		}
		text := "---\n" + yaml
		doc := Parse(text)
		if doc.BodyOffset > len(text) || !doc.Fields.IsMap() || !json.Valid([]byte(asJSON(doc.Fields))) {
			t.Fatalf("%q gives %+v", text, doc)
		}
		for i := range doc.Fields.Fields {
			doc.Written(&doc.Fields.Fields[i])
		}
	})
}
