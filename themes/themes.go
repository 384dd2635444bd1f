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
	{Name: "dark", colors: [roleCount]string{
		Text: "#d7dae3", Muted: "#8f9299", Border: "#474d5e", Accent: "#7fb4ff",
		Good: "#8fd694", Warn: "#ecc46b", Bad: "#ff7f85",
		Blue: "#7fb4ff", Cyan: "#6fd3d3", Violet: "#bda2ff", Orange: "#f5a46c", Pink: "#f29ccb",
		Selection: "#303030", Background: "#14161d",
	}},
	{Name: "light", colors: [roleCount]string{
		Text: "#24292f", Muted: "#67696d", Border: "#b4bbc6", Accent: "#0a5fcc",
		Good: "#19752f", Warn: "#8a5d00", Bad: "#c4222d",
		Blue: "#0a5fcc", Cyan: "#07727c", Violet: "#7243cc", Orange: "#b04a00", Pink: "#b32d7d",
		Selection: "#dfe9f8", Background: "#ffffff",
	}},
	{Name: "ember", colors: [roleCount]string{
		Text: "#ecdfcc", Muted: "#a39482", Border: "#5a4c40", Accent: "#ffab5e",
		Good: "#b3cc72", Warn: "#f0cb62", Bad: "#ff7a6b",
		Blue: "#8db6d6", Cyan: "#86ccb4", Violet: "#cfa6dd", Orange: "#ffab5e", Pink: "#f29fae",
		Selection: "#303030", Background: "#1f1813",
	}},
	{Name: "paper", colors: [roleCount]string{
		Text: "#3a3229", Muted: "#71665a", Border: "#c4b8a2", Accent: "#9c4410",
		Good: "#456e16", Warn: "#7f5c00", Bad: "#b3261e",
		Blue: "#255e99", Cyan: "#136d66", Violet: "#6d46a3", Orange: "#9c4410", Pink: "#a12f68",
		Selection: "#ebdfc5", Background: "#faf4e6",
	}},
	{Name: "terminal", colors: [roleCount]string{
		Text: "", Muted: "8", Border: "8", Accent: "4",
		Good: "2", Warn: "3", Bad: "1",
		Blue: "4", Cyan: "6", Violet: "5", Orange: "3", Pink: "5",
		Selection: "", Background: "",
	}},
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
	"loads": Good, "altered": Warn, "cut": Orange, "ambiguous": Pink, "masked": Violet, "dropped": Bad,
	"home": Violet, "user": Violet,
	"safety": Good, "voice": Pink, "density": Orange, "craft": Violet,
	"process": Blue, "content": Cyan, "analysis": Warn, "testing": Good,
}

// RoleOf returns the role for a layer, severity, domain, status or verdict, and Muted for anything else.
func RoleOf[Label ~string](label Label) Role {
	if role, ok := labels[string(label)]; ok {
		return role
	}
	return Muted
}
