package composing

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/query"
	"skillbench/internal/run/judge"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Comparison is what the orders of a plan's texts say to each other. It is advice, and is not sent.
type Comparison struct {
	tension.Found
	// Rulings are those of the plan. Unlike the rest, the ones that decide something are sent.
	Rulings []sip.Ruling `json:"rulings"`
	// OrdersRead counts the orders that were read in each text, by its name.
	OrdersRead map[string]int `json:"orders_read"`
	// Foreign names the texts that do not seem to be in English, so that most of their orders were not read.
	Foreign []string `json:"not_english"`
	// Instructions are the paths of the instruction files that are on beside every stage.
	Instructions []string `json:"instruction_files"`
	// Judge is nil unless a model has been asked for more tensions.
	Judge *judge.Verdict `json:"judge,omitempty"`
	// Meetings counts the pairs of texts that were compared.
	Meetings int `json:"-"`
	// names are the keys of OrdersRead, in the order of the plan.
	names []string
	// private holds the paths of the texts that are the user's alone.
	private map[string]bool
}

// Compare compares the orders of a plan's skills with each other, and with the instruction files of an agent.
// A nil agent stands for the project's main one.
func (c *Composer) Compare(s *layers.Snapshot, plan *sip.Plan, agent *survey.Profile) Comparison {
	library, standing := c.texts(s, agent)
	comparison := Comparison{OrdersRead: map[string]int{}, Meetings: len(tension.Meetings(plan, standing...))}
	for _, file := range standing {
		comparison.Instructions = append(comparison.Instructions, file.Path)
	}
	texts := slices.Concat(MembersOf(plan), standing)
	library.ReadAll(texts)
	comparison.private = map[string]bool{}
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			continue
		}
		comparison.private[text.Path] = isPrivate(s, text)
		name, read := text.Name, library.Orders(text)
		if slices.Contains(comparison.names, name) {
			name = query.Place(s).Short(text.Path) // The user's and the project's instructions may share a name.
		}
		comparison.names = append(comparison.names, name)
		comparison.OrdersRead[name] = len(read.Orders)
		if read.IsForeign {
			comparison.Foreign = append(comparison.Foreign, name)
		}
	}
	comparison.Rulings = plan.Rulings
	comparison.Found = tension.Find(plan, standing, library)
	comparison.Tensions, comparison.Related = comparison.marked(comparison.Tensions), comparison.marked(comparison.Related)
	return comparison
}

// marked returns the pairs with their private lines marked.
func (c Comparison) marked(pairs []tension.Pair) (marked []tension.Pair) {
	for _, pair := range pairs {
		pair.Lines = slices.Clone(pair.Lines)
		for i, line := range pair.Lines {
			pair.Lines[i].IsPrivate = c.private[line.Path]
		}
		marked = append(marked, pair)
	}
	return marked
}

// texts returns the library of a snapshot's orders, and the instruction files of an agent.
func (c *Composer) texts(s *layers.Snapshot, agent *survey.Profile) (*tension.Library, []*model.Skill) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.follow(s)
	if _, isKnown := c.standing[agent]; !isKnown {
		c.standing[agent] = agents.Instructions(s, agent)
	}
	return c.orders, c.standing[agent]
}

// Coverage says how much was read and what was not, so that nobody takes the absence of tensions for agreement.
func (c Comparison) Coverage() string {
	const mostNamed = 8
	counts := make([]string, len(c.names))
	for i, name := range c.names {
		counts[i] = words.Count(c.OrdersRead[name], "order") + " in " + name
	}
	text := "Read " + words.Some(counts, mostNamed, "other text") + "."
	if len(c.Foreign) > 0 {
		text += " Only English is read, and so most orders in " + words.And(c.Foreign) + " were not compared."
	}
	if c.Meetings > tension.MostMeetings {
		text += fmt.Sprintf(" Related lines come from the first %d pairs of texts only.", tension.MostMeetings)
	}
	if c.Meetings > 0 {
		text += " Matching words misses some conflicts."
	}
	return text
}

// TensionSource says where a tension lies and what found it, as in "stage 1 · by words".
func TensionSource(t tension.Pair) string {
	parts := []string{strings.ToLower(StageTitle(t.Stage)), "by " + string(t.By)}
	if t.Stale {
		parts = append(parts, "stale")
	}
	return strings.Join(parts, " · ")
}

// IssueOf drafts the Section 10 issue that records a tension.
func IssueOf(t tension.Pair) protocol.Issue {
	return issueOn("Opposite orders ("+t.Topic.Subject().Title+")", t.Lines)
}

// issueOn quotes two lines. The protocol is shared, and sent with its issues, so neither an instruction file nor a
// private skill is quoted.
func issueOn(title string, lines []tension.Line) protocol.Issue {
	var names, quotations []string
	for _, line := range lines {
		if line.IsInstructions {
			quotations = append(quotations, "the user's standing instructions have a line of their own on this")
			continue
		}
		names = append(names, line.Skill)
		says := "says “" + secrets.RedactTyped(line.Text) + "”"
		if line.IsPrivate {
			says = "has a line on this"
		}
		quotation := fmt.Sprintf("%s %s (%s:%d)", line.Skill, says, filepath.Base(line.Path), line.Line)
		quotations = append(quotations, quotation)
	}
	return protocol.Issue{
		Skill:  strings.Join(names, ", "),
		Issue:  title + ": " + strings.Join(quotations, ", but "),
		Status: protocol.Open,
	}
}
