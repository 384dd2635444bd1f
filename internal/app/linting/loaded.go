package linting

import (
	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Loaded is Lint with no targets, for layers that are loaded already. It writes nothing.
func Loaded(s *layers.Snapshot, agent app.AgentRequest, names app.OptionNames) (Report, error) {
	report := Report{Place: query.Place(s)}
	scope := lintScope{snapshots: []*layers.Snapshot{s}, manifest: s.Manifest()}
	err := report.check(scope, Request{Agent: agent, Names: names})
	return report, err
}
