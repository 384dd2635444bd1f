package usage

import (
	"cmp"
	"slices"
	"time"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
)

// Requests is the past requests that share words with a skill, the best match first.
type Requests struct {
	Best []Request `json:"best"`
	// Matching counts all that match, of which Best has the first few.
	Matching int    `json:"matching"`
	Method   string `json:"method"`
	Notice   string `json:"notice"`
}

// Request is something that the user once asked, on one line and with its secrets hidden.
type Request struct {
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	Agent   string    `json:"agent"`
	Score   float64   `json:"score"`
	Matched []string  `json:"matched"`
	// TakenBy names the skills that were used before the user's next request.
	TakenBy []string `json:"taken_by"`
	takers  []logged
}

// Outcome says which skills took the request.
func (r Request) Outcome() string {
	if len(r.TakenBy) == 0 {
		return "no skill took it"
	}
	return words.And(r.TakenBy) + " took it"
}

// Matcher finds the past requests that share words with one skill.
type Matcher struct {
	scope  Scope
	skills []subject
	index  *rank.Index
	path   string
}

// Matcher returns the matcher for the skill with a name.
func (s Scope) Matcher(name string) Matcher {
	m := Matcher{scope: s, skills: s.skills()}
	var entries []rank.Entry
	for _, skill := range m.skills {
		entries = append(entries, skill.rankEntry())
		if skill.name == name {
			m.path = skill.path
		}
	}
	m.index = rank.NewIndex(entries)
	return m
}

// Keep reports whether a request matches. Give it to Read, which then keeps the text of no other request.
func (m Matcher) Keep(request string) bool { return m.index.StandingOf(request, m.path).Place > 0 }

// Requests returns the best of the requests in a history that was read with Keep.
func (m Matcher) Requests(h *History) *Requests {
	const most = 20
	var all []Request
	for _, seen := range m.scope.matches(m.skills) {
		for _, kept := range h.agents[seen.view.Profile].requests {
			request := *kept
			own := m.index.StandingOf(request.Text, m.path).Own
			request.Score, request.Matched = own.Score, own.Matched
			for _, taker := range request.takers {
				name := cmp.Or(taker.name, folderOf(taker.path))
				if at, isFound := seen.find(taker); isFound {
					name = m.skills[at].name
				}
				if !slices.Contains(request.TakenBy, name) {
					request.TakenBy = append(request.TakenBy, name)
				}
			}
			all = append(all, request)
		}
	}
	slices.SortStableFunc(all, func(a, b Request) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.At.Compare(a.At)) })
	return &Requests{
		Best:     slices.Clone(all[:min(len(all), most)]),
		Matching: len(all),
		Method:   "word match",
		Notice:   inspect.WordMatchNotice,
	}
}
