package pi

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/preview"
)

var instructionNames = []string{survey.OverrideFile, survey.AgentsFile, "AGENTS.MD", survey.ClaudeFile, "CLAUDE.MD"}

func request(d *survey.Draft, ask survey.Ask) error {
	v := d.View
	home := v.AgentHome()
	if file, isRead := systemFile(d, home, "SYSTEM.md"); isRead {
		d.Add(survey.Instructions, file.Path, file, survey.Framef("\n\n"))
	}
	if file, isRead := systemFile(d, home, "APPEND_SYSTEM.md"); isRead {
		d.Add(survey.Instructions, file.Path, survey.Framef("<addendum>\n"), file, survey.Framef("\n</addendum>\n\n"))
	}
	addInstructions(d, home)
	d.OmitImports(d.Parts)
	d.AddCatalog()
	d.AddCommand(ask.Prompt, "/skill:")
	dirs := []string{home}
	if v.Option("trusted") == "yes" {
		dirs = append(dirs, filepath.Join(v.Env.Dir, ".pi"))
	}
	for _, dir := range dirs {
		file := filepath.Join(dir, "settings.json")
		d.UncountEach("package", file, d.Settings(file).Get("packages"))
		d.UncountEach(survey.UncountedExtension, file, d.Settings(file).Get("extensions"))
		d.UncountFolder(survey.UncountedExtension, filepath.Join(dir, "extensions"))
		servers := filepath.Join(dir, "mcp.json")
		d.UncountEach(survey.UncountedServer, servers, d.Settings(servers).Get("mcpServers"))
	}
	d.OmitNearby()
	return nil
}

// systemFile returns a trusted project's file of a name, or else the user's.
func systemFile(d *survey.Draft, home, name string) (preview.Segment, bool) {
	files := d.Existing(filepath.Join(d.View.Env.Dir, ".pi"), name)
	if len(files) > 0 && d.View.Option("trusted") != "yes" {
		d.Omit(files[0], "skips the folder .pi of a project that is not trusted")
		files = nil
	}
	files = slices.Compact(append(files, d.Existing(home, name)...))
	file, isRead := read(d, d.First(files))
	return file, isRead && file.Text != ""
}

func read(d *survey.Draft, path string) (preview.Segment, bool) {
	if path == "" {
		return preview.Segment{}, false
	}
	file, isRead := d.Read(path)
	file.Text = strings.TrimPrefix(file.Text, "\ufeff")
	return file, isRead
}

func addInstructions(d *survey.Draft, home string) {
	dirs := slices.DeleteFunc(paths.Ancestors(d.View.Env.Dir), func(dir string) bool { return dir == home })
	lead := preview.Text{survey.Framef("<project_context>\n"), survey.Prose(45), survey.Framef("\n\n")}
	before := len(d.Parts)
	for _, dir := range slices.Backward(append(dirs, home)) {
		// Where letter case does not count, both spellings lead to one file.
		files := slices.CompactFunc(d.Existing(dir, instructionNames...), strings.EqualFold)
		if file, isRead := read(d, d.First(files)); isRead {
			opening := survey.Framef("<project_instructions path=\"%s\">\n", file.Path)
			closing := survey.Framef("\n</project_instructions>")
			d.Add(survey.Instructions, file.Path, append(lead, opening, file, closing)...)
			lead = preview.Text{survey.Framef("\n\n")}
		}
	}
	if len(d.Parts) > before {
		d.Append(survey.Framef("\n</project_context>\n\n"))
	}
}
