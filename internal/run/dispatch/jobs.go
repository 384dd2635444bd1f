package dispatch

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/template"
	"skillbench/internal/format/triggers"
	"skillbench/internal/run/engine"
	"skillbench/model"
	"skillbench/sip"
)

// cause is why a skill is to run.
type cause struct {
	signal triggers.Signal
	caller Caller
	// depth counts the runs that led to this one, and from names the skill of the last.
	depth int
	from  string
	// input and inputs are those of an API call.
	input  string
	inputs map[string]string
}

// job is an accepted run.
type job struct {
	cause  cause
	skill  string
	run    *engine.Run
	ctx    context.Context
	cancel context.CancelFunc
	result engine.Result
}

// The refusals of a run that the dispatcher has no room for.
var (
	ErrFull     = errors.New("the queue is full; try again shortly")
	ErrStopping = errors.New("the server is stopping")
)

// orderFor tells a skill what happened. Data fills the inputs of the same names.
// A message or a path fills the input that is left, if only one needs a value.
func (d *Dispatcher) orderFor(skill *model.Skill, why cause) engine.Order {
	signal := why.signal
	order := d.options.Order
	order.Text = sip.Call{Name: skill.Name}.String()
	order.Trigger = string(signal.Kind)
	order.Archetype = why.caller.token.Archetype
	order.Input, order.Inputs = why.input, why.inputs
	if signal.Kind == triggers.API {
		return order
	}
	order.Inputs, order.Data = map[string]string{}, template.Scope{}
	switch signal.Kind {
	case triggers.Mention:
		order.Input = signal.Text
		order.Data["message"] = encode.JSON(signal.Text)
	case triggers.File:
		order.Input = signal.Text
		order.Data["path"] = encode.JSON(signal.Text)
	case triggers.Event, triggers.Webhook:
		maps.Copy(order.Data, signal.Data)
		order.Input = string(encode.JSON(order.Data))
		order.Data["event"] = encode.JSON(signal.Data)
	}
	var unfilled []model.Input
	for _, in := range skill.Inputs() {
		if value := order.Data[in.Name]; value != nil {
			order.Inputs[in.Name] = template.Plain(value)
		} else if in.NeedsValue() {
			unfilled = append(unfilled, in)
		}
	}
	if len(unfilled) == 1 && (signal.Kind == triggers.Mention || signal.Kind == triggers.File) {
		order.Inputs[unfilled[0].Name] = signal.Text
	}
	if len(order.Inputs) > 0 { // The model would get the same text twice.
		order.Input = ""
	}
	return order
}

// start queues a run. The run has a record from before its id is known to anyone.
func (d *Dispatcher) start(served *catalog, name string, why cause) (id string, err error) {
	if why.depth >= MaxDepth {
		return "", fmt.Errorf("skills have triggered each other %d times, which is the limit", MaxDepth)
	}
	order := d.orderFor(served.serving(served.snapshot.Entry(name).Skill), why)
	order.Admit = func(skill *model.Skill) (*model.Skill, error) {
		skill = served.serving(skill)
		return skill, why.caller.admit(skill)
	}
	run, err := engine.Prepare(served.snapshot, order, d.options.Getenv)
	if err != nil {
		return "", err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return "", ErrStopping
	}
	if len(d.queue) == cap(d.queue) { // Only this function sends, and it holds the mutex.
		return "", ErrFull
	}
	if err := run.AcceptFor(why.caller.owner()); err != nil {
		return "", err
	}
	j := &job{cause: why, skill: name, run: run, result: engine.Pending(run.ID, order.Text, engine.Queued)}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	d.jobs[run.ID] = j
	d.active[name]++
	d.queue <- j
	return run.ID, nil
}

// work executes jobs until the queue is closed and empty.
func (d *Dispatcher) work() {
	for j := range d.queue {
		d.mutex.Lock()
		j.result.Status = engine.Running
		d.mutex.Unlock()
		done := d.watchWrites(j)
		result := j.run.Execute(j.ctx, func(e engine.Event) {
			if e.Entry != nil {
				d.passOn(j, *e.Entry)
			}
		})
		done()
		d.finish(j, result)
	}
}

// finish keeps a job's result and its caller, and lets go of the rest.
func (d *Dispatcher) finish(j *job, result engine.Result) {
	j.cancel()
	d.options.Logger.Info("run ended", "id", result.ID, "skill", j.skill, "trigger", j.cause.signal.Kind,
		"status", result.Status, "error", result.Error)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	j.result = result
	j.run = nil
	j.cause = cause{caller: j.cause.caller}
	d.active[j.skill]--
	d.finished = append(d.finished, result.ID)
	if len(d.finished) > keptRuns {
		delete(d.jobs, d.finished[0])
		d.finished = d.finished[1:]
	}
}

func (d *Dispatcher) cancelAll() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, j := range d.jobs {
		j.cancel()
	}
}
