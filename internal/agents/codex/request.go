package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

func request(d *survey.Draft, ask survey.Ask) error {
	v := d.View
	home := v.AgentHome()
	s := readSettings(v, home)
	files := slices.Clone(d.View.SettingsFiles)
	roles := readRoles(d, s, files)
	if ask.Subagent == "" {
		offerRoles(d, roles)
	}
	addOwnPrompt(d, s, files)
	if ask.Subagent != "" {
		if err := becomeRole(d, roles, ask.Subagent); err != nil {
			return err
		}
	} else if s.Developer != "" {
		file := lastWith(d, files, "developer_instructions")
		d.Add(survey.Instructions, file, survey.FileText(file, 1, s.Developer))
	}
	d.AddCatalog()
	addInstructions(d, s, home)
	d.OmitImports(d.Parts)
	d.AddPrompt(ask.Prompt)
	if ask.Subagent == "" {
		addMentioned(d, ask.Prompt)
	}
	folders := survey.HookFolders{survey.GitRoot: d.Top()}
	for _, file := range files {
		d.UncountEach(survey.UncountedServer, file, d.Settings(file).Get("mcp_servers"))
		d.UncountEach(survey.UncountedPlugin, file, d.Settings(file).Get("plugins"))
		d.UncountHooks(file, folders)
		d.UncountHooks(filepath.Join(filepath.Dir(file), "hooks.json"), folders)
	}
	d.OmitNearby()
	return nil
}

// lastWith returns the strongest file of settings that has a key, or "".
func lastWith(d *survey.Draft, files []string, key string) string {
	for _, file := range slices.Backward(files) {
		if d.Settings(file).Get(key) != nil {
			return file
		}
	}
	return ""
}

// addOwnPrompt adds the file that replaces Codex's own prompt.
func addOwnPrompt(d *survey.Draft, s settings, files []string) {
	if s.PromptFile == "" {
		return
	}
	place := d.View.Env.Place
	if file := lastWith(d, files, "model_instructions_file"); file != "" {
		place.Dir = filepath.Dir(file)
	}
	path := place.Abs(s.PromptFile)
	if text, isRead := d.Read(path); isRead {
		d.Add(survey.Instructions, path, survey.Trimmed(text))
	} else if !d.Has(path) {
		d.Omit(path, "does not find the file that the setting model_instructions_file names")
	}
}

func addInstructions(d *survey.Draft, s settings, home string) {
	own, hasOwn := homeFile(d, home)
	project := projectFiles(d, s)
	if !hasOwn && len(project) == 0 {
		return
	}
	heading := "# AGENTS.md instructions"
	if len(project) > 0 {
		heading += " for " + d.View.Env.Dir
	}
	lead := survey.Framef("%s\n\n<INSTRUCTIONS>\n", heading)
	if hasOwn {
		d.Add(survey.Instructions, own.Path, lead, own)
		lead = survey.Framef("\n\n--- project-doc ---\n\n")
	}
	for _, text := range project {
		d.Add(survey.Instructions, text[0].Path, append(preview.Text{lead}, text...)...)
		lead = survey.Framef("\n\n")
	}
	d.Append(survey.Framef("\n</INSTRUCTIONS>"))
}

// homeFile returns the first file in the home folder that is not empty.
func homeFile(d *survey.Draft, home string) (preview.Segment, bool) {
	files := d.Existing(home, survey.OverrideFile, survey.AgentsFile)
	for i, path := range files {
		text, _ := d.Read(path)
		if text = survey.Trimmed(text); text.Text != "" {
			d.First(files[i:])
			return text, true
		}
		d.Omit(path, "skips an empty file")
	}
	return preview.Segment{}, false
}

// projectFiles returns one file for each folder, the outermost first, as far as they fit the limit.
func projectFiles(d *survey.Draft, s settings) []preview.Text {
	dirs := projectFolders(d.View.Env.Dir, s.Markers)
	isUntrusted := cmp.Or(s.Projects[dirs[0]].Trust, s.Projects[dirs[len(dirs)-1]].Trust) == "untrusted"
	names := append([]string{survey.OverrideFile, survey.AgentsFile}, s.Fallbacks...)
	var texts []preview.Text
	room := max(0, s.Limit)
	for _, dir := range slices.Backward(dirs) {
		path := d.First(d.Existing(dir, names...))
		switch {
		case path == "":
			continue
		case isUntrusted:
			d.Omit(path, "skips the files of a project whose trust_level is untrusted")
			continue
		case s.Limit <= 0:
			d.Omit(path, "skips the project's files, because project_doc_max_bytes is 0")
			continue
		}
		file, isRead := d.Read(path)
		if !isRead {
			continue
		}
		if strings.TrimSpace(file.Text) == "" {
			d.Omit(path, "skips an empty file")
			continue
		}
		if text := fit(d, file, room, s.Limit); room > 0 {
			texts = append(texts, text)
		}
		room = max(0, room-len(file.Text))
	}
	for _, dir := range paths.Ancestors(dirs[len(dirs)-1])[1:] {
		for _, path := range d.Existing(dir, survey.OverrideFile, survey.AgentsFile) {
			d.Omit(path, "does not search above the project's root, or above the working folder without one")
		}
	}
	return texts
}

// fit cuts a file to the bytes for which there is room.
func fit(d *survey.Draft, file preview.Segment, room, limit int) preview.Text {
	lost := len(file.Text) - room
	if lost <= 0 {
		return preview.Text{file}
	}
	file.Text = strings.ToValidUTF8(file.Text[:room], "\ufffd")
	mark := survey.NotSent(lost, "byte")
	mark.Line = 1 + strings.Count(file.Text, "\n")
	what := fmt.Sprintf("cuts the last %s of this file, from line %d", words.Count(lost, "byte"), mark.Line)
	if room == 0 {
		what = "sends none of this file"
	}
	reason := what + ", because a project's instruction files share " + words.Count(limit, "byte")
	d.Omit(file.Path, reason)
	d.Report(rule.InstructionsCut, file.Path, mark.Line, reason,
		"shorten this file or those above it, or raise project_doc_max_bytes")
	return preview.Text{file, mark}
}

var mention = work.LazyRegexp(`\[\$[\w:-]+\]\(([^)]+)\)|\$([\w:-]+)`)

// addMentioned adds each skill that the prompt names, once, in the catalog's order.
func addMentioned(d *survey.Draft, prompt string) {
	isNamed, isLinked := map[string]bool{}, map[string]bool{}
	for _, match := range mention().FindAllStringSubmatch(prompt, -1) {
		isLinked[match[1]] = true
		isNamed[match[2]] = true
	}
	for _, c := range d.View.Skills {
		name := c.Name
		if isLinked[c.Location()] {
			name = c.Location()
		} else if !isNamed[name] {
			continue
		}
		invocation, isSent := d.Invoke(c, name, survey.Call{})
		if isSent && len(invocation.Parts) == 1 {
			d.Leave(c.Path, "In Codex "+strings.Join(invocation.Notes, "; "))
		} else if isSent {
			d.Add(survey.LoadedSkill, c.Path, invocation.Parts[1].Text...)
		}
	}
}
