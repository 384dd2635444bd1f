package serve

import (
	"context"
	"time"

	"skillbench/internal/format/triggers"
	"skillbench/internal/run/settings"
)

// ownCaller stands for the user, who started the server.
func (s *Server) ownCaller() caller {
	return caller{Token: settings.Token{Archetype: s.Order.Archetype}}
}

// keepTime fires schedules and looks at files. Times that were missed fire once.
func (s *Server) keepTime(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	due := map[[2]string]time.Time{}
	for now := time.Now(); ctx.Err() == nil; now = <-ticker.C {
		served, before := s.catalog.Load(), due
		due = map[[2]string]time.Time{}
		for _, t := range served.triggers {
			next := t.Next(now, 1)
			if len(next) == 0 {
				continue
			}
			key := [2]string{t.Skill, t.On[0]}
			at, known := before[key]
			due[key] = next[0]
			if known && now.Before(at) {
				due[key] = at
			} else if known && s.isActive(t.Skill) {
				s.Logger.Warn("not run", "skill", t.Skill, "trigger", t.Kind, "reason", "its last run has not ended")
			} else if known {
				s.startLogged(served, t.Skill, cause{Signal: triggers.Signal{Kind: triggers.Cron}, caller: s.ownCaller()})
			}
		}
		s.scanFiles()
	}
}

func (s *Server) isActive(skill string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.active[skill] > 0
}
