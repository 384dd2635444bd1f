package survey

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/preview"
)

// These are the usual names of instruction files.
const (
	AgentsFile   = "AGENTS.md"
	OverrideFile = "AGENTS.override.md"
	ClaudeFile   = "CLAUDE.md"
	GeminiFile   = "GEMINI.md"
)

// InstructionFiles are the paths, below a folder, at which some agent or some author expects instructions.
var InstructionFiles = []string{
	AgentsFile, OverrideFile, "AGENTS.local.md", ClaudeFile, "CLAUDE.local.md", GeminiFile,
	".agents/AGENTS.md", ".claude/AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md", ".copilot/AGENTS.md",
	".gemini/GEMINI.md", ".github/copilot-instructions.md", ".opencode/AGENTS.md", ".pi/AGENTS.md",
}

// LargestInstructions bounds what is read of one file, and what its imports may add up to.
const LargestInstructions = 4 * textfile.MaxSize

// Draft is a request while an agent's package fills it in.
type Draft struct {
	*Request
	// View is a copy, so that reading the settings again leaves the caller's view as it is.
	View *View
	// noted holds what has been left out or reported, since a file can be imported many times.
	noted map[string]bool
}

func (d *Draft) isNew(key string) bool {
	isNew := !d.noted[key]
	d.noted[key] = true
	return isNew
}

// Omit notes, once, that a file is not sent. The reason goes on from the agent's name.
func (d *Draft) Omit(path, reason string) {
	if d.isNew(path + "\x00" + reason) {
		d.Leave(path, d.View.Profile.Name+" "+reason)
	}
}

// Report adds a surprise, once. The message goes on from the agent's name.
func (d *Draft) Report(id rule.ID, path string, line int, message, remedy string) {
	if d.isNew(fmt.Sprintf("%s\x00%d\x00%s", path, line, message)) {
		d.Surprise(id, path, line, d.View.Profile.Name+" "+message, remedy)
	}
}

// ShortPath returns a path as messages show it.
func (d *Draft) ShortPath(path string) string { return filepath.ToSlash(d.View.Env.Short(path)) }

// Follow notes files and folders whose change can alter the request.
func (d *Draft) Follow(sources ...string) { d.Sources = append(d.Sources, sources...) }

// Has is IsFile, and makes the path a source of the request.
func (d *Draft) Has(path string) bool {
	d.Follow(path)
	return d.IsFile(path)
}

// IsFile reports whether a path leads to a regular file.
func (d *Draft) IsFile(path string) bool {
	info, err := d.View.Env.Files.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Existing returns the paths of those of the named files that a folder has.
func (d *Draft) Existing(dir string, names ...string) []string {
	var found []string
	for _, name := range names {
		if path := filepath.Join(dir, name); d.Has(path) && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}

// Read returns all of a file. If the file is there and cannot be shown, the request says so.
func (d *Draft) Read(path string) (text preview.Segment, isRead bool) {
	if !d.Has(path) {
		return text, false
	}
	data, err := d.View.Env.Files.ReadLimit(path, LargestInstructions)
	if _, isHuge := errors.AsType[*textfile.TooLargeError](err); isHuge {
		d.Leave(path, "The file "+err.Error()+", so skillbench neither shows nor counts it")
		d.Report(rule.InstructionsCut, path, 1, "cannot fit this file into a request: it "+err.Error(), "")
	} else if err != nil {
		d.Omit(path, "cannot read the file: "+textfile.Cause(err).Error())
	}
	return FileText(path, 1, strings.ToValidUTF8(string(data), "\ufffd")), err == nil
}

// FileText returns text that starts on a line of one of the user's files.
func FileText(path string, line int, text string) preview.Segment {
	return preview.Segment{Text: text, Origin: preview.FromFile, Path: path, Line: line}
}

// Stretch returns the bytes of a file's text between two offsets.
func Stretch(file preview.Segment, start, end int) preview.Segment {
	return FileText(file.Path, file.Line+strings.Count(file.Text[:start], "\n"), file.Text[start:end])
}

// Trimmed returns a file's text without the white space around it.
func Trimmed(file preview.Segment) preview.Segment {
	text := strings.TrimRightFunc(file.Text, unicode.IsSpace)
	return Stretch(file, len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace)), len(text))
}

// Append adds text to the last part.
func (d *Draft) Append(text ...preview.Segment) {
	last := &d.Parts[len(d.Parts)-1]
	last.Text = append(slices.Clip(last.Text), text...)
}

// First returns the first of some files, and notes that it hides the others. It returns "" if there are none.
func (d *Draft) First(files []string) string {
	if len(files) == 0 {
		return ""
	}
	for _, hidden := range files[1:] {
		d.Hide(hidden, files[0])
	}
	return files[0]
}

// Hide notes that the agent reads one file in place of another. That is a surprise if instructions get lost.
func (d *Draft) Hide(hidden, by string) {
	d.Omit(hidden, "reads "+d.ShortPath(by)+" in place of this file")
	lost, _ := d.View.Env.Files.Read(hidden) // What cannot be read gives no finding.
	sent, _ := d.View.Env.Files.Read(by)
	// A file that points to the other one shows that the author knows of both.
	isKnown := filepath.Base(hidden) != filepath.Base(by) &&
		(strings.Contains(string(lost), filepath.Base(by)) || strings.Contains(string(sent), filepath.Base(hidden)))
	if !isKnown && addsMuch(string(lost), string(sent)) {
		d.Report(rule.InstructionsHidden, hidden, 1, "never reads this file, because "+d.ShortPath(by)+" hides it",
			"move what every agent needs into "+d.ShortPath(by)+", or make one file a link to the other")
	}
}

// addsMuch reports whether more than a fifth of a text's lines are not in another text.
func addsMuch(text, other string) bool {
	has := map[string]bool{}
	for line := range strings.Lines(other) {
		has[strings.TrimSpace(line)] = true
	}
	all, added := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			all++
			if !has[line] {
				added++
			}
		}
	}
	return 5*added > all
}

// FilesIn returns the files with a suffix in a folder, and with isDeep those below it too, in order of name.
func (d *Draft) FilesIn(dir, suffix string, isDeep bool) []string {
	var files []string
	visited := map[string]bool{}
	var walk func(dir string)
	walk = func(dir string) {
		d.Follow(dir)
		entries, _ := d.View.Env.Files.ReadDir(dir) // A folder that cannot be read is empty for the agent too.
		realDir := d.View.Env.Files.Real(dir)
		if visited[realDir] {
			return
		}
		visited[realDir] = true
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if entry.IsDir() || entry.Type() == fs.ModeSymlink && d.View.Env.Files.IsDir(path) {
				if isDeep && len(visited) < mostFoldersOfInstructions {
					walk(path)
				}
			} else if strings.HasSuffix(path, suffix) {
				files = append(files, path)
			}
		}
	}
	walk(dir)
	return files
}

// mostFoldersOfInstructions ends a search that a link has led into a large tree.
const mostFoldersOfInstructions = 2000

// AddCatalog adds the catalog, if there is one.
func (d *Draft) AddCatalog() {
	if text := d.View.Catalog.Text; len(text) > 0 {
		d.Add(SkillCatalog, "", text...)
	}
}

// AddPrompt adds what the user typed, if anything.
func (d *Draft) AddPrompt(prompt string) {
	if prompt != "" {
		d.Add(Prompt, "", Typed(prompt))
	}
}

// Invoke is View.Invoke for a skill that the prompt names. If the agent refuses the skill, the request says why.
func (d *Draft) Invoke(c *Copy, name string, call Call) (invocation Invocation, isSent bool) {
	d.Follow(c.Path)
	invocation, err := d.View.Invoke(c, name, call)
	if err != nil {
		d.Leave(c.Path, err.Error())
	}
	return invocation, err == nil
}

// AddCommand adds a prompt, or what is sent in its place if it starts with a prefix and the name of a skill.
func (d *Draft) AddCommand(prompt, prefix string) {
	word, args := strings.TrimSpace(prompt), ""
	if at := strings.IndexFunc(word, unicode.IsSpace); at >= 0 {
		word, args = word[:at], strings.TrimSpace(word[at:])
	}
	name, isCommand := strings.CutPrefix(word, prefix)
	c := d.View.Named(name)
	if !isCommand || c == nil || d.View.Option("mode") == "headless" && prefix == "/" {
		d.AddPrompt(prompt)
		return
	}
	invocation, isSent := d.Invoke(c, name, Call{Args: args})
	if !isSent {
		return
	}
	d.Add(LoadedSkill, c.Path, invocation.Parts[0].Text...)
	for _, part := range invocation.Parts[1:] {
		d.Add(Prompt, "", part.Text...)
	}
}

// omitUnnamed is Omit for those of the files that exist, and that the request neither sends nor leaves out so far.
func (d *Draft) omitUnnamed(reason string, files []string) {
	files = slices.DeleteFunc(files, func(file string) bool { return !d.IsFile(file) })
	if len(files) == 0 {
		return
	}
	isKnown := map[string]bool{}
	for _, part := range d.Parts {
		isKnown[part.Path] = true
	}
	for _, left := range d.LeftOut {
		isKnown[left.Path] = true
	}
	for _, file := range files {
		if !isKnown[file] {
			d.Omit(file, reason)
		}
	}
}

// OmitUnread lists the instruction files in the usual places, and any further ones, that the agent has not read.
func (d *Draft) OmitUnread(further ...string) {
	var files []string
	for _, dir := range append(paths.Ancestors(d.View.Env.Dir), d.View.Env.Home) {
		for _, name := range InstructionFiles {
			files = append(files, filepath.Join(dir, name))
		}
	}
	d.omitUnnamed("does not read a file of this name in this folder", append(files, further...))
}

// OmitNearby is OmitUnread, and also lists the rules, subagents and nested files that are written for Claude Code.
func (d *Draft) OmitNearby() {
	d.OmitUnread()
	for _, dir := range d.View.Upward() {
		rules := d.FilesIn(filepath.Join(dir, ".claude/rules"), ".md", true)
		d.omitUnnamed("does not read the rules in this folder", rules)
		subagents := d.FilesIn(filepath.Join(dir, ".claude/agents"), ".md", true)
		d.omitUnnamed("does not read the subagents in this folder", subagents)
	}
	const mostLookedInto = 200
	env := d.View.Env
	var nested []string
	entries, _ := env.Files.ReadDir(env.Dir) // A folder that cannot be read has nothing to list.
	for _, entry := range entries[:min(len(entries), mostLookedInto)] {
		if !entry.IsDir() {
			continue
		}
		for _, name := range []string{AgentsFile, ClaudeFile, GeminiFile} {
			nested = append(nested, filepath.Join(env.Dir, entry.Name(), name))
		}
	}
	d.omitUnnamed("does not start with the files below the working folder", nested)
}
