package app

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/words"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/query"
	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
)

// Copy is where one copy of a skill lies.
type Copy struct {
	Layer string `json:"layer"`
	Root  string `json:"root"`
	Path  string `json:"path"`
}

// Masked is a copy that lost, and why.
type Masked struct {
	Copy
	Reason string `json:"reason"`
	// SameFile is set if the two skill files have the same bytes. Their resources may differ.
	SameFile bool `json:"same_file"`
}

// Summary is a row of the list.
type Summary struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Domain      model.Domain `json:"domain"`
	Copy
	Dialect model.Dialect `json:"dialect,omitempty"`
	Broken  bool          `json:"broken"`
	Masked  []Masked      `json:"masked"`
}

// Listing is every skill that wins.
type Listing struct {
	Skills      []Summary          `json:"skills"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	Roots       []layers.Root      `json:"roots"`
	Manifest    string             `json:"manifest,omitempty"`
}

func copyOf(c layers.Copy) Copy { return Copy{string(c.Layer), c.Root, c.Skill.Path} }

// Summarize describes one entry.
func Summarize(entry *layers.Entry) Summary {
	skill := entry.Skill
	summary := Summary{skill.Name, skill.Description, skill.SIP.Domain, copyOf(entry.Copy), skill.Dialect, skill.Broken(), nil}
	for _, loser := range entry.Masked {
		summary.Masked = append(summary.Masked, Masked{copyOf(loser), entry.Beats(loser), skill.SameText(loser.Skill)})
	}
	return summary
}

// List describes a whole snapshot.
func List(s *layers.Snapshot) Listing {
	listing := Listing{Skills: make([]Summary, len(s.Entries())), Diagnostics: s.Diagnostics(), Roots: s.Roots()}
	for i, entry := range s.Entries() {
		listing.Skills[i] = Summarize(entry)
	}
	if m := s.Manifest(); m != nil {
		listing.Manifest = m.Path
	}
	return listing
}

// Details is all that is known of a winning skill.
type Details struct {
	Summary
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

// Findings returns what loading found in an entry's winner, and its maskings.
func Findings(s *layers.Snapshot, entry *layers.Entry) []model.Diagnostic {
	return slices.Concat(entry.Skill.Diagnostics, s.Maskings(entry))
}

// Describe reads a skill and its resources. What cannot be read is among the Diagnostics.
func Describe(s *layers.Snapshot, entry *layers.Entry) Details {
	skill := entry.Skill
	d := Details{Summary: Summarize(entry), Metadata: skill.Metadata, TriggerKeyword: skill.TriggerKeyword(), Commands: skill.Commands(),
		Tools: skill.Tools, SIP: skill.SIP, Fields: skill.Fields, Size: skill.Size,
		Handoffs: skill.Handoffs(), Consults: skill.Consults(), Phrases: skill.Phrases(), Inputs: skill.Inputs(), Triggers: triggers.Of(skill), Issues: openIssues(s, skill.Name)}
	resources, err := skill.Resources()
	d.Resources = resources
	if err == nil {
		d.Hashes, err = skill.Hashes()
	}
	d.Diagnostics = Findings(s, entry)
	if err != nil && !skill.Broken() {
		d.Diagnostics = append(d.Diagnostics, model.Diagnostic{Path: skill.Path, Severity: model.Error, Rule: "file-unreadable", Message: err.Error()})
	}
	return d
}

// Fact is a labelled line of Details.
type Fact struct{ Label, Text string }

// Facts returns the details that are set, for people to read.
func (d Details) Facts() []Fact {
	var facts []Fact
	add := func(label, text string) {
		if text != "" {
			facts = append(facts, Fact{label, text})
		}
	}
	add("name", d.Name)
	add("description", d.Description)
	add("dialect", string(d.Dialect))
	add("size", words.Count(d.Size, "byte"))
	switch {
	case d.SIP.FromManifest:
		add("domain", string(d.Domain)+" (declared in the manifest)")
	case d.Domain == "":
		add("domain", "none declared, so its conflicts cannot be checked")
	default:
		add("domain", string(d.Domain))
	}
	add("scope", d.SIP.Scope)
	add("yields to", strings.ReplaceAll(strings.Trim(fmt.Sprint(d.SIP.YieldsTo), "[]"), " ", ", "))
	if !d.SIP.Composable {
		add("composable", "no")
	}
	add("trigger", d.TriggerKeyword)
	if len(d.Commands) > 0 && "/"+strings.Join(d.Commands, "") != d.TriggerKeyword {
		add("commands", "/"+strings.Join(d.Commands, " /"))
	}
	add("phrases", strings.Join(d.Phrases, "; "))
	for _, h := range d.Handoffs {
		add("hands off", strings.TrimSuffix("to "+h.To+" when "+h.When, " when "))
	}
	for _, in := range d.Inputs {
		add("input", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", in.Name, in.Type, in.Description), ": "))
	}
	for _, t := range d.Triggers {
		add("fires on", t.Describe(time.Now()))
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

// Triggers returns those of every winning skill.
func Triggers(s *layers.Snapshot) (all []triggers.Trigger) {
	for _, skill := range query.Invocable(s) {
		all = append(all, triggers.Of(skill)...)
	}
	return all
}
