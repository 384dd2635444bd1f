// Package complete says which keys and values may be typed next in a skill's frontmatter or in the manifest.
// The screen's editor and the language server share it.
package complete

import (
	"slices"
	"strings"

	"skillbench/internal/app/schemas"
	"skillbench/internal/check/lint"
	"skillbench/model"
)

// Cursor is a place in YAML at which something is being typed.
type Cursor struct {
	// Typed is the part of the word that stands before the cursor.
	Typed string
	// Path holds the keys that lead to the place, outermost first.
	Path []string
	// IsValue is set after a key's colon and in an item of a list. Otherwise a key is due.
	IsValue bool
	// IsDue is set if a value has to follow, as after a colon or a comma.
	IsDue bool
}

// CursorAt reads the lines above the cursor, and the text before it on its own line.
func CursorAt(above []string, before string) Cursor {
	cursor := Cursor{Typed: before[strings.LastIndexAny(before, " [,{\"'")+1:], Path: KeysAbove(above, before)}
	trimmed := strings.TrimSpace(before)
	cursor.IsValue = strings.HasPrefix(trimmed, "-")
	if key, _, hasColon := strings.Cut(before, ": "); hasColon {
		cursor.Path, cursor.IsValue = append(cursor.Path, bareKey(key)), true
	}
	cursor.IsDue = cursor.IsValue && strings.ContainsAny(trimmed[len(trimmed)-1:], ":[,-")
	return cursor
}

// KeysAbove returns the keys that enclose a line, by their indents. It works on YAML that is not yet valid.
func KeysAbove(above []string, line string) []string {
	var keys []string
	depth := depthOf(line)
	for _, outer := range slices.Backward(above) {
		key, _, hasColon := strings.Cut(outer, ":")
		if hasColon && depthOf(outer) < depth && !strings.HasPrefix(bareKey(key), "#") {
			keys, depth = append(keys, bareKey(key)), depthOf(outer)
		}
	}
	slices.Reverse(keys)
	return keys
}

// depthOf counts the dash of an item as indent, since a list may stand level with its key.
func depthOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

func bareKey(written string) string { return strings.Trim(strings.TrimLeft(written, " \t-"), `"' `) }

// Key returns the innermost key of the cursor's path, or "".
func (c Cursor) Key() string {
	if len(c.Path) == 0 {
		return ""
	}
	return c.Path[len(c.Path)-1]
}

// InFrontmatter returns the words that complete the cursor in a skill, which may be nil.
// A key comes with its colon, and only if the skill does not have it yet.
func (c Cursor) InFrontmatter(skill *model.Skill) []string {
	switch {
	case c.IsValue:
		return c.fitting(lint.ValuesFor(c.Key()), "")
	case len(c.Path) > 0:
		return nil
	}
	isGiven := func(key string) bool { return skill != nil && skill.Fields.Field(key) != nil }
	return c.fitting(slices.DeleteFunc(slices.Clone(lint.KnownKeys()), isGiven), ": ")
}

// InManifest returns the words that complete the cursor in skillbench.yaml.
func (c Cursor) InManifest() []string {
	place := schemas.At(schemas.Manifest(), c.Path...)
	if c.IsValue {
		return c.fitting(place.Values, "")
	}
	return c.fitting(place.Keys, ": ")
}

func (c Cursor) fitting(words []string, ending string) []string {
	var fitting []string
	for _, word := range words {
		if strings.HasPrefix(word, c.Typed) {
			fitting = append(fitting, word+ending)
		}
	}
	return fitting
}
