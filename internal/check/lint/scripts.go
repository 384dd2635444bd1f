package lint

import (
	"bytes"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/plumbing"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// scriptUse is a shell command that starts one of the skill's scripts.
type scriptUse struct {
	script model.Resource
	// offset is that of the script's path in the body, and written is that path as it stands there.
	offset  int
	written string
	// isBare is set if no interpreter stands before the path.
	isBare bool
}

var (
	shellLanguages = words.Set("sh bash shell zsh console")
	interpreters   = words.Set("bash sh zsh python python3 node bun ruby perl uv npx tsx deno source")
)

// checkScriptUses looks at the commands in which a skill's own file starts its scripts.
func checkScriptUses(s *subject) {
	uses := s.scriptUses()
	var seen []string
	for _, use := range uses {
		if use.isBare && !slices.Contains(seen, use.script.Path) && !strings.Contains(s.body, "chmod ") &&
			!s.asShipped(use.script).isProgram {
			message := use.script.Path + " is started by its path, but it is not executable"
			s.report(s.inBody(use.offset, use.written).Finding(rule.ScriptMode, message), use.script.Path)
		}
		if use.isBare {
			seen = append(seen, use.script.Path)
		}
	}
	relative := slices.DeleteFunc(uses, func(use scriptUse) bool { return path.Clean(use.written) != use.script.Path })
	if len(relative) > 0 && !s.AtRoot && !saysWherePathsStart(s.body) {
		first := relative[0]
		message := "the shell looks for " + first.written + andMore(len(relative)-1) + " in the user's project"
		s.report(s.inBody(first.offset, first.written).Finding(rule.ScriptPath, message), "")
	}
}

func saysWherePathsStart(body string) bool {
	return words.ContainsAny(strings.ToLower(body), "relative to", "skill director", "skill's director", "skill folder",
		"skill's folder", "skill root", "base director", "\ncd ", "`cd ")
}

// scriptUses finds the commands in shell blocks, and in code spans after the word "run".
func (s *subject) scriptUses() (uses []scriptUse) {
	if !slices.ContainsFunc(s.files.all, func(r model.Resource) bool { return !markdown.IsFile(r.Path) }) {
		return nil
	}
	isShell := false
	for line := range markdown.Lines(s.body) {
		switch {
		case line.Kind == markdown.FenceOpen:
			isShell = shellLanguages[strings.ToLower(strings.Trim(line.Text, " \t`~"))]
		case line.Kind == markdown.Code && isShell:
			uses = append(uses, s.scriptStartedBy(line.Text, line.Offset)...)
		}
	}
	for _, span := range s.refs.Spans {
		before := strings.TrimRight(s.body[max(0, span.Offset-contextReach):span.Offset], " `:")
		if at := strings.Index(s.body[span.Offset:], span.Text); at >= 0 && words.HasAnySuffix(before, "Run", " run") {
			// A span that is only a path names the script, and leaves it to the model how to start it.
			if strings.Contains(span.Text, " ") || strings.HasPrefix(span.Text, "./") {
				uses = append(uses, s.scriptStartedBy(span.Text, span.Offset+at)...)
			}
		}
	}
	slices.SortFunc(uses, func(a, b scriptUse) int { return a.offset - b.offset })
	return uses
}

// scriptStartedBy returns the use that a command makes of a script, or none. Offset is the command's place in the body.
func (s *subject) scriptStartedBy(command string, offset int) []scriptUse {
	fields := strings.Fields(strings.TrimPrefix(strings.TrimSpace(command), "$ "))
	at := slices.IndexFunc(fields, func(field string) bool { return !interpreters[field] && field != "run" })
	if at < 0 || at == 0 && !strings.Contains(fields[0], "/") {
		return nil
	}
	written := strings.ReplaceAll(fields[at], `"`, "")
	for _, script := range s.files.all {
		before, isIt := strings.CutSuffix(written, script.Path)
		isOwn := before == "" || slices.Contains(skillFolderVariables, before) ||
			strings.HasSuffix(before, "/"+s.Folder()+"/")
		if isIt && isOwn && script.Refused == "" && !markdown.IsFile(script.Path) {
			offset += strings.Index(command, fields[at])
			return []scriptUse{{script: script, offset: offset, written: written, isBare: at == 0}}
		}
	}
	return nil
}

// checkLineEnds looks at a shell script, and at any script that names its interpreter.
func checkLineEnds(s *subject, script model.Resource, p *page) {
	isShell := path.Ext(script.Path) == ".sh" || path.Ext(script.Path) == ".bash"
	if p.isSample() || !isShell && !strings.HasPrefix(p.text, "#!") {
		return
	}
	data, _ := script.Read() // The page was just read from it.
	if !bytes.Contains(data, []byte("\r\n")) || !s.asShipped(script).mayHaveCRLF {
		return
	}
	d := p.atLine(1).Finding(rule.ScriptLineEnds, script.Path+" has CRLF line ends, so a shell cannot run it")
	d.HasOneRepair = s.isMendable()
	if !isShell {
		d.Message = script.Path + " has CRLF line ends, so it cannot be started by its path"
		d = d.WithSeverity(model.Info) // Its interpreter reads it well enough.
	}
	p.report(d, "")
}

// withLF returns the repair of a script's line ends, which has no rule if they need none.
func (s *subject) withLF(script model.Resource, p *page) Repair {
	checkLineEnds(s, script, p)
	if len(p.found) == 0 || len(s.manifest.Grade([]model.Diagnostic{p.found[0].Diagnostic})) == 0 {
		return Repair{}
	}
	data, _ := script.Read() // The check has just read it.
	return Repair{
		Path: script.File(), NewPath: script.File(), Rules: []string{string(rule.ScriptLineEnds)},
		Before: data, After: bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")),
	}
}

// shipping is how a file reaches someone who clones the repository.
type shipping struct{ isProgram, mayHaveCRLF bool }

// asShipped asks git, since a checkout on Windows has no run bits, and may have converted the line ends.
// Of a file that git does not track, it goes by the disk.
func (s *subject) asShipped(file model.Resource) shipping {
	onDisk := shipping{isProgram: file.Mode&0o100 != 0 || runtime.GOOS == "windows", mayHaveCRLF: true}
	above := s.foldersAbove()
	if len(above) == 0 || s.FS != nil {
		return onDisk
	}
	git := plumbing.Git{Top: above[len(above)-1]}
	entry, err := git.Run("ls-files", "--stage", "--eol", "--", filepath.Join(above[0], filepath.FromSlash(file.Path)))
	if err != nil || !strings.HasPrefix(entry, "100") {
		return onDisk
	}
	return shipping{isProgram: strings.HasPrefix(entry, "100755"), mayHaveCRLF: !strings.Contains(entry, "i/lf")}
}
