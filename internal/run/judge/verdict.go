package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/model"
)

// Verdict is what a model has said about the skills of a plan.
type Verdict struct {
	ask.Choice
	// Usage is what the answer took when it was given.
	llm.Usage
	// Kept is set if the answer is from an earlier call, and Stale if a skill has changed since then.
	Kept  bool `json:"kept"`
	Stale bool `json:"stale"`
	// Found counts the tensions that hold in this plan, and Dropped those whose quotations are not in the files.
	Found    int            `json:"found"`
	Dropped  int            `json:"dropped"`
	Tensions []tension.Pair `json:"-"`
}

// String returns the verdict as sentences for people.
func (v *Verdict) String() string {
	who := "The model " + v.Model
	if agent, err := agents.ProfileOf(v.Runtime); err == nil && agent.ID == v.Runtime {
		who = agent.Name
	}
	text := fmt.Sprintf("%s found %s", who, words.Count(v.Found, "tension"))
	switch {
	case v.Stale:
		text += ", but its answer is stale: a skill has changed since."
	case v.Kept:
		text += ". This is its earlier answer, so nothing was sent."
	default:
		text += fmt.Sprintf(", for %s in and %s out.", words.Count(v.In, "token"), words.Number(v.Out))
	}
	if v.Dropped > 0 {
		text += fmt.Sprintf(" Dropped %d more, because the quoted lines are not in the skills' files.", v.Dropped)
	}
	return text
}

func (c *Case) verdictOf(r record) *Verdict {
	v := &Verdict{Choice: r.Choice, Usage: r.Usage, Kept: true, Stale: r.Texts != c.textsHash()}
	meetings, referee := tension.Meetings(c.plan), tension.NewReferee(c.plan)
	for _, said := range r.Claims {
		meeting, lines, checks := c.check(said, meetings)
		if !checks {
			v.Dropped++
			continue
		}
		subject := said.subject()
		found := tension.Pair{
			Topic:   subject.Topic,
			By:      tension.ByModel,
			Lines:   lines,
			Stage:   meeting.Stage,
			Why:     words.Excerpt(secrets.Redact(said.Why), longestWhy),
			Stale:   v.Stale,
			Outcome: referee.Rule(meeting, subject.Domain),
		}
		if (meeting.Stage != 0 || subject.InOutput) && !slices.ContainsFunc(v.Tensions, found.Repeats) {
			v.Tensions = append(v.Tensions, found)
		}
	}
	v.Found = len(v.Tensions)
	return v
}

// The limits of a model's own words, in characters.
const (
	longestTopic = 40
	longestWhy   = 400
)

// subject describes a claim's topic. Only for a topic of the model's own does the model choose the domain.
func (said claim) subject() tension.Subject {
	topic := tension.Topic(cmp.Or(words.Excerpt(strings.ToLower(said.Topic), longestTopic), "other"))
	subject := topic.Subject()
	if subject.Domain == "" {
		subject.InOutput = said.InOutput
		if domain := model.Domain(strings.ToLower(said.Domain)); domain.Known() {
			subject.Domain = domain
		}
	}
	return subject
}

// check finds a claim's two quotations in the files of two skills, and returns them in the order of the plan.
func (c *Case) check(said claim, meetings []tension.Meeting) (tension.Meeting, []tension.Line, bool) {
	if len(said.Lines) != 2 {
		return tension.Meeting{}, nil, false
	}
	for _, meeting := range meetings {
		first, second := said.Lines[0], said.Lines[1]
		if first.Skill != meeting.First.Skill.Name {
			first, second = second, first
		}
		if first.Skill == meeting.First.Skill.Name && second.Skill == meeting.Second.Skill.Name {
			a, hasFirst := c.locate(first)
			b, hasSecond := c.locate(second)
			return meeting, []tension.Line{a, b}, hasFirst && hasSecond
		}
	}
	return tension.Meeting{}, nil, false
}

const emphasis = "*`"

// withoutMarkup drops what may differ between a quotation and its file: spacing, emphasis and backticks. It also
// returns where in the text each remaining byte was.
func withoutMarkup(text string) (bare string, offsets []int) {
	var kept []byte
	for i := range len(text) {
		if strings.IndexByte(emphasis+" \t\r\n", text[i]) < 0 {
			kept, offsets = append(kept, text[i]), append(offsets, i)
		}
	}
	return string(kept), offsets
}

// shortestQuotation, in bytes, keeps a scrap that any file holds from passing as a quotation.
const shortestQuotation = 6

// locate finds a quotation in its file, and returns it in the file's own spelling.
func (c *Case) locate(q quotation) (tension.Line, bool) {
	f := c.files[slices.IndexFunc(c.files, func(f file) bool { return f.Name == q.Skill })]
	wanted, _ := withoutMarkup(q.Text)
	text, offsets := withoutMarkup(f.Text)
	at := strings.Index(text, wanted)
	if at < 0 || len(wanted) < shortestQuotation {
		return tension.Line{}, false
	}
	start := len(strings.TrimRight(f.Text[:offsets[at]], emphasis))
	end := len(f.Text) - len(strings.TrimLeft(f.Text[offsets[at+len(wanted)-1]+1:], emphasis))
	return tension.Line{
		Skill: f.Name,
		Path:  f.path,
		Line:  1 + strings.Count(f.Text[:start], "\n"),
		Text:  words.OneLine(secrets.Redact(f.Text)[start:end]),
	}, true
}
