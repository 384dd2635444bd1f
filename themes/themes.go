// Package themes holds palettes of roles, and derives from each the styles for
// Lip Gloss, Glamour and syntax colour.
package themes

import (
	"fmt"
	"image/color"
	"slices"

	"charm.land/lipgloss/v2"

	"skillbench/internal/base/words"
)

// Role is what a piece of text is for. A Theme gives each role a colour.
type Role uint8

// The roles. The hues tell layers, domains and kinds of syntax apart. Their numbers may change.
const (
	Text Role = iota
	Muted
	Border
	Accent
	Good
	Warn
	Bad
	Blue
	Cyan
	Violet
	Orange
	Pink
	// Selection and Background are colours to draw on.
	Selection
	Background
	roleCount
)

// Theme is a named palette.
type Theme struct {
	Name string
	// colors holds "#rrggbb", an ANSI number, or "" for the terminal's own colour.
	colors [roleCount]string
}

var all = []Theme{
	{"dark", [roleCount]string{"#d7dae3", "#8f9299", "#474d5e", "#7fb4ff", "#8fd694", "#ecc46b", "#ff7f85", "#7fb4ff", "#6fd3d3", "#bda2ff", "#f5a46c", "#f29ccb", "#303030", "#14161d"}},
	{"light", [roleCount]string{"#24292f", "#67696d", "#b4bbc6", "#0a5fcc", "#19752f", "#8a5d00", "#c4222d", "#0a5fcc", "#07727c", "#7243cc", "#b04a00", "#b32d7d", "#dfe9f8", "#ffffff"}},
	{"ember", [roleCount]string{"#ecdfcc", "#a39482", "#5a4c40", "#ffab5e", "#b3cc72", "#f0cb62", "#ff7a6b", "#8db6d6", "#86ccb4", "#cfa6dd", "#ffab5e", "#f29fae", "#303030", "#1f1813"}},
	{"paper", [roleCount]string{"#3a3229", "#71665a", "#c4b8a2", "#9c4410", "#456e16", "#7f5c00", "#b3261e", "#255e99", "#136d66", "#6d46a3", "#9c4410", "#a12f68", "#ebdfc5", "#faf4e6"}},
	{"terminal", [roleCount]string{"", "8", "8", "4", "2", "3", "1", "4", "6", "5", "3", "5", "", ""}},
}

// Names returns the names of the themes. "terminal" uses the terminal's own colours.
func Names() []string {
	names := make([]string, len(all))
	for i, theme := range all {
		names[i] = theme.Name
	}
	return names
}

// Named returns the theme of that name.
func Named(name string) (Theme, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return all[i], nil
	}
	return Theme{}, fmt.Errorf("there is no theme %q; use %s", name, words.Or(Names()))
}

// Default returns the theme for a dark or a light terminal.
func Default(dark bool) Theme {
	if dark {
		return all[0]
	}
	return all[1]
}

// Next returns the theme after t, going round.
func (t Theme) Next() Theme { return all[(slices.Index(Names(), t.Name)+1)%len(all)] }

// Color returns a role's colour, or nil for the terminal's own.
func (t Theme) Color(role Role) color.Color {
	if t.colors[role] == "" {
		return nil
	}
	return lipgloss.Color(t.colors[role])
}

// Style returns a role's Lip Gloss style.
func (t Theme) Style(role Role) lipgloss.Style {
	if c := t.Color(role); c != nil {
		return lipgloss.NewStyle().Foreground(c)
	}
	return lipgloss.NewStyle()
}

var labels = map[string]Role{
	"project": Good, "pack": Violet, "bundled": Muted,
	"error": Bad, "warning": Warn, "info": Blue,
	"open": Warn, "proposed": Blue, "fixed": Good,
	"clean": Good, "decided": Blue, "contested": Warn, "cannot-layer": Bad,
	"loads": Good, "altered": Warn, "cut": Orange, "ambiguous": Pink, "masked": Violet, "dropped": Bad, "home": Violet, "user": Violet,
	"safety": Good, "voice": Pink, "density": Orange, "craft": Violet, "process": Blue, "content": Cyan, "analysis": Warn, "testing": Good,
}

// RoleOf returns the role for a layer, severity, domain, status or verdict, and Muted for anything else.
func RoleOf[Label ~string](label Label) Role {
	if role, ok := labels[string(label)]; ok {
		return role
	}
	return Muted
}
