package dispatch

import (
	"context"
	"time"

	"skillbench/internal/format/triggers"
)

// tick is the time between two looks at the schedules and the watched files.
const tick = 250 * time.Millisecond

type schedule struct{ skill, expression string }

// keepTime fires schedules and file triggers until ctx ends.
func (d *Dispatcher) keepTime(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var due map[schedule]time.Time
	for now := time.Now(); ctx.Err() == nil; now = <-ticker.C {
		due = d.fireSchedules(due, now)
		d.scanFiles()
	}
}

// fireSchedules starts the skills that are due, and returns when each schedule is due next.
// Times that were missed fire once.
func (d *Dispatcher) fireSchedules(due map[schedule]time.Time, now time.Time) map[schedule]time.Time {
	served := d.catalog.Load()
	nextDue := map[schedule]time.Time{}
	for _, t := range served.triggers {
		next := t.Next(now, 1)
		if len(next) == 0 {
			continue
		}
		key := schedule{skill: t.Skill, expression: t.On[0]}
		nextDue[key] = next[0]
		switch at, known := due[key]; {
		case !known: // A new schedule waits for its first time.
		case now.Before(at):
			nextDue[key] = at
		case d.isActive(t.Skill):
			d.logNotRun(t.Skill, t.Kind, "its last run has not ended")
		default:
			d.startLogged(served, t.Skill, cause{signal: triggers.Signal{Kind: triggers.Cron}, caller: d.ownCaller()})
		}
	}
	return nextDue
}

func (d *Dispatcher) isActive(skill string) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.active[skill] > 0
}
