package opencode

import (
	"cmp"

	"skillbench/internal/agents/launch"
)

var launcher = launch.Launcher{
	Program: "opencode",
	Quiet:   []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1"},
	Recording: launch.Recording{
		Args: []string{"run", "--title=skillbench", launch.Greeting},
		Variables: []string{
			"OPENCODE_CONFIG_CONTENT=" + openCodeConfig,
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		},
		Settings: []string{
			"instructions", "skills.paths", "tools.skill", "permission.skill", "permission.task",
			"agent.build.permission.skill", "agent.build.permission.task", "agent.?.description", "agent.?.mode",
			"agent.?.disable",
		},
		Layout: launch.XMLLayout,
		Races:  true,
	},
	Driving: &launch.Driving{
		Args: []string{"run", "--format=json", "--title=skillbench", "--agent=skillbench-eval", "--pure"},
		// Without the project's settings there is no such agent, and OpenCode would take one that may write.
		Variables: []string{"OPENCODE_DISABLE_PROJECT_CONFIG=0"},
		Folder:    ".opencode",
		Config:    map[string]string{launch.ProjectFolder + "/opencode.json": openCodeReader},
		Read:      readEvent,
		LeftOn:    "run the code in your plugin and tool files as it loads them, and start your MCP servers",
	},
}

// openCodeReader defines an agent, because an agent's permissions beat all others that the user may have set.
const openCodeReader = `{
	"share": "disabled", "snapshot": false,
	"agent": {"skillbench-eval": {
		"mode": "primary",
		"permission": {"*": "deny", "skill": "allow", "read": "allow", "glob": "allow", "grep": "allow"}
	}}
}`

const openCodeConfig = `{
	"autoupdate": false, "share": "disabled", "snapshot": false,
	"model": "recorder/m", "enabled_providers": ["recorder"],
	"provider": {"recorder": {
		"npm": "@ai-sdk/openai-compatible",
		"options": {"baseURL": "{url}/v1", "apiKey": "` + launch.DummyKey + `"},
		"models": {"m": {}}
	}}
}`

func readEvent(line []byte) launch.Event {
	var l struct {
		Type string
		Part struct {
			Tool, Reason string
			State        struct {
				Input struct{ Name, FilePath string }
			}
		}
		Error struct {
			Name string
			Data struct{ Message string }
		}
	}
	launch.Decode(line, &l)
	switch l.Type {
	case "tool_use":
		tool, input := l.Part.Tool, l.Part.State.Input
		return launch.Event{}.Use(tool == "skill", input.Name, tool == "read", input.FilePath)
	case "error":
		return launch.Event{Failure: cmp.Or(l.Error.Data.Message, l.Error.Name, launch.Unexplained)}
	}
	return launch.Event{IsAnswered: l.Type == "step_finish" && l.Part.Reason == "stop"}
}
