package plugin

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// sourceKinds are the kinds of source that Claude Code installs from, besides a folder of the marketplace.
var sourceKinds = []string{"github", "url", "git-subdir", "npm", "archive", "command"}

// checkSourceKind reports an entry whose source is an object of no known kind.
func (r *reader) checkSourceKind(listed entry) {
	source := listed.fields.Get("source")
	if r.layout.host != Claude || !source.IsMap() || slices.Contains(sourceKinds, source.Get("source").String()) {
		return
	}
	cause := fmt.Sprintf("the source has the unknown kind %q", source.Get("source").String())
	if source.Get("source") == nil {
		cause = `the source does not give its kind under the key "source"`
	}
	const remedy = `write a folder such as "./kit", or {"source": "github", "repo": "OWNER/NAME"}`
	r.reportRefusal(rule.PluginManifest, listed.path, listed.fields.Field("source").Line, cause, remedy)
}

// claudeKeys are those of a plugin's own manifest for Claude Code.
var claudeKeys = strings.Fields(`$schema name displayName version description author homepage repository license keywords
	skills commands agents hooks mcpServers lspServers outputStyles themes monitors channels settings userConfig
	dependencies defaultEnabled experimental metadata workflows icon privacyPolicyUrl`)

// checkSlips reports what a host passes over without refusing the plugin.
func (r *reader) checkSlips(own manifest, listed entry) {
	ours, theirs := own.fields.Get("version").String(), listed.fields.Get("version").String()
	if ours != "" && theirs != "" && ours != theirs {
		const format = "the marketplace gives the plugin %s the version %s, but its own manifest says %s"
		message := fmt.Sprintf(format, listed.fields.Get("name").String(), theirs, ours)
		at := model.KeyRange(listed.path, listed.fields.Field("version"))
		r.keep(at.Finding(rule.PluginVersion, message).WithRelated(model.Range{Path: own.path}))
	}
	if r.layout.host != Claude {
		return
	}
	r.checkShapes(own)
	for _, hooks := range own.fields.Get("hooks").List() {
		if path.Clean(hooks.String()) == "hooks/hooks.json" {
			const message = "hooks/hooks.json is loaded anyway, and some versions of Claude Code refuse to load it twice"
			d := finding(rule.PluginManifest, own.path, hooks.Line, message, "remove it from the key hooks")
			r.keep(d.WithSeverity(model.Info))
		}
	}
	var unknown []model.Field
	for _, field := range own.fields.Pairs() {
		if !slices.Contains(claudeKeys, field.Key) {
			unknown = append(unknown, field)
		}
	}
	if unknown != nil {
		key := unknown[0].Key
		message := fmt.Sprintf("Claude Code ignores the key %q, and some versions refuse it", key)
		d := finding(rule.PluginManifest, own.path, unknown[0].Line, message+words.Hint(key, claudeKeys), "remove it")
		r.keep(d.WithSeverity(model.Info))
	}
}

// checkShapes reports the values that Claude Code's validator refuses, although they only describe the plugin.
func (r *reader) checkShapes(own manifest) {
	for _, wrong := range []struct {
		key, example string
		is           func(*model.Value) bool
	}{
		{key: "author", example: `{"name": "NAME"}`, is: (*model.Value).IsString},
		{key: "keywords", example: `["WORD"]`, is: (*model.Value).IsString},
		{key: "repository", example: `"URL"`, is: (*model.Value).IsMap},
	} {
		if value := own.fields.Get(wrong.key); value != nil && wrong.is(value) {
			message := fmt.Sprintf("the value of %q has the wrong form, so the plugin fails validation", wrong.key)
			d := finding(rule.PluginManifest, own.path, value.Line, message, "write "+wrong.example)
			r.keep(d.WithSeverity(model.Warning)) // Some versions install it all the same.
		}
	}
}

// checkVersionsAgree reports a plugin whose manifests for two hosts give different versions.
func (r *reader) checkVersionsAgree() {
	type identity struct{ dir, name string }
	first := map[identity]*Plugin{}
	for _, p := range r.set.Plugins {
		if p.Dir == "" || p.Version == "" {
			continue
		}
		switch other := first[identity{dir: p.Dir, name: p.Name}]; {
		case other == nil:
			first[identity{dir: p.Dir, name: p.Name}] = p
		case other.Version != p.Version && other.Manifest != p.Manifest:
			const format = "the plugin %s has the version %s here, and %s in its manifest for %s"
			message := fmt.Sprintf(format, p.Name, p.Version, other.Version, other.Host)
			d := finding(rule.PluginVersion, p.Manifest, 1, message, "give it one version, if both are released together")
			r.keep(d.WithSeverity(model.Info).WithRelated(model.Range{Path: other.Manifest}))
		}
	}
}
