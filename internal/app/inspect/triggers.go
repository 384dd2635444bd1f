package inspect

import (
	"path/filepath"
	"time"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/internal/format/triggers"
	"skillbench/layers"
)

// TriggersReport lists what starts skills.
type TriggersReport struct {
	Triggers []ListedTrigger `json:"triggers"`
	Now      time.Time       `json:"-"`
}

// ListedTrigger is a trigger with the next times at which it fires.
type ListedTrigger struct {
	triggers.Trigger
	Next []time.Time `json:"next"`
}

// FiringReport says of each trigger of one kind whether it would fire.
type FiringReport struct {
	Triggers []triggers.Verdict `json:"triggers"`
}

// Triggers returns the triggers of every winning skill.
func Triggers(s *layers.Snapshot) []triggers.Trigger {
	var all []triggers.Trigger
	for _, skill := range query.Invocable(s) {
		all = append(all, triggers.Of(skill)...)
	}
	return all
}

// ListTriggers adds to each trigger its next three times.
func ListTriggers(all []triggers.Trigger, now time.Time) TriggersReport {
	report := TriggersReport{Now: now}
	for _, trigger := range all {
		report.Triggers = append(report.Triggers, ListedTrigger{Trigger: trigger, Next: trigger.Next(now, 3)})
	}
	return report
}

// TryTriggers says which triggers something would fire. The question's path is taken from the current folder.
func TryTriggers(s *layers.Snapshot, all []triggers.Trigger, question triggers.Question) (FiringReport, error) {
	if question.Path != "" {
		changed := paths.Real(query.Place(s).Abs(question.Path))
		if inside, ok := paths.Within(query.Root(s), changed); ok {
			question.Path = filepath.ToSlash(inside)
		}
	}
	verdicts, err := question.Ask(all)
	if err != nil {
		return FiringReport{}, app.RequestError{Cause: err}
	}
	return FiringReport{Triggers: verdicts}, nil
}
