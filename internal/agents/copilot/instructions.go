package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/preview"
)

const (
	ownFile  = "copilot-instructions.md"
	mostHops = 8
)

// instructions adds the files of the system message, with a blank line between them.
type instructions struct {
	*survey.Draft
	separator string
	// senders gives the file that has sent each text.
	senders map[string]string
}

func addInstructions(d *survey.Draft, home string) {
	in := &instructions{Draft: d, senders: map[string]string{}}
	top := d.Top()
	ends := slices.Compact([]string{top, d.View.Env.Dir})
	shared := []string{survey.AgentsFile, survey.ClaudeFile, survey.GeminiFile}
	in.addWrapped(d.Existing(home, ownFile), home)
	for _, dir := range ends {
		in.addWrapped(d.Existing(dir, ".github/"+ownFile), top)
	}
	for _, dir := range ends {
		in.addWrapped(d.Existing(dir, shared...), top)
	}
	if len(ends) > 1 {
		dirs := d.View.Upward()
		for _, dir := range dirs[1 : len(dirs)-1] {
			in.addWrapped(d.Existing(dir, append([]string{".github/" + ownFile}, shared...)...), top)
		}
	}
	rules := in.instructionsIn(home)
	for _, dir := range ends {
		rules = append(rules, in.instructionsIn(filepath.Join(dir, ".github"))...)
		rules = append(rules, d.FilesIn(filepath.Join(dir, ".claude/rules"), ".md", true)...)
	}
	in.addRules(rules)
	d.OmitImports(slices.DeleteFunc(slices.Clone(d.Parts), func(part survey.RequestPart) bool {
		return part.Kind != survey.Rule && filepath.Base(part.Path) != survey.GeminiFile
	}))
}

func (in *instructions) instructionsIn(dir string) []string {
	return slices.DeleteFunc(in.FilesIn(filepath.Join(dir, "instructions"), ".md", true), func(path string) bool {
		isOther := !strings.HasSuffix(path, ".instructions.md")
		if isOther {
			in.Omit(path, "reads only the files in this folder whose names end in .instructions.md")
		}
		return isOther
	})
}

// lead returns what stands before the next file.
func (in *instructions) lead() preview.Segment {
	lead := survey.Framef("%s", in.separator)
	in.separator = "\n\n"
	return lead
}

// addWrapped sends each file whose text is new. Its imports must lie below root.
func (in *instructions) addWrapped(files []string, root string) {
	for _, path := range files {
		file, isRead := in.Read(path)
		if !isRead {
			continue
		}
		if first := in.senders[file.Text]; first != "" {
			in.Omit(path, "has the same text already, from "+in.ShortPath(first))
			continue
		}
		in.senders[file.Text] = path
		opening := preview.Text{in.lead(), survey.Framef("<custom_instruction>\n")}
		if filepath.Base(path) == survey.GeminiFile {
			in.Add(survey.Instructions, path, append(opening, file)...)
		} else {
			imports := importer{Draft: in.Draft, root: root, isLoaded: map[string]bool{}}
			imports.expand(opening, file, nil)
		}
		in.Append(survey.Framef("\n</custom_instruction>"))
	}
}

// importer follows the imports of one instruction file.
type importer struct {
	*survey.Draft
	root     string
	isLoaded map[string]bool
}

// expand adds a file after some text, and each import right after its path. Chain holds the files that led here.
func (im importer) expand(text preview.Text, file preview.Segment, chain []string) {
	kind := survey.Instructions
	if len(chain) > 0 {
		kind = survey.Import
	}
	realPath := im.View.Env.Files.Real(file.Path)
	im.isLoaded[realPath] = true
	chain = append(slices.Clip(chain), realPath)
	done, line := 0, file.Line
	for _, at := range survey.AtPaths(file) {
		target := at.From(file.Path)
		if !im.follows(at, file.Path, len(chain)) {
			continue
		}
		text = append(text, survey.FileText(file.Path, line, file.Text[done:at.End]))
		done, line = at.End, at.Line
		const tag = "\n\n<imported_custom_instruction source=\"%s\"%s"
		if realTarget := im.View.Env.Files.Real(target); im.isLoaded[realTarget] {
			text = append(text, survey.Framef(tag, target, ` skipped="already-loaded" />`))
			if at.IsAlone && slices.Contains(chain, realTarget) {
				im.Report(rule.ImportLost, file.Path, at.Line, "ends a cycle of imports at @"+at.Written,
					"remove the import that leads back")
			}
		} else if imported, isRead := im.Read(target); isRead {
			im.Add(kind, file.Path, text...)
			text = nil
			imported.Text = strings.TrimRight(imported.Text, " \t\r\n")
			im.expand(preview.Text{survey.Framef(tag, target, ">\n")}, imported, chain)
			im.Append(survey.Framef("\n</imported_custom_instruction>"))
		}
	}
	im.Add(kind, file.Path, append(text, survey.FileText(file.Path, line, file.Text[done:]))...)
}

// follows reports whether an import is followed, and says why not if a file was surely meant.
func (im importer) follows(at survey.AtPath, path string, hop int) bool {
	files := im.View.Env.Files
	target := at.From(path)
	_, isInside := paths.Within(files.Real(im.root), files.Real(target))
	var cause string
	switch {
	case strings.HasPrefix(at.Written, "~/"):
		target, cause = im.View.Env.Abs(at.Written), "it starts with ~"
	case !isInside:
		cause = "it leads out of " + im.ShortPath(im.root)
	case !im.Has(target):
		cause = "there is no such file"
	case hop > mostHops:
		cause = "it is the ninth hop"
	default:
		return true
	}
	if markdownFile := filepath.Ext(target) == ".md"; markdownFile || files.Exists(target) && !files.IsDir(target) {
		reason := "does not follow @" + at.Written + ", because " + cause
		im.Omit(target, reason)
		im.Report(rule.ImportLost, path, at.Line, reason, "")
	}
	return false
}

// addRules sends the files that apply everywhere, and then a table of those that apply to some paths.
func (in *instructions) addRules(files []string) {
	var rows []survey.RequestPart
	for _, path := range files {
		file, isRead := in.Read(path)
		fields, _ := survey.Header(file, nil) // A file whose frontmatter cannot be read has no pattern.
		var patterns []string
		for _, list := range append(fields.Get("applyTo").Strings(), fields.Get("paths").Strings()...) {
			patterns = append(patterns, survey.SplitOutside(list, ",", '{', '}')...)
		}
		switch {
		case !isRead:
		case slices.Contains(fields.Get("excludeAgent").Strings(), "coding-agent"):
			in.Omit(path, "drops a file whose excludeAgent names coding-agent")
		case len(patterns) == 0 || slices.Contains(patterns, "**") || slices.Contains(patterns, "**/*"):
			in.Add(survey.Rule, path, in.lead(), file)
		default:
			in.Omit(path, "sends only a table row for a file that applies to some paths")
			start := survey.Framef("\n| %s | '%s' | ", strings.Join(patterns, ", "), in.nameInTable(path))
			description := survey.DescriptionIn(path, fields)
			description.Text = strings.ReplaceAll(description.Text, "|", `\|`)
			row := preview.Text{start, description, survey.Framef(" |")}
			rows = append(rows, survey.RequestPart{Kind: survey.Rule, Path: path, Text: row})
		}
	}
	if len(rows) > 0 {
		const heading = "\n| Pattern | File Path | Description |\n| ------- | --------- | ----------- |"
		in.Add(survey.OwnWording, "", in.lead(), survey.Prose(422), survey.Framef(heading))
		in.Parts = append(in.Parts, rows...)
	}
}

// nameInTable returns a path from the nearer of the working folder and the git root.
func (in *instructions) nameInTable(path string) string {
	for _, dir := range []string{in.View.Env.Dir, in.Top()} {
		if relative, isInside := paths.Within(dir, path); isInside {
			return filepath.ToSlash(relative)
		}
	}
	return path
}
