package markdown

import (
	"slices"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestNoExplicitAnchorIsRuledOut(t *testing.T) {
	texts := testkit.Mixtures(8, "<a", "<", ">", " id", "\nNAME", " ", "=", " x=", `"b"`, "c", "{#", "}")
	hasAnchor := func(text string) bool { return ExplicitAnchors(text) != nil }
	matches := func(text string) bool { return anchorInTag().MatchString(text) || anchorInBraces().MatchString(text) }
	testkit.Sifts(t, texts, hasAnchor, matches)
}

func TestFencesAreThoseThatLinesFinds(t *testing.T) {
	for text := range testkit.Mixtures(9, "```", "~~~", "`", "\n", "\n", "- ", "    ", "> ", "sh") {
		want := slices.DeleteFunc(slices.Collect(Lines(text)), func(line Line) bool {
			return line.Kind == Prose || line.Kind == Code
		})
		if got := Fences(text); !slices.Equal(got, want) {
			t.Fatalf("Fences(%q) = %v, want %v", text, got, want)
		}
	}
}
