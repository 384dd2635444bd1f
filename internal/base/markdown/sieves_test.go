package markdown

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestNoExplicitAnchorIsRuledOut(t *testing.T) {
	texts := testkit.Mixtures(8, "<a", "<", ">", " id", "\nNAME", " ", "=", " x=", `"b"`, "c", "{#", "}")
	hasAnchor := func(text string) bool { return ExplicitAnchors(text) != nil }
	testkit.Sifts(t, texts, hasAnchor, explicitAnchor().MatchString)
}
