package survey_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/agents/survey"
)

func textOf(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30), func(p []string) string { return strings.Join(p, "") })
}

func TestPlaceholdersAreWhatThePatternFinds(t *testing.T) {
	texts := textOf("$", "1", `\`, "!", "`", "```", "\n", " ", "ARGUMENTS", "[0]", "{CLAUDE_X}", "é")
	for _, pattern := range []string{
		"(?s:```!\\s*\n.*?\n?```)|!`[^`]+`|" + `\$\{CLAUDE_\w+\}|\\*\$(?:ARGUMENTS(?:\[\d+\])?|\w+)`,
		`\\?\$(?:ARGUMENTS(?:\[\d+\]|\b)|\d+)`,
		"\\$\\d+|\\$ARGUMENTS|!`[^`]+`",
	} {
		plain, quick := regexp.MustCompile(pattern), survey.NewPlaceholders(pattern)
		rapid.Check(t, func(t *rapid.T) {
			text := texts.Draw(t, "text")
			same := func(a [2]int, b []int) bool { return a == [2]int(b) }
			if got, want := quick.In(text), plain.FindAllStringIndex(text, -1); !slices.EqualFunc(got, want, same) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
	}
}

func TestFrontmatterIsWhatThePatternFinds(t *testing.T) {
	texts := textOf("name: a long enough value", "\n", "\n", "---", "\n---\n", " ", "\r\n", "-", "é", strings.Repeat("\n", 70))
	for _, pattern := range []string{
		`^\x{feff}?---\s*\n((?s).*?)---\s*`,
		`^[ \t]*---[ \t]*\r?\n((?s:.*?\n)??)[ \t]*---[ \t]*(?:\r?\n|$)`,
		`^\x{feff}?---[ \t]*\r?\n(|(?s:.*?)\r?\n)---[ \t]*(?:\r?\n|$)`,
	} {
		fences := regexp.MustCompile(pattern)
		rapid.Check(t, func(t *rapid.T) {
			text := "---\nname" + texts.Draw(t, "text")
			var c survey.Copy
			yaml, found := c.FindFrontmatter(text, fences)
			want := fences.FindStringSubmatch(text)
			if found != (want != nil) || found && (yaml != strings.ReplaceAll(want[1], "\r\n", "\n") || c.BodyOffset != len(want[0])) {
				t.Fatalf("got %q up to %d, want %q", yaml, c.BodyOffset, want)
			}
		})
	}
}
