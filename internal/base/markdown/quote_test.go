package markdown_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"skillbench/internal/base/markdown"
)

func TestQuotedTextMakesNoMarkup(t *testing.T) {
	pieces := []string{
		"`", "```", "|", `\`, " ", "\n", "\n\n", "\r", "a", "<img src=x>", "</details>", "[a](b)", "*", "# ", "~~~",
		"https://example.com",
	}
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	tagsOf := func(text string) []string {
		page := "- " + markdown.Span(text) + "\n\n| A | B |\n|---|---|\n| " + markdown.Cell(text) + " | *end* |\n\n" +
			markdown.Fenced("diff", text) + "\n\n# End\n"
		var out strings.Builder
		if err := reader.Convert([]byte(page), &out); err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile(`<[^>]*>`).FindAllString(out.String(), -1)
	}
	want := tagsOf("plain")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got := tagsOf(text); strings.TrimSpace(text) != "" && !slices.Equal(got, want) {
			t.Fatalf("%q gives the tags %v", text, got)
		}
	})
}
