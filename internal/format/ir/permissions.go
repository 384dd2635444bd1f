package ir

import (
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// permissions returns the tools that a skill may use without asking, such as Read or Bash(git log:*).
func (d Document) permissions() []string {
	// An IR that is written by hand may have allowed-tools at its top, which loading it as a skill reads.
	withoutHTTPTools := Document{Value: d.With(nil, "tools")}
	loaded := model.Parse(model.Source{Path: "skill.json", AtRoot: true}, withoutHTTPTools.Bytes())
	return slices.Concat(d.Extension("suggested_tools").Strings(), loaded.Tools)
}

// permissions grades a wider permission as major, since whoever approved the skill has not approved that.
func (c *Comparison) permissions(was, is []string) {
	before, after := words.SetOf(was), words.SetOf(is)
	for _, permission := range is {
		if !granted(before, permission) {
			c.add(Major, "the skill may now use %s", permission)
		}
	}
	for _, permission := range was {
		if !granted(after, permission) {
			c.add(Minor, "the skill may no longer use all of %s", permission)
		}
	}
}

// granted reports whether a permission is among those given, or falls under a wildcard of theirs.
func granted(given map[string]bool, permission string) bool {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(permission, ")"), "(")
	if given[permission] || given["*"] || given[tool] || given[tool+"(*)"] {
		return true
	}
	const longestPrefix = 200
	for end := 1; end <= min(len(pattern), longestPrefix); end++ {
		start := tool + "(" + pattern[:end]
		endsWord := end == len(pattern) || pattern[end] == ' ' || pattern[end] == ':'
		if endsWord && (given[start+":*)"] || given[start+" *)"]) {
			return true
		}
	}
	return false
}

// reach grades a change of where a tool's calls go, what they do there, or whose key they carry.
func (c *Comparison) reach(name string, was, is *model.Value) {
	for _, key := range []string{"type", "method", "auth"} {
		if !same(was.Get(key), is.Get(key)) {
			c.add(Major, "the tool %s has another %s", name, key)
		}
	}
	if server := serverOf(is); server != serverOf(was) {
		c.add(Major, "the tool %s now calls %s", name, server)
	}
}

func serverOf(implementation *model.Value) string {
	scheme, rest, _ := strings.Cut(implementation.Get("url").String(), "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return strings.ToLower(scheme + "://" + rest)
}
