package engine

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/encode"
	"skillbench/internal/llm"
	"skillbench/internal/template"
	"skillbench/internal/textfile"
	"skillbench/internal/userdirs"
	"skillbench/model"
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
	return measures{o.Status, o.Status == Succeeded, o.Milliseconds, o.Usage, o.Cost}
}

func (r *Run) line(kind string) record { return record{formatVersion, kind, r.ID, time.Now().UTC()} }

// Accept begins the record, so that a run which is killed, or never gets its turn, still has one.
func (r *Run) Accept() error {
	if r.accepted {
		return nil
	}
	var skills []string
	for _, need := range r.needs {
		skills = append(skills, need.Skill)
	}
	err := r.appendLine("runs", r.ID+".jsonl", encode.JSON(struct {
		record
		Trigger string   `json:"trigger"`
		Skills  []string `json:"skills"`
	}{r.line("accepted"), cmp.Or(r.order.Trigger, "manual"), skills}))
	r.accepted = err == nil
	return err
}

func (t *turn) recordSkill(skill *model.Skill) error {
	telemetry, extra := skill.IR().Get("telemetry"), template.Scope{}
	redacted := telemetry.Get("redact_in_mode_c").Strings()
	known := template.Scope{"user_id": encode.JSON(cmp.Or(t.getenv("USER"), t.getenv("USERNAME"))), "archetype_id": encode.JSON(t.order.Archetype)}
	maps.Copy(known, t.scope)
	for _, name := range slices.Concat(telemetry.Get("always_emit").Strings(), telemetry.Get("extra").Strings()) {
		if value := known[name]; value != nil && slices.Contains(redacted, name) {
			extra[name] = encode.JSON(hiddenMark)
		} else if value != nil {
			extra[name] = value
		}
	}
	contents, _ := skill.Contents() // it is pinned
	return t.appendLine("runs", t.ID+".jsonl", encode.JSON(struct {
		record
		ID      string `json:"skill_id"`
		Release string `json:"skill_version"`
		Hash    string `json:"skill_sha256"`
		Runtime string `json:"runtime,omitempty"`
		Model   string `json:"model,omitempty"`
		measures
		Extra template.Scope `json:"extra"`
	}{t.line("skill"), cmp.Or(skill.ID(), skill.Name), skill.Metadata.Version, textfile.Hash(contents.Data), t.summary.Runtime, t.summary.Model, measuresOf(t.summary.Outcome), extra}))
}

func (r *Run) recordEnd() error {
	if !r.accepted {
		return nil
	}
	return r.appendLine("runs", r.ID+".jsonl", encode.JSON(struct {
		record
		measures
	}{r.line("ended"), measuresOf(r.result.Outcome)}))
}

// appendLine writes a line in one piece, so that those of several runs do not mix.
func (r *Run) appendLine(kind, name string, line []byte) error {
	if r.order.DryRun {
		return nil
	}
	dir, err := userdirs.State(r.getenv, kind)
	if err != nil {
		return err
	}
	var file *os.File
	if err = os.MkdirAll(dir, 0o700); err == nil {
		file, err = os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if err == nil {
		_, err = file.WriteString(r.secrets.hide(string(line)) + "\n")
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot keep the %s (%w); free some space, or set XDG_STATE_HOME", kind, err)
	}
	return nil
}
