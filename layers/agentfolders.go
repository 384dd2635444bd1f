package layers

// agentFolders are read even if git ignores them, since the agents do so too.
var agentFolders = []string{
	".agents", ".agent", ".claude", ".codex", ".cursor", ".gemini", ".github", ".opencode", ".pi", ".openhands",
	".factory", ".kiro", ".windsurf",
}

// agentHomes are the other folders in which agents keep the user's skills. A variable may name the agent's own folder,
// or the one in which that lies under the name below.
var agentHomes = []struct{ variable, below, folder string }{
	{variable: "CLAUDE_CONFIG_DIR", folder: ".claude"},
	{variable: "CODEX_HOME", folder: ".codex"},
	{variable: "GEMINI_CLI_HOME", below: ".gemini", folder: ".gemini"},
	{variable: "XDG_CONFIG_HOME", below: "opencode", folder: ".config/opencode"},
	{variable: "PI_CODING_AGENT_DIR", folder: ".pi/agent"},
	{variable: "COPILOT_HOME", folder: ".copilot"},
	{folder: ".cursor"},
}

var usualFolders = []string{".agents/skills", ".claude/skills", "skills"}
