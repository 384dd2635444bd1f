package lint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

var (
	specKeys = []string{"name", "description", "license", "compatibility", "allowed-tools", "metadata"}
	sipKeys  = []string{"domain", "composable", "yields_to", "scope", "handoff", "consults"}
	hostKeys = []string{
		"argument-hint", "arguments", "disable-model-invocation", "user-invocable", "when_to_use", "disallowed-tools",
		"model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
	}
	ownKeys = []string{
		"version", "author", "licence", "origin", "source", "homepage", "aliases", "command", "triggers", "trigger",
		"tools", "suggested-tools", "suggested_tools", preview.GuardKey,
	}
	engineKeys = []string{
		"skill", "capabilities", "inputs", "outputs", "actions", "security", "runtime", "parameters", "ir",
		"workflow", "claw_version",
	}

	knownKeys = slices.Concat(specKeys, sipKeys, hostKeys, ownKeys, engineKeys)
	// restrictingKeys limit who may start a skill, or what it may do.
	restrictingKeys = []string{"disable-model-invocation", "user-invocable", "allowed-tools", "disallowed-tools"}
	// switches are the keys that take true or false.
	switches = []string{"disable-model-invocation", "user-invocable"}
)

// KnownKeys returns the frontmatter keys that mean something, the commonest first.
func KnownKeys() []string { return knownKeys }

// ValuesFor returns the usual values of a frontmatter key.
func ValuesFor(key string) []string {
	switch {
	case key == "domain" || key == "yields_to" || key == "consults" || key == "to":
		return model.DomainNames()
	case key == "composable" || slices.Contains(switches, key):
		return []string{"true", "false"}
	case key == "scope":
		return []string{"files"}
	case key == "license":
		return []string{"MIT", "Apache-2.0", "BSD-3-Clause", "CC-BY-4.0", "Proprietary"}
	case strings.HasSuffix(key, "tools"):
		return wellKnownTools
	}
	return nil
}

func checkKeys(s *subject) {
	if s.Dialect == model.IR {
		checkIR(s)
		return
	}
	reported := 0
	for _, field := range s.Fields.Pairs() {
		if !slices.Contains(knownKeys, field.Key) && reported < mostPerRule {
			reported++
			message := fmt.Sprintf("the key %q is not known%s", field.Key, words.Hint(field.Key, knownKeys))
			d := model.KeyRange(s.Path, &field).Finding(rule.UnknownKey, message)
			if meant := onlyMeant(field.Key, restrictingKeys); meant != "" && s.Fields.Field(meant) == nil {
				d = d.WithSeverity(model.Warning).WithRemedy("write " + meant + "; until then it restricts nothing")
			}
			s.report(d, field.Key)
		}
	}
	checkBuriedRestrictions(s)
}

// checkBuriedRestrictions finds a restriction that stands below metadata, where no agent reads it.
func checkBuriedRestrictions(s *subject) {
	for _, field := range s.Fields.Get("metadata").Pairs() {
		isOn, isSwitch := field.Value.Bool()
		restricts := field.Key == "disable-model-invocation" && isOn || field.Key == "user-invocable" && isSwitch && !isOn ||
			field.Key == "disallowed-tools"
		if restricts && s.Fields.Field(field.Key) == nil {
			message := field.Key + " stands below metadata, where agents do not read it"
			d := model.KeyRange(s.Path, &field).Finding(rule.FieldType, message)
			s.report(d.WithRemedy("move the key to the left edge; until then it restricts nothing"), "metadata."+field.Key)
		}
	}
}

func checkIR(s *subject) {
	doc, err := ir.Parse(s.contents.Data)
	if err != nil {
		return // loading has reported it
	}
	isReadable := func(path string) bool {
		_, err := s.ReadResource(path)
		return err == nil
	}
	for _, check := range ir.Validate(doc, s.manifest, isReadable) {
		for _, failure := range check.Failures {
			d := s.atLine(failure.Line).Finding(rule.IR, failure.Pointer+" "+failure.Message)
			s.report(d.WithSeverity(model.Warning), failure.Pointer+" "+gist(failure.Message))
		}
	}
}

const maxCompatibility = 500

// checkGuardrails reports the guardrails that cannot be read, and the skill's own texts that they withhold.
func checkGuardrails(s *subject) {
	rails, err := preview.Guardrails(s.Skill)
	if len(rails) == 0 && err == nil {
		if s.Lookup(preview.GuardKey) != nil {
			message := "guardrails holds no deny, require, max_chars or no_secrets, so it checks nothing"
			note := s.atKey(preview.GuardKey).Finding(rule.FieldType, message)
			s.report(note.WithSeverity(model.Info), preview.GuardKey)
		}
		return
	}
	_, err = preview.Skill(s.Skill, preview.SystemForm, nil)
	failures := []error{err}
	resources, _ := s.Resources() // Another check reports a folder that cannot be listed.
	for _, resource := range resources {
		if text, isText := resource.Text(); isText && rails != nil {
			failures = append(failures, preview.GuardResource(s.Skill, resource.Path, []byte(text)))
		}
	}
	for _, failure := range failures {
		if withheld, ok := errors.AsType[*preview.GuardError](failure); ok {
			finding := s.atLine(withheld.Line).Finding(rule.RunRefused, "this guardrail "+withheld.Cause)
			const remedy = "correct the guardrail or the text; until then no model gets it"
			s.report(finding.WithRemedy(remedy), gist(withheld.Cause))
		}
	}
}

// checkMetadataIsText gives only a hint, since some agents keep their own settings there as nested keys.
func checkMetadataIsText(s *subject) {
	for _, field := range s.Fields.Get("metadata").Pairs() {
		if field.Value.IsMap() || len(field.Value.Items) > 0 {
			message := fmt.Sprintf("metadata.%s is not text, and the specification allows only text there", field.Key)
			nested := model.KeyRange(s.Path, &field).Finding(rule.FieldType, message).WithSeverity(model.Info)
			s.report(nested.WithRemedy("write the value as text, unless an agent of yours reads it as it is"), "nested")
			return
		}
	}
}

func checkTypes(s *subject) {
	checkGuardrails(s)
	if length := utf8.RuneCountInString(s.Fields.Get("compatibility").String()); length > maxCompatibility {
		message := fmt.Sprintf("compatibility has %d characters; the limit is %d", length, maxCompatibility)
		s.reportKey(rule.FieldType, "compatibility", message)
	}
	if field := s.Fields.Field("compatibility"); field != nil && field.Value.String() == "" && !field.Value.IsMap() &&
		len(field.Value.Items) == 0 {
		const message = "compatibility is empty, and the specification asks for at least one character"
		s.report(s.atKey("compatibility").Finding(rule.FieldType, message).WithRemedy("remove the key"), "compatibility")
	}
	checkMetadataIsText(s)
	if value := s.Fields.Get("metadata"); !value.IsNull() && !value.IsMap() {
		s.reportKey(rule.FieldType, "metadata", "metadata is not a map of keys, which makes some agents drop the skill")
	}
	for _, key := range switches {
		value := s.Fields.Get(key)
		if value != nil && (value.IsString() || !slices.Contains(ValuesFor(key), strings.ToLower(value.Text))) {
			s.reportKey(rule.FieldType, key, key+" is not true or false without quotes, so some agents ignore it")
		}
	}
	if user, given := s.Fields.Get("user-invocable").Bool(); given && !user && query.IsManual(s.Skill) {
		s.reportKey(rule.Unreachable, "user-invocable", "neither the user nor the model may invoke this skill")
	}
}

func checkDescription(s *subject) {
	const shortest = 30
	// The length is in bytes, since a few Chinese characters say much.
	if !query.IsManual(s.Skill) && s.Description != "" && len(s.Description) < shortest {
		s.reportKey(rule.DescriptionShort, "description", "the description is very short")
	}
}

var wellKnownTools = []string{
	"Read", "Write", "Edit", "MultiEdit", "Bash", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "Task", "Agent",
	"Skill", "SlashCommand", "TodoWrite", "TodoRead", "NotebookEdit", "NotebookRead", "AskUserQuestion",
	"EnterPlanMode", "ExitPlanMode", "BashOutput", "KillShell", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet",
	"TaskOutput", "TaskStop", "PowerShell", "LSP", "ToolSearch",
	"shell", "apply_patch", "run_shell_command", "read_file", "write_file", "list_directory", "web_fetch",
	"web_search", "google_web_search",
	"read_source", "list_source",
}

func declaredTools(manifest *layers.Manifest) []string {
	value := manifest.Setting("tools")
	names := value.Strings()
	for _, field := range value.Pairs() {
		names = append(names, field.Key)
	}
	return names
}

func checkTools(s *subject) {
	if len(s.Tools) == 0 || s.Dialect == model.IR { // an IR defines its own
		return
	}
	known := slices.Concat(wellKnownTools, declaredTools(s.manifest))
	for _, tool := range s.Tools[:min(len(s.Tools), mostPerRule)] {
		name, _, _ := strings.Cut(tool, "(")
		isKnown := slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
		if isKnown || name == "*" || strings.HasPrefix(name, "mcp__") {
			continue
		}
		key := "allowed-tools"
		for _, other := range []string{"tools", "suggested-tools", "suggested_tools"} {
			if strings.Contains(strings.Join(s.Fields.Get(other).Strings(), " "), name) {
				key = other
			}
		}
		message := fmt.Sprintf("the tool %q is neither well known nor declared in the manifest", name)
		hint := words.Hint(name, known)
		d := s.atKey(key).Finding(rule.ToolUnknown, message+hint)
		// These lists are written for a run, which warns of each tool that it cannot offer.
		isForRun := strings.HasPrefix(key, "suggested") || key == "tools" && s.Dialect == model.Engine
		if hint == "" && !isForRun {
			d = d.WithSeverity(model.Info) // most such tools are those of another agent or of a server
		}
		s.report(d, name)
	}
}

func checkTriggers(s *subject) {
	for _, t := range triggers.Of(s.Skill) {
		if line, cause := t.Fault(); cause != "" {
			s.report(s.atLine(line).Finding(rule.Trigger, cause), gist(cause))
		}
	}
}

// checkRun reports what run would refuse, from the same decoding that the engine uses.
func checkRun(s *subject) {
	refusals := runspec.Refusals(s.Skill, s.manifest)
	for _, refusal := range refusals[:min(len(refusals), mostPerRule)] {
		s.report(s.atLine(refusal.Line).Finding(rule.RunRefused, refusal.Message), gist(refusal.Message))
	}
}
