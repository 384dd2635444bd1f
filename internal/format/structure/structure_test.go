package structure

import (
	"fmt"
	"strings"
	"testing"
)

const report = "---\ntitle: Outage\nowner: ops\n---\n\n# The summary of events\n\nIt broke.\n\nTimeline\n--------\n\n" +
	"| Time | What |\n|---|---|\n| 9:00 | The alert fired |\n| 9:30 | Fixed |\n\n```sh\n# not a heading\nrestart db\n```\n"

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		want    string
		replace []string
	}{
		{"", []string{"The summary of events", "Summary", "It broke.", "Broke.\n\n## Added", "The alert fired", "Alert", "Timeline\n--------", "## Timeline", "Time |", "When |"}},
		{`1 the frontmatter is lost`, []string{"---\ntitle: Outage\nowner: ops\n---\n", ""}},
		{`3 the frontmatter key "owner" is lost`, []string{"owner: ops\n", ""}},
		{`10 the heading "Timeline" is lost`, []string{"Timeline\n--------", "**Timeline**"}},
		{`10 the heading "Timeline" is lost`, []string{"Timeline\n", "Other\n"}},
		{`10 the heading "Timeline" went from level 2 to 3`, []string{"Timeline\n--------", "### Timeline"}},
		{`10 the heading "Timeline" has moved`, []string{"Timeline\n--------", "", "# The", "## Timeline\n# The"}},
		{`13 the table that starts with "Time" had 2 columns and 2 rows, and now has 2 columns and 1 row`, []string{"| 9:30 | Fixed |\n", ""}},
		{`13 the table that starts with "Time" had 2 columns and 2 rows, and now has 2 columns and 1 row`, []string{"| 9:30 | Fixed |", "| | |"}},
		{`13 the table that starts with "Time" is lost`, []string{"|---|---|\n", ""}},
		{`19 the code block that starts with "# not a heading" was changed`, []string{"restart db", "restart"}},
		{`19 the code block that starts with "# not a heading" is lost`, []string{"```sh\n", "", "```\n", ""}},
	} {
		var got []string
		for _, loss := range Check(report, strings.NewReplacer(c.replace...).Replace(report)) {
			got = append(got, fmt.Sprint(loss.Line, " ", loss.Message))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q: got %q, want %q", c.replace, got, c.want)
		}
	}
}

func TestOneLossAmongThousandsOfHeadings(t *testing.T) {
	var before, after strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&before, "# The part %d\n", i)
		if i != 7000 {
			fmt.Fprintf(&after, "# Part %d\n", i)
		}
	}
	if got := fmt.Sprint(Check(before.String(), after.String())); got != `[{heading 7001 the heading "The part 7000" is lost}]` {
		t.Errorf("got %.300s", got)
	}
}
