package dispatch

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
	"skillbench/layers"
)

// The first write listens for interrupts, and what the runtime then sets up must not belong to a test's own clock.
func TestMain(m *testing.M) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	signal.Stop(interrupts)
	m.Run()
}

// newDispatcher returns a dispatcher of one skill, and the folder of its workspace.
func newDispatcher(t *testing.T, keys ...string) (*Dispatcher, string) {
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD":         "",
		"in/old.md":         "",
		"skills/a/SKILL.md": testkit.Skill("a", "", keys...),
	})
	env := map[string]string{"HOME": filepath.Join(dir, "home")}
	snapshot, err := layers.Load(layers.Options{Dir: dir, Home: env["HOME"]})
	testkit.Must(t, err)
	d, err := New(snapshot, Options{
		Order:  engine.Order{Trust: "standard"},
		Getenv: func(name string) string { return env[name] },
		Logger: slog.New(slog.DiscardHandler),
	})
	testkit.Must(t, err)
	return d, dir
}

func outbox(t *testing.T, dir string) string {
	return testkit.Read(t, filepath.Join(dir, "home/.local/state/skillbench/outbox/outbox.jsonl"))
}

const beats = "actions: [{type: message, template: beat}]"

func TestAScheduleFiresAtEachOfItsTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, dir := newDispatcher(t, "triggers: [{type: schedule, cron: '* * * * *'}]", beats)
		stop := d.Start(t.Context())
		time.Sleep(3*time.Minute + 30*time.Second)
		stop()
		if got := strings.Count(outbox(t, dir), `"text":"beat"`); got != 3 {
			t.Errorf("the schedule fired %d times in three and a half minutes", got)
		}
	})
}

func TestAScheduleWaitsForItsLastRunAndMissedTimesFireOnce(t *testing.T) {
	d, _ := newDispatcher(t, "triggers: [{type: cron, cron: '* * * * *'}]", beats)
	now := time.Date(2027, 1, 4, 9, 0, 30, 0, time.UTC)
	due := d.fireSchedules(nil, now)
	wantQueued := func(after time.Duration, want int) {
		t.Helper()
		now = now.Add(after)
		due = d.fireSchedules(due, now)
		if len(d.queue) != want {
			t.Fatalf("at %v, %d runs are queued, want %d", now, len(d.queue), want)
		}
	}
	wantQueued(time.Second, 0)
	wantQueued(time.Hour, 1)
	wantQueued(time.Minute, 1) // No worker has started, so the first run has not ended.
	j := <-d.queue
	d.finish(j, j.run.Execute(j.ctx, func(engine.Event) {}))
	wantQueued(time.Second, 0)
	wantQueued(time.Minute, 1)
}

func TestAFileFiresOnceItRestsAndNotForTheSkillsOwnWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, dir := newDispatcher(t, "triggers: [{type: file, glob: 'in/**/*.md'}]", "security: {sandbox: standard}",
			"actions: [{type: export, path: in/out.md}, {type: notify, template: 'saw {{path}}'}]")
		stop := d.Start(t.Context())
		for i := range 3 {
			testkit.Write(t, dir, map[string]string{"in/sub/new.md": fmt.Sprint(1 << (4 * i)), "in/other.txt": ""})
			time.Sleep(tick)
		}
		time.Sleep(10 * quiet)
		stop()
		if got := outbox(t, dir); strings.Count(got, "saw") != 1 || !strings.Contains(got, "saw in/sub/new.md") {
			t.Errorf("the outbox has %s", got)
		}
	})
}
