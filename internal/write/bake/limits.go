package bake

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/sip"
)

func (o *oven) limit(format string, args ...any) {
	o.limits = append(o.limits, fmt.Sprintf(format, args...))
}

// someOf lists the first few of several things, each once.
func someOf(things []string) string {
	const most = 4
	return words.Some(distinct(things), most, "other")
}

func (o *oven) notePlanLimits() {
	if len(o.Plan.Stages) > 1 {
		o.limit("an agent has no separate context for each stage: one model carries out every stage in one " +
			"conversation, where it still sees the earlier stages, and nothing enforces their order")
	}
	var undeclared []string
	for _, stage := range o.Plan.Stages {
		for _, m := range stage.InRole(sip.Active) {
			if m.Skill.SIP.Domain == "" && len(o.parts) > 1 {
				undeclared = append(undeclared, m.Skill.Name)
			}
		}
	}
	if undeclared != nil {
		o.limit("no domain is declared for %s, and guessed domains are not used in a baked skill; "+
			"to have the baked skill say who decides what, declare a domain with skillbench domain, "+
			"and bake again", someOf(undeclared))
	}
}

// behaviourKeys are those that an agent or a run obeys in a skill's frontmatter, and that a bake may not keep.
var behaviourKeys = strings.Fields("allowed-tools model effort context agent hooks shell actions tools runtime " +
	"output_contract")

func (o *oven) noteSourceLimits(p *part) {
	name := p.Skill.Name
	for _, file := range p.LeftOut {
		o.limit("left out of %s: %s", name, file)
	}
	isAbsent := func(key string) bool { return p.Skill.Field(key) == nil || o.restrictions.Get(key) != nil }
	if keys := slices.DeleteFunc(slices.Clone(behaviourKeys), isAbsent); len(keys) > 0 {
		o.limit("what %s sets under %s has no effect in the baked skill", name, words.And(keys))
	}
	contents, _ := p.Skill.Contents() // A source is loaded.
	if inlineCommand().MatchString(contents.Body) {
		o.limit("the commands that %s marks with ! do not run when the skill is loaded; the agent is told to run them",
			name)
	}
	if len(p.Skill.Inputs()) > 0 {
		o.limit("the inputs of %s are described to the agent, but their values are not checked", name)
	}
	var called []string
	for _, use := range calls.NewResolver(o.snapshot).Uses(p.Skill) {
		if use.To != nil && use.Form != calls.Mention && !o.includes(use.To) {
			called = append(called, use.To.Name)
		}
	}
	if called != nil {
		o.limit("%s calls %s, which the agent finds only if that is installed as well", name, someOf(called))
	}
	if !p.isLicensed() {
		o.limit("no licence was found for %s; make sure that you may copy it before you share the result", name)
	}
}

func (o *oven) noteLinks(p *part, links linker) {
	if links.unlinked != nil {
		o.limit("in %s, links that were dead or left its folder are now plain text: %s",
			p.Skill.Name, someOf(links.unlinked))
	}
	isUnlinked := func(file string) bool { return slices.Contains(links.unlinked, file) }
	if outside := slices.DeleteFunc(links.outside, isUnlinked); len(outside) > 0 {
		o.limit("%s names files that are not its own, and so are not copied: %s", p.Skill.Name, someOf(outside))
	}
}

func (o *oven) noteSecrets() {
	var suspect []string
	for _, f := range o.files {
		if text, isText := textfile.AsText(f.Data); isText && secrets.Redact(text) != text {
			suspect = append(suspect, f.Path)
		}
	}
	if suspect != nil {
		o.limit("look for a secret before you share the result: there seems to be one in %s", someOf(suspect))
	}
}
