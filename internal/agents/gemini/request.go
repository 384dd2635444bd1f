package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/preview"
)

func request(d *survey.Draft, ask survey.Ask) error {
	v := d.View
	home := v.AgentHome()
	own := filepath.Join(home, ".gemini")
	readSwitches(v, home)
	names := []string{survey.GeminiFile}
	folders := survey.HookFolders{
		survey.RelativePath:   v.Env.Dir,
		"$GEMINI_PROJECT_DIR": v.Env.Dir,
		"$CLAUDE_PROJECT_DIR": v.Env.Dir,
	}
	for _, file := range d.View.SettingsFiles {
		settings := d.Settings(file)
		if given := settings.Get("context", "fileName"); given != nil {
			names = append(given.Strings(), survey.GeminiFile)
		}
		if settings.Get("context", "importFormat").String() == "flat" {
			d.Uncount(survey.UncountedSetting, "context.importFormat", file)
		}
		if settings.Get("context", "includeDirectories") != nil {
			d.Uncount(survey.UncountedSetting, "context.includeDirectories", file)
		}
		d.UncountEach(survey.UncountedServer, file, settings.Get("mcpServers"))
		if _, isOfProject := paths.Within(filepath.Join(v.Env.Dir, ".gemini"), file); isOfProject {
			d.UncountHooks(file, folders)
		} else {
			d.UncountHooks(file, nil)
		}
	}
	if v.Env.Getenv("GEMINI_SYSTEM_MD") != "" {
		d.Uncount("variable", "GEMINI_SYSTEM_MD", "")
	}
	offerSubagents(d, own)
	d.AddCatalog()
	c := contextFiles{Draft: d, isSent: map[string]string{}, room: survey.LargestInstructions}
	c.add(d.Existing(own, names...), "<loaded_context>\n", "\n</loaded_context>")
	opening := "<loaded_context>\n"
	before := len(d.Parts)
	if c.add(extensionFiles(d, own), opening+"<extension_context>\n", "\n</extension_context>\n") {
		opening = ""
	}
	c.add(projectFiles(d, names), opening+"<project_context>\n", "\n</project_context>\n")
	if len(d.Parts) > before {
		d.Append(survey.Framef("</loaded_context>"))
	}
	d.AddCommand(ask.Prompt, "/")
	d.OmitNearby()
	return nil
}

// extensionFiles returns the instruction files of the installed extensions, whose other parts it names as uncounted.
func extensionFiles(d *survey.Draft, own string) []string {
	dir := filepath.Join(own, "extensions")
	d.Follow(dir)
	entries, _ := d.View.Env.Files.ReadDir(dir) // Few users have this folder.
	var files []string
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		path := filepath.Join(folder, "gemini-extension.json")
		manifest := d.Settings(path)
		if manifest == nil {
			continue
		}
		d.Uncount(survey.UncountedExtension, entry.Name(), path)
		names := slices.DeleteFunc(manifest.Get("contextFileName").Strings(), func(name string) bool {
			return !filepath.IsLocal(name)
		})
		if manifest.Get("contextFileName") == nil {
			names = []string{survey.GeminiFile}
		}
		files = append(files, d.Existing(folder, names...)...)
	}
	return files
}

// projectFiles returns the files from the git root down. Gemini CLI sorts their paths, which mostly keeps that order.
func projectFiles(d *survey.Draft, names []string) []string {
	dirs, inRepository := paths.UpToGitRoot(d.View.Env.Dir)
	if !inRepository {
		dirs = dirs[:1]
	}
	var files []string
	isFound := map[string]string{}
	for _, dir := range slices.Backward(dirs) {
		for _, path := range d.Existing(dir, names...) {
			realPath := d.View.Env.Files.Real(path)
			switch {
			case d.View.Option("trusted") != "yes":
				d.Omit(path, "skips the files of a folder that is not trusted")
			case isFound[realPath] != "":
				d.Omit(path, "has this file already, as "+d.ShortPath(isFound[realPath]))
			default:
				isFound[realPath] = path
				files = append(files, path)
			}
		}
	}
	slices.Sort(files)
	return files
}

// contextFiles adds instruction files with their imports.
type contextFiles struct {
	*survey.Draft
	// isSent gives the path under which each real file is sent.
	isSent map[string]string
	// room is how many bytes imports may still add. Files that import each other many times would fill the memory.
	room int
}

// add sends some files between two texts, and reports whether there was anything to send.
func (c *contextFiles) add(files []string, opening, closing string) bool {
	before := len(c.Parts)
	for _, path := range files {
		realPath := c.View.Env.Files.Real(path)
		if first := c.isSent[realPath]; first != "" {
			c.Omit(path, "has this file already, as "+c.ShortPath(first))
			continue
		}
		c.isSent[realPath] = path
		file, isRead := c.Read(path)
		file.Text = strings.TrimPrefix(file.Text, "\ufeff")
		if file = survey.Trimmed(file); file.Text == "" {
			if isRead {
				c.Omit(path, "skips an empty file")
			}
			continue
		}
		root, inRepository := paths.GitRoot(filepath.Dir(path))
		if !inRepository {
			root = filepath.Dir(path)
		}
		c.expand(preview.Text{survey.Framef("%s--- Context from: %s ---\n", opening, path)}, file, root, nil)
		c.Append(survey.Framef("\n--- End of Context from: %s ---", path))
		opening = "\n\n"
	}
	if len(c.Parts) > before {
		c.Append(survey.Framef("%s", closing))
	}
	return len(c.Parts) > before
}
