package changes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/internal/format/plugin"
	"skillbench/model"
)

// noteGrants tells what the skill may run or use that it could not before.
func (c *Skill) noteGrants() {
	for _, grant := range missingFrom(grantsOf(c.then.skill), grantsOf(c.now.skill)) {
		c.Grants = append(c.Grants, excerpt(grant))
	}
	for _, file := range c.Files {
		switch {
		case file.IsScript && file.Change == Added:
			c.Grants = append(c.Grants, "new script: "+file.Path)
		case file.IsScript && file.Change == Changed:
			c.Grants = append(c.Grants, "changed script: "+file.Path)
		}
	}
	c.Notes = append(c.Notes, c.Grants...)
}

// shellCommand matches what Claude Code runs when it loads a skill: !`command`, and a fence that opens with "!".
var shellCommand = work.LazyRegexp("(?m)(?:^|\\s)!`([^`\n]+)`|^```!\\s*\n((?s:.*?))\n```")

func grantsOf(skill *model.Skill) []string {
	if skill == nil {
		return nil
	}
	var grants []string
	for _, tool := range skill.Tools {
		grants = append(grants, "new tool permission: "+tool)
	}
	grants = append(grants, hooksIn(skill.Fields.Get("hooks"))...)
	contents, _ := skill.Contents() // A skill that cannot be read runs nothing.
	if strings.Contains(contents.Body, "!`") || strings.Contains(contents.Body, "```!") {
		for _, match := range shellCommand().FindAllStringSubmatch(contents.Body, -1) {
			grants = append(grants, "new command that runs when the skill is loaded: "+match[1]+match[2])
		}
	}
	return grants
}

// hooksIn describes each hook in a map of events.
func hooksIn(events *model.Value) []string {
	var hooks []string
	var collect func(event string, value *model.Value)
	collect = func(event string, value *model.Value) {
		for _, hook := range value.List() {
			when := event
			if matcher := hook.Get("matcher").String(); matcher != "" {
				when += " (" + matcher + ")"
			}
			if inner := hook.Get("hooks"); inner != nil {
				collect(when, inner)
			} else {
				hooks = append(hooks, "new hook on "+when+": "+actionOf(hook))
			}
		}
	}
	for _, event := range events.Pairs() {
		collect(event.Key, event.Value)
	}
	return hooks
}

// actionOf returns what a hook or a server runs, asks or calls.
func actionOf(value *model.Value) string {
	command := strings.Join(slices.Concat(value.Get("command").Strings(), value.Get("args").Strings()), " ")
	return cmp.Or(command, value.Get("prompt").String(), value.Get("url").String(), value.String(), asJSON(value))
}

// Grants tells what the plugins and the agents' settings in the repository may run or use that they could not before.
func (s *Set) Grants() []string {
	var grants []string
	for _, change := range s.Revision.Changes {
		if change.Kind == revision.Removed {
			continue
		}
		isSettings, isHookScript := holdsSettings(change.Path), s.isHookScript(change.Path)
		if !isSettings && !isHookScript {
			continue
		}
		former := s.formerPath(change.Path)
		before, after := textAt(s.Revision.View(), former), textAt(tree.Tree{}, change.Path)
		switch short := filepath.ToSlash(s.Place.Short(s.AsKnown(change.Path))); {
		case isSettings:
			for _, grant := range missingFrom(grantsIn(before), grantsIn(after)) {
				grants = append(grants, short+": "+excerpt(grant))
			}
		case before == "" && after != "":
			grants = append(grants, short+": new script among a plugin's hooks")
		case before != after:
			grants = append(grants, short+": changed script among a plugin's hooks")
		}
	}
	return grants
}

func (s *Set) formerPath(path string) string {
	for from, to := range s.Renames() {
		if to == path {
			return from
		}
	}
	return path
}

func textAt(view tree.Tree, path string) string {
	data, _ := view.Read(path) // A file that is not there grants nothing.
	text, _ := textfile.Decode(data)
	return text
}

func holdsSettings(path string) bool {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	isOfHooks := strings.HasSuffix(name, ".json") && (strings.Contains(name, "hooks") || folder == "hooks")
	isOfAgent := strings.HasPrefix(folder, ".") && strings.HasPrefix(name, "settings.")
	return isOfHooks || isOfAgent || name == ".mcp.json" || plugin.IsManifestName(name)
}

func (s *Set) isHookScript(path string) bool {
	dir := filepath.Dir(path)
	if filepath.Base(dir) != "hooks" || filepath.Ext(path) != "" && !hasScriptExtension(path) {
		return false
	}
	return slices.ContainsFunc(s.Now.Plugins(), func(p *plugin.Plugin) bool { return p.Dir == filepath.Dir(dir) })
}

// grantsIn reads the JSON of a plugin, a marketplace, a file of hooks or an agent's settings.
func grantsIn(text string) []string {
	settings, _ := frontmatter.ParseJSON(text) // An agent takes nothing from a file that it cannot read.
	var grants []string
	for _, part := range append([]*model.Value{settings}, settings.Get("plugins").List()...) {
		grants = append(grants, hooksIn(part.Get("hooks"))...)
		for _, server := range part.Get("mcpServers").Pairs() {
			grants = append(grants, "new MCP server "+server.Key+": "+actionOf(server.Value))
		}
		for _, tool := range part.Get("permissions", "allow").Strings() {
			grants = append(grants, "new tool permission: "+tool)
		}
	}
	return grants
}
