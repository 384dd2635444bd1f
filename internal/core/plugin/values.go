package plugin

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// verdict collects the faults for which a host refuses what one manifest describes.
type verdict struct {
	*reader
	manifest
	refused bool
}

// refuse reports a fault at a key, or at the start of the manifest if it lacks the key.
func (v *verdict) refuse(key, cause, remedy string) {
	v.refused = true
	line := max(1, v.fields.Line)
	if field := v.fields.Field(key); field != nil {
		line = field.Line
	}
	v.reportRefusal(rule.PluginManifest, v.path, line, cause, remedy)
}

func (v *verdict) refuseValue(key, fault, remedy string) {
	v.refuse(key, fmt.Sprintf("the value of %q %s", key, fault), remedy)
}

// checkPlugin reports the values for which the host refuses a plugin, and whether there are none.
func (r *reader) checkPlugin(own manifest, listed entry) (valid bool) {
	host := r.layout.host
	if own.path == "" && host == Codex {
		v := verdict{reader: r, manifest: listed.manifest}
		v.refuse("source", "the plugin's folder has no manifest", "add "+codexManifest+` to it, with a "name"`)
		return false
	}
	if own.fields == nil {
		return true
	}
	v := verdict{reader: r, manifest: own}
	name, entryName := own.fields.Get("name").String(), listed.fields.Get("name").String()
	needsName := host != Codex && host != Copilot || own.isPortable()
	switch {
	case name == "" && needsName:
		v.refuse("name", "the manifest has no name", `add "name"`)
	case name == "":
		const message = "the manifest has no name, so the agent makes one up for the plugin"
		r.keep(finding(rule.PluginManifest, own.path, 1, message, `add "name"`).WithSeverity(model.Warning))
	case host == Codex && own.isPortable() && !portableName().MatchString(name):
		v.refuseValue("name", "is no name of the Agent Plugins specification", "use only a-z, digits, - and .")
	case host == Codex && entryName != "" && name != entryName:
		cause := fmt.Sprintf("the manifest calls the plugin %q, and its marketplace calls it %q", name, entryName)
		v.refuse("name", cause, "give it one name in both")
	}
	if host == Claude {
		v.checkClaudeValues()
	}
	return !v.refused
}

var (
	portableName    = work.LazyRegexp(`^[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?$`)
	codexMarketName = work.LazyRegexp(`^[A-Za-z0-9_-]+$`)
)

func isNoText(value *model.Value) bool { return !value.IsNull() && !value.IsString() }

func hyphenated(name string) string {
	return fmt.Sprintf("write %q", strings.ToLower(strings.ReplaceAll(name, " ", "-")))
}

func (v *verdict) checkClaudeValues() {
	get := v.fields.Get
	if name := get("name").String(); strings.Contains(name, " ") {
		v.refuseValue("name", "has a space", hyphenated(name))
	}
	if isNoText(get("version")) {
		v.refuseValue("version", "is not text", "put the version in quotes")
	}
	if slices.ContainsFunc(get("skills").List(), isNoText) {
		v.refuseValue("skills", "is neither a path nor a list of paths", `write a path such as "./skills"`)
	}
}

// reservedNames are those that Claude Code accepts only for a marketplace in Anthropic's own repositories.
var reservedNames = []string{
	"agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins", "claude-code-marketplace",
	"claude-code-plugins", "claude-plugin-directory", "claude-plugins-official", "first-party-plugins",
	"knowledge-work-plugins", "life-sciences",
}

// checkMarketplace reports the values for which the host refuses a marketplace, and whether there are none.
func (r *reader) checkMarketplace(market manifest) (valid bool) {
	host := r.layout.host
	if market.fields == nil || r.layout.refusal == "" {
		return true
	}
	v := verdict{reader: r, manifest: market}
	name, owner := market.fields.Get("name").String(), market.fields.Get("owner")
	// Where a marketplace is published cannot be seen from its files, so its owner stands for that.
	isAnthropics := owner.Get("name").String() == "Anthropic" ||
		strings.HasSuffix(owner.Get("email").String(), "@anthropic.com")
	switch {
	case name == "":
		v.refuse("name", "the marketplace has no name", `add "name"`)
	case host == Codex && !codexMarketName().MatchString(name):
		v.refuse("name", "the marketplace's name has other characters than letters, digits, _ and -", "remove them")
	case host != Claude:
	case strings.Contains(name, " "):
		v.refuse("name", "the marketplace's name has a space", hyphenated(name))
	case strings.ContainsAny(name, `/\`) || strings.Contains(name, "..") || name == ".":
		v.refuse("name", "the marketplace's name looks like a path", "use only letters, digits and -")
	case slices.Contains(reservedNames, strings.ToLower(name)) && !isAnthropics, name == "inline", name == "builtin":
		v.refuse("name", fmt.Sprintf("Claude Code reserves the marketplace name %q", name), "choose another name")
	}
	if host != Codex && !owner.Get("name").IsString() {
		v.refuse("owner", "the marketplace has no owner with a name", `write "owner": {"name": "NAME"}`)
	}
	return !v.refused
}

// needsOf returns the plugins that a manifest depends on. Each is written as text, or as an object with a name.
func needsOf(m manifest) []string {
	var needs []string
	for _, dependency := range m.fields.Get("dependencies").List() {
		name := dependency.String()
		if dependency.IsMap() {
			name = dependency.Get("name").String()
			if marketplace := dependency.Get("marketplace").String(); marketplace != "" {
				name += "@" + marketplace
			}
		}
		if name != "" {
			needs = append(needs, name)
		}
	}
	return needs
}
