package frontmatter

import (
	"math/rand/v2"
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
)

// setIn returns the YAML after Set, and Set's error.
func setIn(yaml, value string, path ...string) (string, error) {
	text := "---\n" + yaml + "---\nBody\n"
	file := textfile.Open([]byte(text))
	err := Parse(text).Set(&file, value, path...)
	return strings.TrimSuffix(strings.TrimPrefix(string(file.Bytes()), "---\n"), "---\nBody\n"), err
}

func TestSetKeepsWhatStandsBesideTheValue(t *testing.T) {
	for before, want := range map[string]string{
		"m:\n  k: old # why\n":              "m:\n  k: new # why\n",
		"m:\n  k: &a !!str 'old' # why\n":   "m:\n  k: &a !!str new # why\n",
		"m:\n  k: old\n    words # why\n":   "m:\n  k: new # why\n",
		"m:\n  k: > # why\n    old\nz: 1\n": "m:\n  k: new\n  # why\nz: 1\n",
		"m: {j: 1, k: old} # why\n":         "m: {j: 1, k: new} # why\n",
		"m: {j: 1} # why\n":                 "m: {j: 1, k: new} # why\n",
		"m: # why\nz: 1\n":                  "m: # why\n  k: new\nz: 1\n",
		"\"m\":\n    j: 1\n# on z\nz: 1\n":  "\"m\":\n    j: 1\n    k: new\n# on z\nz: 1\n",
	} {
		if got, err := setIn(before, "new", "m", "k"); err != nil || got != want {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
	}
}

func TestSetRefusesToChangeAnotherValue(t *testing.T) {
	for _, before := range []string{"m:\n  k: &a old\nz: *a\n", "z: &a {k: old}\nm: *a\n", "m: &a {j: 1}\nz: *a\n", "m: text\n"} {
		if got, err := setIn(before, "new", "m", "k"); err == nil || got != before {
			t.Errorf("%q became %q (%v), want a refusal", before, got, err)
		}
	}
}

func TestSetChangesOneValueOrNothing(t *testing.T) {
	values := []string{
		" plain", " two\n    lines", " 'a # b'", " \"x\n    y\"", " &anchor held", " !!str tagged", " [a, # note\n    b]",
		" {a: b}", " | # note\n    block\n\n    text", "", "\n    - a # note\n    - b", "\n    inner: 1", " *first",
	}
	random := rand.New(rand.NewPCG(3, 14))
	changed := 0
	for range 2000 {
		yaml := "first: &first 1\nm: # note\n"
		for _, key := range []string{"j", "k", "l"}[random.IntN(2):] {
			yaml += "  " + key + ":" + values[random.IntN(len(values))] + []string{"\n", "\n  # note\n", "\n\n"}[random.IntN(3)]
		}
		path := []string{"m", []string{"j", "k", "l"}[random.IntN(3)]}
		got, err := setIn(yaml, "new", path...)
		if err != nil {
			if got != yaml {
				t.Fatalf("a refused change turned %q into %q", yaml, got)
			}
			continue
		}
		changed++
		was, _ := ParseYAML(yaml, 1)
		is, _ := ParseYAML(got, 1)
		othersWere, _ := was.With(nil, path...).MarshalJSON()
		othersAre, _ := is.With(nil, path...).MarshalJSON()
		keptMarks := strings.Count(got, "# note") == strings.Count(yaml, "# note") && strings.Count(got, "&") == strings.Count(yaml, "&")
		if is.Get(path...).String() != "new" || string(othersWere) != string(othersAre) || !keptMarks {
			t.Fatalf("setting %v turned %q into %q", path, yaml, got)
		}
	}
	if changed < 1800 {
		t.Errorf("only %d of 2000 changes were made", changed)
	}
}
