package lint

import (
	"bytes"
	"cmp"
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
	// leadingWords stand before a command, and separators between two.
	leadingWords = words.Set("$ ! { if then else do while until sudo exec env time nohup")
	separators   = words.Set("&& || | |& ; &")
)

// checkScriptUses looks at the commands in which a skill's own file starts its scripts.
func checkScriptUses(s *subject) {
	uses := s.scriptUses()
	for _, use := range s.startedInVain(uses) {
		message := use.script.Path + " is started by its path, but it is not executable"
		d := s.inBody(use.offset, use.written).Finding(rule.ScriptMode, message)
		d.HasOneRepair = s.isMendable() && lacksOnlyRunBit(use.script)
		if isProgramOnDisk(use.script) {
			d.Message += " in git"
			d = d.WithRemedy("run git update-index --chmod=+x on the script, and commit that")
		}
		s.report(d, use.script.Path)
	}
	relative := slices.DeleteFunc(uses, func(use scriptUse) bool { return path.Clean(use.written) != use.script.Path })
	if len(relative) > 0 && !s.AtRoot && !saysWherePathsStart(s.body) {
		first := relative[0]
		message := "the shell looks for " + first.written + andMore(len(relative)-1) + " in the user's project"
		s.report(s.inBody(first.offset, first.written).Finding(rule.ScriptPath, message), "")
	}
}

// startedInVain returns the first use of each script that needs a run bit and is shipped without one.
func (s *subject) startedInVain(uses []scriptUse) (inVain []scriptUse) {
	var seen []string
	for _, use := range uses {
		if !use.isBare || slices.Contains(seen, use.script.Path) {
			continue
		}
		seen = append(seen, use.script.Path)
		if !strings.Contains(s.body, "chmod ") && !s.asShipped(use.script).isProgram {
			inVain = append(inVain, use)
		}
	}
	return inVain
}

func isProgramOnDisk(file model.Resource) bool {
	return file.Mode&0o100 != 0 || runtime.GOOS == "windows"
}

// lacksOnlyRunBit is false for a script that names no interpreter, which the run bit alone may not mend.
func lacksOnlyRunBit(script model.Resource) bool {
	data, _ := script.Read() // A script that cannot be read names none.
	return !isProgramOnDisk(script) && bytes.HasPrefix(data, []byte("#!"))
}

func saysWherePathsStart(body string) bool {
	return words.ContainsAny(strings.ToLower(body), "relative to", "skill director", "skill's director", "skill folder",
		"skill's folder", "skill root", "base director", "\ncd ", "`cd ", "(cd ", "&& cd ")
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
			uses = append(uses, s.scriptsStartedBy(line.Text, line.Offset)...)
		}
	}
	for _, span := range s.refs.Spans {
		before := strings.TrimRight(s.body[max(0, span.Offset-contextReach):span.Offset], " `:")
		if at := strings.Index(s.body[span.Offset:], span.Text); at >= 0 && words.HasAnySuffix(before, "Run", " run") {
			// A span that is only a path names the script, and leaves it to the model how to start it.
			if strings.Contains(span.Text, " ") || strings.HasPrefix(span.Text, "./") {
				uses = append(uses, s.scriptsStartedBy(span.Text, span.Offset+at)...)
			}
		}
	}
	slices.SortFunc(uses, func(a, b scriptUse) int { return a.offset - b.offset })
	return uses
}

// scriptsStartedBy returns the uses that a line's commands make of scripts. Offset is the line's place in the body.
func (s *subject) scriptsStartedBy(line string, offset int) (uses []scriptUse) {
	atCommand, isBare, isQuoted := true, true, false
	for field := range strings.FieldsSeq(line) {
		skipped := strings.Index(line, field)
		line, offset = line[skipped+len(field):], offset+skipped+len(field)
		word := field
		if _, inner, opens := strings.Cut(field, "$("); opens || field[0] == '(' && atCommand {
			word, atCommand, isBare = cmp.Or(inner, field[1:]), true, true
		} else if field[0] == '#' && !isQuoted {
			break
		}
		switch {
		case !atCommand || isQuoted || leadingWords[word] || strings.Contains(word, "="):
		case interpreters[word] || word == "run":
			isBare = false
		default:
			atCommand = false
			written := strings.TrimRight(strings.ReplaceAll(word, `"`, ""), ";)")
			if script, isScript := s.scriptAt(written); isScript && (!isBare || strings.Contains(written, "/")) {
				uses = append(uses, scriptUse{script: script, offset: offset - len(word), written: written, isBare: isBare})
			}
		}
		if (strings.Count(field, `"`)+strings.Count(field, "'"))%2 == 1 {
			isQuoted = !isQuoted
		}
		if !isQuoted && (separators[field] || strings.HasSuffix(field, ";")) {
			atCommand, isBare = true, true
		}
	}
	return uses
}

// scriptAt returns the skill's script that a path in a command means.
func (s *subject) scriptAt(written string) (model.Resource, bool) {
	for _, script := range s.files.all {
		before, isIt := strings.CutSuffix(written, script.Path)
		if !isIt || script.Refused != "" || markdown.IsFile(script.Path) {
			continue
		}
		if before == "" || slices.Contains(skillFolderVariables, before) || strings.HasSuffix(before, "/"+s.Folder()+"/") {
			return script, true
		}
	}
	return model.Resource{}, false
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

// mendScript returns the repair of a script's line ends and run bit, which has no rule if they need none.
func (s *subject) mendScript(script model.Resource, p *page, inVain []scriptUse) Repair {
	checkLineEnds(s, script, p)
	mendsLineEnds := len(p.found) > 0 && s.mends(rule.ScriptLineEnds, p.path)
	isStarted := slices.ContainsFunc(inVain, func(use scriptUse) bool { return use.script.Path == script.Path })
	mendsMode := isStarted && s.mends(rule.ScriptMode, s.Path) && lacksOnlyRunBit(script)
	if !mendsLineEnds && !mendsMode {
		return Repair{}
	}
	data, _ := script.Read() // The page was just read from it.
	r := Repair{Path: script.File(), NewPath: script.File(), Before: data, After: data}
	if mendsLineEnds {
		r.After = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		r.Rules = append(r.Rules, string(rule.ScriptLineEnds))
	}
	if mendsMode {
		const readBits = 0o444 // Whoever may read the script may run it.
		r.Mode, r.ReportedAt = script.Mode.Perm()|script.Mode&readBits>>2, s.Path
		r.Rules = append(r.Rules, string(rule.ScriptMode))
	}
	return r
}

// shipping is how a file reaches someone who clones the repository.
type shipping struct{ isProgram, mayHaveCRLF bool }

// asShipped asks git, since a checkout on Windows has no run bits, and may have converted the line ends.
// Of a file that git does not track, it goes by the disk.
func (s *subject) asShipped(file model.Resource) shipping {
	onDisk := shipping{isProgram: isProgramOnDisk(file), mayHaveCRLF: true}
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
