package bake

import (
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/baked"
	"skillbench/internal/write/export"
	"skillbench/model"
	"skillbench/preview"
)

// addSource adds a source's text and its files. They lie as they did, so that relative paths among them still hold.
func (o *oven) addSource(p *part) {
	contents, _ := p.Skill.Contents() // A source is loaded.
	body := contents.Body
	knowledge, err := preview.Knowledge(p.withoutIgnoredKnowledge())
	if err != nil {
		o.limit("%s", err)
	}
	for _, text := range knowledge {
		body += "\n\n" + text.String()
	}
	links := linker{oven: o, part: p}
	body = links.mend(body, p.textFile)
	o.add(p.at(p.textFile), preface(p, body)+body+"\n")
	for _, f := range p.Files {
		if markdown.IsFile(f.Path) && !isTemplate(f.Path) && !baked.IsLegal(f.Path) {
			f.Data = []byte(links.mend(string(f.Data), f.Path))
		}
		f.Path = p.at(f.Path)
		o.files = append(o.files, f)
	}
	for _, f := range p.PluginFiles {
		f.Path = p.inPlugin(f.Path)
		o.files = append(o.files, f)
	}
	o.noteLinks(p, links)
}

// withoutIgnoredKnowledge returns the source's skill, less the knowledge sources whose files git ignores.
func (p *part) withoutIgnoredKnowledge() *model.Skill {
	declared := p.Skill.IR().Get("knowledge_sources")
	if declared == nil {
		return p.Skill
	}
	isIgnored := func(source *model.Value) bool {
		return !source.Get("content").IsString() && slices.Contains(p.Ignored, path.Clean(source.Get("path").String()))
	}
	kept := &model.Value{Kind: frontmatter.List, Items: slices.DeleteFunc(slices.Clone(declared.List()), isIgnored)}
	skill := *p.Skill
	if skill.Dialect == model.IR {
		skill.Fields = skill.Fields.With(kept, "knowledge_sources")
	} else {
		skill.Fields = skill.Fields.With(kept, "ir", "knowledge_sources")
	}
	return &skill
}

// isTemplate is true of a file that is copied into the user's work, where its links have a meaning of their own.
func isTemplate(file string) bool {
	return strings.Contains(strings.ToLower(file), "template") || strings.HasPrefix(file, "assets/")
}

var (
	folderVariable = work.LazyRegexp(`\$\{(?:CLAUDE_)?SKILL_DIR\}|\{baseDir\}`)
	// inlineCommand is what Claude Code runs while it loads a skill.
	inlineCommand = work.LazyRegexp("(?m)(?:^|\\s)!`[^`\\n]+`|^```!")
)

// preface stands before a source's body. An agent fills in only SKILL.md, so this tells the model what to fill in.
func preface(p *part, body string) string {
	var lines []string
	if len(p.Files) > 0 {
		lines = append(lines, "This skill's folder is the one that holds this file, `"+p.at("")+"/`. "+
			"Paths to the skill's own files start there, also in commands.")
	}
	if variables := distinct(folderVariable().FindAllString(body, -1)); variables != nil {
		lines = append(lines, "Write the absolute path of the folder that holds this file in place of `"+
			strings.Join(variables, "` and `")+"`. Nothing sets it for you.")
	}
	if len(p.PluginFiles) > 0 {
		lines = append(lines, "Write the absolute path of `"+relative(p.at(""), p.inPlugin(""))+"`, "+
			"seen from this file's folder, in place of `"+baked.PluginRoot+"`. Nothing sets it for you.")
	}
	lines = append(lines, argumentLines(p, body)...)
	if inlineCommand().MatchString(body) {
		lines = append(lines, "A command that is marked with `!` has not been run. Run it if you need its output.")
	}
	if needs := p.Skill.Lookup("compatibility").String(); needs != "" {
		lines = append(lines, "It needs: "+phrase(needs))
	}
	for _, input := range p.Skill.Inputs() {
		lines = append(lines, "Input "+phrase(export.DescribeInput(input)))
	}
	if len(p.Skill.Inputs()) > 0 {
		lines = append(lines, "Use an input's value where its name stands in double braces. "+
			"Take it from the arguments or the user's request, and ask for one that is required and missing.")
	}
	text := "> From the skill " + p.label + "."
	if p.Skill.Description != "" {
		text += " " + phrase(p.Skill.Description)
	}
	if lines != nil {
		text += "\n>\n> - " + strings.Join(lines, "\n> - ")
	}
	return text + "\n\n"
}

var numberedArgument = work.LazyRegexp(`\$\d\b`)

func argumentLines(p *part, body string) (lines []string) {
	const arguments = "the arguments that its stage gives this skill, followed by the user's request"
	if strings.Contains(body, "$ARGUMENTS") {
		lines = append(lines, "`$ARGUMENTS` stands for "+arguments+".")
	}
	declared := p.Skill.Fields.Get("arguments")
	takesArguments := declared != nil || p.Skill.Fields.Get("argument-hint") != nil
	if takesArguments && numberedArgument().MatchString(body) {
		lines = append(lines, "Outside scripts and prices, `$` and a digit stand for one of "+arguments+".")
	}
	var named []string
	for _, name := range strings.Fields(strings.Join(declared.Strings(), " ")) {
		named = append(named, "`$"+name+"`")
	}
	if named != nil {
		lines = append(lines, "Fill in "+words.And(named)+", in this order, from "+arguments+".")
	}
	return lines
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

const licensesFile = "LICENSES.md"

// addLicenses adds the licences that lay above the sources' folders, and a page that says whose each licence is.
func (o *oven) addLicenses() {
	page := "# Licences\n\nThis skill holds copies of the skills below, each under its own terms. " +
		"In each copy, a preface takes the place of the frontmatter, and links and line ends may have been changed.\n"
	for _, p := range o.parts {
		var lines []string
		for _, fact := range [][2]string{{"Licence", p.Skill.Metadata.License}, {"Author", p.Skill.Metadata.Author}} {
			if fact[1] != "" {
				lines = append(lines, fact[0]+": "+phrase(fact[1]))
			}
		}
		for _, f := range p.Files {
			if baked.IsLegal(f.Path) {
				lines = append(lines, "["+f.Path+"]("+p.at(f.Path)+"), from its folder")
			}
		}
		for _, f := range p.Licenses {
			file := path.Join("licenses", p.label, f.Path)
			o.add(file, string(f.Data))
			lines = append(lines, "["+f.Path+"]("+file+"), from its plugin or repository")
		}
		if !p.isLicensed() {
			lines = append(lines, "No licence was found.")
		}
		page += "\n## " + p.label + "\n\n" + bullets(lines) + "\n"
	}
	o.add(licensesFile, page)
}

func (p *part) isLicensed() bool { return p.Skill.Metadata.License != "" || p.hasLicenseFile() }

func (p *part) hasLicenseFile() bool {
	return p.Licenses != nil || slices.ContainsFunc(p.Files, func(f baked.File) bool { return baked.IsLegal(f.Path) })
}

// licenseKey returns the licence that all sources declare, if that is a bare name such as MIT.
func (o *oven) licenseKey() string {
	shared := o.parts[0].Skill.Metadata.License
	differs := func(p *part) bool { return p.Skill.Metadata.License != shared }
	isBareName := shared != "" && !strings.ContainsAny(shared, " /") && !baked.IsLegal(shared)
	if !isBareName || slices.ContainsFunc(o.parts, differs) {
		return "Each source keeps its own; see " + licensesFile
	}
	return shared
}
