package pane

import (
	"context"
	"fmt"
	"testing"

	tea "charm.land/bubbletea/v2"
)

// bench holds the work that a job has started, so that a test chooses the order in which it ends.
type bench struct {
	Host
	job              Job
	started          []tea.Cmd
	shown, cancelled []string
}

func (b *bench) Start(cmd tea.Cmd) { b.started = append(b.started, cmd) }

func (b *bench) ask(subject, result string) {
	LatestOn(b, &b.job, subject, func(ctx context.Context) string {
		if ctx.Err() != nil {
			b.cancelled = append(b.cancelled, result)
		}
		return result
	}, func(result string) { b.shown = append(b.shown, result) })
}

func (b *bench) finish(i int) { b.started[i]().(Done)() }

func (b *bench) expect(t *testing.T, want string) {
	t.Helper()
	got := fmt.Sprintf("started %d, shown %v, cancelled %v, busy %t", len(b.started), b.shown, b.cancelled, b.job.Busy())
	if got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestAnotherSubjectDoesNotWait(t *testing.T) {
	var b bench
	b.ask("slow", "a")
	b.ask("quick", "b")
	b.finish(1)
	b.expect(t, "started 2, shown [b], cancelled [], busy false")
	b.finish(0)
	b.expect(t, "started 2, shown [b], cancelled [a], busy false")
}

func TestOneSubjectRunsOnlyItsLastRequest(t *testing.T) {
	var b bench
	for _, result := range []string{"a", "b", "c"} {
		b.ask("same", result)
	}
	b.finish(0)
	b.expect(t, "started 2, shown [], cancelled [a], busy true")
	b.finish(1)
	b.expect(t, "started 2, shown [c], cancelled [a], busy false")
}

func TestOvertakenWorkDoesNotPileUp(t *testing.T) {
	var b bench
	for i := range 100 {
		b.ask(fmt.Sprint(i), fmt.Sprint(i))
	}
	b.expect(t, "started 8, shown [], cancelled [], busy true")
	b.finish(3)
	b.finish(8)
	b.finish(7)
	b.expect(t, "started 9, shown [99], cancelled [3 7], busy false")
}
