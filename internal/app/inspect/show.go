package inspect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
)

// Details is all that is known of a winning skill.
type Details struct {
	Summary
	Provenance
	Metadata       model.Metadata     `json:"metadata"`
	TriggerKeyword string             `json:"trigger_keyword,omitempty"`
	Commands       []string           `json:"commands"`
	Tools          []string           `json:"tools"`
	SIP            model.Declaration  `json:"sip"`
	Fields         *model.Value       `json:"fields"`
	Size           int                `json:"size"`
	Resources      []model.Resource   `json:"resources"`
	Hashes         model.Hashes       `json:"hashes"`
	Handoffs       []model.Handoff    `json:"handoffs"`
	Consults       []string           `json:"consults"`
	Inputs         []model.Input      `json:"inputs"`
	Triggers       []triggers.Trigger `json:"triggers"`
	Phrases        []string           `json:"phrases"`
	Issues         []protocol.Issue   `json:"issues"`
	Diagnostics    []model.Diagnostic `json:"diagnostics"`
}

// findings returns what loading found in an entry's winner, and its maskings.
func findings(s *layers.Snapshot, entry *layers.Entry) []model.Diagnostic {
	return slices.Concat(entry.Skill.Diagnostics, s.Maskings(entry))
}

// Describe reads a skill and its resources. What cannot be read is among the Diagnostics.
func Describe(s *layers.Snapshot, entry *layers.Entry) Details {
	skill := entry.Skill
	d := Details{
		Summary:        summarize(entry),
		Provenance:     ProvenanceOf(s, skill),
		Metadata:       skill.Metadata,
		TriggerKeyword: skill.TriggerKeyword(),
		Commands:       skill.Commands(),
		Tools:          skill.Tools,
		SIP:            skill.SIP,
		Fields:         skill.Fields,
		Size:           skill.Size,
		Handoffs:       skill.Handoffs(),
		Consults:       skill.Consults(),
		Inputs:         skill.Inputs(),
		Triggers:       triggers.Of(skill),
		Phrases:        skill.Phrases(),
		Issues:         app.OpenIssues(s, skill.Name),
	}
	resources, err := skill.Resources()
	d.Resources = resources
	if err == nil {
		d.Hashes, err = skill.Hashes()
	}
	d.Diagnostics = findings(s, entry)
	if err != nil && !skill.Broken() {
		d.Diagnostics = append(d.Diagnostics, app.Unreadable(skill.Path, err))
	}
	return d
}

// Fact is a labelled line of Details.
type Fact struct{ Label, Text string }

// Facts returns the details that are set, for people to read. Schedules are described from the time now.
func (d Details) Facts(now time.Time) []Fact {
	var facts []Fact
	add := func(label, text string) {
		if text != "" {
			facts = append(facts, Fact{Label: label, Text: text})
		}
	}
	add("name", d.Name)
	add("plugin", d.Plugin)
	add("description", d.Description)
	add("dialect", string(d.Dialect))
	add("size", words.Count(d.Size, "byte"))
	switch {
	case d.SIP.FromManifest:
		add("domain", string(d.Domain)+" (declared in the manifest)")
	case d.GuessedDomain != "":
		g := app.Guess{Domain: d.GuessedDomain, Words: d.GuessedFrom}
		add("domain", fmt.Sprintf("none declared; %s is guessed from %s", g.Domain, g.Evidence()))
	case d.Domain == "":
		add("domain", "none declared")
	default:
		add("domain", string(d.Domain))
	}
	add("scope", d.SIP.Scope)
	var yieldsTo []string
	for _, to := range d.SIP.YieldsTo {
		yieldsTo = append(yieldsTo, string(to))
	}
	add("yields to", strings.Join(yieldsTo, ", "))
	if !d.SIP.Composable {
		add("composable", "no")
	}
	add("trigger", d.TriggerKeyword)
	if len(d.Commands) > 0 && "/"+strings.Join(d.Commands, "") != d.TriggerKeyword {
		add("commands", "/"+strings.Join(d.Commands, " /"))
	}
	add("phrases", strings.Join(d.Phrases, "; "))
	for _, h := range d.Handoffs {
		add("hands off", withDetail("to "+h.To, " when ", h.When))
	}
	for _, in := range d.Inputs {
		add("input", withDetail(fmt.Sprintf("%s (%s)", in.Name, in.Type), ": ", in.Description))
	}
	for _, t := range d.Triggers {
		add("fires on", t.Describe(now))
	}
	for _, remark := range d.Remarks {
		add("origin", remark.Text)
	}
	add("consults", strings.Join(d.Consults, ", "))
	for _, issue := range d.Issues {
		add(fmt.Sprint("issue ", issue.ID), fmt.Sprintf("%s (%s)", issue.Issue, issue.Status))
	}
	add("tools", strings.Join(d.Tools, ", "))
	add("author", d.Metadata.Author)
	add("licence", d.Metadata.License)
	add("version", d.Metadata.Version)
	add("origin", d.Metadata.Origin)
	var keys []string
	for _, field := range d.Fields.Pairs() {
		keys = append(keys, field.Key)
	}
	add("keys", strings.Join(keys, ", "))
	add("file hash", d.Hashes.File)
	add("body hash", d.Hashes.Body)
	return facts
}

// withDetail adds a detail to a text, if there is one.
func withDetail(text, joint, detail string) string {
	if detail == "" {
		return text
	}
	return text + joint + detail
}
