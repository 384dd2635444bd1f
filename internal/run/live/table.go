// Package live starts the agents that the user has installed. Verify compares a real catalog with ours, against a
// recorder and with no account. A Driver runs trigger cases, on the user's account. Both work in temporary folders,
// and neither starts a program from the checkout.
package live

import (
	"slices"

	"skillbench/internal/agents"
)

// launcher is how one agent is started. In its texts, {url} stands for the recorder's address, {value} for an option's
// value, and {dir} for the temporary folder.
type launcher struct {
	program string
	// quiet switches off the checks for updates.
	quiet []string
	// pluginFlag loads a folder as a plugin, in an agent whose profile models plugins.
	pluginFlag string
	recording  recording
	// driving is nil if the agent has no tool for skills, so that its events cannot show a trigger.
	driving *driving
}

// recording is how an agent is made to send one request to the recorder, with no account and no telemetry.
type recording struct {
	args, variables []string
	// homeVariable moves the agent's own folder, which is otherwise home, below the user's. Config has files for it.
	homeVariable, home string
	config             map[string]string
	// options gives the arguments for the agent options that the real program can follow, by KEY or by KEY=VALUE.
	options map[string][]string
	// extensionFile makes the folder above a skills folder an extension.
	extensionFile string

	layout layout
	// isUnordered is set if the order of entries varies from run to run, and races if the winner of a name does.
	isUnordered, races bool
}

// driving is how an agent is made to answer a request from standard input, with tools that only read.
type driving struct {
	args, variables []string
	// folder is the project's folder for the agent, and config has files for the temporary folder.
	folder string
	config map[string]string
	read   func(line []byte) event
	// pluginSettings is the file in the agent's own folder that turns plugins on. In config, {plugins} turns them off.
	pluginSettings string
	// leftOn says what the agent may still run of the user's own, or is "".
	leftOn string
}

const (
	greeting = "hello"
	dummyKey = "dummy"
)

var modelOption = []string{"--model={value}"}

var launchers = map[string]launcher{
	"claude-code": {
		program:    "claude",
		quiet:      []string{"DISABLE_AUTOUPDATER=1"},
		pluginFlag: "--plugin-dir",
		recording: recording{
			args: []string{"-p", greeting, "--allowedTools=Skill"},
			variables: []string{
				"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=" + dummyKey,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
			},
			homeVariable: "CLAUDE_CONFIG_DIR",
			home:         ".claude",
			options:      map[string][]string{"model": modelOption},
			layout:       claudeLayout,
		},
		driving: &driving{
			args: []string{
				"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence",
				"--tools=Skill,Read,Glob,Grep", "--allowedTools=Skill", "--permission-mode=dontAsk", "--strict-mcp-config",
				// A skill can bring hooks, and commands that run when it is loaded.
				"--settings={dir}/settings.json",
			},
			folder:         ".claude",
			config:         map[string]string{"settings.json": claudeSettings},
			pluginSettings: "settings.json",
			read:           readClaudeEvent,
		},
	},
	"codex": {
		program: "codex",
		recording: recording{
			args:         []string{"exec", "--skip-git-repo-check", greeting},
			variables:    []string{"RECORDER_KEY=" + dummyKey},
			homeVariable: "CODEX_HOME",
			home:         ".codex",
			config:       map[string]string{"config.toml": codexConfig},
			options: map[string][]string{
				"model":           modelOption,
				"descriptions=on": {"--disable", "omit_skill_descriptions"},
			},
			layout: codexLayout,
		},
	},
	"gemini-cli": {
		program: "gemini",
		recording: recording{
			args: []string{"-p", greeting, "--allowed-tools=activate_skill"},
			variables: []string{
				"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY=" + dummyKey, "GEMINI_MODEL=gemini-2.5-pro",
				"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
			},
			homeVariable:  "GEMINI_CLI_HOME",
			config:        map[string]string{".gemini/settings.json": geminiSettings},
			options:       map[string][]string{"model": modelOption},
			extensionFile: "gemini-extension.json",
			layout:        xmlLayout,
			isUnordered:   true,
		},
		driving: &driving{
			args: []string{
				"--output-format=stream-json", "--approval-mode=default", "--allowed-mcp-server-names=none",
				"--extensions=none",
				// The stronger flag has no effect on a machine whose administrator has policies.
				"--admin-policy={dir}/policy.toml", "--policy={dir}/policy.toml",
			},
			variables: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
			folder:    ".gemini",
			config: map[string]string{
				"policy.toml":                            geminiPolicy,
				projectFolder + "/.gemini/settings.json": `{"hooksConfig": {"enabled": false}}`,
			},
			read: readGeminiEvent,
		},
	},
	"opencode": {
		program: "opencode",
		quiet:   []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1"},
		recording: recording{
			args: []string{"run", "--title=skillbench", greeting},
			variables: []string{
				"OPENCODE_CONFIG_CONTENT=" + openCodeConfig,
				"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
			},
			homeVariable: "XDG_CONFIG_HOME",
			home:         ".config",
			layout:       xmlLayout,
			races:        true,
		},
		driving: &driving{
			args: []string{"run", "--format=json", "--title=skillbench", "--agent=skillbench-eval", "--pure"},
			// Without the project's settings there is no such agent, and OpenCode would take one that may write.
			variables: []string{"OPENCODE_DISABLE_PROJECT_CONFIG=0"},
			folder:    ".opencode",
			config:    map[string]string{projectFolder + "/opencode.json": openCodeReader},
			read:      readOpenCodeEvent,
			leftOn:    "run the code in your plugin and tool files as it loads them, and start your MCP servers",
		},
	},
	"pi": {
		program: "pi",
		recording: recording{
			args:         []string{"--provider", "recorder", "--model", "m", "--no-session", "-p", greeting},
			variables:    []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
			homeVariable: "PI_CODING_AGENT_DIR",
			home:         ".pi/agent",
			config:       map[string]string{"models.json": piModels, "settings.json": `{"defaultProjectTrust": "always"}`},
			layout:       xmlLayout,
		},
	},
	"copilot-cli": {
		program: "copilot",
		quiet:   []string{"COPILOT_AUTO_UPDATE=false"},
		recording: recording{
			args:         []string{"--allow-tool=skill", "-p", greeting},
			variables:    []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL={url}/v1", "COPILOT_MODEL=m"},
			homeVariable: "COPILOT_HOME",
			home:         ".copilot",
			layout:       copilotLayout,
		},
		driving: &driving{
			args: []string{
				"--output-format=json", "--no-ask-user", "--disable-builtin-mcps",
				"--available-tools=skill,view,grep,glob", "--allow-tool=skill", "--deny-tool=shell", "--deny-tool=write",
			},
			variables: []string{
				"COPILOT_ALLOW_ALL=false", "COPILOT_PLUGIN_DIR_ONLY=true",
				// Without this, the project's settings are not read.
				"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true",
			},
			config: map[string]string{projectFolder + "/.github/copilot/settings.json": `{"disableAllHooks": true}`},
			leftOn: "start your MCP servers and extensions",
			folder: ".github",
			read:   readCopilotEvent,
		},
	},
}

const claudeSettings = `{"disableAllHooks": true, "disableSkillShellExecution": true, "enabledPlugins": {plugins}}`

const codexConfig = `model_provider = "recorder"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.recorder]
name = "recorder"
base_url = "{url}/v1"
env_key = "RECORDER_KEY"
wire_api = "responses"
`

const geminiSettings = `{
	"security": {"auth": {"selectedType": "gemini-api-key"}},
	"privacy": {"usageStatisticsEnabled": false},
	"telemetry": {"enabled": false},
	"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`

const geminiPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["activate_skill", "read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`

const openCodeConfig = `{
	"autoupdate": false, "share": "disabled", "snapshot": false,
	"model": "recorder/m", "enabled_providers": ["recorder"],
	"provider": {"recorder": {
		"npm": "@ai-sdk/openai-compatible",
		"options": {"baseURL": "{url}/v1", "apiKey": "` + dummyKey + `"},
		"models": {"m": {}}
	}}
}`

// openCodeReader defines an agent, because an agent's permissions beat all others that the user may have set.
const openCodeReader = `{
	"share": "disabled", "snapshot": false,
	"agent": {"skillbench-eval": {
		"mode": "primary",
		"permission": {"*": "deny", "skill": "allow", "read": "allow", "glob": "allow", "grep": "allow"}
	}}
}`

const piModels = `{"providers": {"recorder": {
	"baseUrl": "{url}/v1", "api": "openai-completions", "apiKey": "` + dummyKey + `", "models": [{"id": "m"}]
}}}`

// Drivable returns the IDs of the agents that a Driver can run.
func Drivable() []string {
	return slices.DeleteFunc(agents.IDs(), func(id string) bool { return launchers[id].driving == nil })
}
