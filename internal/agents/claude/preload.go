package claude

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/preview"
)

// preload is a name under a subagent's skills key.
type preload struct {
	name string
	// skill is nil for an unknown name, and refusal says why the skill is skipped, if it is.
	skill   *survey.Copy
	refusal string
}

// preloadsOf resolves the skills that a subagent names, and reports those that it does not get.
func (b *builder) preloadsOf(s *subagent) (preloads []preload) {
	for _, name := range s.names("skills") {
		p := b.resolvePreload(s, name)
		isRepeat := func(other preload) bool { return other.name == name || p.skill != nil && other.skill == p.skill }
		if slices.ContainsFunc(preloads, isRepeat) {
			continue
		}
		preloads = append(preloads, p)
		// The users of this subagent may have a plugin that this machine lacks.
		prefix, _, hasPrefix := strings.Cut(name, ":")
		isOfAbsentPlugin := hasPrefix && p.skill == nil &&
			!slices.ContainsFunc(b.view.Plugins, func(loaded *plugin.Plugin) bool { return loaded.Name == prefix })
		if p.refusal != "" && s.path != "" && !isOfAbsentPlugin {
			b.Surprise(rule.PreloadSkipped, s.path, s.lineOfPreload(name), p.skipped(s), "")
		}
	}
	return preloads
}

func (p preload) skipped(s *subagent) string {
	return fmt.Sprintf("Claude Code starts the subagent %s without the skill %s, because %s", s.name, p.name, p.refusal)
}

func (s *subagent) lineOfPreload(name string) int {
	for _, item := range s.header.fields.Get("skills").List() {
		if item.String() == name {
			return item.Line
		}
	}
	return survey.LineOf(s.header.fields, "skills")
}

func (b *builder) resolvePreload(s *subagent, name string) preload {
	p := preload{name: name, skill: b.view.Called(name)}
	if s.plugin != "" && (p.skill == nil || p.skill.Plugin != nil) {
		if own := b.view.Called(s.plugin + ":" + name); own != nil {
			p.skill = own
		}
	}
	find := func(among []*survey.Copy, fits func(*survey.Copy) bool) {
		if at := slices.IndexFunc(among, fits); p.skill == nil && at >= 0 {
			p.skill = among[at]
		}
	}
	find(b.view.Builtins, func(c *survey.Copy) bool { return c.Name == name })
	find(b.view.Skills, func(c *survey.Copy) bool { return strings.HasSuffix(c.Name, ":"+name) })
	find(b.view.Files, func(c *survey.Copy) bool { return c.Name == name && c.IsDropped() })
	switch {
	case p.skill == nil:
		p.refusal = "it has no skill of that name"
	case p.skill.IsDropped():
		p.refusal = "it " + p.skill.Reason()
	case p.skill.Manual:
		p.refusal = "only the user may invoke that skill"
	}
	return p
}

func (b *builder) addSubagentRequest(ask survey.Ask, documents []*document, subagents []*subagent) error {
	at := slices.IndexFunc(subagents, func(s *subagent) bool { return s.name == ask.Subagent })
	if at < 0 {
		var names []string
		for _, s := range subagents {
			names = append(names, s.name)
		}
		const mostNamed = 12
		offered := words.Some(names, mostNamed, "other")
		return fmt.Errorf("there is no subagent %q in Claude Code; it offers %s", ask.Subagent, offered)
	}
	s := subagents[at]
	if s.ownBytes > 0 {
		b.Uncount("system text", "of the built-in subagent "+s.name, "")
	} else {
		b.Add(survey.SubagentBody, s.path, append(trimmed(preview.Text{s.body}), survey.Framef("\n\n"))...)
	}
	for _, event := range s.header.fields.Get("hooks").Pairs() {
		b.Uncount(survey.UncountedHook, event.Key, s.path)
	}
	for _, key := range []string{"mcpServers", "memory"} {
		if !s.header.fields.Get(key).IsNull() {
			b.Uncount("subagent's key", key, s.path)
		}
	}
	if s.lacksInstructions {
		for _, d := range documents {
			delete(b.sent, b.files.Real(d.path))
			b.Leave(d.path, "The subagent "+s.name+" starts without the instruction files")
		}
	} else {
		b.addDocuments(documents)
		b.addMemory()
	}
	b.AddPrompt(ask.Prompt)
	b.addPreloads(s)
	if !s.lacksCatalog {
		b.AddCatalog()
	}
	return nil
}

func (b *builder) addPreloads(s *subagent) {
	const announcement = "<command-message>%s</command-message>\n<command-name>%[1]s</command-name>\n" +
		"<skill-format>true</skill-format>"
	for _, p := range s.preloads {
		switch {
		case p.skill == nil:
			b.Leave(s.path, p.skipped(s))
			continue
		case p.refusal != "":
			b.Leave(p.skill.Path, p.skipped(s))
			continue
		case p.skill.IsBuiltin():
			b.Uncount("built-in skill", p.name, s.path)
			continue
		}
		unbarred := *p.skill
		unbarred.BarredBy = "" // A deny rule bears only on the tool, which a preload does not use.
		invocation, err := b.view.Invoke(&unbarred, p.name, survey.Call{ByModel: true})
		if err != nil {
			b.Leave(p.skill.Path, "The skill cannot be preloaded: "+err.Error())
			continue
		}
		if n := len(b.Parts); n > 0 && (b.Parts[n-1].Kind == survey.Prompt || b.Parts[n-1].Kind == survey.LoadedSkill) {
			b.Append(survey.Framef("\n"))
		}
		b.Add(survey.LoadedSkill, p.skill.Path, survey.Framef(announcement, p.name))
		b.Append(invocation.Parts[len(invocation.Parts)-1].Text...)
	}
}
