package claude

import (
	"cmp"

	"skillbench/internal/agents/launch"
	"skillbench/internal/base/work"
)

var launcher = launch.Launcher{
	Program:    "claude",
	Quiet:      []string{"DISABLE_AUTOUPDATER=1"},
	PluginFlag: "--plugin-dir",
	Recording: launch.Recording{
		Args: []string{"-p", launch.Greeting, "--allowedTools=Skill"},
		Variables: []string{
			"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=" + launch.DummyKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
		},
		Settings: []string{
			"skillOverrides", "skillListingBudgetFraction", "skillListingMaxDescChars", "permissions.deny",
			"claudeMdExcludes", "outputStyle", "pluginConfigs.cc-plugin-agents-md@builtin.options.instructionFiles",
			"projects.?.hasClaudeMdExternalIncludesApproved",
		},
		Options: map[string][]string{"model": launch.ModelOption},
		Layout:  catalogLayout,
	},
	Asking: asking,
	Driving: &launch.Driving{
		Args: []string{
			"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence",
			"--tools=Skill,Read,Glob,Grep", "--allowedTools=Skill", "--permission-mode=dontAsk", "--strict-mcp-config",
			// A skill can bring hooks, and commands that run when it is loaded.
			"--settings={dir}/settings.json",
		},
		Folder:         ".claude",
		Config:         map[string]string{"settings.json": claudeSettings},
		PluginSettings: "settings.json",
		Read:           readEvent,
	},
}

// Only one of Claude Code's own skills can have an entry of several lines.
var catalogLayout = launch.Layout{
	Listing: work.LazyRegexp(`Skill tool:\n\n((?:[^<\n].*\n?)+)`),
	Entry:   work.LazyRegexp(`(?m)^- (.+?)(?: \(\S+\))?(?:: .*|:)?$(?:\n[^-\n].*)*`),
}

func readEvent(line []byte) (e launch.Event) {
	var l struct {
		Type, Result, Subtype string
		IsError               bool `json:"is_error"`
		Message               struct {
			Content []struct {
				Type, Name string
				Input      struct {
					Skill string
					File  string `json:"file_path"`
				}
			}
		}
	}
	launch.Decode(line, &l)
	switch {
	case l.Type == "result" && l.IsError:
		e.Failure = cmp.Or(l.Result, l.Subtype, launch.Unexplained)
	case l.Type == "result":
		e.IsAnswered = true
	case l.Type == "assistant":
		for _, block := range l.Message.Content {
			if block.Type == "tool_use" {
				e = e.Use(block.Name == "Skill", block.Input.Skill, block.Name == "Read", block.Input.File)
			}
		}
	}
	return e
}

const claudeSettings = `{"disableAllHooks": true, "disableSkillShellExecution": true, "enabledPlugins": {plugins}}`
