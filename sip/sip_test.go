package sip_test

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/sip"
)

var declarations = map[string]string{
	"blogger":    "domain: voice\nyields_to: [process, craft]",
	"poet":       "domain: voice",
	"caveman":    "domain: density\nyields_to: [process]",
	"terse":      "domain: density",
	"compress":   "domain: density\nscope: files\nyields_to: [process, craft]",
	"postmortem": "domain: process\nyields_to: []",
	"painter":    "domain: craft\nyields_to: [voice, process]",
	"harden":     "domain: craft\nyields_to: [process]",
	"loner":      "domain: content\ncomposable: false",
	"plain":      "license: MIT",
}

// catalogOf resolves skills given as name and frontmatter.
func catalogOf(t testing.TB, skills map[string]string) *layers.Snapshot {
	files := fstest.MapFS{}
	for name, keys := range skills {
		files[name+"/SKILL.md"] = &fstest.MapFile{Data: []byte(testkit.Skill(name, "Body.", keys))}
	}
	snapshot, err := layers.Load(layers.Options{Projects: []string{t.TempDir()}, Bundled: []fs.FS{files}})
	testkit.Must(t, err)
	return snapshot
}

// summary writes each decision but safety as "stage kind domain[/scope] winner<deferred rule".
func summary(plan *sip.Plan) string {
	var lines []string
	for _, d := range plan.Decisions {
		if d.Kind == sip.Safety {
			continue
		}
		line := fmt.Sprintf("%d %s %s %s<%s r%d", d.Stage, d.Kind, strings.TrimSuffix(string(d.Domain)+"/"+d.Scope, "/"), d.Winner, strings.Join(d.Deferred, ","), d.Rule)
		if d.Contested {
			line += " contested"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// matrix holds the seven rows of the protocol's section 6; two rows have two readings.
var matrix = [][2]string{
	{"/blogger + /caveman", "1 owns voice blogger<caveman r3; 1 owns density caveman<blogger r3"},
	{"/blogger + /compress", "1 owns voice blogger<compress r3; 1 owns density/files compress<blogger r3; 1 applies-last density/files compress< r3"},
	{"/blogger + /postmortem", "1 owns voice blogger<postmortem r3; 1 owns process postmortem<blogger r3; 1 yields process postmortem<blogger r3"},
	{"/painter + /blogger", "1 owns voice blogger< r3; 1 advises voice blogger<painter r3"},
	{"/caveman + /compress", "1 owns density caveman<compress r5; 1 owns density/files compress<caveman r5; 1 applies-last density/files compress< r3"},
	{"/compress | /caveman", "1 owns density/files compress< r3; 2 owns density caveman< r3; 0 last-word density caveman<compress r4"},
	{"/postmortem | /compress", "1 owns process postmortem< r3; 2 owns density/files compress< r3; 0 last-word density/files compress< r3; 0 last-word process postmortem< r3"},
	{"/painter + /postmortem", "1 owns craft painter<postmortem r3; 1 owns process postmortem<painter r3; 1 yields process postmortem<painter r3"},
}

func checkPlans(t *testing.T, catalog sip.Catalog, rename *strings.Replacer, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		plan, err := sip.Compose(rename.Replace(c[0]), catalog)
		testkit.Must(t, err)
		if got, want := summary(plan), rename.Replace(c[1]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", plan.Text, got, want)
		}
		if first := plan.Decisions[0]; first.Domain != "safety" || first.Rule != 1 || first.Winner != "" {
			t.Errorf("%s starts with %+v", plan.Text, first)
		}
	}
}

func TestConflictMatrix(t *testing.T) {
	for name, options := range map[string]func(*testing.T) layers.Options{
		"bundled": func(t *testing.T) layers.Options { return layers.Options{Path: t.TempDir()} },
		"real":    func(t *testing.T) layers.Options { return layers.Options{Path: testkit.Fixture(t, "corpus/sip")} },
	} {
		t.Run(name, func(t *testing.T) {
			snapshot, err := layers.Load(options(t))
			testkit.Must(t, err)
			checkPlans(t, snapshot, strings.NewReplacer(), matrix)
		})
	}
	t.Run("renamed", func(t *testing.T) {
		// Each takes another's name, so that logic that knew a name would go wrong.
		rename := strings.NewReplacer("blogger", "caveman", "caveman", "painter", "painter", "postmortem", "postmortem", "compress", "compress", "blogger")
		renamed := map[string]string{}
		for name, keys := range declarations {
			renamed[rename.Replace(name)] = keys
		}
		checkPlans(t, catalogOf(t, renamed), rename, matrix)
	})
}

func TestPrecedence(t *testing.T) {
	checkPlans(t, catalogOf(t, declarations), strings.NewReplacer(), [][2]string{
		{"/blogger + /poet", "1 owns voice poet<blogger r4 contested"},
		{"/blogger! + /poet", "1 owns voice blogger<poet r2; 1 prevails tensions blogger<poet r2"},
		{"/caveman! + /compress", "1 owns density caveman<compress r2; 1 prevails tensions caveman<compress r2"},
		{"/compress! + /caveman", "1 owns density compress<caveman r2; 1 applies-last density/files compress< r3; 1 prevails tensions compress<caveman r2"},
		{"/caveman + /caveman", "1 owns density caveman< r3"},
		{"/blogger + /poet?", "1 owns voice blogger< r3"},
		{"/blogger + /plain", "1 owns voice blogger<plain r3"},
		{"/blogger + /harden", "1 owns voice blogger<harden r3; 1 owns craft harden<blogger r3; 1 yields craft harden<blogger r3"},
		{"/blogger + /painter!", "1 owns voice blogger<painter r3; 1 owns craft painter<blogger r2; 1 yields craft painter<blogger r3; 1 prevails tensions painter<blogger r2"},
		{"/terse + /compress + /caveman", "1 owns density caveman<terse,compress r4 contested; 1 owns density/files compress<terse,caveman r5; 1 applies-last density/files compress< r3"},
		{"/loner | /poet | /blogger", "1 owns content loner< r3; 2 owns voice poet< r3; 3 owns voice blogger< r3; 0 last-word voice blogger<poet r4; 0 last-word content loner< r3"},
	})
}

func TestErrorsPointAtTheWord(t *testing.T) {
	catalog := catalogOf(t, declarations)
	for text, want := range map[string]string{
		"/blogger | caveman":                    "syntax caveman",
		"/blogger || /caveman":                  "syntax |",
		"/blogger |":                            "syntax ",
		`/blogger "open`:                        `syntax "`,
		"/blogger?!":                            "syntax !",
		"/blogger + /":                          "syntax /",
		"/blogger | /cavmean":                   "unknown-skill /cavmean",
		"/po":                                   "ambiguous-skill /po",
		"/sip":                                  "protocol-invoked /sip",
		"/painter?":                             "no-active-skill /painter",
		"/blogger + /loner":                     "not-composable /loner",
		"/blogger! + /poet!":                    "two-winners /poet",
		"/a" + strings.Repeat("|/a", 256) + "b": "limit /",
	} {
		_, err := sip.Compose(text, catalog)
		failure, ok := errors.AsType[*sip.Error](err)
		if !ok {
			t.Errorf("%q: got %v", text, err)
		} else if got := failure.Rule + " " + text[failure.Span.Start:min(failure.Span.End, len(text))]; got != want {
			t.Errorf("%.30q: got %q, want %q", text, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	catalog := catalogOf(t, declarations)
	for text, want := range map[string]string{
		"/blogger C++ tips, 1 + 1 | /caveman": "",
		`/blogger "+ caveman" /tmp/x`:         "",
		"/blogger + /compress | /caveman":     "",
		"/blogger + caveman":                  "forgotten-slash",
		"/blogger notes -> caveman":           "forgotten-slash",
		"/blogger /caveman":                   "forgotten-operator",
		"/blogger +":                          "forgotten-operator",
		"/blogger | /blogger":                 "skill-twice",
		"/caveman | /terse":                   "density-twice",
		"/caveman | /blogger":                 "density-first",
		"/plain + /caveman":                   "undeclared",
		"/plain":                              "",
	} {
		plan, err := sip.Compose(text, catalog)
		testkit.Must(t, err)
		var rules []string
		for _, d := range plan.Diagnostics {
			rules = append(rules, d.Rule)
		}
		if got := strings.Join(rules, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"/a x+/b?→/c! lite->/d":          "[[a:x b?:] [c!:lite] [d:]]",
		"/a C++ tips":                    "[[a:C++ tips]]",
		"/a it's 5\" | /b":               "[[a:it's 5\"] [b:]]",
		`/"Invoice Helper" "a | b" + /c`: `[[Invoice Helper:"a | b" c:]]`,
		`/a 'it's + /b'`:                 `[[a:'it's + /b']]`,
		"/a in.md -> /tmp/out.md":        "[[a:in.md -> /tmp/out.md]]",
	} {
		expression, err := sip.Parse(text)
		testkit.Must(t, err)
		var stages [][]string
		for _, calls := range expression {
			var stage []string
			for _, c := range calls {
				text := c.Name
				if c.Advisory {
					text += "?"
				}
				if c.Explicit {
					text += "!"
				}
				stage = append(stage, text+":"+c.Args)
			}
			stages = append(stages, stage)
		}
		if got := fmt.Sprint(stages); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestSettle(t *testing.T) {
	plan, err := sip.Compose("/caveman | /blog casual + /poet", catalogOf(t, declarations))
	testkit.Must(t, err)
	if got := plan.Settle(plan.Contested()[0], "blogger"); got != "/caveman | /blog! casual + /poet" {
		t.Errorf("got %q", got)
	}
}

func withoutSpans(e sip.Expression) sip.Expression {
	for _, calls := range e {
		for i := range calls {
			calls[i].Span = sip.Span{}
		}
	}
	return e
}

func roundTrip(text string) (problem string) {
	first, err := sip.Parse(text)
	if err != nil {
		return ""
	}
	if second, err := sip.Parse(first.String()); err != nil || !reflect.DeepEqual(withoutSpans(first), withoutSpans(second)) {
		return fmt.Sprintf("%q prints as %q, which reads as %q, %v", text, first, second, err)
	}
	return ""
}

func TestAPrintedExpressionParsesBack(t *testing.T) {
	piece := rapid.SampledFrom([]string{"/a", `/"b c"`, " ", " ", "|/d", "+/e", "+", "->", "→", "x", "C++", "?", "!", `"q | r"`, "'", "/tmp/f", `\`})
	rapid.Check(t, func(t *rapid.T) {
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 8), 20, 20).Draw(t, "texts") {
			if problem := roundTrip("/n" + strings.Join(pieces, "")); problem != "" {
				t.Fatal(problem)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`/a x + /"b c"? 'd' -> /e! C++`)
	f.Fuzz(func(t *testing.T, text string) {
		if problem := roundTrip(text); problem != "" {
			t.Fatal(problem)
		}
	})
}

func TestTheSameInputGivesTheSamePlan(t *testing.T) {
	one, other := catalogOf(t, declarations), catalogOf(t, declarations)
	call := rapid.StringMatching(`/(blogger|poet|caveman|terse|compress|postmortem|painter|harden|plain)[?!]?( arg)? [|+] `)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(call, 0, 6).Draw(t, "calls"), "") + "/harden"
		a, errA := sip.Compose(text, one)
		b, errB := sip.Compose(text, other)
		if !reflect.DeepEqual(errA, errB) || errA == nil && (!reflect.DeepEqual(a.Decisions, b.Decisions) || !reflect.DeepEqual(a.Diagnostics, b.Diagnostics)) {
			t.Fatalf("%q was planned in two ways", text)
		}
	})
}

func Example() {
	snapshot, err := layers.Load(layers.Options{Path: "../examples"})
	if err != nil {
		panic(err)
	}
	plan, err := sip.Compose("/blog | /caveman", snapshot)
	if err != nil {
		panic(err)
	}
	for _, d := range plan.Decisions {
		if d.Kind == sip.LastWord {
			fmt.Printf("%s: %s (rule %d)\n", d.Domain, d.Winner, d.Rule)
		}
	}
	// Output:
	// voice: blogger (rule 3)
	// density: caveman (rule 3)
}
