package opencode

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".opencode",
	Signs:       []string{".opencode", "opencode.json", "opencode.jsonc"},
	Commands: strings.Fields(`command compact connect editor exit export help init models new redo review sessions
		share undo`),
	Settings: survey.Settings{
		Variable:  "XDG_CONFIG_HOME",
		Home:      ".config",
		Own:       []string{"opencode/opencode.json", "opencode/opencode.jsonc"},
		InProject: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"},
		Switches:  []survey.Switch{{At: "permission/skill"}, {At: "agent/*/permission/skill"}},
	},
	Keys: map[string]survey.KeyFact{
		"name":                     survey.Seen("names the skill by it, and drops the skill unless it is a string"),
		"description":              survey.Seen("lists it whole and unescaped, and lists no skill without one"),
		"disable-model-invocation": survey.StillOffered,
		survey.OtherKeys:           survey.NotRead,
	},
}
