package dispatch

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"skillbench/internal/format/template"
	"skillbench/internal/format/triggers"
	"skillbench/internal/run/engine"
)

// The refusals of a call or a webhook.
var (
	ErrNoAPI     = errors.New("the skill has no api trigger")
	ErrNoWebhook = errors.New("no webhook has this path")
	ErrUnproven  = errors.New("the sender showed neither a token nor a signature that the webhook accepts")
)

// Firing is what became of a skill whose trigger matched: the id of its run, or the reason why it has none.
type Firing struct {
	Skill string
	ID    string
	Err   error
}

// HasAPI reports whether the skill of this name has an api trigger.
func (d *Dispatcher) HasAPI(name string) bool { return d.catalog.Load().hasAPI(name) }

// Call queues a run of a skill that has an api trigger, and returns the id of the run.
func (d *Dispatcher) Call(caller Caller, name, input string, inputs map[string]string) (string, error) {
	served := d.catalog.Load()
	if !served.hasAPI(name) {
		return "", ErrNoAPI
	}
	why := cause{signal: triggers.Signal{Kind: triggers.API}, caller: caller, input: input, inputs: inputs}
	return d.start(served, name, why)
}

// Post starts the skills that an event or a message triggers.
func (d *Dispatcher) Post(caller Caller, signal triggers.Signal) []Firing {
	served := d.catalog.Load()
	return d.fire(served, served.triggers, cause{signal: signal, caller: caller})
}

// Webhook is one delivery from another service.
type Webhook struct {
	Path string
	Body []byte
	// Signature is the HMAC-SHA256 of Body in hexadecimal, and Event is the sender's name for what happened.
	Signature, Event string
}

// Deliver starts the skills of a webhook. A trigger that names a key needs the signature, and any other a token.
func (d *Dispatcher) Deliver(caller Caller, hook Webhook) ([]Firing, error) {
	served := d.catalog.Load()
	atPath := slices.DeleteFunc(slices.Clone(served.triggers), func(t triggers.Trigger) bool {
		return t.Kind != triggers.Webhook || !slices.Contains(t.On, hook.Path)
	})
	if len(atPath) == 0 && caller.HasToken() { // A stranger does not learn which paths exist.
		return nil, ErrNoWebhook
	}
	admitted := slices.DeleteFunc(atPath, func(t triggers.Trigger) bool {
		if t.Key == "" {
			return !caller.HasToken()
		}
		// Only the user's settings hold keys, so a checkout cannot open the door.
		return !hook.isSignedWith(d.options.Getenv(d.settings.Keys[t.Key].Env))
	})
	if len(admitted) == 0 {
		return nil, ErrUnproven
	}
	return d.fire(served, admitted, cause{signal: hook.signal(), caller: caller}), nil
}

func (w Webhook) isSignedWith(secret string) bool {
	given, err := hex.DecodeString(w.Signature)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(w.Body)
	return secret != "" && err == nil && hmac.Equal(given, mac.Sum(nil))
}

func (w Webhook) signal() triggers.Signal {
	var data template.Scope
	if err := json.Unmarshal(w.Body, &data); err != nil {
		data = template.Scope{"body": template.Guess(string(w.Body))}
	}
	event := cmp.Or(w.Event, template.Plain(data["event"]))
	topic := strings.Trim(event+"."+template.Plain(data["action"]), ".")
	return triggers.Signal{Kind: triggers.Webhook, Text: w.Path, Data: data, Topic: topic}
}

// fire starts each skill once, however many of its triggers match.
func (d *Dispatcher) fire(served *catalog, among []triggers.Trigger, why cause) []Firing {
	var fired []Firing
	for _, verdict := range triggers.Judge(among, why.signal) {
		ownMessage := why.signal.Kind == triggers.Mention && verdict.Skill == why.from
		started := slices.ContainsFunc(fired, func(f Firing) bool { return f.Skill == verdict.Skill })
		if verdict.Fires && !ownMessage && !started {
			fired = append(fired, d.startLogged(served, verdict.Skill, why))
		}
	}
	return fired
}

func (d *Dispatcher) startLogged(served *catalog, name string, why cause) Firing {
	id, err := d.start(served, name, why)
	if err != nil {
		d.logNotRun(name, why.signal.Kind, err.Error())
	}
	return Firing{Skill: name, ID: id, Err: err}
}

func (d *Dispatcher) logNotRun(skill string, trigger triggers.Kind, reason string) {
	d.options.Logger.Warn("not run", "skill", skill, "trigger", trigger, "reason", reason)
}

// stepEvent is posted for each step of a summons.
const stepEvent = "coc.step.assign"

// passOn lets a skill's message or summons trigger other skills.
func (d *Dispatcher) passOn(j *job, entry engine.Entry) {
	served := d.catalog.Load()
	why := cause{caller: j.cause.caller, depth: j.cause.depth + 1, from: entry.Skill}
	if entry.Type == "message" {
		why.signal = triggers.Signal{Kind: triggers.Mention, Text: entry.Text}
		d.fire(served, served.triggers, why)
	}
	for _, step := range entry.Steps {
		why.signal = triggers.Signal{Kind: triggers.Event, Text: stepEvent}
		if err := json.Unmarshal(step, &why.signal.Data); err != nil {
			why.signal.Data = template.Scope{"kind": step}
		}
		d.fire(served, served.triggers, why)
	}
}
