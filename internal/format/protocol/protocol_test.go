package protocol

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

const head = "| Skill | Issue Found | Suggested Fix | Status |\n|---|---|---|---|\n"

func issuesIn(data string) []Issue {
	text, _ := textfile.Decode([]byte(data))
	return Issues(text)
}

func TestSettingAStatusTouchesOnlyItsCell(t *testing.T) {
	for _, c := range [][3]string{
		{"## 10. Known issues\n" + head + "| a | b | c | ✅ Fixed |\n", "✅ Fixed", "🔧 Proposed"},
		{"## 7. Gaps\r\n| Status    | Issue |\r\n|:--|--|\r\n| Open      | `x|y` |\r\nafter", "Open     ", "Proposed "},
		{head + "| a | b | c | **FIXED** |\n\nUse `🔧 Proposed`.", "**FIXED**", "**PROPOSED**"},
		{head + "| a | b | c | **Open** (see #12) |\n| d | e | f | Not fixed |\n| g | h | i | Fixed |", "**Open**", "Proposed"},
		{head + "|a|b|c|🟢 fixed|\n\nUse `🟡 proposed`.", "🟢 fixed", "🟡 proposed"},
		{head + "a | caf\xe9 | c | open\nd | e | f | proposed (2026)\n", "open", "proposed"},
		{"```\n" + head + "| in | a | fence | Open |\n```\n" + head + "| a | short row |\n", "row |", "row | | 🔧 Proposed |"},
	} {
		was := issuesIn(c[0])[0]
		now := was
		now.Status = Proposed
		got, _, err := Change([]byte(c[0]), was, now)
		if want := strings.Replace(c[0], c[1], c[2], 1); string(got) != want || err != nil {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
	}
}

func TestAdd(t *testing.T) {
	const row = "| s | i | | 🔍 Open |"
	for before, want := range map[string]string{
		head + "\ntext":         head + row + "\n\ntext",
		strings.TrimSpace(head): head + row,
		"# P\r\n":               strings.ReplaceAll("# P\n\n## 10. Known Issues & Suggested Improvements\n\n"+head+row+"\n", "\n", "\r\n"),
		"## 11. Known issues\nNone.\n## 12. End\n":          "## 11. Known issues\nNone.\n\n" + head + row + "\n\n## 12. End\n",
		"| Issue  | Status | Skill  |\n|-|-|-|\n|x|open|y|": "| Issue  | Status | Skill  |\n|-|-|-|\n|x|open|y|\n| i      | open   | s      |",
	} {
		if got, _, err := Add([]byte(before), Issue{Skill: "s", Issue: "i", Status: Open}); string(got) != want || err != nil {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
	}
}

func TestAFileThatChangedSinceItWasRead(t *testing.T) {
	was := issuesIn(head + "| a | mine | | Open |\n")[0]
	now := was
	now.Status = Fixed
	if got, issue, _ := Change([]byte(head+"| b | new | | Open |\n| a | mine | | Open |\n"), was, now); issue.ID != 2 || !strings.Contains(string(got), "new | | Open") {
		t.Errorf("got %q", got)
	}
	if _, _, err := Change([]byte(head+"| a | reworded | | Open |\n"), was, now); !errors.Is(err, textfile.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func readsBack(before, text string) (problem string) {
	data, added, err := Add([]byte(before), Issue{Skill: text, Issue: "x" + text, Fix: text, Status: Open})
	if err != nil {
		return err.Error()
	}
	if all := issuesIn(string(data)); len(all) != len(issuesIn(before))+1 || added.Fix != strings.TrimSpace(textfile.ToLF(text)) {
		return fmt.Sprintf("%q reads back as %+v", text, all)
	}
	return ""
}

func TestAnyTextReadsBack(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", " ", "|", "`", "``", `\`, "\n", "\r\n", "<br>", "<", "&#124;", "é", "# ", "---"})
	rapid.Check(t, func(t *rapid.T) {
		if problem := readsBack(head+"| a | b | c | Open |\n", strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")); problem != "" {
			t.Fatal(problem)
		}
	})
}

func FuzzEdits(f *testing.F) {
	f.Add("## 10. Known issues\n"+head+"| a | `b|` | c | ✅ |\n", "x | `y`\n")
	f.Fuzz(func(t *testing.T, file, text string) {
		before := issuesIn(file)
		if data, _, err := Add([]byte(file), Issue{Issue: text, Status: Open}); err == nil && len(issuesIn(string(data))) <= len(before) {
			t.Fatalf("adding to %q gave %q", file, data)
		}
		for _, was := range before {
			now := was
			now.Status, now.Issue = Fixed, text
			if data, _, err := Change([]byte(file), was, now); err == nil && len(textfile.Open(data).Lines) != len(textfile.Open([]byte(file)).Lines) {
				t.Fatalf("changing %q gave %q", file, data)
			}
		}
	})
}

func TestTheRealProtocol(t *testing.T) {
	text := testkit.Read(t, testkit.Fixture(t, "corpus/sip/PROTOCOL.md"))
	issues, conflicts := Issues(text), Conflicts(text)
	if len(issues) != 2 || !issues[0].Concerns("postmortem") || issues[1].Status != Fixed || len(conflicts) != 7 || conflicts[3].A != "painter" {
		t.Errorf("got %+v and %+v", issues, conflicts)
	}
}
