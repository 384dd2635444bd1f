package calls

import (
	"maps"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/base/words"
)

var (
	// hedgesBefore introduce an example, or a skill that is gone.
	hedgesBefore = []string{
		"e.g.", "for example", "example:", "such as", "imagine", "formerly", "former ", "previously", "replaces",
		"supersedes", "the old ", "there is no ", "create the", "creates", "do not use", "❌", "good:", "bad:", "the future ",
		"not yet",
	}
	// hedgesAround say that the skill is optional, or comes from elsewhere.
	hedgesAround = []string{
		"if available", "is available", "when available", "not available", "unavailable", "installed", "if present",
		"if you have", "if the user has", "if it exists", "optional",
		"deprecated", "renamed", "was removed", "no longer", "built-in", "external skill", "install the",
		"is loaded", "is active", "does not exist", "(planned", "(future", "coming soon",
	}
	// placeholders stand in a name that shows the form of a call.
	placeholders = words.Set("my your foo bar baz xyz xxx x y example name skillname some another")
)

func isHedged(text string, call Call) bool {
	before, after := words.LineAround(text, call.Start, call.End, reach)
	before, after = strings.ToLower(before), strings.ToLower(after)
	before = before[strings.LastIndex(strings.ReplaceAll(before, "e.g. ", "e.g.,"), ". ")+1:]
	after, nextSentences, _ := strings.Cut(after, ". ")
	// A heading such as "## /helm:review" defines a command of the skill's own.
	isDefined := call.Form == Slash && strings.Trim(before, "#`/ ") == "" && strings.HasPrefix(before, "#")
	return isDefined || words.ContainsAny(before, hedgesBefore...) || words.ContainsAny(before, hedgesAround...) ||
		words.ContainsAny(after, hedgesAround...) || strings.HasPrefix(nextSentences, "install ")
}

func isPlaceholder(name string) bool {
	parts := wordsOf(name)
	return len(parts) == 0 || placeholders[parts[0]] || placeholders[parts[len(parts)-1]]
}

// builtIn holds the slash commands and skills that the agents bring, those of editors, and those of Claude's apps.
var builtIn = func() map[string]bool {
	names := words.Set("add-plugin docx explain fix pdf pptx tests xlsx")
	for _, agent := range agents.Profiles() {
		maps.Copy(names, words.SetOf(agent.Commands))
	}
	return names
}()

// systemFolders lie at the root of a file system.
var systemFolders = words.Set(`app bin boot data dev etc home lib media mnt opt private proc root run sbin src srv sys tmp
	usr var workspace workspaces users`)

// IsBuiltIn reports whether one of the agents has a command or a skill of its own under a name.
func IsBuiltIn(name string) bool { return builtIn[name] }
