package survey

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
)

// Position is where a skill's switch stands in an agent.
type Position string

// A skill is offered to the model, or can only be typed, or is not loaded.
const (
	On         Position = "on"
	ManualOnly Position = "manual"
	Off        Position = "off"
)

// Positions returns every position.
func Positions() []Position { return []Position{On, ManualOnly, Off} }

// Words returns the position as a sentence names it.
func (p Position) Words() string {
	if p == ManualOnly {
		return "manual-only"
	}
	return string(p)
}

// TurnedOff returns the copy that each name would load, but for a setting that turns it off.
func (v *View) TurnedOff() map[string]*Copy {
	off := map[string]*Copy{}
	for _, c := range v.Files {
		if c.isSwitchedOff && c.MaskedBy() == nil && off[c.Name] == nil {
			off[c.Name] = c
		}
	}
	return off
}

// SwitchOff records that a setting keeps the agent from loading the file.
func (c *Copy) SwitchOff(cause string) {
	c.isSwitchedOff = true
	c.Drop(0, cause)
}

// Position returns where the copy's switch stands, or "" for a file that is dropped for another reason.
func (c *Copy) Position() Position {
	switch {
	case c.isSwitchedOff:
		return Off
	case c.IsDropped():
		return ""
	case c.Manual:
		return ManualOnly
	}
	return On
}

// Turn asks an agent for the settings that bring a skill to a position.
type Turn struct {
	To Position
	// Scope is Home for the user's settings, or Project. Without one, the agent takes the files that have effect.
	Scope Scope
	// Insists is set once the plain way has proved too weak, as when a pattern or a weaker file still names the skill.
	Insists bool
}

// ScopeFor returns the scope that was asked for, or else the one in which the copy lies.
func (t Turn) ScopeFor(c *Copy) Scope {
	if c.Origin.Scope == Project {
		return cmp.Or(t.Scope, Project)
	}
	return cmp.Or(t.Scope, Home)
}

// Syntax is the way in which a setting is written.
type Syntax string

// These are the syntaxes. The Keys of a CodexEntry are "name" or "path" and its text, and its Value is that of enabled.
const (
	JSONKey    Syntax = "json-key"
	JSONItem   Syntax = "json-item"
	YAMLFlag   Syntax = "yaml-flag"
	CodexEntry Syntax = "codex-entry"
)

// Listed is the Value of a JSONItem that is in its list. The last of its Keys is the item.
const Listed = "listed"

// Setting is one value in a file of settings.
type Setting struct {
	File   string   `json:"file"`
	Syntax Syntax   `json:"syntax"`
	Keys   []string `json:"keys"`
	// Value is written in the file's syntax. An empty one takes the setting away.
	Value     string `json:"value"`
	FoldsCase bool   `json:"folds_case"`
	// OnlyIfSet leaves a file alone that lacks the setting.
	OnlyIfSet bool `json:"-"`
	// WordMeansAll is set if one word in place of an object is short for that word under the key "*".
	WordMeansAll bool `json:"-"`
	// IsOfSkill is set if the file lies in the skill's own folder.
	IsOfSkill bool `json:"-"`
}

// Switching is an agent's answer to a Turn.
type Switching struct {
	Settings []Setting
	// Reaches is set if the settings bring the skill to another position than the one that was asked for.
	Reaches Position
	Note    string
	// OverruledBy names a stronger file that says otherwise of a plugin.
	OverruledBy string
	// Lack is set in place of all else if the agent has no such switch.
	Lack *Lack
}

// Lack says that an agent has no such switch, and what comes nearest.
type Lack struct {
	Reason string
	// Nearest is the zero Turn if nothing comes near. If Plugin is set, it is a turn of that whole plugin.
	Nearest Turn
	Plugin  string
}

// NoManualSwitch is the answer of an agent whose settings know only on and off.
func NoManualSwitch(v *View, t Turn) Switching {
	reason := v.Profile.Name + " has no setting that makes a skill manual-only"
	if v.Profile.FactOf(ManualKey) != StillOffered {
		reason += " (a skill of your own can say " + ManualKey + ": true)"
	}
	return Switching{Lack: &Lack{Reason: reason, Nearest: Turn{To: Off, Scope: t.Scope}}}
}

// Layered sets a key in files of which the last that has it wins. The files of each scope come the weakest first.
// Without a scope, the stronger files follow if they have the key.
func (t Turn) Layered(s Setting, scope Scope, users, projects []string) []Setting {
	files := projects
	if scope == Home {
		files = users
		if t.Scope == "" {
			files = slices.Concat(users, projects)
		}
	}
	var settings []Setting
	for i, file := range files {
		if i == 0 || t.Scope == "" || s.Value == "" {
			s.File, s.OnlyIfSet = file, i > 0
			settings = append(settings, s)
		}
	}
	return settings
}

// InDenyList adds a name to, or takes it from, lists that add up over all files.
func (t Turn) InDenyList(s Setting, scope Scope, users, projects []string) []Setting {
	s.Syntax = JSONItem
	if t.To == Off {
		s.Value = Listed
		return t.Layered(s, scope, users, projects)[:1]
	}
	return t.Layered(s, cmp.Or(t.Scope, Home), users, projects)
}

// Policy returns the setting in the PolicyFile beside a skill's file.
func (f Facts) Policy(skillFile string, to Position) Setting {
	return Setting{
		File:      filepath.Join(filepath.Dir(skillFile), f.PolicyFile),
		Syntax:    YAMLFlag,
		Keys:      []string{"policy", "allow_implicit_invocation"},
		Value:     strconv.FormatBool(to == On),
		IsOfSkill: true,
	}
}
