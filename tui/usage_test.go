package tui

import "testing"

func withLogs(t *testing.T) *driver {
	const log = `{"type":"attachment","uuid":"1","timestamp":"2027-01-04T12:00:00Z",` +
		`"attachment":{"type":"skill_listing","names":["debugging","tracing"]}}
{"type":"user","uuid":"2","timestamp":"2027-01-04T12:00:01Z","message":{"content":"find the crash in my parser"}}
{"type":"assistant","uuid":"3","timestamp":"2027-01-04T12:00:02Z",` +
		`"message":{"content":[{"type":"tool_use","id":"c","name":"Skill","input":{"skill":"tracing"}}]}}
`
	return start(t, map[string]string{
		".claude/skills/debugging/SKILL.md": described("debugging", "Find the cause of a crash."),
		".claude/skills/tracing/SKILL.md":   described("tracing", "Trace a crash to its cause."),
		"home/.claude/projects/p/one.jsonl": log,
	}).resize(130, 34)
}

func TestLogsAreReadOnlyForTheKeyAndRequestsOnlyForASecond(t *testing.T) {
	d := withLogs(t).press("[ [").shows("have not been read").hides("×")
	d.press("%").shows("offered and not chosen", "in 1 log").hides("my parser")
	d.press("%").shows("find the crash in my parser", "tracing took it", "word match")
	d.press("tab a").shows("Make a trigger case for debugging?").press("y").shows("saved the case in")
}

func TestANeighbourIsComparedWithOneKey(t *testing.T) {
	d := withLogs(t).press("~").shows("Competes with", "shares")
	d.press("c").shows("debugging and tracing", "Find the cause of a crash.", "Trace a crash to its cause.")
}
