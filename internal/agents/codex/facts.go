package codex

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".codex",
	// Several agents read AGENTS.md and .agents, which count for Codex because it has no others.
	Signs:      []string{".codex", ".agents", "AGENTS.md", "AGENTS.override.md"},
	PolicyFile: policyFile,
	Commands: strings.Fields(`agent approvals apps compact diff exit experimental feedback fork init logout mcp
		mention model new permissions personality plan prompts quit resume review skill-creator
		skill-installer skills status undo`),
	ShowsSubagents: true,
	Settings: survey.Settings{
		Variable:  "CODEX_HOME",
		Home:      ".codex",
		Own:       []string{"config.toml"},
		InProject: []string{".codex/config.toml"},
		IsTOML:    true,
	},
	Keys: map[string]survey.KeyFact{
		"name": survey.Seen("calls the skill `$name`, or by its folder if there is no name; " +
			"drops the skill if the name has over 64 characters"),
		"description": survey.Seen("drops a skill that has no description; by default does not send the description, " +
			"and otherwise cuts it at 1,024 characters"),
		"metadata":                 survey.Seen("drops the skill if the value is not a map of keys"),
		"disable-model-invocation": survey.Seen("ignores it; a policy in `agents/openai.yaml` hides a skill instead"),
		survey.OtherKeys:           survey.InSource("does not act on it, though the model sees it with the whole file"),
	},
}
