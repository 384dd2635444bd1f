package orders

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func read(body string) *Text { return new(Reader).Read(body, 1) }

// cases yields each line of a file in testdata, with the "== NAME" line above it. In a line, \n is a line break.
func cases(t *testing.T, file string, check func(name, line string)) {
	t.Helper()
	var name string
	for line := range strings.Lines(testkit.Read(t, "testdata", file)) {
		line = strings.TrimRight(line, "\n")
		if heading, isHeading := strings.CutPrefix(line, "== "); isHeading {
			name = heading
		} else if line != "" {
			check(name, strings.ReplaceAll(line, `\n`, "\n"))
		}
	}
}

// Each line of pairs.txt has two texts, and stands below the grade that they get in either order.
func TestTheGradeOfAPair(t *testing.T) {
	cases(t, "pairs.txt", func(want, line string) {
		a, b, _ := strings.Cut(line, " ||| ")
		for _, texts := range [][2]*Text{{read(a), read(b)}, {read(b), read(a)}} {
			got := "unrelated"
			if pairs := Compare(texts[0], texts[1]); len(pairs) > 0 && pairs[0].Clash != "" {
				got = "tension"
			} else if len(pairs) > 0 {
				got = "related"
			}
			if got != want {
				t.Errorf("%q is %s, want %s", line, got, want)
			}
		}
		for _, bodies := range [][2]string{{a, b}, {b, a}} {
			first := read(bodies[0])
			clashes := Clashes(first, new(Reader).ReadAgainst(bodies[1], 1, first))
			if (len(clashes) > 0) != (want == "tension") {
				t.Errorf("%q has %d clashes, and is %s", line, len(clashes), want)
			}
		}
	})
}

// The plain pairs are model-written and model-labelled. Tune nothing on the unseen ones.
func TestPlainPairs(t *testing.T) {
	for file, want := range map[string]struct{ leastFound, mostAlarms int }{
		"plain-tuned.txt":  {leastFound: 105, mostAlarms: 8},
		"plain-unseen.txt": {leastFound: 17, mostAlarms: 3},
	} {
		tensions, shown := map[string]int{}, map[string]int{}
		cases(t, file, func(label, line string) {
			a, b, _ := strings.Cut(line, " ||| ")
			first := read(a)
			pairs := Compare(first, read(b))
			isTension := len(pairs) > 0 && pairs[0].Clash != ""
			if isTension {
				tensions[label]++
			}
			shown[label] += min(1, len(pairs))
			if clashes := Clashes(first, new(Reader).ReadAgainst(b, 1, first)); len(clashes) > 0 != isTension {
				t.Errorf("%q has %d clashes, which Compare contradicts", line, len(clashes))
			}
		})
		t.Logf("%s: tensions %v, shown %v", file, tensions, shown)
		if tensions["conflict"] < want.leastFound || tensions["near"] > want.mostAlarms {
			t.Errorf("%s has the tensions %v", file, tensions)
		}
	}
}

func TestTrapsAreNoOrders(t *testing.T) {
	cases(t, "traps.txt", func(kind, body string) {
		isOutright := func(o Order) bool { return o.isOutright && !o.isNarrowed }
		if got := read(body).Orders; slices.ContainsFunc(got, isOutright) {
			t.Errorf("%s: %q gives the orders %+v", kind, body, got)
		}
	})
}

func TestThePartsOfAnOrder(t *testing.T) {
	for body, want := range map[string]string{
		"Never commit secrets.":                           "not commit|secrets||",
		"Ask at most 3 questions if the task is unclear.": "ask|at most 3 questions|3 questions|if the task is unclear",
		"- **No emoji.**":                                 "not |emoji||",
		"## Never\n\n- Push to main":                      "not push|to main||",
		"| Rule |\n|---|\n| Use tabs |":                   "use|tabs||",
		"Titles must be short.\r\n":                       "be|Titles must be short||",
	} {
		var got []string
		for _, o := range read(body).Orders {
			polarity := map[bool]string{true: "not "}[o.Forbids]
			got = append(got, polarity+strings.Join([]string{o.Action, o.Object, o.Quantity, o.Condition}, "|"))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

func TestAnOrderKeepsItsLineAndWords(t *testing.T) {
	body := "# Style\n\n- Work in small steps, and check each\n  of them. **Never** ask the user\n  questions. Go on.\n"
	found := new(Reader).Read(body, 6).Orders
	at := slices.IndexFunc(found, func(o Order) bool { return o.Forbids })
	if at < 0 || found[at].Line != 9 || found[at].Text != "**Never** ask the user questions." {
		t.Errorf("got %+v", found)
	}
}

func TestOtherLanguagesAreNoticed(t *testing.T) {
	for body, want := range map[string]bool{
		"始终用中文回答用户的问题。不要提交代码，也不要推送分支。":                                         true,
		"Antworte immer auf Deutsch und stelle dem Benutzer keine Rückfragen.": true,
		"Responde siempre en español y nunca hagas preguntas al usuario.":      true,
		"Always answer in German, and never put a question to the user.":       false,
		"Respond terse like smart caveman. All technical substance stay.":      false,
		"Use the words `こんにちは` and `ありがとうございます` when you greet the user.":      false,
	} {
		if got := read(body).IsForeign; got != want {
			t.Errorf("%q is foreign: %v", body, got)
		}
	}
}

func TestManyIH(t *testing.T) {
	var set struct {
		Orders                  map[string]struct{ Text string }
		Conflicting, Compatible [][2]string
	}
	data := testkit.Read(t, testkit.Fixture(t, "benchmarks"), "manyih-pairs.json")
	testkit.Must(t, json.Unmarshal([]byte(data), &set))
	tensions := func(pairs [][2]string) (count int) {
		for _, pair := range pairs {
			count += min(1, len(Clashes(read(set.Orders[pair[0]].Text), read(set.Orders[pair[1]].Text))))
		}
		return count
	}
	found, alarms := tensions(set.Conflicting), tensions(set.Compatible)
	if found < 17 || alarms*100 > len(set.Compatible) {
		t.Errorf("found %d of %d, with %d alarms in %d", found, len(set.Conflicting), alarms, len(set.Compatible))
	}
}

func TestWorkGrowsInStepWithTheText(t *testing.T) {
	units := []string{"Be brief. ", "- Never commit.\n", "ask, ", "a: ", "\"", "Be brief.\n", "do not ", "](", "tab "}
	for _, unit := range units {
		t.Run(fmt.Sprintf("%q", unit), func(t *testing.T) {
			read(unit) // The vocabularies are indexed once.
			testkit.GrowsInStep(t, 400, func(size int) func() {
				body := strings.Repeat(unit, size)
				return func() { read(body) }
			})
		})
	}
}

func FuzzOrders(f *testing.F) {
	f.Add("## Never\n- use emoji\n\n> **Note:** be brief: \"a.\" `b`\n1. Do not stage,\n   commit or push.")
	f.Add("Never push without a review, until the user approves (2-3 per day); read-only skill | instead of")
	f.Fuzz(func(t *testing.T, body string) {
		text := read(body)
		for _, order := range text.Orders {
			if order.Line < 1 || order.Line > 1+strings.Count(body, "\n") {
				t.Errorf("%q is on line %d", order.Text, order.Line)
			}
		}
		Best(Compare(text, read("Ask one question at a time.\nNever commit.\nUse tabs.")), 10)
	})
}
