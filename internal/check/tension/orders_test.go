package tension

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// stances writes the stances of a body as "+questions" or "-emoji".
func stances(body string) []string {
	var found []string
	for _, order := range Orders(body, 1) {
		found = append(found, map[bool]string{true: "+", false: "-"}[order.Stance.Wanted]+order.Stance.Thing)
	}
	return found
}

// cases yields each line of a file in testdata, with the "== NAME" line above it. In a line, \n is a line break.
func cases(t *testing.T, file string, check func(name, body string)) {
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

func TestPlainWordingsAreOrders(t *testing.T) {
	cases(t, "orders.txt", func(want, body string) {
		if got := stances(body); !slices.Contains(got, want) {
			t.Errorf("%q takes the stances %v, want %s", body, got, want)
		}
	})
}

func TestTrapsAreNoOrders(t *testing.T) {
	cases(t, "traps.txt", func(kind, body string) {
		if got := stances(body); len(got) > 0 {
			t.Errorf("%s: %q takes the stances %v", kind, body, got)
		}
	})
}

func TestAnOrderKeepsItsLineAndWords(t *testing.T) {
	body := "# Style\n\n- Work in small steps, and check each\n  of them. **Never** ask the user\n  questions. Go on.\n"
	got := Orders(body, 6)
	if len(got) == 0 || got[0].Line != 9 || got[0].Text != "**Never** ask the user questions." {
		t.Errorf("got %+v", got)
	}
}

func TestWorkGrowsInStepWithTheText(t *testing.T) {
	for _, unit := range []string{"Be brief. ", "- Never commit.\n", "ask, ", "a: ", "\"", "Be brief.\n"} {
		t.Run(fmt.Sprintf("%q", unit), func(t *testing.T) {
			stances(unit) // The patterns are compiled once.
			testkit.GrowsInStep(t, 200, func(size int) func() {
				body := strings.Repeat(unit, size)
				return func() { Orders(body, 1) }
			})
		})
	}
}

func FuzzOrders(f *testing.F) {
	f.Add("## Never\n- use emoji\n\n> **Note:** be brief: \"a.\" `b`\n1. Do not stage,\n   commit or push.")
	f.Fuzz(func(t *testing.T, body string) {
		lines := strings.Split(body, "\n")
		for _, order := range Orders(body, 1) {
			if firstWord := strings.Fields(order.Text)[0]; !strings.Contains(lines[order.Line-1], firstWord) {
				t.Errorf("%q does not start on line %d", order.Text, order.Line)
			}
		}
	})
}
