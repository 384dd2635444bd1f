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

// Draft starts to fill in a request. Finish must follow.
func (v *View) Draft(into *Request) *Draft {
	own := *v
	own.SettingsFiles, own.Warnings = nil, nil
	return &Draft{Request: into, View: &own, noted: map[string]bool{}}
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

// Short returns a path as messages show it.
func (d *Draft) Short(path string) string { return filepath.ToSlash(d.View.Env.Short(path)) }

// Has reports whether a path leads to a regular file, and makes it a source of the request.
func (d *Draft) Has(path string) bool {
	d.Sources = append(d.Sources, path)
	return d.isFile(path)
}

func (d *Draft) isFile(path string) bool {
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
	d.Omit(hidden, "reads "+d.Short(by)+" in place of this file")
	lost, _ := d.View.Env.Files.Read(hidden) // What cannot be read gives no finding.
	sent, _ := d.View.Env.Files.Read(by)
	// A file that points to the other one shows that the author knows of both.
	isKnown := filepath.Base(hidden) != filepath.Base(by) &&
		(strings.Contains(string(lost), filepath.Base(by)) || strings.Contains(string(sent), filepath.Base(hidden)))
	if !isKnown && addsMuch(string(lost), string(sent)) {
		d.Report(rule.InstructionsHidden, hidden, 1, "never reads this file, because "+d.Short(by)+" hides it",
			"move what every agent needs into "+d.Short(by)+", or make one file a link to the other")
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
		d.Sources = append(d.Sources, dir)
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

// Named returns the loaded skill that has exactly a name, or nil.
func (d *Draft) Named(name string) *Copy {
	if at := slices.IndexFunc(d.View.Skills, func(c *Copy) bool { return c.Name == name }); at >= 0 {
		return d.View.Skills[at]
	}
	return nil
}

// AddCommand adds a prompt, or what is sent in its place if it starts with a prefix and the name of a skill.
func (d *Draft) AddCommand(prompt, prefix string) {
	word, args := strings.TrimSpace(prompt), ""
	if at := strings.IndexFunc(word, unicode.IsSpace); at >= 0 {
		word, args = word[:at], strings.TrimSpace(word[at:])
	}
	name, isCommand := strings.CutPrefix(word, prefix)
	c := d.Named(name)
	if !isCommand || c == nil || d.View.Option("mode") == "headless" && prefix == "/" {
		d.AddPrompt(prompt)
		return
	}
	invocation, err := d.View.Invoke(c, name, Call{Args: args})
	if err != nil {
		d.Leave(c.Path, err.Error())
		return
	}
	d.Sources = append(d.Sources, c.Path)
	d.Add(LoadedSkill, c.Path, invocation.Parts[0].Text...)
	for _, part := range invocation.Parts[1:] {
		d.Add(Prompt, "", part.Text...)
	}
}

// NoSubagent refuses to show a subagent's own request, for an agent on which that was not measured.
func (d *Draft) NoSubagent(ask Ask) error {
	if ask.Subagent == "" {
		return nil
	}
	return fmt.Errorf("skillbench does not know what %s sends to a subagent; ask for the main request",
		d.View.Profile.Name)
}

// Finish lists the files nearby that the agent does not read, and reports the settings that cannot be read.
func (d *Draft) Finish() {
	for _, file := range d.View.SettingsFiles {
		if slices.Contains(d.View.Warnings, unreadableSettings(file)) {
			d.reportSettings(file)
		}
	}
	d.omitNearby()
	d.Sources = append(d.Sources, d.View.SettingsFiles...)
	slices.Sort(d.Sources)
	d.Sources = slices.Compact(d.Sources)
}

func (d *Draft) reportSettings(file string) {
	d.Report(rule.SettingsUnreadable, file, 1, "cannot use these settings: their syntax or a value is wrong", "")
}

func (d *Draft) omitNearby() {
	env := d.View.Env
	isKnown := map[string]bool{}
	for _, part := range d.Parts {
		isKnown[part.Path] = true
	}
	for _, left := range d.LeftOut {
		isKnown[left.Path] = true
	}
	omit := func(reason string, files ...string) {
		for _, file := range files {
			if !isKnown[file] && d.isFile(file) {
				isKnown[file] = true
				d.Omit(file, reason)
			}
		}
	}
	for _, dir := range append(paths.Ancestors(env.Dir), env.Home) {
		for _, name := range InstructionFiles {
			omit("does not read a file of this name in this folder", filepath.Join(dir, name))
		}
	}
	for _, dir := range d.View.Upward() {
		omit("does not read the rules in this folder", d.FilesIn(filepath.Join(dir, ".claude/rules"), ".md", true)...)
		omit("does not read the subagents in this folder",
			d.FilesIn(filepath.Join(dir, ".claude/agents"), ".md", true)...)
	}
	const mostLookedInto = 200
	entries, _ := env.Files.ReadDir(env.Dir) // A folder that cannot be read has nothing to list.
	for _, entry := range entries[:min(len(entries), mostLookedInto)] {
		if !entry.IsDir() {
			continue
		}
		for _, name := range []string{AgentsFile, ClaudeFile, GeminiFile} {
			omit("does not start with the files below the working folder", filepath.Join(env.Dir, entry.Name(), name))
		}
	}
}
