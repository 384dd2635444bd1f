package agents

import (
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

var pi = &Profile{
	ID: "pi", Name: "pi", Version: "1.10.0",
	Options: []Option{{Key: "skill-dir", Help: "a folder given with --skill (repeatable)"}},
	load:    loadPi, parse: parsePi, invoke: invokePi,
}

func loadPi(v *View) {
	var copies []*Copy
	search := func(scope, root string, loose bool) {
		copies = append(copies, v.search(scope, root, reach{depth: paths.MaxDepth, rootFile: true, loose: loose, fileLinks: true, ignoreFiles: true})...)
	}
	searchOwn := func(scope, dir string) {
		var s struct{ Skills []string }
		settings(v, &s, fromJSON, filepath.Join(dir, "settings.json"))
		for _, path := range s.Skills {
			search(scope, paths.Place{Dir: dir, Home: v.Env.Home}.Abs(path), true)
		}
		search(scope, filepath.Join(dir, "skills"), true)
	}
	searchOwn("project", filepath.Join(v.Env.Dir, ".pi"))
	for _, dir := range v.upward() {
		if dir != v.Env.Home {
			search("project", filepath.Join(dir, ".agents/skills"), false)
		}
	}
	searchOwn("home", v.home("PI_CODING_AGENT_DIR", ".pi", "agent"))
	search("home", filepath.Join(v.Env.Home, ".agents/skills"), false)
	for _, dir := range v.options("skill-dir") {
		search("added", v.Env.Abs(dir), true)
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
	v.xmlCatalog(preview.Text{framing("\n\n"), prose(326), framing("\n\n")}, oneWins(v.distinct(copies), false, "project beats home, and .pi beats .agents"), escape, escape)
}

var (
	piFrontmatter = work.LazyRegexp(`^---[^\n]*\n((?s:.*?\n)??)---`)
	isoDate       = work.LazyRegexp(`^\d{4}-\d\d?-\d\d?`)
)

func parsePi(c *Copy, text string) {
	yaml, ok := c.split(text, piFrontmatter())
	if !ok {
		return
	}
	var err *frontmatter.SyntaxError
	if c.fields, err = strictYAML(yaml); err != nil {
		c.refuse(text, err)
		return
	}
	isText := func(v *model.Value) bool { return v.IsString() || isoDate().MatchString(v.String()) } // its YAML has no dates
	name, description := c.fields.Get("name"), c.fields.Get("description")
	if !c.require("description", isText(description) && description.String() != "") || !c.require("name", name.IsNull() || isText(name)) {
		return
	}
	c.Name, c.Description = filepath.Base(filepath.Dir(c.Path)), description.Text
	if !name.IsNull() && name.Text != "" {
		c.Name = name.Text
	}
	flag := c.fields.Get("disable-model-invocation")
	c.manual = !flag.IsString() && strings.EqualFold(flag.String(), "true")
	if c.manual {
		c.note(Loads, flag.Line, manualOnly, "disable-model-invocation")
	}
}

func invokePi(_ *View, c *Copy, text string, call Call) (Invocation, error) {
	if call.ByModel {
		file := preview.Text{c.from(text, 0)}
		if lines, kept, all := wholeLines(file); !all {
			numbers := fmt.Sprint(lines) + fmt.Sprint(strings.Count(text, "\n")+1) + fmt.Sprint(lines+1)
			file = append(truncate(file, kept), framing("\n\n"), prose(63+len(numbers)))
		}
		return sends("tool", file), nil
	}
	body := c.trimmedBody(text)
	body.Text = textfile.ToLF(body.Text)
	message := preview.Text{framing("<skill name=\"%s\" location=\"%s\">\nReferences are relative to %s.\n\n", c.Name, c.Path, filepath.Dir(c.Path)), body, framing("\n</skill>")}
	if args := strings.TrimSpace(call.Args); args != "" {
		message = append(message, framing("\n\n"), typed(args))
	}
	return sends("user", message), nil
}
