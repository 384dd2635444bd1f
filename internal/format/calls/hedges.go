package calls

import "strings"

var (
	// hedgesBefore introduce an example, or a skill that is gone.
	hedgesBefore = []string{
		"e.g.", "for example", "example:", "such as", "imagine", "formerly", "former ", "previously", "replaces",
		"supersedes", "the old ", "there is no ", "create the", "creates", "do not use", "❌", "good:", "bad:", "the future ",
	}
	// hedgesAround say that the skill is optional, or comes from elsewhere.
	hedgesAround = []string{
		"if available", "is available", "when available", "not available", "unavailable", "installed", "if present",
		"if you have", "if the user has", "if it exists", "optional",
		"deprecated", "renamed", "was removed", "no longer", "built-in", "external skill", "install the",
		"is loaded", "is active", "does not exist", "(planned", "(future", "coming soon",
	}
	// placeholders stand in a name that shows the form of a call.
	placeholders = setOf("my your foo bar baz xyz xxx x y example name skillname some another")
)

func isHedged(text string, call Call) bool {
	before, after := lineAround(text, call.Start, call.End)
	before, after = strings.ToLower(before), strings.ToLower(after)
	before = before[strings.LastIndex(strings.ReplaceAll(before, "e.g. ", "e.g.,"), ". ")+1:]
	after, nextSentences, _ := strings.Cut(after, ". ")
	// A heading such as "## /helm:review" defines a command of the skill's own.
	isDefined := call.Form == Slash && strings.Trim(before, "#`/ ") == "" && strings.HasPrefix(before, "#")
	return isDefined || containsAny(before, hedgesBefore) || containsAny(before, hedgesAround) ||
		containsAny(after, hedgesAround) || strings.HasPrefix(nextSentences, "install ")
}

func isPlaceholder(name string) bool {
	parts := wordsOf(name)
	return len(parts) == 0 || placeholders[parts[0]] || placeholders[parts[len(parts)-1]]
}

// builtIn holds the slash commands and skills that Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode and pi bring,
// and last the document skills of Claude's apps.
var builtIn = setOf(`about add-dir add-plugin agent agents allow-all approvals apps auth autofix-pr bashes batch branch
	btw bug chat chrome chronicle claude-api clear code-review color command commands compact compress config connect
	context copy cost cwd debug delegate desktop diff directory docs doctor editor effort exit experimental explain
	export extensions extra-usage fast feedback fewer-permission-prompts fix fleet fork goal help hooks ide init insights
	install-github-app install-slack-app keybindings keybindings-help list-dirs login logout loop mcp memory mention
	migrate-installer mobile model models new output-style permissions personality plan plugin plugins powerup
	pr-comments pr_comments privacy privacy-settings prompts quit recap redo release-notes reload reload-plugins
	reload-skills remote-control remote-env rename reset reset-allowed-tools restore resume review rewind run sandbox
	schedule security-review session sessions settings setup-github share simplify skill skill-creator skill-installer
	skills stats status statusline tasks team-onboarding teleport terminal-setup tests theme todos tools tree ultraplan
	ultrareview undo update-config upgrade usage verify vim voice web-setup workflows yolo
	docx pdf pptx xlsx`)

// systemFolders lie at the root of a file system.
var systemFolders = setOf(`app bin boot data dev etc home lib media mnt opt private proc root run sbin src srv sys tmp
	usr var workspace workspaces users`)

// IsBuiltIn reports whether one of the agents has a command or a skill of its own under a name.
func IsBuiltIn(name string) bool { return builtIn[name] }
