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
	orderVerbs  = []string{
		"invoke", "use", "run", "call", "load", "activate", "launch", "trigger", "execute",
		"hand off to", "hand over to", "delegate to", "switch to",
	}
	// ordersCall matches the start of a sentence whose verb, just before the call, tells the reader to make it.
	ordersCall = work.LazyRegexp(`(?:^[\W\d]*|[,:;]\** |\b(?:then|first|always|must|and) )\**` +
		`(?:` + strings.Join(orderVerbs, "|") + `)\** (?:the |a )?(?:skill:? |skill tool (?:to )?\w+ (?:the )?)?[\W]*$`)
	// forTheUser are signs that a sentence is about what the user is to do, or about what nobody is.
	forTheUser = []string{
		"user", "tell ", "suggest", "recommend", "offer", "you can", "you could", "they ", "them ", "human", "prompt", "not ",
		"n't ", "never", "usage", "next step",
	}
	// quoting are signs that the model is to show a sentence, and not to obey it.
	quoting = []string{"\"", "“", "|", ">"}
	// conditions open a clause that says when an order holds, and not whom it is for.
	conditions = words.Set("when whenever if once after")
)

func isOrder(before string, call Call) bool {
	if call.Form == Link || call.Form == Subagent || call.Form == Listed {
		return false
	}
	if call.Form == Tool {
		return isForTheModel(before[:max(0, strings.LastIndex(before, "skill("))], call)
	}
	// The pattern is slow, and few sentences end in one of its words.
	lastWord := strings.TrimRightFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })
	mayOrder := words.HasAnySuffix(lastWord, orderVerbs...) ||
		words.HasAnySuffix(lastWord, " the", " a", " skill") || strings.Contains(before, "skill tool ")
	return mayOrder && isForTheModel(before, call) && ordersCall().MatchString(before)
}

// isForTheModel looks only at the clause of the order, since the user may be named in a condition or an earlier step.
func isForTheModel(before string, call Call) bool {
	clause := strings.TrimLeftFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })
	if opening, _, _ := strings.Cut(clause, " "); conditions[opening] {
		if _, order, hasComma := strings.Cut(clause, ", "); hasComma {
			clause = order
		}
	}
	// A user types a slash, so such a call may be the second of two steps that the user is asked to take.
	if step, order, isSecond := strings.Cut(clause, " then "); isSecond && call.Form != Slash &&
		!words.ContainsAny(step, "tell ", "suggest", "recommend", "offer", " can ") {
		clause = order
	}
	return !words.ContainsAny(before, quoting...) && !words.ContainsAny(clause, forTheUser...)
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
