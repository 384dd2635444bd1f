package gemini

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".gemini",
	Signs:       []string{".gemini", "GEMINI.md"},
	Commands: strings.Fields(`about agents auth bug chat clear commands compress copy directory docs editor extensions
		help hooks ide init mcp memory model privacy quit restore resume settings setup-github
		skill-creator skills stats terminal-setup theme tools vim`),
	Settings: survey.Settings{
		Variable:  "GEMINI_CLI_HOME",
		Own:       []string{".gemini/settings.json"},
		InProject: []string{".gemini/settings.json"},
		Switches:  []survey.Switch{{At: "skills/disabled", FoldsCase: true}},
	},
	Keys: map[string]survey.KeyFact{
		"name":                     survey.Seen("names the skill by it, and drops a skill without one"),
		"description":              survey.Seen("lists it whole and unescaped, and drops a skill without the key"),
		"disable-model-invocation": survey.StillOffered,
		survey.OtherKeys:           survey.NotRead,
	},
}
