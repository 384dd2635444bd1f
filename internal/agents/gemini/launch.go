package gemini

import (
	"cmp"

	"skillbench/internal/agents/launch"
)

var launcher = launch.Launcher{
	Program: "gemini",
	Recording: launch.Recording{
		Args: []string{"-p", launch.Greeting, "--allowed-tools=activate_skill"},
		Variables: []string{
			"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY=" + launch.DummyKey, "GEMINI_MODEL=gemini-2.5-pro",
			"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
		},
		Settings:      []string{"skills.enabled", "skills.disabled", "context.fileName", "agents.overrides.?.enabled"},
		Approvals:     ".gemini/acknowledgments/agents.json",
		Config:        map[string]string{".gemini/settings.json": geminiSettings},
		Options:       map[string][]string{"model": launch.ModelOption},
		ExtensionFile: "gemini-extension.json",
		Layout:        launch.XMLLayout,
		IsUnordered:   true,
	},
	Driving: &launch.Driving{
		Args: []string{
			"--output-format=stream-json", "--approval-mode=default", "--allowed-mcp-server-names=none",
			"--extensions=none",
			// The stronger flag has no effect on a machine whose administrator has policies.
			"--admin-policy={dir}/policy.toml", "--policy={dir}/policy.toml",
		},
		Variables: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
		Folder:    ".gemini",
		Config: map[string]string{
			"policy.toml": geminiPolicy,
			launch.ProjectFolder + "/.gemini/settings.json": `{"hooksConfig": {"enabled": false}}`,
		},
		Read: readEvent,
	},
}

const geminiPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["activate_skill", "read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`

const geminiSettings = `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

func readEvent(line []byte) launch.Event {
	var l struct {
		Type, Status string
		Tool         string `json:"tool_name"`
		Parameters   struct {
			Name string
			File string `json:"file_path"`
		}
		Error struct{ Message string }
	}
	launch.Decode(line, &l)
	switch {
	case l.Type == "tool_use":
		input := l.Parameters
		return launch.Event{}.Use(l.Tool == "activate_skill", input.Name, l.Tool == "read_file", input.File)
	case l.Type == "result" && l.Status != "success":
		return launch.Event{Failure: cmp.Or(l.Error.Message, launch.Unexplained)}
	}
	return launch.Event{IsAnswered: l.Type == "result"}
}
