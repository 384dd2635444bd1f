package claude

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tree"
	"skillbench/preview"
)

const (
	reminderStart = "<system-reminder>\n"
	reminderEnd   = "\n</system-reminder>"
)

// builder puts one request together. It never changes the view.
type builder struct {
	place
	*survey.Request
	files tree.Tree
	setup setup
	// top is the root of the repository, or else the working folder.
	top string
	// sent holds the real paths of the instruction files that the request has.
	sent map[string]bool
	// waiting are the rules of the start that have paths, and that no file has matched yet.
	waiting []*document
	// readsAgentsFiles is set if AGENTS.md is read here.
	readsAgentsFiles bool
}

func firstRequest(v *survey.View, ask survey.Ask, into *survey.Request) error {
	b := &builder{place: placeOf(v), Request: into, files: v.Env.Files, top: v.Env.Dir, sent: map[string]bool{}}
	if top, inRepository := paths.GitRoot(v.Env.Dir); inRepository {
		b.top = top
	}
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
	// A file that one road loses may arrive by another.
	b.LeftOut = slices.DeleteFunc(b.LeftOut, func(left survey.LeftOut) bool { return b.sent[b.files.Real(left.Path)] })
	return nil
}

func (b *builder) addMainRequest(prompt string, documents []*document, subagents []*subagent) {
	listsComeFirst := isOlderModel(b.view.OptionOr("model", b.setup.Model))
	addLists := func() {
		b.addOutputStyle()
		b.addSubagentList(subagents)
		b.addCatalog()
	}
	if listsComeFirst {
		addLists()
	}
	b.addAttachments(prompt)
	b.addDocuments(documents)
	b.addMemory()
	loaded := b.addPrompt(prompt)
	if !listsComeFirst {
		addLists()
	}
	if !loaded {
		b.addHints(prompt)
	}
}

func (b *builder) addCatalog() {
	if len(b.view.Catalog.Text) > 0 {
		b.Add(survey.SkillCatalog, "", slices.Clip(b.view.Catalog.Text)...)
	}
}

// extend adds text to the end of the last part.
func (b *builder) extend(text ...preview.Segment) {
	last := &b.Parts[len(b.Parts)-1]
	last.Text = append(last.Text, text...)
}

// follow notes files and folders whose change can alter the request.
func (b *builder) follow(sources ...string) { b.Sources = append(b.Sources, sources...) }

func (b *builder) uncounted(kind, name, path string) {
	if thing := (survey.Uncounted{Kind: kind, Name: name, Path: path}); !slices.Contains(b.Uncounted, thing) {
		b.Uncounted = append(b.Uncounted, thing)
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

func (b *builder) isFile(path string) bool {
	info, err := b.files.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (b *builder) short(path string) string { return b.view.Env.Short(path) }

func (b *builder) noteHiddenCommands() {
	for _, c := range b.view.Skills {
		if c.Plugin == nil && slices.Contains(facts.Commands, c.Name) {
			message := "this skill hides Claude Code's built-in /" + c.Name + ", which can then no longer be reached"
			b.Surprise(rule.HidesBuiltIn, c.Path, c.LineOf("name"), message, "")
		}
	}
}
