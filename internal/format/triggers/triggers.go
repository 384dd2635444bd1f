// Package triggers reads what starts a skill, and says whether something would. It runs nothing.
package triggers

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Not every machine has the zones.

	"github.com/bmatcuk/doublestar/v4"
	"github.com/robfig/cron/v3"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// Kind is a type of trigger.
type Kind string

// The kinds.
const (
	Manual  Kind = "manual"
	API     Kind = "api"
	Webhook Kind = "webhook"
	Cron    Kind = "cron"
	File    Kind = "file"
	Event   Kind = "event"
	Mention Kind = "mention"
)

// Trigger is one of a skill's. With a Problem it never fires.
type Trigger struct {
	Skill string `json:"skill"`
	Kind  Kind   `json:"type"`
	// On holds its schedule, globs, events, pattern or route.
	On      []string `json:"on"`
	Problem string   `json:"problem,omitempty"`
	Warning string   `json:"warning,omitempty"`
	// Key names the user's key with which a webhook is signed.
	Key string `json:"secret,omitempty"`

	fields   *model.Value
	cause    string // Problem, without its line
	schedule cron.Schedule
	pattern  *regexp.Regexp
}

// Of returns a skill's triggers. Plain phrases under the same key are for sentences, and are left out.
func Of(skill *model.Skill) (all []Trigger) {
	for _, item := range skill.Lookup("triggers").List() {
		kind := item.Get("type").String()
		if kind == "" {
			continue
		}
		t := Trigger{Skill: skill.Name, Kind: Kind(strings.Replace(kind, "schedule", "cron", 1)), fields: item}
		if err := t.read(); err != nil {
			t.cause = err.Error()
			t.Problem = fmt.Sprintf("line %d: %v", item.Line, err)
		} else if t.Kind == Cron {
			if _, missing := model.Bind(skill.Inputs(), nil); len(missing) > 0 {
				const warning = "a schedule supplies no inputs, so scheduled runs are refused until %s has a default"
				t.Warning = fmt.Sprintf(warning, missing[0].Name)
			}
		}
		all = append(all, t)
	}
	return all
}

// keysOf lists the keys that may say what a kind of trigger waits for, the usual one first.
var keysOf = map[Kind][]string{
	Cron:    {"cron", "schedule", "expression"},
	File:    {"glob", "pattern", "path", "paths", "watch"},
	Event:   {"event", "events", "name"},
	Mention: {"pattern"},
}

func (t Trigger) option(keys ...string) *model.Value { return frontmatter.Option(t.fields, keys...) }

// topics returns the sender's events to which a webhook is limited, or nil.
func (t Trigger) topics() []string {
	if t.Kind != Webhook {
		return nil
	}
	return t.option("event", "events").Strings()
}

func (t *Trigger) read() error {
	keys := keysOf[t.Kind]
	t.On = append(t.On, t.option(keys...).Strings()...)
	if keys != nil && len(t.On) == 0 {
		return fmt.Errorf("the %s trigger needs the key %s", t.Kind, keys[0])
	}
	switch t.Kind {
	case Manual, Event:
	case API:
		t.On = []string{"/skills/" + url.PathEscape(t.Skill) + "/runs"}
	case Webhook:
		route := path.Clean("/" + cmp.Or(t.option("path").String(), t.Skill))
		t.On = []string{path.Join("/webhooks", strings.TrimPrefix(route, "/webhooks/"))}
		t.Key = t.option("secret", "key").String()
	case Cron:
		return t.readSchedule()
	case File:
		for i, glob := range t.On {
			t.On[i] = path.Clean(glob)
			if !doublestar.ValidatePattern(glob) || path.IsAbs(glob) || strings.HasPrefix(t.On[i], "../") {
				return fmt.Errorf("%q is not a glob inside the workspace, such as notes/**/*.md", glob)
			}
		}
	case Mention:
		return t.readPattern()
	default:
		return fmt.Errorf("%q is not manual, api, webhook, cron, file, event or mention", t.Kind)
	}
	return nil
}

var schedules = cron.NewParser(
	cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

func (t *Trigger) readSchedule() (err error) {
	if zone := t.option("timezone", "tz").String(); zone != "" {
		t.On[0] = "CRON_TZ=" + zone + " " + t.On[0]
	}
	if strings.Contains(t.On[0], "=") && !strings.Contains(t.On[0], " ") { // The parser panics on a zone alone.
		return errors.New("the schedule has only a time zone")
	}
	t.schedule, err = schedules.Parse(sundayAsZero(t.On[0]))
	if err != nil {
		return fmt.Errorf("the schedule %q: %w; write it as in 0 9 * * 1", t.On[0], err)
	}
	return nil
}

func (t *Trigger) readPattern() (err error) {
	source := strings.Join(t.On, "|")
	if _, invalid := regexp.Compile(source); invalid != nil || source == regexp.QuoteMeta(source) {
		// A plain word is not meant to match inside another word.
		source = `(^|[^\pL\d_])` + regexp.QuoteMeta(source) + `($|[^\pL\d_-])`
	}
	t.pattern, err = regexp.Compile("(?i)" + source)
	return err
}

// sundayAsZero rewrites crontab's weekday 7, which the parser lacks.
func sundayAsZero(schedule string) string {
	at := strings.LastIndex(schedule, " ") + 1
	days := strings.Split(schedule[at:], ",")
	for i, day := range days {
		if day == "7" {
			days[i] = "0"
		} else if from, isRange := strings.CutSuffix(day, "-7"); isRange {
			days[i] = from + "-6,0"
		}
	}
	return schedule[:at] + strings.Join(days, ",")
}

// Fault returns the line on which the trigger starts, and what is wrong with it, if anything.
func (t Trigger) Fault() (line int, cause string) { return t.fields.Line, cmp.Or(t.cause, t.Warning) }

// Next returns up to n times at which a schedule fires, after a moment.
func (t Trigger) Next(after time.Time, n int) (times []time.Time) {
	for t.Kind == Cron && t.Problem == "" && len(times) < n {
		after = t.schedule.Next(after)
		if after.IsZero() {
			break
		}
		times = append(times, after)
	}
	return times
}

// Describe says in a line what the trigger waits for.
func (t Trigger) Describe(now time.Time) string {
	text := strings.TrimSpace(string(t.Kind) + " " + strings.Join(t.On, ", "))
	if topics := t.topics(); topics != nil {
		text += " for " + strings.Join(topics, ", ")
	}
	if filter := t.option("filter"); filter != nil {
		written, _ := filter.MarshalJSON() // Every value has a JSON form.
		text += " where " + string(written)
	}
	lead := "; next "
	for _, next := range t.Next(now, 3) {
		text += lead + next.Format("Mon Jan 2 15:04 MST")
		lead = ", "
	}
	if t.Warning != "" {
		text += " (" + t.Warning + ")"
	}
	if t.Problem != "" {
		text += " (never fires: " + t.Problem + ")"
	}
	return text
}
