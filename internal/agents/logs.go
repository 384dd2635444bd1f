package agents

import (
	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/copilot"
	"skillbench/internal/agents/gemini"
	"skillbench/internal/agents/logs"
	"skillbench/internal/agents/opencode"
	"skillbench/internal/agents/pi"
	"skillbench/internal/agents/survey"
)

var logFormats = map[*survey.Profile]*logs.Format{
	claude.Profile:   claude.Logs,
	codex.Profile:    codex.Logs,
	gemini.Profile:   gemini.Logs,
	opencode.Profile: opencode.Logs,
	pi.Profile:       pi.Logs,
	copilot.Profile:  copilot.Logs,
}

// LogsOf returns how an agent logs its sessions.
func LogsOf(agent *survey.Profile) *logs.Format { return logFormats[agent] }
