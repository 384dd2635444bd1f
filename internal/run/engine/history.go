package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/sip"
)

// Record is what was kept of a run.
type Record struct {
	accepted acceptedLine
	skills   []skillLine
	ended    *endedLine
}

// ReadRecord reads the record of a run. The error is fs.ErrNotExist if no run has that id.
func ReadRecord(getenv func(string) string, id string) (*Record, error) {
	const letters, longestID = "0123456789abcdefghijklmnopqrstuvwxyzTZ-", 64
	if strings.Trim(id, letters) != "" || len(id) > longestID {
		return nil, fs.ErrNotExist
	}
	dir, err := paths.StateDir(getenv, "runs")
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, id+".jsonl"))
	if err != nil {
		return nil, err
	}
	var kept Record
	for line := range bytes.Lines(data) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // the writer was killed, or is still writing
		}
		if err := kept.add(line); err != nil {
			return nil, fmt.Errorf("cannot read the record of the run %s: %w", id, err)
		}
	}
	if kept.accepted.Run != id {
		return nil, fs.ErrNotExist
	}
	return &kept, nil
}

func (r *Record) add(line []byte) error {
	var head record
	if err := json.Unmarshal(line, &head); err != nil {
		return err
	}
	if head.Version != formatVersion {
		return fmt.Errorf("it has version %d, and this skillbench reads version %d", head.Version, formatVersion)
	}
	switch head.Type {
	case "accepted":
		return json.Unmarshal(line, &r.accepted)
	case "skill":
		r.skills = append(r.skills, skillLine{})
		return json.Unmarshal(line, &r.skills[len(r.skills)-1])
	case "ended":
		return json.Unmarshal(line, &r.ended)
	}
	return nil
}

// Manual reports whether the run was started by hand, and not by a server.
func (r *Record) Manual() bool { return r.accepted.Trigger == manualTrigger }

// Owner returns whom a server ran it for, or nil if the record does not say.
func (r *Record) Owner() *Owner { return r.accepted.Owner }

// Result returns as much of the run's result as a record holds: no output, no events and no cause of a failure.
func (r *Record) Result() Result {
	result := Pending(r.accepted.Run, r.accepted.Expression, Failed)
	if result.Expression == "" && len(r.accepted.Skills) > 0 {
		result.Expression = sip.Call{Name: r.accepted.Skills[0]}.String()
	}
	for _, line := range r.skills {
		result.Stages = append(result.Stages, StageResult{
			Skills:  []string{line.ID},
			Runtime: line.Runtime,
			Model:   line.Model,
			Outcome: line.outcome(),
		})
	}
	if r.ended == nil {
		result.Error = "the record of this run is unfinished: its server was killed, " +
			"or another server is still running it"
	} else {
		result.Outcome = r.ended.outcome()
	}
	return result
}

func (m measures) outcome() Outcome {
	return Outcome{Status: m.Status, Usage: m.Usage, Milliseconds: m.Latency, Cost: m.Cost}
}
