// Package usage says how often the agents' own logs show each skill as used, and why one never is.
// The logs are private: they are read only by Read, and only counts are kept unless requests are asked for.
package usage

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"time"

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
	// listings counts the catalogs that were logged.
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
	history := &History{agents: map[*survey.Profile]*agentHistory{}}
	counters := map[*logs.Format]*counter{}
	var files []*logs.File
	for _, view := range views {
		format := view.Profile.Logs
		counters[format] = newCounter(view.Profile)
		history.agents[view.Profile] = counters[format].agentHistory
		files = append(files, format.Find(view.AgentHome())...)
	}
	take := func(file *logs.File, event logs.Event) { counters[file.Format].take(file, event) }
	if err := logs.Scan(ctx, files, options, take); err != nil {
		return nil, err
	}
	for _, file := range files {
		counters[file.Format].add(file)
	}
	return history, nil
}

func (h *agentHistory) add(file *logs.File) {
	h.period.Include(file.Period.From, file.Period.To)
	h.skipped += file.Skipped
	if file.Err != nil {
		h.failures = append(h.failures, file.Err)
	} else {
		h.logs++
	}
}

// counter makes one agent's history from its events.
type counter struct {
	*agentHistory
	agent *survey.Profile
	// The maps hold hashes of identities, since there may be a million. The value in offers is whether the skill
	// had a description.
	seed         maphash.Seed
	seen, offers map[uint64]bool
	// These are of the log that is being read. The request is the user's latest.
	file    *logs.File
	session string
	request *Request
}

// identity tells an event from others.
type identity struct {
	kind        logs.Kind
	id, session string
	at          int64
	skill       logged
}

func newCounter(agent *survey.Profile) *counter {
	return &counter{
		agentHistory: &agentHistory{tallies: map[logged]*tally{}},
		agent:        agent,
		seed:         maphash.MakeSeed(),
		seen:         map[uint64]bool{},
		offers:       map[uint64]bool{},
	}
}

func (c *counter) take(file *logs.File, event logs.Event) {
	if file != c.file {
		c.file, c.session, c.request = file, file.Path, nil
	}
	c.session = cmp.Or(event.Session, c.session)
	switch {
	case event.Kind == logs.Started || c.isRepeat(event):
	case event.Kind == logs.Listed:
		c.listings++
		for _, name := range event.Described {
			c.countOffer(name, true)
		}
		for _, name := range event.Bare {
			c.countOffer(name, false)
		}
	case event.Kind == logs.Asked:
		c.request = &Request{Text: event.Text, At: event.At, Agent: c.agent.ID}
		if event.Text != "" {
			c.requests = append(c.requests, c.request)
		}
	default:
		c.countUse(event, c.request)
	}
}

// isRepeat notes an event, and reports whether it was noted before. An agent repeats an event within its session,
// and copies it with its time into a session that is forked or renamed.
func (c *counter) isRepeat(event logs.Event) bool {
	inTime := identity{kind: event.Kind, id: event.ID, skill: logged{name: event.Skill, path: event.Path}}
	inSession := inTime
	inTime.at, inSession.session = event.At.UnixMilli(), c.session
	byTime, bySession := maphash.Comparable(c.seed, inTime), maphash.Comparable(c.seed, inSession)
	isRepeat := c.seen[byTime] || event.ID != "" && c.seen[bySession]
	c.seen[byTime], c.seen[bySession] = true, true
	return isRepeat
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

// countOffer counts a skill once for all the listings of one session.
func (c *counter) countOffer(name string, isDescribed bool) {
	skill := logged{name: name}
	key := maphash.Comparable(c.seed, identity{session: c.session, skill: skill})
	wasDescribed, wasOffered := c.offers[key]
	c.offers[key] = wasDescribed || isDescribed
	t := c.tallyOf(skill)
	if !wasOffered {
		t.offered++
		t.bare++
	}
	if isDescribed && !wasDescribed {
		t.bare--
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
