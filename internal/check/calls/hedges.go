package calls

import (
	"maps"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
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
		"if you have", "if you can", "if the user has", "if it exists", "optional",
		"deprecated", "renamed", "was removed", "no longer", "built-in", "external skill", "install the",
		"is loaded", "is active", "does not exist", "(planned", "(future", "coming soon",
	}
	// placeholders stand in a name that shows the form of a call.
	placeholders = words.Set("my your foo bar baz xyz xxx x y example name skillname some another")
)

// isHedged takes the call's sentenceBefore, as isOrder does.
func isHedged(text, before string, call Call) bool {
	_, after := words.LineAround(text, call.Start, call.End, reach)
	after, nextSentences, _ := strings.Cut(strings.ToLower(after), ". ")
	// A heading such as "## /helm:review" defines a command of the skill's own.
	isDefined := call.Form == Slash && strings.Trim(before, "#`/ ") == "" && strings.HasPrefix(before, "#")
	return isDefined || words.ContainsAny(before, hedgesBefore...) || words.ContainsAny(before, hedgesAround...) ||
		words.ContainsAny(after, hedgesAround...) || strings.HasPrefix(nextSentences, "install ")
}

// sentenceBefore returns the words of a call's sentence up to the call, in lower case. A sentence may be wrapped.
func sentenceBefore(text string, call Call) string {
	before, _ := words.LineAround(text, call.Start, call.End, reach)
	lineStart := call.Start - len(before)
	goesOn := lineStart > 1 && text[lineStart-1] == '\n' && !strings.ContainsAny(text[lineStart-2:lineStart-1], ".:|\n") &&
		!startsBlock().MatchString(before)
	if goesOn {
		above, _ := words.LineAround(text, lineStart-1, lineStart-1, reach)
		if !strings.HasPrefix(above, "#") && !strings.HasPrefix(above, "```") && above != "---" {
			before = above + " " + strings.TrimLeft(before, " ")
		}
	}
	before = strings.ToLower(before)
	return before[strings.LastIndex(strings.ReplaceAll(before, "e.g. ", "e.g.,"), ". ")+1:]
}

var (
	startsBlock = work.LazyRegexp(`^\s*(?:[-*+#>|]|\d+[.)] |[\w-]+: )`)
	orderVerbs  = []string{"invoke", "use", "run", "call", "load", "activate", "launch", "trigger"}
	// ordersCall matches the start of a sentence whose verb, just before the call, tells the reader to make it.
	ordersCall = work.LazyRegexp(`(?:^[\W\d]*|[,:;] |\b(?:then|first|always|must|and) )\**` +
		`(?:` + strings.Join(orderVerbs, "|") + `)\** (?:the |a )?(?:skill:? |skill tool \w+ )?[\W]*$`)
	// forTheUser are signs that a sentence is about what the user is to do, or about what nobody is.
	forTheUser = []string{
		"user", "tell ", "suggest", "recommend", "offer", "you can", "you could", "they ", "them ", "human", "prompt", "not ",
		"n't ", "never", "\"", "“", "|", ">", "usage", "next step",
	}
)

func isOrder(before string, call Call) bool {
	if call.Form == Link || call.Form == Subagent || call.Form == Listed {
		return false
	}
	if call.Form == Tool {
		return !words.ContainsAny(before[:max(0, strings.LastIndex(before, "skill("))], forTheUser...)
	}
	// The pattern is slow, and few sentences end in one of its words.
	lastWord := strings.TrimRightFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })
	mayOrder := words.HasAnySuffix(lastWord, orderVerbs...) ||
		words.HasAnySuffix(lastWord, " the", " a", " skill") || strings.Contains(before, "skill tool ")
	return mayOrder && !words.ContainsAny(before, forTheUser...) && ordersCall().MatchString(before)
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
