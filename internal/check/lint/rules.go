// Package lint finds what is wrong with skills, and repairs what has one right
// answer. It adds to what loading reports, and is meant to be quiet.
package lint

import (
	"slices"

	"skillbench/model"
)

// Rule is a kind of finding.
type Rule struct {
	ID       string         `json:"id"`
	Severity model.Severity `json:"severity"`
	Reason   string         `json:"reason"`
	Remedy   string         `json:"remedy"`
	// Fixable is set if Fix repairs it.
	Fixable bool `json:"fixable"`
}

const (
	byHand    = false
	automatic = true
)

var rules = []Rule{
	{"frontmatter-missing", model.Error, "Without frontmatter a skill has no name or description, and most agents drop it.", "start the file with ---, name:, description: and ---", byHand},
	{"frontmatter-unclosed", model.Error, "Without a closing fence no reader can tell where the body starts.", "add a --- line after the last key", byHand},
	{"frontmatter-misplaced", model.Warning, "Agents look for --- at the very start of the file.", "remove what stands before the opening ---", automatic},
	{"yaml-quoting", model.Error, "A colon and a space, a stray quote or a leading [ makes an unquoted value invalid YAML. Strict agents drop the skill without a word.", "put the value in double quotes", automatic},
	{"yaml-misread", model.Warning, "Valid YAML can differ from what was meant: #word starts a comment, and !word is a tag. It is an error if the text turns into a list or map.", "put the value in double quotes", automatic},
	{"yaml-tabs", model.Error, "YAML cannot be indented with tabs.", "indent with spaces", automatic},
	{"yaml-duplicate-key", model.Error, "Of a key given twice, some agents take the last value and others drop the skill.", "keep one of the two", byHand},
	{"yaml-invalid", model.Error, "The frontmatter is not valid YAML.", "write each line as key: value", byHand},
	{"json-invalid", model.Error, "An IR file is not valid JSON.", "mend the file", byHand},
	{"ir", model.Error, "An IR file fails a check of ir validate. One that still lets it load is a warning.", "see skillbench ir validate FILE", byHand},
	{"input", model.Warning, "An input's type, limits or default cannot be used.", "correct its declaration", byHand},
	{"trigger", model.Warning, "A trigger that cannot be read, or cannot give a required input, never starts a run.", "correct it; skillbench triggers NAME shows how it is read", byHand},
	{"encoding", model.Warning, "Agents read UTF-8, and refuse or garble anything else.", "save the file as UTF-8", byHand},
	{"byte-order-mark", model.Info, "A byte order mark hides the opening --- from some agents.", "save the file without one", automatic},
	{"file-name", model.Warning, "Agents look for SKILL.md in capitals.", "rename the file", automatic},
	{"file-unreadable", model.Error, "A skill's file cannot be read. For a folder this is a warning.", "check the permissions", byHand},
	{"limit", model.Error, "The file is too large, too deep or not a regular file, so it was refused.", "see the limits in the manual", byHand},
	{"name-missing", model.Warning, "The specification requires a name, and some agents drop a skill without one.", "add name:", automatic},
	{"name-length", model.Error, "A name has at most 64 characters.", "shorten the name", byHand},
	{"name-style", model.Warning, "The specification allows lower-case letters, digits and single inner hyphens.", "rename the skill", byHand},
	{"name-folder", model.Warning, "Some agents know a skill by its name and others by its folder.", "make the two the same", byHand},
	{"description-missing", model.Error, "The description is all that a model sees before it chooses a skill.", "say what the skill does and when to use it", byHand},
	{"description-length", model.Error, "A description has at most 1,024 characters.", "shorten it", byHand},
	{"description-short", model.Info, "Under 30 characters seldom say both what a skill does and when to use it.", "say when to use the skill", byHand},
	{"description-similar", model.Warning, "A model chooses at random between skills that are described alike.", "say what sets each apart", byHand},
	{"unknown-key", model.Info, "No reader that skillbench knows uses this key. It is kept.", "correct the spelling, or move it under metadata", byHand},
	{"field-type", model.Warning, "A known key has a value that agents ignore or refuse.", "give it a value of the right kind", byHand},
	{"unreachable", model.Warning, "Neither the user nor the model may invoke the skill.", "drop user-invocable: false or disable-model-invocation: true", byHand},
	{"tool-unknown", model.Warning, "A suggested tool that does not exist is ignored without a word.", "correct its name, or list it under extensions.skillbench.tools in the manifest", byHand},
	{"body-size", model.Warning, "The whole body is loaded at each use. The specification advises under 500 lines and 5,000 tokens.", "move detail into resource files, and link to them", byHand},
	{"fence-open", model.Warning, "Everything after a code fence that never closes reads as code.", "close the fence; use a longer one around inner fences", byHand},
	{"dollar-digit", model.Warning, "Some agents replace $0, $1 and so on with the user's arguments, also inside code. Prices, and skills that declare arguments, are left alone.", "write ${1} in a shell or $(1) in awk, move the code into a script, or declare argument-hint", byHand},
	{"hidden-character", model.Warning, "A model reads characters that a reviewer cannot see.", "delete the character", byHand},
	{"hidden-comment", model.Warning, "A comment is hidden when Markdown is rendered, but a model obeys it.", "delete the comment, or say it openly", byHand},
	{"secret", model.Warning, "A skill is shared, and sent to a model's provider.", "revoke the key, and read it from the environment instead", byHand},
	{"pipe-to-shell", model.Info, "A download that is piped to a shell runs unseen.", "install from a package, or ship the script", byHand},
	{"link-dead", model.Warning, "An agent cannot follow a link to a file that is not there.", "correct the path, or add the file", byHand},
	{"link-outside", model.Info, "A file outside the skill's folder does not travel with it.", "move the file into the skill", byHand},
	{"path-missing", model.Info, "A path in backticks is not among the skill's files. It may only be an example.", "correct the path, or add the file", byHand},
	{"resource-refused", model.Warning, "A resource that links out of the skill, or is no regular file, is never read, exported or served.", "replace the link with the file", byHand},
	{"resource-size", model.Info, "A linked page of over 10,000 tokens crowds the context.", "split it", byHand},
	{"resource-orphan", model.Info, "A model does not find a page that nothing mentions.", "link to it, or delete it", byHand},
	{"sip-domain", model.Warning, "Only the protocol's domains take part in precedence.", "use voice, density, craft, process, content, analysis or testing", byHand},
	{"sip-value", model.Warning, "A key of the protocol has a value that cannot be read.", "see the manual on composition", byHand},
	{"sip-description", model.Warning, "The protocol wants a description of under 1,000 characters.", "shorten it", byHand},
	{"sip-incomplete", model.Info, "A skill that uses the protocol should declare domain, composable and yields_to.", "add the keys", byHand},
	{"sip-names-skill", model.Warning, "A skill that asks whether another is active by name breaks when that one is renamed or replaced.", "speak of the domain instead, as in: if a density skill is active", byHand},
	{"sip-override", model.Warning, "No skill outranks the others, and none outranks safety.", "drop the claim; precedence is the protocol's to decide", byHand},
	{"link-target", model.Warning, "A handoff or consults key names a skill or domain that no layer has.", "correct the name, or add such a skill", byHand},
	{"handoff-cycle", model.Warning, "Skills that hand off in a circle may never finish.", "remove one of the handoffs", byHand},
	{"masked", model.Info, "A copy in a stronger layer wins, so edits to the other have no effect.", "nothing, if the override is meant", byHand},
	{"name-clash", model.Warning, "Two different skills in one layer claim one name.", "rename or delete one", byHand},
	{"broken-mask", model.Warning, "A broken copy still masks a sound one.", "mend or delete the broken copy", byHand},
	{"dangling-link", model.Warning, "A symbolic link leads to nothing, so a skill may be missing.", "point it at the new place, or delete it", byHand},
	{"folder-missing", model.Error, "A folder that was named as a layer does not exist.", "create it, or correct the path", byHand},
	{"manifest", model.Error, "Part of the manifest cannot be used. A setting that is merely unknown is a warning.", "see the manual on layers", byHand},
	{"agent-drops", model.Error, "Under --agent: that agent does not load the skill, and most say nothing.", "see skillbench why NAME --agent AGENT", byHand},
	{"agent-alters", model.Warning, "Under --agent: that agent loses a key, or changes the name, description or text.", "see skillbench render NAME --agent AGENT", byHand},
	{"agent-cuts", model.Warning, "Under --agent: that agent cuts the description or the text short.", "see skillbench catalog --agent AGENT", byHand},
	{"agent-collision", model.Warning, "Under --agent: that agent loads another copy, or cannot choose one.", "keep one copy in the folders that it reads", byHand},
	{"spec", model.Error, "Under --spec: the reference validator of the Agent Skills specification refuses the skill.", "do as the message says", byHand},
}

// Rules returns every rule, with its default severity.
func Rules() []Rule { return rules }

// RuleIDs returns the id of every rule.
func RuleIDs() []string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.ID
	}
	return ids
}

// RuleOf returns the rule with this id.
func RuleOf(id string) (Rule, bool) {
	if i := slices.IndexFunc(rules, func(r Rule) bool { return r.ID == id }); i >= 0 {
		return rules[i], true
	}
	return Rule{}, false
}
