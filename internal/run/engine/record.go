package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/template"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

// formatVersion is that of records, outbox entries and capsules.
const formatVersion = 1

// record is what every line of a run's record has. No line holds a prompt, an output or an error's text,
// any of which could repeat a value that must be redacted.
type record struct {
	Version int       `json:"version"`
	Type    string    `json:"type"`
	Run     string    `json:"run"`
	Time    time.Time `json:"time"`
}

type measures struct {
	Status  Status `json:"status"`
	Success bool   `json:"success"`
	Latency int64  `json:"latency_ms"`
	llm.Usage
	Cost *float64 `json:"cost_usd_estimate,omitempty"`
}

func measuresOf(o Outcome) measures {
	return measures{
		Status:  o.Status,
		Success: o.Status == Succeeded,
		Latency: o.Milliseconds,
		Usage:   o.Usage,
		Cost:    o.Cost,
	}
}

// Owner is whom a server runs a skill for.
type Owner struct {
	// Token is the name of the variable that holds the caller's token, or "" if no token started the run.
	Token     string `json:"token,omitempty"`
	Archetype string `json:"archetype,omitempty"`
}

const manualTrigger = "manual"

// acceptedLine begins a record. Only a server's runs have an expression and an owner.
type acceptedLine struct {
	record
	Trigger    string   `json:"trigger"`
	Skills     []string `json:"skills"`
	Expression string   `json:"expression,omitempty"`
	Owner      *Owner   `json:"owner,omitempty"`
}

type skillLine struct {
	record
	ID      string `json:"skill_id"`
	Release string `json:"skill_version"`
	Hash    string `json:"skill_sha256"`
	Runtime string `json:"runtime,omitempty"`
	Model   string `json:"model,omitempty"`
	measures
	Extra template.Scope `json:"extra"`
}

type endedLine struct {
	record
	measures
}

func (r *Run) line(kind string) record {
	return record{Version: formatVersion, Type: kind, Run: r.ID, Time: time.Now().UTC()}
}

// Accept begins the record, so that a run which is killed, or never gets its turn, still has one.
func (r *Run) Accept() error { return r.accept(acceptedLine{}) }

// AcceptFor is Accept for a server, which must know after a restart whose run it was.
// The order's text is recorded, so it must be no more than the call of a skill.
func (r *Run) AcceptFor(owner Owner) error {
	return r.accept(acceptedLine{Expression: r.order.Text, Owner: &owner})
}

func (r *Run) accept(line acceptedLine) error {
	if r.accepted {
		return nil
	}
	line.record, line.Trigger = r.line("accepted"), cmp.Or(r.order.Trigger, manualTrigger)
	for _, need := range r.needs {
		line.Skills = append(line.Skills, need.Skill)
	}
	err := r.appendLine("runs", r.ID+".jsonl", encode.JSON(line))
	r.accepted = err == nil
	return err
}

func (t *turn) recordSkill(m *member) error {
	r, skill := t.run, m.skill
	known := template.Scope{
		"user_id":      encode.JSON(cmp.Or(r.getenv("USER"), r.getenv("USERNAME"))),
		"archetype_id": encode.JSON(r.order.Archetype),
	}
	maps.Copy(known, t.scope)
	extra := template.Scope{}
	for _, name := range m.spec.Telemetry.Emitted {
		if value := known[name]; value != nil && slices.Contains(m.spec.Telemetry.Redacted, name) {
			extra[name] = encode.JSON(ask.HiddenMark)
		} else if value != nil {
			extra[name] = value
		}
	}
	contents, _ := skill.Contents() // The skill is pinned.
	return r.appendLine("runs", r.ID+".jsonl", encode.JSON(skillLine{
		record:   r.line("skill"),
		ID:       cmp.Or(skill.ID(), skill.Name),
		Release:  skill.Metadata.Version,
		Hash:     textfile.Hash(contents.Data),
		Runtime:  t.summary.Runtime,
		Model:    t.summary.Model,
		measures: measuresOf(t.summary.Outcome),
		Extra:    extra,
	}))
}

func (r *Run) recordEnd() error {
	if !r.accepted {
		return nil
	}
	line := endedLine{record: r.line("ended"), measures: measuresOf(r.result.Outcome)}
	return r.appendLine("runs", r.ID+".jsonl", encode.JSON(line))
}

// appendLine adds a line to a file of the user's state. Kind is the name of its folder.
func (r *Run) appendLine(kind, name string, line []byte) error {
	dir, err := paths.StateDir(r.getenv, kind)
	if err != nil && !r.order.DryRun { // A dry run needs no HOME.
		return err
	}
	if err := r.effects.Append(filepath.Join(dir, name), r.keys.Hide(string(line))); err != nil {
		return fmt.Errorf("cannot keep the %s (%w); free some space, or set XDG_STATE_HOME", kind, err)
	}
	return nil
}
