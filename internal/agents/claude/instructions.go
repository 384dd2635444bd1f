package claude

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

// owner says whose a file is, in the words of its heading. An import has the owner of its importer.
type owner string

const (
	ofOrganization owner = "organization-managed policy instructions"
	ofUser         owner = "user's private global instructions for all projects"
	ofProject      owner = "project instructions, checked into the codebase"
	ofCheckout     owner = "user's private project instructions, not checked in"
)

const (
	largestDocument = 4 << 20
	disableFiles    = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
)

var agentsFiles = []string{"AGENTS.md", ".claude/AGENTS.md"}

// outermostFirst returns the working folder and its parents, also those above the repository.
func (b *builder) outermostFirst() []string {
	dirs := paths.Ancestors(b.view.Env.Dir)
	slices.Reverse(dirs)
	return dirs
}

// startingDocuments returns the instruction files of the first request, in their order.
func (b *builder) startingDocuments() []*document {
	cwd := b.view.Env.Dir
	all := slices.Concat(
		b.load(ofOrganization, filepath.Join(b.managed, "CLAUDE.md")),
		b.startingRules(ofOrganization, filepath.Join(b.managed, ".claude", "rules"), cwd),
		b.load(ofUser, filepath.Join(b.config, "CLAUDE.md")),
		b.startingRules(ofUser, filepath.Join(b.config, "rules"), cwd),
	)
	dirs := b.outermostFirst()
	byFolder := make([][]*document, len(dirs))
	for i, dir := range dirs {
		byFolder[i] = slices.Concat(
			b.load(ofProject, filepath.Join(dir, "CLAUDE.md")),
			b.load(ofProject, filepath.Join(dir, ".claude", "CLAUDE.md")),
		)
		if rules := filepath.Join(dir, ".claude", "rules"); filepath.Dir(rules) != b.config {
			byFolder[i] = append(byFolder[i], b.startingRules(ofProject, rules, dir)...)
		}
		local := b.load(ofCheckout, filepath.Join(dir, "CLAUDE.local.md"))
		byFolder[i] = append(byFolder[i], local...)
		if b.setup.instructionFiles == bothKindsOfFile {
			byFolder[i] = append(byFolder[i], b.loadAgentsFiles(dir)...)
		}
	}
	b.fallBackToAgentsFiles(byFolder)
	return append(all, slices.Concat(byFolder...)...)
}

func (b *builder) loadAgentsFiles(dir string) (documents []*document) {
	for _, name := range agentsFiles {
		if file := filepath.Join(dir, name); filepath.Dir(file) != b.config {
			documents = append(documents, b.load(ofProject, file)...)
		}
	}
	return documents
}

// fallBackToAgentsFiles adds each folder's AGENTS.md if no folder has a CLAUDE.md, and else notes that it is hidden.
func (b *builder) fallBackToAgentsFiles(byFolder [][]*document) {
	project := slices.Concat(byFolder...)
	hiders := slices.DeleteFunc(slices.Clone(project), func(d *document) bool { return d.kind != survey.Instructions })
	choice := b.setup.instructionFiles
	b.readsAgentsFiles = choice == bothKindsOfFile || choice != claudeFilesOnly && len(hiders) == 0
	if choice == bothKindsOfFile {
		return
	}
	for i, dir := range b.outermostFirst() {
		if b.readsAgentsFiles {
			byFolder[i] = append(byFolder[i], b.loadAgentsFiles(dir)...)
			continue
		}
		for _, name := range agentsFiles {
			file := filepath.Join(dir, name)
			b.Follow(file)
			switch {
			case !b.IsFile(file) || b.sent[b.files.Real(file)] || filepath.Dir(file) == b.config:
			case choice == claudeFilesOnly:
				b.Leave(file, "The setting instructionFiles lets Claude Code read only CLAUDE.md")
			default:
				b.noteHidden(file, hiders, project)
			}
		}
	}
}

// noteHidden reports an AGENTS.md that is not read. That is no surprise if the model gets its text all the same.
func (b *builder) noteHidden(file string, hiders, project []*document) {
	if b.isLeftOut(file) {
		return // It is imported, and the loss of that import has been reported.
	}
	hider := hiders[len(hiders)-1]
	beside := func(d *document) bool { return filepath.Dir(d.path) == filepath.Dir(file) }
	if at := slices.IndexFunc(hiders, beside); at >= 0 {
		hider = hiders[at]
	}
	message := "Claude Code does not read this file, because " + b.ShortPath(hider.path) + " hides every AGENTS.md"
	b.Leave(file, message)
	text := words.OneLine(parseDocument(file, b.textOf(file)).text.String())
	const longestPointer = 1000
	isPointer := len(text) <= longestPointer && strings.Contains(text, "CLAUDE.md")
	hasText := func(d *document) bool { return strings.Contains(words.OneLine(d.text.String()), text) }
	if isPointer || slices.ContainsFunc(project, hasText) || !b.liesIn(b.Top(), file) {
		return
	}
	relative, _ := filepath.Rel(filepath.Dir(hider.path), file) // Both paths are absolute.
	remedy := "add the line @" + filepath.ToSlash(relative) + " to " + b.ShortPath(hider.path)
	b.Surprise(rule.InstructionsHidden, file, 1, message, remedy)
}

// noteUnread lists the files that look like instructions, and that Claude Code never reads.
func (b *builder) noteUnread() {
	unread := []string{filepath.Join(b.config, "CLAUDE.local.md"), filepath.Join(b.config, "AGENTS.md")}
	for _, dir := range b.view.Upward() {
		unread = append(unread, filepath.Join(dir, ".claude/CLAUDE.local.md"))
		if !b.IsFile(filepath.Join(dir, "CLAUDE.md")) {
			unread = append(unread, filepath.Join(dir, "claude.md"))
		}
	}
	b.OmitUnread(unread...)
}

// load returns a file and then what it imports, less all that the request has already.
func (b *builder) load(whose owner, path string) []*document {
	d := b.open(survey.Instructions, whose, path)
	if d == nil {
		return nil
	}
	b.sent[b.files.Real(path)] = true
	return append([]*document{d}, b.importsOf([]*document{d})...)
}

// open reads one file. It returns nil if the file adds nothing, and notes the reason if there is such a file.
func (b *builder) open(kind survey.PartKind, whose owner, path string) *document {
	b.Follow(path)
	if !b.IsFile(path) || b.sent[b.files.Real(path)] {
		return nil
	}
	if reason := b.reasonToSkip(whose, path); reason != "" {
		b.Leave(path, reason)
		return nil
	}
	data, err := b.files.ReadLimit(path, largestDocument)
	if _, isHuge := errors.AsType[*textfile.TooLargeError](err); isHuge {
		message := "Claude Code skips this whole file, because it has more than " + words.Count(largestDocument, "byte")
		b.Leave(path, message)
		b.Surprise(rule.InstructionsCut, path, 1, message, "")
		return nil
	}
	if err != nil {
		b.Leave(path, "The file cannot be read: "+textfile.Cause(err).Error())
		return nil
	}
	if real := b.files.Real(path); real != path {
		b.Follow(real)
	}
	d := parseDocument(path, strings.ToValidUTF8(string(data), "\ufffd"))
	if d.isEmpty() {
		b.Leave(path, "The file has no text besides frontmatter and comments")
		return nil
	}
	d.kind, d.owner = kind, whose
	return d
}

// reasonToSkip names the setting that keeps a file out, or returns "".
func (b *builder) reasonToSkip(whose owner, path string) string {
	switch {
	case whose == ofOrganization:
		return ""
	case b.view.SwitchedOn(disableFiles):
		return "The variable " + disableFiles + " turns the instruction files off"
	case b.setup.instructionFiles == managedOnly:
		return "The setting instructionFiles allows only the organization's files"
	}
	for _, pattern := range b.setup.excludes {
		if matches, _ := doublestar.Match(pattern, filepath.ToSlash(path)); matches { // A bad pattern matches nothing.
			return fmt.Sprintf("The pattern %q under claudeMdExcludes matches the file", pattern)
		}
	}
	return ""
}

// addDocuments adds the one block that all starting files share.
func (b *builder) addDocuments(documents []*document) {
	if len(documents) == 0 {
		return
	}
	b.Add(survey.OwnWording, "", survey.Framef(reminderStart), survey.Prose(193), survey.Framef("\n\n"))
	for i, d := range documents {
		if i > 0 {
			b.Append(survey.Framef("\n\n"))
		}
		b.Add(d.kind, d.path, survey.Framef("Contents of %s (%s):\n\n", d.path, d.owner))
		b.Append(trimmed(d.text)...)
	}
	b.Append(survey.Framef(reminderEnd))
}
