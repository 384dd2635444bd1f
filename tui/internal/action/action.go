// Package action is the one table of what the user can do. Keys, the footer,
// help, the palette and the documentation all come from it.
package action

import (
	"slices"
	"unicode/utf8"
)

// Scope is the heading under which an action is listed.
type Scope string

// Action is something that a key or the palette does. A pane decides whether
// it applies at the moment.
type Action struct {
	Scope Scope
	Keys  []string
	// Label says what it does. Hint is its short form, if the footer shows it.
	Label, Hint string
}

var table []*Action

func add(scope Scope, label, hint string, keys ...string) *Action {
	a := &Action{Scope: scope, Keys: keys, Label: label, Hint: hint}
	table = append(table, a)
	return a
}

// All returns every action. Of two that share a key and both apply, the first wins.
func All() []*Action { return table }

// IsText reports whether a key is a character while a text field has the focus.
func IsText(key string) bool { return key == "space" || utf8.RuneCountInString(key) == 1 }

// Key returns the action's first key that works, or "".
func (a *Action) Key(typing bool) string {
	if i := slices.IndexFunc(a.Keys, func(key string) bool { return !typing || !IsText(key) }); i >= 0 {
		return a.Keys[i]
	}
	return ""
}
