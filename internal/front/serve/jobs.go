package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/template"
	"skillbench/internal/format/triggers"
	"skillbench/internal/run/engine"
	"skillbench/model"
	"skillbench/sip"
)

// cause is why a skill is to run.
type cause struct {
	triggers.Signal
	caller caller
	// depth counts the runs that led to this one, and from names the skill of the last.
	depth int
	from  string
	// input and inputs are those of an API call.
	input  string
	inputs map[string]string
}

// job is an accepted run.
type job struct {
	cause
	skill  string
	run    *engine.Run
	ctx    context.Context
	cancel context.CancelFunc
	result engine.Result
}

var (
	errFull     = errors.New("the queue is full; try again shortly")
	errStopping = errors.New("the server is stopping")
)

// orderFor gives a skill what happened. Data fills the inputs of its names, and text the one required text input.
func (s *Server) orderFor(skill *model.Skill, c cause) engine.Order {
	order := s.Order
	order.Text, order.Input, order.Inputs = sip.Call{Name: skill.Name}.String(), c.input, c.inputs
	order.Trigger, order.Archetype = string(c.Kind), c.caller.Archetype
	if c.Kind == triggers.API {
		return order
	}
	order.Inputs, order.Data = map[string]string{}, template.Scope{}
	switch c.Kind {
	case triggers.Mention:
		order.Input, order.Data["message"] = c.Text, encode.JSON(c.Text)
	case triggers.File:
		order.Input, order.Data["path"] = c.Text, encode.JSON(c.Text)
	case triggers.Event, triggers.Webhook:
		maps.Copy(order.Data, c.Data)
		order.Input, order.Data["event"] = string(encode.JSON(order.Data)), encode.JSON(c.Data)
	}
	var unfilled []model.Input
	for _, in := range skill.Inputs() {
		if value := order.Data[in.Name]; value != nil {
			order.Inputs[in.Name] = template.Plain(value)
		} else if in.NeedsValue() {
			unfilled = append(unfilled, in)
		}
	}
	if len(unfilled) == 1 && (c.Kind == triggers.Mention || c.Kind == triggers.File) {
		order.Inputs[unfilled[0].Name] = c.Text
	}
	if len(order.Inputs) > 0 { // the model would get it twice
		order.Input = ""
	}
	return order
}

// start queues a run. It has a record from before its id is known to anyone.
func (s *Server) start(served *catalog, name string, c cause) (id string, err error) {
	if c.depth >= MaxDepth {
		return "", fmt.Errorf("skills have triggered each other %d times, which is the limit", MaxDepth)
	}
	order := s.orderFor(served.serving(served.snapshot.Entry(name).Skill), c)
	order.Admit = func(skill *model.Skill) (*model.Skill, error) {
		skill = served.serving(skill)
		return skill, c.caller.admit(skill)
	}
	run, err := engine.Prepare(served.snapshot, order, s.Getenv)
	if err != nil {
		return "", err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return "", errStopping
	} else if len(s.queue) == cap(s.queue) { // only this sends, and under the mutex
		return "", errFull
	} else if err := run.AcceptFor(c.caller.owner()); err != nil {
		return "", err
	}
	j := &job{cause: c, skill: name, run: run, result: engine.Pending(run.ID, order.Text, engine.Queued)}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	s.jobs[run.ID] = j
	s.active[name]++
	s.queue <- j
	return run.ID, nil
}

// firing is what became of a skill whose trigger matched.
type firing struct {
	Skill string `json:"skill"`
	ID    string `json:"id,omitempty"`
	Error string `json:"error,omitempty"`
	err   error
}

// fire starts each skill once, however many of its triggers match.
func (s *Server) fire(served *catalog, among []triggers.Trigger, c cause) []firing {
	var fired []firing
	for _, v := range triggers.Judge(among, c.Signal) {
		ownMessage := c.Kind == triggers.Mention && v.Skill == c.from
		if v.Fires && !ownMessage && !slices.ContainsFunc(fired, func(f firing) bool { return f.Skill == v.Skill }) {
			fired = append(fired, s.startLogged(served, v.Skill, c))
		}
	}
	return fired
}

func (s *Server) startLogged(served *catalog, name string, c cause) firing {
	f := firing{Skill: name}
	if f.ID, f.err = s.start(served, name, c); f.err != nil {
		f.Error = f.err.Error()
		s.Logger.Warn("not run", "skill", name, "trigger", c.Kind, "reason", f.Error)
	}
	return f
}

// stepEvent is posted for each step of a summons.
const stepEvent = "coc.step.assign"

func (s *Server) work() {
	for j := range s.queue {
		s.mutex.Lock()
		j.result.Status = engine.Running
		s.mutex.Unlock()
		done := s.watchWrites(j)
		result := j.run.Execute(j.ctx, func(e engine.Event) {
			if e.Entry != nil {
				s.passOn(j, *e.Entry)
			}
		})
		done()
		j.cancel()
		s.Logger.Info("run ended", "id", result.ID, "skill", j.skill, "trigger", j.Kind, "status", result.Status, "error", result.Error)
		s.mutex.Lock()
		j.result, j.run, j.cause = result, nil, cause{caller: j.caller}
		s.active[j.skill]--
		s.finished = append(s.finished, result.ID)
		if len(s.finished) > keptRuns {
			delete(s.jobs, s.finished[0])
			s.finished = s.finished[1:]
		}
		s.mutex.Unlock()
	}
}

// passOn lets a skill's message or summons trigger others.
func (s *Server) passOn(j *job, entry engine.Entry) {
	served, c := s.catalog.Load(), cause{caller: j.caller, depth: j.depth + 1, from: entry.Skill}
	if entry.Type == "message" {
		c.Signal = triggers.Signal{Kind: triggers.Mention, Text: entry.Text}
		s.fire(served, served.triggers, c)
	}
	for _, step := range entry.Steps {
		c.Signal = triggers.Signal{Kind: triggers.Event, Text: stepEvent}
		if json.Unmarshal(step, &c.Data) != nil {
			c.Data = template.Scope{"kind": step}
		}
		s.fire(served, served.triggers, c)
	}
}

func (s *Server) cancelAll() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, j := range s.jobs {
		j.cancel()
	}
}
