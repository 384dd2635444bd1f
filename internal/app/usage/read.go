// Package usage says how often the agents' own logs show each skill as used, and why one never is.
// The logs are private: they are read only by Read, and only counts are kept unless requests are asked for.
package usage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/survey"
)

// History is what the logs of some agents hold. It does not change once it is read.
type History struct {
	agents map[*survey.Profile]*agentHistory
}

// agentHistory is what one agent's logs hold.
type agentHistory struct {
	period        logs.Period
	logs, skipped int
	failures      []error
	tallies       map[logged]*tally
	// listings counts the sessions that logged what they offered.
	listings int
	requests []*Request
}

// logged is how a log refers to a skill: by its name, or else by its file.
type logged struct{ name, path string }

type tally struct {
	typed, chosen int
	// offered counts sessions, and bare those of them in which the skill had no description.
	offered, bare int
	last          time.Time
}

// Read streams the logs of the views' agents.
func Read(ctx context.Context, views []*survey.View, options logs.Options) (*History, error) {
	var all []*logs.File
	files := make([][]*logs.File, len(views))
	for i, view := range views {
		files[i] = agents.LogsOf(view.Profile).Find(view)
		all = append(all, files[i]...)
	}
	if err := logs.Scan(ctx, all, options); err != nil {
		return nil, err
	}
	history := &History{agents: map[*survey.Profile]*agentHistory{}}
	for i, view := range views {
		history.agents[view.Profile] = count(view.Profile, files[i])
	}
	return history, nil
}

// identity tells an event from others. An agent repeats an event within its session, and copies it with its time into
// a session that is forked or renamed, so each event has one identity of either sort.
type identity struct {
	kind        logs.Kind
	id, session string
	at          int64
	skill       logged
}

type identities map[identity]bool

// isRepeat notes an event, and reports whether it was noted before.
func (seen identities) isRepeat(event logs.Event, session string) bool {
	inTime := identity{kind: event.Kind, id: event.ID, skill: logged{name: event.Skill, path: event.Path}}
	inSession := inTime
	inTime.at, inSession.session = event.At.UnixMilli(), session
	isRepeat := seen[inTime] || event.ID != "" && seen[inSession]
	seen[inTime], seen[inSession] = true, true
	return isRepeat
}

func count(agent *survey.Profile, files []*logs.File) *agentHistory {
	h := &agentHistory{tallies: map[logged]*tally{}}
	seen := identities{}
	offers := map[string][]logs.Event{}
	for _, file := range files {
		h.period.Include(file.Period.From, file.Period.To)
		h.skipped += file.Skipped
		if file.Err != nil {
			h.failures = append(h.failures, file.Err)
		} else {
			h.logs++
		}
		session := file.Path
		var request *Request
		for _, event := range file.Events {
			session = cmp.Or(event.Session, session)
			switch {
			case event.Kind == logs.Started || seen.isRepeat(event, session):
			case event.Kind == logs.Listed:
				offers[session] = append(offers[session], event)
			case event.Kind == logs.Asked:
				request = &Request{Text: event.Text, At: event.At, Agent: agent.ID}
				if event.Text != "" {
					h.requests = append(h.requests, request)
				}
			default:
				h.countUse(event, request)
			}
		}
	}
	for _, listings := range offers {
		h.listings++
		h.countOffers(listings)
	}
	return h
}

func (h *agentHistory) tallyOf(skill logged) *tally {
	if h.tallies[skill] == nil {
		h.tallies[skill] = &tally{}
	}
	return h.tallies[skill]
}

// countUse counts a typed or chosen skill, which took the request if there is one.
func (h *agentHistory) countUse(event logs.Event, request *Request) {
	skill := logged{name: event.Skill, path: event.Path}
	use := tally{chosen: 1, last: event.At}
	if event.Kind == logs.Typed {
		use.typed, use.chosen = 1, 0
	}
	h.tallyOf(skill).add(use)
	if request != nil && !slices.Contains(request.takers, skill) {
		request.takers = append(request.takers, skill)
	}
}

// countOffers counts each skill once for all the listings of one session.
func (h *agentHistory) countOffers(listings []logs.Event) {
	isDescribed := map[string]bool{}
	for _, listing := range listings {
		for _, name := range listing.Bare {
			isDescribed[name] = false
		}
	}
	for _, listing := range listings {
		for _, name := range listing.Described {
			isDescribed[name] = true
		}
	}
	for name, hasDescription := range isDescribed {
		t := h.tallyOf(logged{name: name})
		t.offered++
		if !hasDescription {
			t.bare++
		}
	}
}

func (t *tally) add(other tally) {
	t.typed += other.typed
	t.chosen += other.chosen
	t.offered += other.offered
	t.bare += other.bare
	if other.last.After(t.last) {
		t.last = other.last
	}
}

// isKnown reports whether the logs cover any time at all.
func (h *agentHistory) isKnown() bool { return !h.period.From.IsZero() }
