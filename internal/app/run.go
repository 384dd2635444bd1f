package app

import (
	"skillbench/internal/format/query"
	"skillbench/internal/run/engine"
	"skillbench/layers"
)

// PrepareRun plans an order whose text is as the user typed it. If the order is refused, the result is the record
// of that refusal.
func PrepareRun(s *layers.Snapshot, order engine.Order, getenv Getenv) (*engine.Run, engine.Result, error) {
	order.Text = query.AsExpression(s, order.Text)
	run, err := engine.Prepare(s, order, getenv)
	if err != nil {
		refusal := engine.Pending("", order.Text, engine.Failed)
		refusal.Error = err.Error()
		return nil, refusal, planError(order.Text, err)
	}
	return run, engine.Result{}, nil
}
