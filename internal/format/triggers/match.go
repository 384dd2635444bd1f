package triggers

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// Signal is something that happened.
type Signal struct {
	Kind Kind
	// Text is an event's name, a message, a path from the workspace, or a webhook's route.
	Text string
	// Data is the content of an event or a webhook, and Topic is the sender's name for a webhook's event.
	Data  template.Scope
	Topic string
	Time  time.Time
}

// Verdict says whether a signal fires a trigger, and why.
type Verdict struct {
	Trigger
	Fires  bool   `json:"fires"`
	Reason string `json:"reason"`
}

// Judge returns a verdict for each trigger of the signal's kind.
func Judge(all []Trigger, signal Signal) (verdicts []Verdict) {
	for _, t := range all {
		if t.Kind == signal.Kind {
			fires, reason := t.judge(signal)
			verdicts = append(verdicts, Verdict{Trigger: t, Fires: fires, Reason: reason})
		}
	}
	return verdicts
}

func (t Trigger) judge(signal Signal) (bool, string) {
	if t.Problem != "" {
		return false, t.Problem
	}
	subject, matches := t.match(signal)
	if !matches {
		return false, subject + " does not match " + strings.Join(t.On, ", ")
	}
	covers := func(topic string) bool { return strings.HasPrefix(signal.Topic+".", topic+".") }
	if topics := t.topics(); topics != nil && !slices.ContainsFunc(topics, covers) {
		return false, fmt.Sprintf("the event %q is not %s", signal.Topic, strings.Join(topics, " or "))
	}
	if miss := t.filterMiss(signal.Data); miss != "" {
		return false, miss
	}
	reason := subject + " matches " + strings.Join(t.On, ", ")
	if t.Warning != "" {
		reason += "; but " + t.Warning
	}
	return true, reason
}

// match compares a signal with what the trigger waits for. The subject names the signal in a verdict.
func (t Trigger) match(signal Signal) (subject string, matches bool) {
	switch t.Kind {
	case Cron:
		minute := signal.Time.Truncate(time.Minute)
		next := t.Next(minute.Add(-time.Second), 1)
		return minute.Format(time.RFC3339), len(next) == 1 && next[0].Before(minute.Add(time.Minute))
	case Mention:
		return "the message", t.pattern.MatchString(signal.Text)
	case File:
		return signal.Text, slices.ContainsFunc(t.On, func(glob string) bool {
			return doublestar.MatchUnvalidated(glob, path.Clean(signal.Text))
		})
	case Event:
		return signal.Text, slices.ContainsFunc(t.On, func(pattern string) bool {
			matches, _ := path.Match(pattern, signal.Text) // A malformed pattern matches nothing.
			return matches
		})
	}
	return signal.Text, slices.Contains(t.On, signal.Text)
}

// filterMiss says why data does not pass the trigger's filter, or returns "" if it passes.
func (t Trigger) filterMiss(data template.Scope) string {
	filter := t.option("filter")
	if filter == nil {
		return ""
	}
	if !filter.IsScalar() {
		return mismatch(filter, encode.JSON(data), "")
	}
	holds, err := data.Holds(filter.String())
	if err != nil {
		return err.Error()
	}
	if !holds {
		return "the filter does not hold: " + filter.String()
	}
	return ""
}

// mismatch says where data differs from a filter, in which a list offers a choice and a dotted key goes deeper.
func mismatch(filter *model.Value, data json.RawMessage, place string) string {
	if !filter.IsMap() {
		if data != nil && slices.Contains(filter.Strings(), template.Plain(data)) {
			return ""
		}
		if data == nil {
			data = json.RawMessage("missing")
		}
		wanted := strings.Join(filter.Strings(), " or ")
		return fmt.Sprintf("the filter wants %s to be %s, and it is %s", place, wanted, data)
	}
	for _, field := range filter.Pairs() {
		inner := data
		for key := range strings.SplitSeq(field.Key, ".") {
			var object template.Scope
			_ = json.Unmarshal(inner, &object) // A value that is no object has no keys.
			inner = object[key]
		}
		if miss := mismatch(field.Value, inner, strings.TrimPrefix(place+"."+field.Key, ".")); miss != "" {
			return miss
		}
	}
	return ""
}

// Question is a signal as a user types it. Each part that is given makes one.
type Question struct{ Event, Data, Message, Path, Time string }

// Ask judges each signal of a question.
func (q Question) Ask(all []Trigger) (verdicts []Verdict, err error) {
	var signal Signal
	if q.Data != "" {
		if err := json.Unmarshal([]byte(q.Data), &signal.Data); err != nil || q.Event == "" {
			return nil, errors.New(`data goes with an event, and is a JSON object such as {"kind":"review"}`)
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, q.Time, time.Local); err == nil {
			signal.Time = at
		}
	}
	if q.Time != "" && signal.Time.IsZero() {
		return nil, fmt.Errorf("%q is not a time such as 2027-01-04T09:00", q.Time)
	}
	for _, part := range []Signal{
		{Kind: Event, Text: q.Event},
		{Kind: Mention, Text: q.Message},
		{Kind: File, Text: q.Path},
		{Kind: Cron, Text: q.Time},
	} {
		signal.Kind, signal.Text = part.Kind, part.Text
		if part.Text != "" {
			verdicts = append(verdicts, Judge(all, signal)...)
		}
	}
	return verdicts, nil
}
