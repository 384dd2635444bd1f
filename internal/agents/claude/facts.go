package claude

import (
	"strings"

	"skillbench/internal/agents/survey"
)

var facts = survey.Facts{
	ProjectMark: ".claude",
	Signs:       []string{".claude", "CLAUDE.md", "CLAUDE.local.md"},
	Commands: strings.Fields(`add-dir agents autofix-pr bashes batch branch btw bug chrome claude-api clear
		code-review color compact config context copy cost debug desktop diff doctor effort exit
		export extra-usage fast feedback fewer-permission-prompts fork goal help hooks ide init
		insights install-github-app install-slack-app keybindings keybindings-help login logout
		loop mcp memory migrate-installer mobile model output-style permissions plan plugin
		plugins powerup pr-comments pr_comments privacy-settings quit recap release-notes
		reload-plugins reload-skills remote-control remote-env rename reset resume review rewind
		run sandbox schedule security-review simplify skills stats status statusline tasks
		team-onboarding teleport terminal-setup theme todos ultraplan ultrareview update-config
		upgrade usage verify vim voice web-setup workflows`),
	SkillsHideCommands: true,
	ReadsCommandFiles:  true,
	ShowsSubagents:     true,
	Settings: survey.Settings{
		Variable:  "CLAUDE_CONFIG_DIR",
		Home:      ".claude",
		Own:       []string{"settings.json", "settings.local.json"},
		InProject: []string{".claude/settings.json", ".claude/settings.local.json"},
		IsStrict:  true,
		Switches: []survey.Switch{
			{At: "skillOverrides"},
			{At: "permissions/deny", Spelling: survey.AsRule},
			{At: "permissions/ask", Spelling: survey.AsRule},
			{At: "permissions/allow", Spelling: survey.AsRule},
		},
	},
	Keys: map[string]survey.KeyFact{
		"name": survey.Seen("names the skill by its folder; a name that differs is a second way to call it"),
		"description": survey.Seen("lists it for the model on one line, cut at 1,536 characters; " +
			"without one it takes the body's first line"),
		"when_to_use": survey.Seen("adds it to the description in the catalog"),
		"arguments": survey.Seen("gives each listed name an argument, which replaces " +
			"`$name` in the body"),
		"disable-model-invocation": survey.Seen("keeps the skill from the model, for `true`, `\"true\"` or `yes`"),
		"user-invocable":           survey.Seen("with `false`, refuses the typed command and still lists the skill"),
		"paths":                    survey.Seen("offers the skill only once the model has read a matching file"),
		"model":                    survey.Seen("switches to that model for the skill"),
		"context":                  survey.Seen("with `fork`, runs the skill in a subagent"),
		"argument-hint":            survey.InDocs("shows it while the command is typed"),
		"allowed-tools":            survey.InDocs("lets the model use these tools without asking"),
		"disallowed-tools":         survey.InDocs("takes these tools away while the skill is active"),
		"effort":                   survey.InDocs("sets how hard the model thinks"),
		"agent":                    survey.InDocs("picks the subagent for `context: fork`"),
		"background":               survey.InDocs("says whether a forked skill runs in the background"),
		"hooks":                    survey.InDocs("registers these hooks when the skill is invoked"),
		"shell":                    survey.InDocs("picks the shell for the commands in the body"),
	},
}
