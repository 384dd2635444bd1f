package content

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/styles"

	"skillbench/themes"
	"skillbench/tui/internal/pane"
)

func rendered(ctx context.Context, r *Renderer, body string, width int) string {
	var lines []string
	for _, row := range r.Render(ctx, body, pane.Place{Line: 1}, themes.Default(true), width) {
		lines = append(lines, row.Line.String())
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func TestWhatGlamourCannotFinishIsPlainAndSaysSo(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		text  string
		width int
		want  error
	}{
		"quotes":        {repeat(">", 100) + " deep", 80, errTooDeep},
		"lists":         {repeat("- ", 5000) + "deep", 80, errTooDeep},
		"a mix":         {repeat("> 1. ", 7) + "deep", 80, errTooDeep},
		"a narrow pane": {repeat(">", 6) + " deep", 10, errTooDeep},
		"emphasis":      {repeat("*", 200) + "deep" + repeat("*", 200), 80, errTooDeep},
		"short rows":    {repeat("|a", 3000) + "\n" + repeat("|-", 3000) + repeat("\na", 3000), 80, errLargeTable},
		"many lines":    {"```sh\n" + repeat("\n", 5000) + "```", 80, errTooLong},
		"one long line": {repeat("<b>&", 20000), 80, errTooLong},
	} {
		got := rendered(t.Context(), new(Renderer), "# Above\n# Here\n"+c.text+"\n# Below", c.width)
		want := "▌Above\n\nShown as plain text, since " + c.want.Error() + ".\n# Here\n" + c.text + "\n\n▌Below"
		if got != want {
			t.Errorf("%s: got %.300q", name, got)
		}
	}
}

func TestNestedQuotesAddNoLines(t *testing.T) {
	for depth := 1; depth <= deepestBlocks; depth++ {
		got := rendered(t.Context(), new(Renderer), strings.Repeat(">", depth)+" deep", 60)
		if strings.Count(got, "\n") > 2*depth || !strings.Contains(got, strings.Repeat("│ ", depth)+"deep") {
			t.Errorf("depth %d: got\n%s", depth, got)
		}
	}
}

func TestAStoppedRenderingIsPlainOnlyThatOnce(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	var r Renderer
	rendered(t.Context(), &r, "# One", 40)
	const body = "# One\n# Two\n# Three"
	want := "▌One\n\nShown as plain text, since rendering took too long.\n# Two\n\n# Three"
	if got := rendered(stopped, &r, body, 40); got != want {
		t.Errorf("got %q", got)
	}
	if got := rendered(t.Context(), &r, body, 40); got != "▌One\n\n▌Two\n\n▌Three" {
		t.Errorf("then got %q", got)
	}
}

// doneAfter is a context that is done once it has been asked so many times.
type doneAfter struct {
	context.Context
	questions int
}

func (d *doneAfter) Err() error {
	if d.questions--; d.questions < 0 {
		return context.Canceled
	}
	return nil
}

func TestGlamourStopsInsideASection(t *testing.T) {
	ctx := &doneAfter{Context: t.Context(), questions: 10}
	_, err := glamourise(ctx, strings.Repeat("- item\n", 100), themes.Default(true), 40)
	if !errors.Is(err, errTooSlow) || ctx.questions != -1 {
		t.Errorf("got %v, with %d questions left", err, ctx.questions)
	}
}

func TestColouringStopsAtItsDeadline(t *testing.T) {
	endless := func() chroma.Token { return chroma.Token{Type: chroma.Name, Value: "a"} }
	if err := colourUntil(time.Time{}, io.Discard, styles.Fallback, endless); !errors.Is(err, errSlowCode) {
		t.Errorf("got %v", err)
	}
}
