package copilot

import (
	"cmp"

	"skillbench/internal/agents/launch"
	"skillbench/internal/base/work"
)

var launcher = launch.Launcher{
	Program: "copilot",
	Quiet:   []string{"COPILOT_AUTO_UPDATE=false"},
	Recording: launch.Recording{
		Args:      []string{"--allow-tool=skill", "-p", launch.Greeting},
		Variables: []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL={url}/v1", "COPILOT_MODEL=m"},
		Settings:  []string{"disabledSkills", "skillDirectories"},
		Layout:    catalogLayout,
	},
	Driving: &launch.Driving{
		Args: []string{
			"--output-format=json", "--no-ask-user", "--disable-builtin-mcps",
			"--available-tools=skill,view,grep,glob", "--allow-tool=skill", "--deny-tool=shell", "--deny-tool=write",
		},
		Variables: []string{
			"COPILOT_ALLOW_ALL=false", "COPILOT_PLUGIN_DIR_ONLY=true",
			// Without this, the project's settings are not read.
			"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true",
		},
		Config: map[string]string{launch.ProjectFolder + "/.github/copilot/settings.json": `{"disableAllHooks": true}`},
		LeftOn: "start your MCP servers and extensions",
		Folder: ".github",
		Read:   readEvent,
	},
}

var catalogLayout = launch.Layout{
	Listing: launch.XMLLayout.Listing,
	Entry:   launch.XMLLayout.Entry,
	Names:   work.LazyRegexp(`(?m)^Additional skills available[^:]*: (.*?)(?:\.\.\. and \d+ more)?\n\z`),
}

func readEvent(line []byte) launch.Event {
	var l struct {
		Type     string
		ExitCode int
		Data     struct {
			ToolName, Message string
			Arguments         struct{ Skill, Path string }
		}
	}
	launch.Decode(line, &l)
	switch l.Type {
	case "tool.execution_start":
		tool, input := l.Data.ToolName, l.Data.Arguments
		return launch.Event{}.Use(tool == "skill", input.Skill, tool == "view", input.Path)
	case "session.error":
		return launch.Event{Failure: cmp.Or(l.Data.Message, launch.Unexplained)}
	}
	return launch.Event{IsAnswered: l.Type == "result" && l.ExitCode == 0}
}
