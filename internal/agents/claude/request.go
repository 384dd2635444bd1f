package claude

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tree"
)

const (
	reminderStart = "<system-reminder>\n"
	reminderEnd   = "\n</system-reminder>"
)

// builder puts one request together.
type builder struct {
	place
	*survey.Draft
	files tree.Tree
	setup setup
	// sent holds the real paths of the instruction files that the request has.
	sent map[string]bool
	// waiting are the rules of the start that have paths, and that no file has matched yet.
	waiting []*document
	// readsAgentsFiles is set if AGENTS.md is read here.
	readsAgentsFiles bool
}

func firstRequest(d *survey.Draft, ask survey.Ask) error {
	b := &builder{place: placeOf(d.View), Draft: d, files: d.View.Env.Files, sent: map[string]bool{}}
	b.readSetup()
	documents := b.startingDocuments()
	subagents := b.findSubagents()
	b.noteHiddenCommands()
	if ask.Subagent == "" {
		b.addMainRequest(ask.Prompt, documents, subagents)
	} else if err := b.addSubagentRequest(ask, documents, subagents); err != nil {
		return err
	}
	for _, file := range ask.Read {
		b.addNested(file, true)
	}
	for _, waits := range b.waiting {
		b.Leave(waits.path, waits.reasonToWait())
	}
	b.noteNested()
	b.noteUnread()
	// A file that one road loses may arrive by another.
	b.LeftOut = slices.DeleteFunc(b.LeftOut, func(left survey.LeftOut) bool { return b.sent[b.files.Real(left.Path)] })
	return nil
}

func (b *builder) addMainRequest(prompt string, documents []*document, subagents []*subagent) {
	listsComeFirst := isOlderModel(b.view.OptionOr("model", b.setup.Model))
	addLists := func() {
		b.addOutputStyle()
		b.addSubagentList(subagents)
		b.AddCatalog()
	}
	if listsComeFirst {
		addLists()
	}
	b.addAttachments(prompt)
	b.addDocuments(documents)
	b.addMemory()
	loaded := b.addTyped(prompt)
	if !listsComeFirst {
		addLists()
	}
	if !loaded {
		b.addHints(prompt)
	}
}

func (b *builder) isLeftOut(path string) bool {
	return slices.ContainsFunc(b.LeftOut, func(left survey.LeftOut) bool { return left.Path == path })
}

// liesIn reports whether a file is below a folder, once the links in both are followed.
func (b *builder) liesIn(dir, file string) bool {
	_, inside := paths.Within(b.files.Real(dir), b.files.Real(file))
	return inside
}

func (b *builder) noteHiddenCommands() {
	for _, c := range b.view.Skills {
		if c.Plugin == nil && slices.Contains(facts.Commands, c.Name) {
			message := "this skill hides Claude Code's built-in /" + c.Name + ", which can then no longer be reached"
			b.Surprise(rule.HidesBuiltIn, c.Path, c.LineOf("name"), message, "")
		}
	}
}
