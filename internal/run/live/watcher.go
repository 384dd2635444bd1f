package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/run/evals"
)

// watcher follows the events of one run.
type watcher struct {
	view   *survey.View
	target *survey.Copy

	answer     evals.Answer
	toolCalls  int
	isAnswered bool
	failure    string
}

// newWatcher fails if the agent would not offer the skill at a path to its model, since no run could then trigger it.
func newWatcher(view *survey.View, path string) (*watcher, error) {
	agent := view.Profile.Name
	at := slices.IndexFunc(view.Files, func(c *survey.Copy) bool { return c.Path == path })
	if at < 0 {
		return nil, fmt.Errorf("%s does not take this file for a skill", agent)
	}
	target := view.Files[at]
	switch {
	case target.IsDropped():
		return nil, fmt.Errorf("%s %s", agent, target.Reason())
	case target.Manual:
		return nil, fmt.Errorf("%s does not offer this skill to its model", agent)
	}
	return &watcher{view: view, target: target}, nil
}

// take reports whether the run can end.
func (w *watcher) take(e launch.Event) bool {
	for _, file := range e.Files {
		real := paths.Real(w.view.Env.Abs(file))
		if at := slices.IndexFunc(w.view.Files, func(c *survey.Copy) bool { return c.Real == real }); at >= 0 {
			e.Skills = append(e.Skills, w.view.Files[at].Name)
		}
	}
	for _, asked := range e.Skills {
		switch name := w.nameOf(asked); {
		case name == w.target.Name:
			w.answer.Triggered = true
		case name != "" && !slices.Contains(w.answer.Others, name):
			w.answer.Others = append(w.answer.Others, name)
		}
	}
	w.toolCalls += e.ToolCalls
	w.isAnswered = w.isAnswered || e.IsAnswered
	w.failure = cmp.Or(w.failure, e.Failure)
	return w.isDecided()
}

func (w *watcher) isDecided() bool { return w.answer.Triggered || w.toolCalls >= mostToolCalls }

// nameOf returns the name of the skill that the model asks for. An agent may have skills that its profile does not
// know of, so an unknown name is kept.
func (w *watcher) nameOf(asked string) string {
	asked = strings.TrimPrefix(strings.TrimSpace(asked), "/")
	if c := w.view.Find(asked); c != nil {
		return c.Name
	}
	if strings.EqualFold(asked, w.target.Name) {
		return w.target.Name
	}
	return asked
}
