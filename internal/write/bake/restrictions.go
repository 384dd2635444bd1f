package bake

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/core/toolset"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/model"
	"skillbench/preview"
)

const (
	manualKey = "disable-model-invocation"
	userKey   = "user-invocable"
	// codexFile is where Codex, which ignores manualKey, learns that only the user may start a skill.
	codexFile = "agents/openai.yaml"
)

// restrict gives the baked skill the strictest of its sources' restrictions. It fails if they exclude each other.
func (o *oven) restrict() error {
	o.restrictions = &model.Value{Kind: frontmatter.Map}
	o.keepTools()
	o.keepSandbox()
	o.keepDeclarations()
	for _, keep := range []func() error{o.keepInvocation, o.keepContext, o.keepHooks, o.keepRoles, o.keepGuardrails} {
		if err := keep(); err != nil {
			return err
		}
	}
	var keys []string
	for _, field := range o.restrictions.Pairs() {
		keys = append(keys, field.Key)
	}
	if keys != nil {
		o.limit("the baked skill keeps its sources' restrictions under %s, and they hold for every stage",
			words.And(keys))
	}
	return nil
}

func (o *oven) keep(value *model.Value, path ...string) {
	o.restrictions = o.restrictions.With(value, path...)
}

// namesOf returns the names of the sources of which something is true.
func (o *oven) namesOf(holds func(p *part) bool) (names []string) {
	for _, p := range o.parts {
		if holds(p) {
			names = append(names, p.Skill.Name)
		}
	}
	return names
}

// listsOf returns each source's list, for those sources that have one.
func (o *oven) listsOf(listOf func(skill *model.Skill) []string) (lists [][]string) {
	for _, p := range o.parts {
		if list := listOf(p.Skill); len(list) > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}

// common returns the items that every one of some lists has.
func common(lists [][]string) []string {
	return slices.DeleteFunc(distinct(slices.Concat(lists...)), func(item string) bool {
		return slices.ContainsFunc(lists, func(list []string) bool { return !slices.Contains(list, item) })
	})
}

func isSetTo(value *model.Value, wanted bool) bool {
	set, given := value.Bool()
	return given && set == wanted
}

func (p *part) isManualInCodex() bool {
	data, _ := p.Skill.ReadResource(codexFile) // Most skills have none.
	fields, _ := frontmatter.ParseYAML(strings.TrimPrefix(string(data), "\ufeff"), 1)
	return isSetTo(fields.Get("policy", "allow_implicit_invocation"), false)
}

// keepInvocation keeps who may start the skill, and for which files it is offered.
func (o *oven) keepInvocation() error {
	manual := o.namesOf(func(p *part) bool { return query.IsMeantManual(p.Skill) })
	misplaced := o.namesOf(func(p *part) bool { return query.IsMeantManual(p.Skill) && !query.IsManual(p.Skill) })
	if misplaced != nil {
		o.limit("no agent reads %s where it stands in %s, but the baked skill has it at the top, "+
			"so only the user may start that", manualKey, words.And(misplaced))
	}
	globs := o.listsOf(func(skill *model.Skill) []string { return itemsOf(skill.Fields.Get("paths"), ",") })
	if shared := common(globs); len(shared) > 0 {
		o.keep(frontmatter.From(shared), "paths")
	} else if globs != nil {
		bound := o.namesOf(func(p *part) bool { return !p.Skill.Fields.Get("paths").IsNull() })
		o.limit("%s are offered for different paths, so only the user may start the baked skill", words.And(bound))
		manual = distinct(append(manual, bound...))
	}
	modelOnly := o.namesOf(func(p *part) bool { return isSetTo(p.Skill.Lookup(userKey), false) })
	if manual != nil && modelOnly != nil {
		const format = "only the user may start %s, and only the model may start %s, so nobody could start the " +
			"baked skill; leave one of them out, or remove %s: false"
		return fmt.Errorf(format, words.And(manual), words.And(modelOnly), userKey)
	}
	if manual != nil {
		o.keep(frontmatter.From(true), manualKey)
	}
	if modelOnly != nil {
		o.keep(frontmatter.From(false), userKey)
	}
	if manual != nil || slices.ContainsFunc(o.parts, (*part).isManualInCodex) {
		o.add(codexFile, "policy:\n  allow_implicit_invocation: false\n")
	}
	return nil
}

// itemsOf reads a list, or a text that one of the separators divides outside brackets.
func itemsOf(value *model.Value, separators string) (items []string) {
	if value.IsList() {
		return value.Strings()
	}
	depth := 0
	divides := func(r rune) bool {
		switch r {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(0, depth-1)
		}
		return depth == 0 && strings.ContainsRune(separators, r)
	}
	text, start := value.String()+separators[:1], 0
	for at, r := range text {
		if divides(r) || at == len(text)-1 {
			items = append(items, strings.TrimSpace(text[start:at]))
			start = at + 1
		}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// keepTools keeps every ban. It keeps a grant only if all sources make it, since it holds for every stage.
func (o *oven) keepTools() {
	under := func(key string) [][]string {
		return o.listsOf(func(skill *model.Skill) []string { return itemsOf(skill.Fields.Get(key), ", \t\n") })
	}
	if banned := distinct(slices.Concat(under("disallowed-tools")...)); len(banned) > 0 {
		o.keep(frontmatter.From(banned), "disallowed-tools")
	}
	if grants := under("allowed-tools"); len(grants) == len(o.parts) && len(common(grants)) > 0 {
		o.keep(frontmatter.From(strings.Join(common(grants), ", ")), "allowed-tools")
	}
}

// keepContext keeps the subagent in which a source runs, since that may have fewer tools than the conversation.
func (o *oven) keepContext() error {
	for _, key := range []string{"context", "agent"} {
		settingOf := func(skill *model.Skill) []string {
			if skill.Fields.Get("context").String() != "fork" {
				return nil
			}
			return skill.Fields.Get(key).Strings()
		}
		switch values := distinct(slices.Concat(o.listsOf(settingOf)...)); len(values) {
		case 0:
		case 1:
			o.keep(frontmatter.From(values[0]), key)
		default:
			confined := o.namesOf(func(p *part) bool { return settingOf(p.Skill) != nil })
			const format = "%s run in different subagents (%s), and a skill can name only one; " +
				"give them the same agent, or bake them apart"
			return fmt.Errorf(format, words.And(confined), words.And(values))
		}
	}
	return nil
}

// keepHooks keeps every hook, since one may be what forbids an action.
func (o *oven) keepHooks() error {
	for _, p := range o.parts {
		for _, event := range p.Skill.Fields.Get("hooks").Pairs() {
			if !event.Value.IsList() || p.Skill.Dialect == model.Engine {
				continue // The engine's key of this name means something else.
			}
			moved, err := p.moveHook(event.Value)
			if err != nil {
				return err
			}
			items := slices.Concat(o.restrictions.Get("hooks", event.Key).List(), moved.Items)
			o.keep(&model.Value{Kind: frontmatter.List, Items: items}, "hooks", event.Key)
		}
	}
	return nil
}

// moveHook points a hook at the copies of its source's files. A hook that lost its script would forbid nothing.
func (p *part) moveHook(hook *model.Value) (*model.Value, error) {
	moved := &model.Value{Kind: hook.Kind, Style: hook.Style, Text: hook.Text}
	for _, item := range hook.Items {
		inner, err := p.moveHook(item)
		if err != nil {
			return nil, err
		}
		moved.Items = append(moved.Items, inner)
	}
	for _, field := range hook.Fields {
		inner, err := p.moveHook(field.Value)
		if err != nil {
			return nil, err
		}
		moved.Fields = append(moved.Fields, model.Field{Key: field.Key, Value: inner})
	}
	text := strings.ReplaceAll(hook.Text, "$CLAUDE_SKILL_DIR", skillDirVariable)
	isInPlugin := strings.Contains(text, strings.Trim(baked.PluginRoot, "${}"))
	if isInPlugin || strings.Contains(text, skillDirVariable+"/..") {
		const format = "a hook of %s runs a file outside the skill's folder, which the baked skill could not reach; " +
			"move the file into the skill, and name it through %s"
		return nil, fmt.Errorf(format, p.Skill.Name, skillDirVariable)
	}
	if strings.Contains(text, skillDirVariable) {
		return frontmatter.From(strings.ReplaceAll(text, skillDirVariable, skillDirVariable+"/"+p.at(""))), nil
	}
	return moved, nil
}

const skillDirVariable = "${CLAUDE_SKILL_DIR}"

// keepSandbox keeps what narrows the sandbox of a run. The baked skill has no actions, so it asks for nothing more.
func (o *oven) keepSandbox() {
	for _, p := range o.parts {
		declared := p.Skill.Lookup("security")
		if !declared.IsMap() {
			continue
		}
		security := runspec.Decode(p.Skill, toolset.NewCatalog(nil)).Security
		if declared.Get("sandbox") != nil {
			o.keep(frontmatter.From(runspec.Strict.String()), "security", "sandbox")
		}
		if security.Offline {
			o.keep(frontmatter.From(false), "security", "network")
		}
		switch {
		case security.Blind:
			o.keep(frontmatter.From("none"), "security", "filesystem")
		case declared.Get("filesystem") != nil && o.restrictions.Get("security", "filesystem") == nil:
			o.keep(frontmatter.From("readonly"), "security", "filesystem")
		}
	}
}

// keepDeclarations keeps the restrictions that any one source can impose by itself.
func (o *oven) keepDeclarations() {
	for _, p := range o.parts {
		if !p.Skill.SIP.Composable {
			o.keep(frontmatter.From(false), "composable")
		}
		if p.Skill.Lifecycle().Draft {
			o.keep(frontmatter.From("draft"), "ir", "lifecycle", "state")
		}
		for _, key := range []string{"require_mfa_in_session", "require_decision_capture"} {
			if isSetTo(p.Skill.IR().Get("rbac", key), true) {
				o.keep(frontmatter.From(true), "ir", "rbac", key)
			}
		}
	}
}

// keepRoles admits only the roles that may see every source.
func (o *oven) keepRoles() error {
	inIR := func(path ...string) [][]string {
		return o.listsOf(func(skill *model.Skill) []string { return skill.IR().Get(path...).Strings() })
	}
	if blocked := distinct(slices.Concat(inIR("rbac", "blocklist_groups")...)); len(blocked) > 0 {
		o.keep(frontmatter.From(blocked), "ir", "rbac", "blocklist_groups")
	}
	admitted := slices.Concat(inIR("archetypes"), inIR("rbac", "default_archetypes"))
	if roles := common(admitted); len(roles) > 0 {
		o.keep(frontmatter.From(roles), "ir", "archetypes")
	} else if len(admitted) > 0 {
		limited := o.namesOf(func(p *part) bool { return !p.Skill.VisibleTo("") })
		const format = "no role may see all of %s, so nobody could use the baked skill; " +
			"give them an archetype in common, or bake them apart"
		return fmt.Errorf(format, words.And(limited))
	}
	return nil
}

// keepGuardrails checks the sources' own texts now, and keeps the guardrails of their input for later.
func (o *oven) keepGuardrails() error {
	kept := &model.Value{Kind: frontmatter.List}
	for _, p := range o.parts {
		if _, err := preview.Skill(p.Skill, preview.SystemForm, nil); err != nil {
			return err
		}
		for _, f := range p.Files {
			if err := preview.GuardResource(p.Skill, f.Path, f.Data); err != nil {
				return err
			}
		}
		rails, _ := preview.Guardrails(p.Skill) // preview.Skill has read them.
		for _, rail := range rails {
			if rail.Covers(preview.InputPrompt) {
				kept.Items = append(kept.Items, rail.Declared.With(frontmatter.From(preview.InputPrompt), "prompt"))
			}
		}
	}
	if kept.Items != nil {
		o.keep(kept, preview.GuardKey)
	}
	return nil
}

// restrictionLines returns the restrictions as lines of frontmatter.
func (o *oven) restrictionLines() string {
	if len(o.restrictions.Pairs()) == 0 {
		return ""
	}
	return o.restrictions.YAML()
}
