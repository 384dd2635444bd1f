package export

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// skillFolder is the Agent Skills folder that three targets are built on.
func (e *exporter) skillFolder(dir, description string) []File {
	e.limit("the name", len(e.name), model.MaxNameLength, "characters")
	if len([]rune(description)) > model.MaxDescriptionLength {
		description = e.short("the description", description, model.MaxDescriptionLength)
	}
	line := frontmatter.PortableLine
	extension := func(key, separator string) string {
		return strings.Join(e.IR.Extension(key).Strings(), separator)
	}
	text := "---\n" +
		line("name", e.name) +
		line("description", description) +
		line("license", extension("license", "")) +
		line("compatibility", e.short("compatibility", extension("compatibility", ""), 500)) +
		line("allowed-tools", extension("suggested_tools", " "))
	metadata := line("  version", e.version) + line("  author", e.IR.Text("provenance", "author"))
	for _, key := range []string{"domain", "scope", "composable", "yields_to", "consults"} {
		if e.IR.Extension(key) != nil {
			metadata += cmp.Or(line("  "+key, extension(key, ", ")), "  "+key+": \"\"\n")
		}
	}
	if metadata != "" {
		text += "metadata:\n" + metadata
	}
	for _, tool := range e.IR.Get("tools").List() {
		e.lose("the HTTP tool %s: to keep the tool, offer it through an MCP server", tool.Get("name").String())
	}
	for _, r := range e.Resources {
		e.exportedAs[r.Path] = r.Path
	}
	e.folders = append(e.folders, dir+e.name)
	files := []File{{Path: dir + e.name + "/SKILL.md", Data: []byte(text + "---\n\n" + e.instructions(0) + "\n")}}
	for _, r := range e.Resources {
		r.Path = dir + e.name + "/" + r.Path
		files = append(files, r)
	}
	return files
}

func agentSkill(e *exporter) string {
	e.add(e.skillFolder("", e.IR.Text("description"))...)
	return "Copy the folder `" + e.name + "` into an agent's skills folder, " +
		"such as `.agents/skills` or `.claude/skills`."
}

func claude(e *exporter) string {
	if strings.Contains(e.name, "claude") || strings.Contains(e.name, "anthropic") {
		e.fail(`the name may not contain "claude" or "anthropic"; give another with --name`)
	}
	description := strings.NewReplacer("<", "‹", ">", "›").Replace(e.IR.Text("description"))
	if description != e.IR.Text("description") {
		e.lose("< and > in the description, which Claude refuses; they are now ‹ and ›")
	}
	files := e.skillFolder("", description)
	e.folders = nil // The folder is inside the ZIP.
	var names []string
	size := 0
	for _, f := range files {
		names = append(names, f.Path)
		size += len(f.Data)
	}
	slices.Sort(names)
	e.limit("the unpacked files", size, 30_000_000, "bytes")
	e.add(zipped(e.name+".zip", files))
	e.add(asJSON("skills-api.json", `{
		"create":{"display_name":%s,"files":%s},
		"use":{"container":{"skills":[{"type":"custom","skill_id":"SKILL_ID","version":"latest"}]},
			"tools":[{"type":"code_execution_20250825","name":"code_execution"}]}}`,
		e.IR.Text("title"), names))
	return "Upload `" + e.name + ".zip` in Claude's skill settings, " +
		"which may want a description of at most 200 characters.\n\n" +
		"For the API, send `create` of `skills-api.json` as a multipart `POST /v1/skills`, " +
		"with one `files[]` part for each file of the ZIP. " +
		"Then put the returned id in place of `SKILL_ID`, and add `use` to a Messages request. You need an API key."
}

func chatGPTPlugin(e *exporter) string {
	files := e.skillFolder("skills/", e.IR.Text("description"))
	sidecar := "skills/" + e.name + "/agents/openai.yaml"
	if !slices.ContainsFunc(files, func(f File) bool { return f.Path == sidecar }) {
		text := "interface:\n  display_name: " + frontmatter.DoubleQuote(e.IR.Text("title")) + "\n"
		if short := e.display("short_description", 64); len([]rune(short)) >= 25 {
			text += "  short_description: " + frontmatter.DoubleQuote(short) + "\n"
		}
		text += "  default_prompt: " + frontmatter.DoubleQuote("Use $"+e.name+".") + "\n"
		if e.isManual {
			text += "policy:\n  allow_implicit_invocation: false\n"
			e.keepsManual = true
		}
		files = append(files, File{Path: sidecar, Data: []byte(text)})
	}
	e.limit("the skill", len(files), 500, "files")
	e.add(files...)
	const manifest = `{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":%s,`
	if description := e.IR.Text("description"); e.version == "" {
		e.add(asJSON("plugin.json", manifest+`"description":%s}`, e.name, description))
	} else {
		e.add(asJSON("plugin.json", manifest+`"version":%s,"description":%s}`, e.name, e.version, description))
	}
	return "This folder is the plugin. Add it to a plugin marketplace of ChatGPT or Codex, " +
		"and install it from there. Tools need an MCP server of your own, named in an `mcp.json`."
}

func customGPT(e *exporter) string {
	files := e.knowledge("knowledge/", "", 20, 512<<20)
	files = append(files,
		File{Path: "instructions.md", Data: []byte(e.instructions(8000))},
		asJSON("gpt.json", `{"name":%s,"description":%s}`, e.IR.Text("title"), e.display("the description", 300)))
	if tools := e.tools(); len(tools) > 0 {
		e.limit("the actions", len(tools), 30, "operations")
		files = append(files, e.openAPI(tools))
	}
	e.add(zipped(e.name+".zip", files))
	return "A GPT has no import, so fill in its editor from the ZIP: name and description from `gpt.json`, " +
		"then `instructions.md`, the files in `knowledge/`, " +
		"and `openapi.json` as an action, whose authentication you set there.\n\n" +
		"Custom GPTs are being retired; the target `chatgpt-plugin` makes their successor."
}
