package copilot

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".github/skills",
	Signs: []string{
		".github/copilot-instructions.md", ".github/copilot", ".github/instructions",
		".github/agents", ".github/skills",
	},
	Commands: strings.Fields(`add-dir agent allow-all chronicle clear compact context cwd delegate exit experimental
		feedback fleet help init list-dirs login logout mcp model plan plugin
		reset-allowed-tools resume review session share skills tasks theme usage yolo`),
	Settings: survey.Settings{
		Variable:  "COPILOT_HOME",
		Home:      ".copilot",
		Own:       []string{"settings.json", "config.json"},
		InProject: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"},
		Switches:  []survey.Switch{{At: "disabledSkills"}},
	},
	Keys: map[string]survey.KeyFact{
		"name": survey.Seen("names the skill by it, with a hyphen for each space, or by its folder without one"),
		"description": survey.Seen("lists it escaped for XML, and drops the skill over 1,024 characters; " +
			"without one it takes the body's first lines"),
		"disable-model-invocation": survey.Seen("keeps the skill from the model; " +
			"drops it unless this is true or false"),
		"user-invocable": survey.Seen("with `false`, refuses the typed command; it must be true or false"),
		"argument-hint":  survey.Seen("drops the skill unless this is text, so `[a]` needs quotes"),
		"allowed-tools":  survey.Seen("drops the skill unless this is text or a list of texts"),
	},
}
