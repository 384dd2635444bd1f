package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/preview"
)

var geminiCLI = &Profile{
	ID: "gemini-cli", Name: "Gemini CLI", Version: "0.72.0",
	Options: []Option{
		{Key: "model", Default: "gemini-2.5-pro", Help: "the model, on which the catalog's preamble depends"},
		{Key: "trusted", Default: "yes", Help: "whether the folder is trusted; if not, the project's skills are skipped", Values: []string{"yes", "no"}},
		{Key: "mode", Default: "interactive", Help: "with -p it is headless, and a typed /name is plain text", Values: []string{"interactive", "headless"}},
	},
	load: loadGemini, parse: parseGemini, invoke: invokeGemini,
}

func loadGemini(v *View) {
	home := v.home("GEMINI_CLI_HOME")
	copies := []*Copy{builtin("skill-creator", 420), builtin("antigravity-support", 475)}
	search := func(scope string, parts ...string) {
		backwards := func(a, b string) int { return strings.Compare(b, a) }
		copies = append(copies, v.search(scope, filepath.Join(parts...), reach{depth: 1, rootFile: true, fileLinks: true, order: backwards})...)
	}
	extensions, _ := filepath.Glob(filepath.Join(home, ".gemini/extensions/*/gemini-extension.json"))
	for _, manifest := range extensions {
		search("extension", filepath.Dir(manifest), "skills")
	}
	search("home", home, ".gemini/skills")
	search("home", home, ".agents/skills")
	var s struct{ Skills struct{ Disabled []string } }
	settings(v, &s, fromJSON, filepath.Join(home, ".gemini/settings.json"))
	disabled := slices.Clone(s.Skills.Disabled)
	if v.option("trusted", "") == "yes" {
		search("project", v.Env.Dir, ".gemini/skills")
		search("project", v.Env.Dir, ".agents/skills")
		settings(v, &s, fromJSON, filepath.Join(v.Env.Dir, ".gemini/settings.json"))
	}
	copies = slices.DeleteFunc(oneWins(copies, true, "project beats home, and .agents beats .gemini"), func(c *Copy) bool {
		if slices.Contains(disabled, c.Name) || slices.Contains(s.Skills.Disabled, c.Name) {
			c.drop(0, "the setting skills.disabled names it")
		}
		return c.State() == Dropped
	})
	preamble := 173
	if strings.HasPrefix(v.option("model", ""), "gemini-3") {
		preamble = 165
	}
	v.xmlCatalog(preview.Text{framing("# Available Agent Skills\n\n"), prose(preamble), framing("\n\n")}, copies, noEscapes, noEscapes)
}

var (
	geminiFrontmatter = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n((?s:.*?))\r?\n---[ \t]*(?:\r?\n|$)`)
	geminiKey         = work.LazyRegexp(`^\s*(name|description):(.*)$`)
	geminiUnsafe      = work.LazyRegexp(`[:\\/<>*?"|]`)
)

func parseGemini(c *Copy, text string) {
	yaml, ok := c.split(text, geminiFrontmatter())
	if !ok {
		return
	}
	c.fields, _ = strictYAML(yaml)
	found := map[string]string{}
	if name, description := c.fields.Get("name"), c.fields.Get("description"); name.IsString() && description.IsString() {
		// The closing fence takes the last line feed, which a block scalar then gets back.
		if whole, err := strictYAML(yaml + "\n"); err == nil {
			description = whole.Get("description")
		}
		found["name"], found["description"] = name.Text, description.Text
	} else {
		found = geminiScan(yaml)
	}
	for _, key := range []string{"name", "description"} {
		if _, ok := found[key]; !ok {
			c.drop(1, "it has no "+key)
			return
		}
	}
	c.Name, c.Description = geminiUnsafe().ReplaceAllString(found["name"], "-"), found["description"]
	if c.Name != found["name"] {
		c.note(Altered, lineOf(c.fields, "name"), "renames it to %s", c.Name)
	}
}

// geminiScan is the fallback for invalid YAML: the last of each key, at any indent, as raw text.
func geminiScan(yaml string) map[string]string {
	found := map[string]string{}
	inDescription := false
	for line := range strings.SplitSeq(yaml, "\n") {
		if inDescription && strings.TrimSpace(line) != "" && strings.TrimLeft(line, " \t") != line {
			found["description"] = strings.TrimSpace(found["description"] + " " + strings.TrimSpace(line))
		} else if m := geminiKey().FindStringSubmatch(line); m != nil {
			found[m[1]], inDescription = strings.TrimSpace(m[2]), m[1] == "description"
		} else {
			inDescription = false
		}
	}
	return found
}

func invokeGemini(v *View, c *Copy, text string, call Call) (Invocation, error) {
	const limit, notice = 65_536, 207 // the notice names a file, so its size varies a little
	if !call.ByModel && v.option("mode", "") == "headless" {
		return sends("user", preview.Text{typed(strings.TrimSpace("/" + c.Name + " " + call.Args))}), nil
	}
	dir, room := filepath.Dir(c.Path), 200
	result := preview.Text{framing("<activated_skill name=\"%s\">\n  <instructions>\n    ", c.Name), c.trimmedBody(text),
		framing("\n  </instructions>\n\n  <available_resources>\n    "), prose(42),
		framing("\n\n%s/\n%s  </available_resources>\n</activated_skill>", dir, geminiTree(dir, "", &room))}
	if sizeOf(result) > limit {
		result = append(truncate(result, limit-notice-1), framing("\n"), prose(notice))
	}
	invocation := sends("user", result)
	if !call.ByModel {
		invocation.Parts = append(invocation.Parts, Part{"user", preview.Text{typed(cmp.Or(call.Args, "Use the skill "+c.Name))}})
	}
	return invocation, nil
}

// geminiTree draws a folder, files first, until there is no room for more items.
func geminiTree(dir, indent string, room *int) string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is drawn empty
	order := localeOrder()
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return order(a.Name(), b.Name()) })
	isDir := func(e os.DirEntry) bool { return e.IsDir() }
	entries = slices.Concat(slices.DeleteFunc(slices.Clone(entries), isDir), slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !isDir(e) }))
	entries = entries[:min(len(entries), max(0, *room))]
	*room -= len(entries)
	var out strings.Builder
	for i, entry := range entries {
		branch, stem := "├───", "│   "
		if i == len(entries)-1 {
			branch, stem = "└───", "    "
		}
		out.WriteString(indent + branch + entry.Name())
		switch {
		case !entry.IsDir():
			out.WriteString("\n")
		case entry.Name() == "node_modules" || entry.Name() == ".git":
			out.WriteString("/...\n")
		default:
			out.WriteString("/\n" + geminiTree(filepath.Join(dir, entry.Name()), indent+stem, room))
		}
	}
	return out.String()
}
