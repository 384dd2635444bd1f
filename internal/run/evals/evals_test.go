package evals

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/llm"
)

func TestTheFirstFormatIsReadAndWritten(t *testing.T) {
	literal, fresh := Store{}, Store{}
	literal.Dir, fresh.Dir = "testdata/v1", t.TempDir()
	for key, want := range map[string]Record{
		"aa": {
			Answer: &Answer{Others: []string{"blog"}, Read: map[string]string{"blog": "9f2c"}},
			Usage:  llm.Usage{In: 310, Out: 12},
		},
		"bb": {Output: &Written{Text: "## Fixed", Read: []string{"references/style.md"}}, Usage: llm.Usage{In: 420, Out: 80}},
		"cc": {Verdict: &Verdict{Passed: true, Evidence: "It has the heading Fixed."}, Usage: llm.Usage{In: 150, Out: 20}},
		"dd": {Tally: &Tally{Runs: 3, Triggered: 1, Status: Failed, TakenBy: []Taker{{Name: "blog", Runs: 2}}}},
		"ee": {Outputs: &Outputs{Status: Passed, Without: []Output{}, With: []Output{{
			Written: Written{Text: "Fixed", Read: []string{}},
			Grades: []Grade{{
				Assertion: evalfile.Assertion{Text: "Names the fix", Kind: evalfile.Judged},
				Verdict:   Verdict{Passed: true, Evidence: "It does."},
				Status:    Passed,
			}},
		}}}},
	} {
		want.Key = key
		if got, isKept := literal.Get(key); !isKept || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as %+v", key, got)
		}
		testkit.Must(t, fresh.Put(key, want))
		written := testkit.Read(t, fresh.Path(nameOf(key)))
		if written != testkit.Read(t, literal.Path(nameOf(key))) {
			t.Errorf("%s is written as %s", key, written)
		}
		for _, spoilt := range []string{written[:40], strings.Replace(written, `"version":1`, `"version":2`, 1)} {
			testkit.Must(t, os.WriteFile(fresh.Path(nameOf(key)), []byte(spoilt), 0o600))
			if _, isKept := fresh.Get(key); isKept {
				t.Errorf("%s is used", spoilt)
			}
		}
	}
}

func TestVerdicts(t *testing.T) {
	const yes, no = `{"evidence": "e", "passed": true}`, `{"passed": false, "evidence": "e"}`
	for reply, want := range map[string]Status{
		yes: Passed, no: Failed, "```json\n" + yes + "\n```": Passed, "Let me see.\n" + no: Failed,
		"<think>\n" + yes + "\n</think>\n" + no: Failed,
		"":                                      Erred, "PASS": Erred, "{}": Erred, yes + "\n" + no: Erred, "The output says " + yes: Erred,
		yes + "\nBut that is wrong.": Erred, `{"passed": "true", "evidence": "e"}`: Erred, `{"passed": true}`: Erred,
		`{"passed": null, "evidence": "e"}`: Erred, yes[:20]: Erred,
	} {
		verdict, err := readVerdict(reply)
		if (err != nil) != (want == Erred) || verdict.Passed != (want == Passed) {
			t.Errorf("%q gives %+v, %v; want %s", reply, verdict, err, want)
		}
	}
}

func rateOf(passed, runs int) (rate Rate) {
	for run := range runs {
		rate = rate.plus(min(1, max(0, passed-run)), 1)
	}
	return rate
}

func TestIntervalsAndConclusions(t *testing.T) {
	if got := rateOf(81, 263); got.Low != 0.2553 || got.High != 0.3662 { // a textbook example of Wilson's interval
		t.Errorf("81 of 263 gives %+v", got)
	}
	if one, many := rateOf(1, 1), (Rate{}).plus(50, 50); one.Low != many.Low {
		t.Errorf("one output with 50 assertions gives %v, which is surer than one run, %v", many, one)
	}
	for _, c := range []struct {
		base, now, runs int
		want            Conclusion
	}{
		{0, 3, 3, TooFew}, {0, 4, 4, Better}, {18, 3, 20, Worse}, {10, 14, 20, TooFew}, {150, 152, 200, NoDifference},
	} {
		comparison := Comparison{BaseRate: rateOf(c.base, c.runs), Rate: rateOf(c.now, c.runs), differs: true}
		if got := comparison.concluded(); got.Conclusion != c.want {
			t.Errorf("%v, want %s", got, c.want)
		}
	}
}
