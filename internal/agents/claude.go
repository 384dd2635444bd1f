package agents

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

var claudeCode = &Profile{
	ID: "claude-code", Name: "Claude Code", Version: "2.1.358",
	Options: []Option{
		{Key: "model", Default: "claude-opus-5-6", Help: "the model, which sets the catalog's budget"},
		{Key: "context", Help: "the context window in tokens, if it is not the model's own", numeric: true},
		{Key: "add-dir", Help: "a folder given with --add-dir (repeatable)"},
		{Key: "plugin-dir", Help: "a folder given with --plugin-dir (repeatable)"},
		{Key: "effort", Default: "medium", Help: "the value of ${CLAUDE_EFFORT}"},
		etcOption,
	},
	load: loadClaude, parse: parseClaude, invoke: invokeClaude,
}

func loadClaude(v *View) {
	config := v.home("CLAUDE_CONFIG_DIR", ".claude")
	managed := filepath.Join(v.Env.Abs(v.option("etc", "")), "claude-code")
	r := reach{depth: 1, hidden: true, dependencies: true, fileLinks: true, order: localeOrder()}
	copies := slices.Concat(v.search("managed", filepath.Join(managed, ".claude/skills"), r), v.search("home", filepath.Join(config, "skills"), r))
	for _, dir := range v.upward() {
		copies = append(copies, v.search("project", filepath.Join(dir, ".claude/skills"), r)...)
	}
	suffixes := map[*Copy]preview.Segment{}
	for _, dir := range v.options("add-dir") {
		for _, c := range v.search("added", filepath.Join(v.Env.Abs(dir), ".claude/skills"), r) {
			// Beside a project skill of its name it stays, under a longer name and with a note on its scope.
			if label := filepath.Base(v.Env.Abs(dir)); slices.ContainsFunc(copies, func(o *Copy) bool { return o.Name == c.Name && o.Scope == "project" }) {
				suffixes[c], c.Name = prose(101+2*len(label)+len(c.Name)), label+":"+c.Name
			}
			copies = append(copies, c)
		}
	}
	copies = append(copies, v.claudeCommands("home", filepath.Join(config, "commands"))...)
	for _, dir := range v.upward() {
		copies = append(copies, v.claudeCommands("project", filepath.Join(dir, ".claude/commands"))...)
	}
	inHome, _ := filepath.Glob(filepath.Join(config, "skills", "*", ".claude-plugin"))
	for _, dir := range slices.Concat(v.options("plugin-dir"), inHome) {
		copies = append(copies, v.claudePlugin(v.Env.Abs(strings.TrimSuffix(dir, ".claude-plugin")), r)...)
	}
	copies = oneWins(append(v.distinct(copies), v.claudeBuiltins()...), false, "managed beats home, home beats project, and a nearer folder one further up")
	claimed := map[string]bool{}
	for _, c := range copies {
		claimed[c.Name] = true
	}
	for _, c := range copies {
		if claimed[c.alias] {
			c.alias = ""
		}
		claimed[c.alias] = true
	}
	v.claudeCatalog(copies, suffixes, config, managed)
}

// claudeCommands reads the older command files, in which grp/cmd.md is grp:cmd.
func (v *View) claudeCommands(scope, root string) []*Copy {
	if slices.Contains(v.Roots, root) {
		return nil
	}
	v.Roots = append(v.Roots, root)
	var found []*Copy
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if file := filepath.Join(root, path); err == nil && !entry.IsDir() && strings.HasSuffix(path, ".md") {
			found = append(found, &Copy{Path: file, Real: paths.Real(file), Scope: scope + " command", Root: root})
		}
		return nil
	})
	loaded := v.read(found)
	for _, c := range loaded {
		relative, _ := paths.Within(root, c.Path)
		c.Name, c.alias = strings.ReplaceAll(filepath.ToSlash(strings.TrimSuffix(relative, ".md")), "/", ":"), ""
	}
	return loaded
}

func (v *View) claudePlugin(dir string, r reach) []*Copy {
	name := cmp.Or(pluginName(dir), filepath.Base(dir))
	root := filepath.Join(dir, "skills")
	// The search of the home folder has found these too deep.
	v.Files = slices.DeleteFunc(v.Files, func(c *Copy) bool { _, inside := paths.Within(root, c.Path); return inside })
	copies := v.search("plugin", root, r)
	for _, c := range copies {
		c.Name, c.plugin = name+":"+c.Name, dir
		if c.alias != "" {
			c.alias = name + ":" + c.alias
		}
	}
	return copies
}

var (
	// The frontmatter ends at the first --- anywhere, even within a line.
	claudeFrontmatter = work.LazyRegexp(`^\x{feff}?---\s*\n((?s).*?)---\s*`)
	claudeSpecial     = work.LazyRegexp("[{}\\[\\]*&#!|>%@`]|: ")
)

func parseClaude(c *Copy, text string) {
	c.Name = model.Source{Path: c.Path}.Folder()
	if at := findFrontmatter(text, claudeFrontmatter()); at != nil {
		yaml := yamlIn(text, at)
		var err *frontmatter.SyntaxError
		if c.fields, err = frontmatter.ParseYAML(yaml, 2); err != nil {
			c.fields, _ = frontmatter.ParseYAML(requote(untab(yaml), func(_, _, value string) string {
				if claudeSpecial().MatchString(value) && (value[0] != '[' || !parsesAlone(value)) {
					return frontmatter.DoubleQuote(value)
				}
				return value
			}), 2) // if this fails too, the skill has no keys
		}
		c.bodyOffset = at[1]
	}
	if name := c.fields.Get("name"); !name.IsNull() && name.String() != c.Name {
		c.alias = name.String()
	}
	if description := c.fields.Get("description"); !description.IsNull() {
		c.Description = description.String()
	}
	if c.Description == "" {
		first, _, _ := strings.Cut(strings.TrimSpace(text[c.bodyOffset:]), "\n")
		c.Description = cmp.Or(strings.TrimSpace(strings.TrimLeft(first, "#")), "Skill")
		if len([]rune(c.Description)) > 100 {
			c.Description = string([]rune(c.Description)[:97]) + "..."
		}
	}
	c.manual, _ = c.fields.Get("disable-model-invocation").Bool()
	if c.manual {
		c.note(Loads, lineOf(c.fields, "disable-model-invocation"), manualOnly, "disable-model-invocation")
	}
}
