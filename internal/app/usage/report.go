package usage

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/layers"
)

// Report is how often each skill was used, the most used first.
type Report struct {
	// From and To are the period that the logs cover. Without logs they are null, and every count is unknown.
	From   *time.Time `json:"from"`
	To     *time.Time `json:"to"`
	Skills []Skill    `json:"skills"`
	Logs   int        `json:"logs"`
	// Skipped counts the rows that were cut, too long, of an unknown type, or not of the expected form.
	Skipped int `json:"skipped"`
	// Notes say what was not read, and what the logs cannot show.
	Notes []string `json:"notes"`
	// Requests is there only if it was asked for.
	Requests *Requests `json:"requests,omitempty"`
}

// Skill is the use of one skill in all agents, and in each whose logs were read.
type Skill struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Counts
	Agents []InAgent `json:"agents"`
}

// InAgent is the use of a skill in one agent.
type InAgent struct {
	Agent string `json:"agent"`
	Counts
}

// Counts is how a skill fared.
type Counts struct {
	Typed  int `json:"typed"`
	Chosen int `json:"chosen"`
	// Offered counts the sessions whose catalog listed the skill.
	Offered int `json:"offered"`
	// OfferedIsKnown is unset if the logs hold no catalog, so that an Offered of 0 says nothing.
	OfferedIsKnown bool       `json:"offered_is_known"`
	LastUsed       *time.Time `json:"last_used"`
	// Cause and Reason say why the skill was not used. They are empty if it was.
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
}

// Uses returns how often the skill was typed or chosen.
func (c Counts) Uses() int { return c.Typed + c.Chosen }

// LastUse returns the day of the last use, for people to read.
func (c Counts) LastUse() string {
	switch {
	case c.LastUsed != nil:
		return c.LastUsed.Local().Format(time.DateOnly)
	case c.Cause == Unknown || c.Uses() > 0:
		return string(Unknown)
	}
	return "not in this period"
}

func countsOf(t tally) Counts {
	return Counts{Typed: t.typed, Chosen: t.chosen, Offered: t.offered, LastUsed: timeOrNil(t.last)}
}

func timeOrNil(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return &at
}

// Period returns a sentence on what the report covers.
func (r Report) Period() string {
	text := "The period and the usage are unknown, because no logs were found"
	if r.From != nil {
		const layout = "2006-01-02 15:04"
		from, to := r.From.Local().Format(layout), r.To.Local().Format(layout)
		text = fmt.Sprintf("From %s to %s, in %s", from, to, words.Count(r.Logs, "log"))
	} else if r.Logs > 0 {
		text = "The period and the usage are unknown, because no row of the logs could be read"
	}
	if r.Skipped > 0 {
		text += "; skipped " + words.Count(r.Skipped, "cut or unknown row")
	}
	return text + "."
}

// Scope is the skills and the agents that a report is about.
type Scope struct {
	Snapshot *layers.Snapshot
	Survey   *survey.Survey
	// Agent, if it is set, is the only agent of the survey that counts.
	Agent *survey.Profile
}

// Report sets the history beside what each agent makes of the skills today. It reads no log.
func (h *History) Report(scope Scope) Report {
	var report Report
	var period logs.Period
	skills := scope.skills()
	totals := make([]tally, len(skills))
	report.Skills = make([]Skill, len(skills))
	// unseenIn holds for each skill the agents that load it, and whose logs say nothing.
	unseenIn := make([][]string, len(skills))
	// mayBeOffered is set for a skill that an agent loads whose logs hold no catalog.
	mayBeOffered := make([]bool, len(skills))
	hasListings := false
	for _, seen := range scope.matches(skills) {
		agent, past := seen.view.Profile, h.agents[seen.view.Profile]
		report.Logs += past.logs
		report.Skipped += past.skipped
		report.Notes = append(report.Notes, past.notes(agent)...)
		period.Include(past.period.From, past.period.To)
		hasListings = hasListings || past.listings > 0
		for i, t := range seen.tallies(past) {
			isLoaded := seen.copies[i] != nil && !seen.copies[i].IsDropped()
			if !past.isKnown() {
				if isLoaded {
					unseenIn[i] = append(unseenIn[i], agent.Name)
				}
				continue
			}
			counts := countsOf(t)
			counts.OfferedIsKnown = past.listings > 0
			mayBeOffered[i] = mayBeOffered[i] || isLoaded && !counts.OfferedIsKnown
			if counts.Uses() == 0 {
				counts.Cause, counts.Reason = causeOf(seen.view, seen.copies[i], t, past.listings)
			}
			totals[i].add(t)
			report.Skills[i].Agents = append(report.Skills[i].Agents, InAgent{Agent: agent.ID, Counts: counts})
		}
	}
	for i := range report.Skills {
		skill := &report.Skills[i]
		skill.Name, skill.Path, skill.Counts = skills[i].name, skills[i].path, countsOf(totals[i])
		skill.OfferedIsKnown = skill.Offered > 0 || hasListings && !mayBeOffered[i]
		if skill.Uses() == 0 {
			skill.Cause, skill.Reason = mainCause(skill.Agents, unseenIn[i])
		}
	}
	slices.SortStableFunc(report.Skills, func(a, b Skill) int {
		return cmp.Or(b.Uses()-a.Uses(), cmp.Compare(a.Name, b.Name))
	})
	report.From, report.To = timeOrNil(period.From), timeOrNil(period.To)
	if report.From != nil {
		const note = "The logs are those of all your projects, and skills of one name count as one."
		report.Notes = append(report.Notes, note)
	}
	return report
}

// Find returns the use of the skill with a name.
func (r Report) Find(name string) (Skill, bool) {
	at := slices.IndexFunc(r.Skills, func(skill Skill) bool { return skill.Name == name })
	if at < 0 {
		return Skill{}, false
	}
	return r.Skills[at], true
}

func (h *agentHistory) notes(agent *survey.Profile) (notes []string) {
	if format := agent.Logs; format.Caveat != "" && (h.isKnown() || format.Folders == nil) {
		notes = append(notes, format.Caveat)
	}
	if len(h.failures) > 0 {
		const format = "%s of %s could not be read, so the counts may be too low: %v."
		notes = append(notes, fmt.Sprintf(format, words.Count(len(h.failures), "log"), agent.Name, h.failures[0]))
	}
	return notes
}
