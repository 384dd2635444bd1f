package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/agents/survey"
	lint "skillbench/internal/base/rule"
	"skillbench/model"
)

func request(d *survey.Draft, ask survey.Ask) error {
	v := d.View
	config := filepath.Join(v.AgentHome(), "opencode")
	s := readSettings(v, config)
	isSent := map[string]bool{}
	add := func(kind survey.PartKind, files []string) {
		for _, path := range files {
			if isSent[path] {
				continue
			}
			isSent[path] = true
			if file, isRead := d.Read(path); isRead && file.Text == "" {
				d.Omit(path, "skips an empty file")
			} else if isRead {
				d.Add(kind, path, survey.Framef("Instructions from: %s\n", path), file, survey.Framef("\n"))
			}
		}
	}
	add(survey.Instructions, homeFile(d, config))
	add(survey.Instructions, projectFiles(d))
	for _, entry := range s.instructions {
		add(survey.Rule, configuredFiles(d, entry))
	}
	// A hidden file that the settings name is sent after all.
	d.LeftOut = slices.DeleteFunc(d.LeftOut, func(left survey.LeftOut) bool {
		return slices.ContainsFunc(d.Parts, func(part survey.RequestPart) bool { return part.Path == left.Path })
	})
	d.Surprises = slices.DeleteFunc(d.Surprises, func(found model.Diagnostic) bool {
		return isSent[found.Path] && found.Rule == string(lint.InstructionsHidden)
	})
	d.OmitImports(d.Parts)
	d.AddCatalog()
	folders := ownFolders(v, config)
	offerSubagents(d, s, folders)
	d.AddCommand(ask.Prompt, "/")
	for _, file := range d.View.SettingsFiles {
		d.UncountEach(survey.UncountedServer, file, d.Settings(file).Get("mcp"))
		d.UncountEach(survey.UncountedPlugin, file, d.Settings(file).Get("plugin"))
	}
	for _, dir := range folders {
		for _, kind := range []string{survey.UncountedPlugin, "tool"} {
			d.UncountFolder(kind, filepath.Join(dir, kind))
			d.UncountFolder(kind, filepath.Join(dir, kind+"s"))
		}
	}
	d.OmitNearby()
	return nil
}

// projectFolders returns the working folder and its parents, unless the project's files are switched off.
func projectFolders(v *survey.View) []string {
	if v.SwitchedOn("OPENCODE_DISABLE_PROJECT_CONFIG") {
		return nil
	}
	return v.Upward()
}

// ownFolders returns the folders that hold subagents and plugins, the weakest first.
func ownFolders(v *survey.View, config string) []string {
	folders := []string{config}
	for _, dir := range projectFolders(v) {
		folders = append(folders, filepath.Join(dir, ".opencode"))
	}
	if own := filepath.Join(v.Env.Home, ".opencode"); !slices.Contains(folders, own) {
		folders = append(folders, own)
	}
	if dir := v.Env.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		folders = append(folders, v.Env.Abs(dir))
	}
	return folders
}

func readsClaudeFiles(v *survey.View) bool {
	return !v.SwitchedOn("OPENCODE_DISABLE_CLAUDE_CODE") && !v.SwitchedOn("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")
}

func homeFile(d *survey.Draft, config string) []string {
	files := d.Existing(config, survey.AgentsFile)
	if readsClaudeFiles(d.View) {
		files = append(files, d.Existing(d.View.Env.Home, ".claude/CLAUDE.md")...)
	}
	if len(files) > 1 {
		d.Omit(files[1], "reads "+d.ShortPath(files[0])+" in place of this file")
	}
	return files[:min(1, len(files))]
}

// projectFiles returns every file of the first name that some folder has, the nearest first.
func projectFiles(d *survey.Draft) []string {
	var sent []string
	for _, name := range []string{survey.AgentsFile, survey.ClaudeFile, "CONTEXT.md"} {
		if name == survey.ClaudeFile && !readsClaudeFiles(d.View) {
			continue
		}
		var found []string
		for _, dir := range projectFolders(d.View) {
			found = append(found, d.Existing(dir, name)...)
		}
		if sent == nil {
			sent = found
			continue
		}
		for _, hidden := range found {
			beside := slices.IndexFunc(sent, func(path string) bool {
				return filepath.Dir(path) == filepath.Dir(hidden)
			})
			if by := sent[max(0, beside)]; name == survey.ClaudeFile {
				d.Hide(hidden, by)
			} else { // A CONTEXT.md is seldom meant as instructions.
				d.Omit(hidden, "reads "+d.ShortPath(by)+" in place of this file")
			}
		}
	}
	return sent
}

// configuredFiles returns what an entry of the setting instructions adds. A relative glob is tried in each folder.
func configuredFiles(d *survey.Draft, entry string) []string {
	if strings.HasPrefix(entry, "https://") || strings.HasPrefix(entry, "http://") {
		d.Uncount("remote instructions", entry, "")
		return nil
	}
	if strings.HasPrefix(entry, "~/") || filepath.IsAbs(entry) {
		path := d.View.Env.Abs(entry)
		return glob(d, filepath.Dir(path), []string{filepath.Base(path)})
	}
	var files []string
	for _, dir := range projectFolders(d.View) {
		files = append(files, glob(d, dir, strings.Split(entry, "/"))...)
	}
	return files
}

// glob returns the files below a folder whose path matches the steps of a pattern.
func glob(d *survey.Draft, dir string, steps []string) []string {
	if len(steps) == 0 {
		if d.Has(dir) {
			return []string{dir}
		}
		return nil
	}
	step, rest := steps[0], steps[1:]
	if !strings.ContainsAny(step, "*?[{") {
		return glob(d, filepath.Join(dir, step), rest)
	}
	var files []string
	switch {
	case step != "**":
		d.Follow(dir)
	case len(rest) == 0:
		files = glob(d, dir, []string{"*"})
	case rest[0] == "**":
		return glob(d, dir, rest)
	default:
		files = glob(d, dir, rest)
	}
	entries, _ := d.View.Env.Files.ReadDir(dir) // A folder that cannot be read has no matches.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if step == "**" && entry.IsDir() && entry.Name() != ".git" {
			files = append(files, glob(d, path, steps)...)
		} else if step != "**" && doublestar.MatchUnvalidated(step, entry.Name()) {
			files = append(files, glob(d, path, rest)...)
		}
	}
	return files
}
