package plugin

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/model"
)

// checkValues reports the values in a plugin's own manifest for which Claude Code refuses the plugin.
func (r *reader) checkValues(own manifest) (valid bool) {
	valid = true
	refuse := func(key, fault, remedy string) {
		valid = false
		message := fmt.Sprintf("the value of %q %s, so the plugin does not install", key, fault)
		r.report(rule.PluginManifest, own.path, own.fields.Field(key).Line, message, remedy)
	}
	if name := own.fields.Get("name").String(); strings.Contains(name, " ") {
		refuse("name", "has a space", fmt.Sprintf("write %q", strings.ToLower(strings.ReplaceAll(name, " ", "-"))))
	}
	isNoText := func(value *model.Value) bool { return !value.IsNull() && !value.IsString() }
	if isNoText(own.fields.Get("version")) {
		refuse("version", "is not text", "put the version in quotes")
	}
	if slices.ContainsFunc(own.fields.Get("skills").List(), isNoText) {
		refuse("skills", "is neither a path nor a list of paths", `write a path such as "./skills"`)
	}
	return valid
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
