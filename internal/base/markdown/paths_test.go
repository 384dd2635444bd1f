package markdown

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Read **references/a.md**, or @docs/b.md.":        "references/a.md docs/b.md",
		"Run ${DIR}/x.sh on <name>/*.go, not http://a/b.": "${DIR}/x.sh <name>/*.go",
		"<code>scripts/run.py</code> and café/menü.md":    "scripts/run.py café/menü.md",
		"请阅读references/a.md然后继续，或 资料/说明.md":               "references/a.md 资料/说明.md",
	} {
		var got []string
		for word := range Words(text) {
			got = append(got, text[word.Start:word.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s names %q, want %s", text, got, want)
		}
	}
}

func TestRelinkEscapesOnlyInLinks(t *testing.T) {
	got := Relink("[a](old%20a.md#top) `old a.md` x/old.md", func(m Mention) (Replacement, bool) {
		return m.Respell("new (1).md"), strings.Contains(m.Path, "old")
	})
	if want := "[a](new%20%281%29.md#top) `new (1).md` new (1).md"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
