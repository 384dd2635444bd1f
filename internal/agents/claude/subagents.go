package claude

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/plugin"
	"skillbench/preview"
)

// subagent is one that Claude Code offers to the model.
type subagent struct {
	name, description string
	// path is empty for one that has no file, and plugin for one that belongs to none.
	path, plugin string
	header       header
	body         preview.Segment
	preloads     []preload
	// ownBytes is the size of the entry of one of Claude Code's own subagents.
	ownBytes                        int
	lacksInstructions, lacksCatalog bool
}

func ownSubagents() []*subagent {
	return []*subagent{
		{name: "claude", ownBytes: 132},
		{name: "Explore", ownBytes: 541, lacksInstructions: true},
		{name: "general-purpose", ownBytes: 309},
		{name: "Plan", ownBytes: 364, lacksInstructions: true},
		{name: "statusline-setup", ownBytes: 111, lacksCatalog: true},
	}
}

// foldersOf returns the folders of a name, such as agents, the strongest first.
func (b *builder) foldersOf(name string) []string {
	roots := []string{filepath.Join(b.managed, ".claude", name)}
	for _, dir := range b.view.Upward() {
		if own := filepath.Join(dir, ".claude"); own != b.config {
			roots = append(roots, filepath.Join(own, name))
		}
	}
	return append(roots, filepath.Join(b.config, name))
}

func (b *builder) markdownBelow(root string) []string {
	files := b.FilesIn(root, ".md", true)
	b.Follow(files...)
	return files
}

// findSubagents returns the subagents in the order of their list.
func (b *builder) findSubagents() []*subagent {
	var found []*subagent
	for i, root := range b.foldersOf("agents") {
		found = append(found, b.subagentsIn(root)...)
		if i == 0 { // Only the organization's subagents beat those of the command line.
			found = append(found, b.givenSubagents()...)
		}
	}
	for _, p := range b.view.Plugins {
		found = append(found, b.subagentsOf(p)...)
	}
	winners := map[string]*subagent{}
	for _, s := range append(found, ownSubagents()...) {
		winner := winners[s.name]
		if winner == nil {
			winners[s.name] = s
		} else if s.path != "" && b.files.Real(s.path) != b.files.Real(winner.path) {
			other := cmp.Or(winner.path, "--agents")
			b.Leave(s.path, "Claude Code takes the subagent "+s.name+" from "+b.ShortPath(other)+" instead")
		}
	}
	var offered []*subagent
	for _, name := range slices.Sorted(maps.Keys(winners)) {
		s := winners[name]
		switch {
		case !b.deniesSubagent(name):
			offered = append(offered, s)
			s.preloads = b.preloadsOf(s)
		case s.path != "":
			b.Leave(s.path, "A rule under permissions.deny removes the subagent "+name)
		}
	}
	order := survey.LocaleOrder()
	slices.SortStableFunc(offered, func(a, b *subagent) int { return order(a.name, b.name) })
	for _, s := range offered {
		if s.ownBytes == 0 {
			b.Subagents = append(b.Subagents, s.name)
		}
	}
	return offered
}

func (b *builder) deniesSubagent(name string) bool {
	return slices.ContainsFunc(b.setup.denied, func(denial string) bool {
		tool, target, _ := strings.Cut(strings.TrimSuffix(denial, ")"), "(")
		return (tool == "Agent" || tool == "Task") && (target == "" || target == "*" || target == name)
	})
}

func newSubagent(path string, h header, body preview.Segment) *subagent {
	s := &subagent{path: path, header: h, body: body}
	if name := h.fields.Get("name"); name.IsString() {
		s.name = name.String()
	}
	if description := h.fields.Get("description"); description.IsString() {
		s.description = strings.ReplaceAll(description.Text, `\n`, "\n")
	}
	s.lacksInstructions, _ = h.fields.Get("omitClaudeMd").Bool()
	allowed, denied := s.tools()
	s.lacksCatalog = slices.Contains(denied, "Skill") || allowed != nil && !slices.ContainsFunc(allowed,
		func(tool string) bool { return tool == "Skill" || strings.HasPrefix(tool, "Skill(") })
	return s
}

// readSubagent returns nil for a file that cannot be read.
func (b *builder) readSubagent(file string) *subagent {
	data, err := b.files.Read(file)
	if err != nil {
		b.Leave(file, "The file cannot be read: "+textfile.Cause(err).Error())
		return nil
	}
	h, body := split(file, string(data))
	return newSubagent(file, h, body)
}

// subagentsIn returns the usable subagents of a folder. Of two with one name, the later file wins.
func (b *builder) subagentsIn(root string) (found []*subagent) {
	holders := map[string]string{}
	for _, file := range slices.Backward(b.markdownBelow(root)) {
		s := b.readSubagent(file)
		if s == nil {
			continue
		}
		cause, remedy := s.fault()
		if holder := holders[s.name]; cause == "" && holder != "" && b.files.Real(holder) != b.files.Real(file) {
			cause, remedy = b.ShortPath(holder)+" has the same name", "give each subagent a name of its own"
		}
		if cause == "" {
			holders[s.name] = file
			found = append(found, s)
			continue
		}
		message := "Claude Code drops this subagent, because " + cause
		b.Leave(file, message)
		// A README, or a page in a subfolder that a subagent refers to, was never meant as one.
		isPage := filepath.Dir(file) != root || stemOf(file) == strings.ToUpper(stemOf(file))
		if s.header.isThere || survey.HasLoneCR(s.body.Text) || !isPage {
			b.Surprise(rule.SubagentDropped, file, survey.LineOf(s.header.fields, "name"), message, remedy)
		}
	}
	return found
}

const quoteRemedy = "put the description in quotes, or write it as an indented block after description: |"

// fault returns why a file outside a plugin is no subagent, or "".
func (s *subagent) fault() (cause, remedy string) {
	switch {
	case survey.HasLoneCR(s.body.Text):
		return survey.LoneCRCause, survey.LoneCRRemedy
	case !s.header.isThere:
		return "the file has no frontmatter", ""
	case s.header.isBroken:
		return "its YAML cannot be read", quoteRemedy
	case s.name == "":
		return "it has no name", ""
	case s.description == "":
		return "it has no description", ""
	case strings.Contains(s.name, ":"):
		return "its name has a colon", "take the colon out of the name"
	}
	return "", ""
}

// givenSubagents returns those that are given with --agents.
func (b *builder) givenSubagents() (found []*subagent) {
	given, _ := frontmatter.ParseJSON(cmp.Or(b.view.Option("agents"), "{}")) // Claude Code ignores invalid JSON too.
	for _, pair := range given.Pairs() {
		fields := given.Get(pair.Key)
		s := newSubagent("", header{fields: fields}, survey.Typed(fields.Get("prompt").String()))
		s.name = pair.Key
		found = append(found, s)
	}
	return found
}

// subagentsOf returns a plugin's subagents, which need no frontmatter.
func (b *builder) subagentsOf(p *plugin.Plugin) (found []*subagent) {
	root := filepath.Join(p.Dir, "agents")
	files := b.markdownBelow(root)
	listed := p.Subagents
	if len(listed) > 0 {
		for _, file := range files {
			if !slices.Contains(listed, file) {
				b.Leave(file, "The manifest of the plugin "+p.Name+" has an agents key, which does not list this file")
			}
		}
		files = listed
		b.Follow(listed...)
	}
	for _, file := range files {
		s := b.readSubagent(file)
		if s == nil {
			continue
		}
		if s.header.isBroken || survey.HasLoneCR(s.body.Text) {
			cause, remedy := s.fault()
			b.Report(rule.SubagentDropped, file, 1, "drops every key of this subagent, because "+cause, remedy)
		}
		names := []string{p.Name}
		if folders, inside := paths.Within(root, filepath.Dir(file)); inside && folders != "." && len(listed) == 0 {
			names = append(names, strings.Split(filepath.ToSlash(folders), "/")...)
		}
		s.plugin = p.Name
		s.name = strings.Join(append(names, cmp.Or(s.name, stemOf(file))), ":")
		s.description = cmp.Or(s.description, "Agent from "+p.Name+" plugin")
		found = append(found, s)
	}
	return found
}

// names returns the items of a key whose value is a list, or text with commas.
func (s *subagent) names(key string) (names []string) {
	if value := s.header.fields.Get(key); !value.IsNull() {
		for _, item := range value.Strings() {
			names = append(names, survey.SplitOutside(item, ", ", '(', ')')...)
		}
	}
	return names
}

// tools returns no allowed tools for a subagent that has them all.
func (s *subagent) tools() (allowed, denied []string) {
	if allowed = s.names("tools"); slices.Contains(allowed, "*") {
		allowed = nil
	}
	return allowed, s.names("disallowedTools")
}

func (s *subagent) toolsInWords() string {
	switch allowed, denied := s.tools(); {
	case allowed != nil:
		kept := slices.DeleteFunc(allowed, func(tool string) bool { return slices.Contains(denied, tool) })
		return cmp.Or(strings.Join(kept, ", "), "None")
	case denied != nil:
		return "All tools except " + strings.Join(denied, ", ")
	}
	return "All tools"
}

func (b *builder) addSubagentList(subagents []*subagent) {
	if len(subagents) == 0 {
		return
	}
	b.Add(survey.OwnWording, "", survey.Framef("Available agent types for the Agent tool:\n"))
	addOwn := func(text ...preview.Segment) {
		if b.Parts[len(b.Parts)-1].Kind != survey.OwnWording {
			b.Add(survey.OwnWording, "")
		}
		b.Append(text...)
	}
	for _, s := range subagents {
		if s.ownBytes > 0 {
			text := fmt.Sprintf("<built-in subagent %s, %d bytes>", s.name, s.ownBytes)
			addOwn(preview.Segment{Text: text, Origin: preview.Placeholder, Size: s.ownBytes}, survey.Framef("\n"))
			continue
		}
		description := survey.FileText(s.path, survey.LineOf(s.header.fields, "description"), s.description)
		tools := survey.Framef(" (Tools: %s)\n", s.toolsInWords())
		b.Add(survey.SubagentEntry, s.path, survey.Framef("- %s: ", s.name), description, tools)
	}
	addOwn(survey.Framef("\n"), survey.Prose(133), survey.Framef("\n\n"))
}
