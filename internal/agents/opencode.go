package agents

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

var openCode = &Profile{
	ID: "opencode", Name: "OpenCode", Version: "1.19.5",
	Options: []Option{{Key: "skill-dir", Help: "a further folder of skills, as in the setting skills.paths (repeatable)"}},
	load:    loadOpenCode, parse: parseOpenCode, invoke: invokeOpenCode,
}

type openCodeSettings struct {
	Skills struct{ Paths, URLs []string }
	// Permission is a word for all tools, or has under "skill" a word or a map of patterns.
	Permission json.RawMessage
}

func loadOpenCode(v *View) {
	var copies []*Copy
	search := func(scope string, hidden bool, parts ...string) {
		r := reach{depth: paths.MaxDepth, rootFile: true, nested: true, hidden: hidden, dependencies: true, fileLinks: true}
		copies = append(copies, v.search(scope, filepath.Join(parts...), r)...)
	}
	external := []string{".claude", ".agents"}
	if v.switchedOn("OPENCODE_DISABLE_EXTERNAL_SKILLS") {
		external = nil
	} else if v.switchedOn("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS") {
		external = external[1:]
	}
	scopeOf := func(i int) string {
		if i == 0 {
			return "home"
		}
		return "project"
	}
	for i, dir := range append([]string{v.Env.Home}, v.upward()...) {
		for _, name := range external {
			search(scopeOf(i), true, dir, name, "skills")
		}
	}
	configs := []string{filepath.Join(v.home("XDG_CONFIG_HOME", ".config"), "opencode")}
	files := slices.Clone(configs)
	for _, dir := range v.upward() {
		configs, files = append(configs, filepath.Join(dir, ".opencode")), slices.Insert(files, 1, dir, filepath.Join(dir, ".opencode"))
	}
	for i, dir := range append(configs, filepath.Join(v.Env.Home, ".opencode")) {
		search(scopeOf(i%len(configs)), false, dir, "skill")
		search(scopeOf(i%len(configs)), false, dir, "skills")
	}
	s := v.openCodeSettings(files)
	for _, dir := range slices.Concat(s.Skills.Paths, v.options("skill-dir")) {
		search("configured", false, v.Env.Abs(dir))
	}
	copies = openCodeRace(append([]*Copy{builtin("customize-opencode", 516)}, copies...), s.Permission)
	order := localeOrder()
	slices.SortStableFunc(copies, func(a, b *Copy) int { return order(a.Name, b.Name) })
	v.xmlCatalog(preview.Text{prose(145), framing("\n")}, copies, noEscapes, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;"))
}

func (v *View) openCodeSettings(dirs []string) (s openCodeSettings) {
	for _, dir := range dirs {
		settings(v, &s, fromJSON, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
	}
	if content := v.Env.Getenv("OPENCODE_CONFIG_CONTENT"); content != "" && fromJSON([]byte(content), &s) != nil {
		v.Warnings = append(v.Warnings, "OPENCODE_CONFIG_CONTENT cannot be read, and is not taken into account")
	}
	if len(s.Skills.URLs) > 0 {
		v.Warnings = append(v.Warnings, "the skills at skills.urls are not fetched, and so not shown")
	}
	return s
}

// openCodeRace shows the likeliest winner of each name, which is the last in scan order.
func openCodeRace(copies []*Copy, permission json.RawMessage) []*Copy {
	var shown []*Copy
	for _, group := range byName(copies) {
		setRivals(group)
		for _, c := range group {
			if openCodeDenies(permission, c.Name) {
				c.drop(0, "the skill permission denies it")
			} else if c.rivalCount > 0 {
				c.note(Ambiguous, 0, "loads one of %d copies, and which is undefined: a race, which the %s copy is likeliest to win", c.rivalCount+1, group[len(group)-1].Scope)
			}
		}
		if last := group[len(group)-1]; last.State() != Dropped {
			shown = append(shown, last)
		}
	}
	return shown
}

// openCodeDenies goes by the last pattern that matches. JSON is read as YAML, which keeps the order of keys.
func openCodeDenies(permission json.RawMessage, name string) bool {
	value, _ := frontmatter.ParseYAML(strings.ReplaceAll(string(permission), "\t", " "), 1)
	if value.IsMap() {
		value = value.Get("skill")
	}
	verdict := value.String()
	for _, field := range value.Pairs() {
		if matches, _ := path.Match(field.Key, name); matches {
			verdict = field.Value.String()
		}
	}
	return verdict == "deny"
}

var (
	openCodeFrontmatter = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n((?s:.*?\n)??)---\r?\n?`)
	openCodeKey         = work.LazyRegexp(`^\w+$`)
	openCodeToken       = work.LazyRegexp("\\$\\d+|\\$ARGUMENTS|!`[^`]+`")
)

func parseOpenCode(c *Copy, text string) {
	yaml, ok := c.split(text, openCodeFrontmatter())
	if !ok {
		return
	}
	var err *frontmatter.SyntaxError
	if c.fields, err = strictYAML(untab(yaml)); err != nil {
		if c.fields, err = strictYAML(requote(untab(yaml), func(indent, key, value string) string {
			if indent == "" && openCodeKey().MatchString(key) && strings.Contains(value, ":") {
				return "|-\n  " + value
			}
			return value
		})); err != nil {
			c.refuse(text, err)
			return
		}
	}
	name, description := c.fields.Get("name"), c.fields.Get("description")
	if !c.require("name", name.IsString()) || !c.require("description", description == nil || description.IsString()) {
		return
	}
	c.Name = name.Text
	if description != nil {
		c.Description = description.Text
	} else {
		c.manual = true
		c.note(Altered, 1, "does not list it, as it has no description")
	}
}

func invokeOpenCode(_ *View, c *Copy, text string, call Call) (Invocation, error) {
	base := framing("\n\nBase directory for this skill: %s\n", filepath.Dir(c.Path))
	if !call.ByModel {
		return sends("user", openCodeCommand(c.from(text, c.bodyOffset), base, call.Args)), nil
	}
	result := preview.Text{framing("<skill_content name=\"%s\">\n# Skill: %[1]s\n\n", c.Name), c.trimmedBody(text), base, prose(122),
		framing("\n\n<skill_files>\n%s\n</skill_files>\n</skill_content>", openCodeFiles(filepath.Dir(c.Path)))}
	if _, kept, all := wholeLines(result); !all {
		result = append(truncate(result, kept), framing("\n\n...%d bytes truncated...\n\n", sizeOf(result)-kept), prose(315))
	}
	invocation := sends("tool", result)
	invocation.Notes = []string{"the order of the files, and which ten are listed, varies"}
	return invocation, nil
}

// openCodeCommand replaces every $N, counting from 1. The highest takes all arguments that are left.
func openCodeCommand(body, base preview.Segment, args string) preview.Text {
	words, highest, takes := splitArguments(args), -1, false
	for _, match := range openCodeToken().FindAllString(body.Text, -1) {
		if n, err := strconv.Atoi(match[1:]); err == nil {
			highest = max(highest, n)
		}
		takes = takes || strings.Contains(match, "$")
	}
	trimmed := strings.TrimLeftFunc(body.Text, unicode.IsSpace)
	body.Line, body.Text = body.Line+strings.Count(body.Text[:len(body.Text)-len(trimmed)], "\n"), trimmed
	text := substitute(body, openCodeToken(), func(match string, _ int) (preview.Segment, bool) {
		switch n, _ := strconv.Atoi(match[1:]); {
		case match[0] == '!':
			return commandOutput(strings.Trim(match, "!`")), true
		case match == "$ARGUMENTS":
			return typed(args), true
		case n == 0:
			return framing("undefined"), true
		case n > len(words):
			return typed(""), true
		case n == highest:
			return typed(strings.Join(words[n-1:], " ")), true
		default:
			return typed(words[n-1]), true
		}
	})
	if trimmed == "" {
		base.Text = strings.TrimLeft(base.Text, "\n")
	}
	text = append(text, base, prose(95))
	if !takes && strings.TrimSpace(args) != "" {
		text = append(text, framing("\n\n"), typed(strings.TrimSpace(args)))
	}
	return text
}

func openCodeFiles(dir string) string {
	const most = 10
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if len(files) == most {
			return fs.SkipAll
		}
		if err == nil && entry.Type().IsRegular() && entry.Name() != "SKILL.md" {
			files = append(files, "<file>"+filepath.Join(dir, name)+"</file>")
		}
		return nil
	})
	return strings.Join(files, "\n")
}
