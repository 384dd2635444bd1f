package pi

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".pi",
	Signs:       []string{".pi"},
	Commands: strings.Fields(`compact copy export fork login logout model new quit reload resume session settings
		share skill tree`),
	Settings: survey.Settings{
		Variable:  "PI_CODING_AGENT_DIR",
		Home:      ".pi/agent",
		Own:       []string{"settings.json"},
		InProject: []string{".pi/settings.json"},
		Switches:  []survey.Switch{{At: "skills", Spelling: survey.AsPath}},
	},
	Keys: map[string]survey.KeyFact{
		"name":                     survey.Seen("calls the skill `/skill:name`, or by its folder without one"),
		"description":              survey.Seen("lists it whole, escaped for XML, and drops a skill without one"),
		"disable-model-invocation": survey.Seen("keeps the skill from the model, but only for `true` without quotes"),
		survey.OtherKeys:           survey.NotRead,
	},
}
