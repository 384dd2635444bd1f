// Package agents shows skills as real agents load and send them. Each agent is
// a Profile: measured facts and a few functions over the shared parts here.
// Nothing is run, and only the settings that bear on skills are read.
package agents

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/preview"
)

// Profile is how one agent treats skills.
type Profile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Version is the one on which this was measured.
	Version string   `json:"version"`
	Options []Option `json:"options"`

	// load reads the agent's folders into the view, and builds its catalog.
	load func(v *View)
	// parse reads one file. It sets the copy's name, description and body, or drops it.
	parse func(c *Copy, text string)
	// invoke returns what is sent for a copy whose file holds text.
	invoke func(v *View, c *Copy, text string, call Call) (Invocation, error)
}

var profiles = []*Profile{claudeCode, codex, geminiCLI, openCode, pi}

// Profiles returns every profile.
func Profiles() []*Profile { return profiles }

// IDs returns the id of every profile.
func IDs() []string {
	ids := make([]string, len(profiles))
	for i, p := range profiles {
		ids[i] = p.ID
	}
	return ids
}

// ProfileOf returns the profile with an id.
func ProfileOf(id string) (*Profile, error) {
	if i := slices.Index(IDs(), id); i >= 0 {
		return profiles[i], nil
	}
	return nil, fmt.Errorf("there is no agent %q; use %s", id, words.Or(IDs()))
}

// Option is something about an agent that cannot be seen from disk.
type Option struct {
	Key     string `json:"key"`
	Default string `json:"default"`
	Help    string `json:"help"`
	// Values are the only ones allowed, if there are any.
	Values []string `json:"values"`

	numeric bool
}

var etcOption = Option{Key: "etc", Default: "/etc", Help: "the folder that stands for /etc"}

// Env is where an agent is started.
type Env struct {
	paths.Place
	Getenv func(string) string
	// Options are given as KEY=VALUE. A key may come more than once.
	Options []string
}

// Check refuses an option that none of the profiles has, or a value that it cannot take.
func (e Env) Check(among ...*Profile) error {
	var known []Option
	var keys []string
	for _, p := range among {
		for _, option := range p.Options {
			known = append(known, option)
			if !slices.Contains(keys, option.Key) {
				keys = append(keys, option.Key)
			}
		}
	}
	for _, given := range e.Options {
		key, value, ok := strings.Cut(given, "=")
		i := slices.IndexFunc(known, func(o Option) bool { return o.Key == key })
		if !ok || i < 0 {
			return fmt.Errorf("%q is not an agent option; write KEY=VALUE with %s", given, words.Or(keys))
		}
		if n, err := strconv.Atoi(value); known[i].numeric && (err != nil || n <= 0) {
			return fmt.Errorf("the agent option %s takes a number above 0, not %q", key, value)
		}
		if values := known[i].Values; values != nil && !slices.Contains(values, value) {
			return fmt.Errorf("the agent option %s takes %s, not %q", key, words.Or(values), value)
		}
	}
	return nil
}

// State is how a file fares in an agent.
type State string

// The states, the gravest last.
const (
	Loads     State = "loads"
	Altered   State = "altered"
	Cut       State = "cut"
	Ambiguous State = "ambiguous"
	Masked    State = "masked"
	Dropped   State = "dropped"
	// Unread is a file in a folder that the agent does not look at.
	Unread State = "unread"
)

// States returns every state.
func States() []State { return []State{Loads, Altered, Cut, Ambiguous, Masked, Dropped, Unread} }

// Note is something that an agent does to a file. Its Text goes on from the agent's name.
type Note struct {
	State State  `json:"state"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"message"`
	// InCatalog is set if it is the catalog that cuts or loses the description.
	InCatalog bool `json:"-"`
}

// Copy is a skill's file as an agent sees it.
type Copy struct {
	// Path is as the agent shows it, and Real has no links.
	Path, Real string
	// Scope is the agent's own word for where Root lies.
	Scope, Root       string
	Name, Description string
	// Domain is what skillbench reads; no agent does.
	Domain model.Domain
	// Entry is its line in the catalog, and empty if the model is not offered it.
	Entry preview.Text
	Notes []Note

	// namesakes are all copies of its name, itself among them.
	namesakes  []*Copy
	rivalCount int
	maskedBy   *Copy

	alias      string
	fields     *model.Value
	bodyOffset int
	// plugin is the folder of the plugin that it belongs to.
	plugin string
	// manual is set if only the user can invoke it.
	manual bool
	// builtin is the size of the description of one of the agent's own skills.
	builtin int
}

func (c *Copy) note(state State, line int, format string, args ...any) {
	c.Notes = append(c.Notes, Note{State: state, Line: line, Text: fmt.Sprintf(format, args...)})
}

func (c *Copy) shorten(line int, format string, args ...any) {
	c.Notes = append(c.Notes, Note{Cut, line, fmt.Sprintf(format, args...), true})
}

func (c *Copy) drop(line int, cause string) { c.note(Dropped, line, "drops this skill: %s", cause) }

// State returns the gravest among the notes.
func (c *Copy) State() State { return c.gravest().State }

// Reason returns the gravest note's text.
func (c *Copy) Reason() string { return c.gravest().Text }

func (c *Copy) gravest() Note {
	gravest := Note{State: Loads, Text: "loads it"}
	for _, n := range c.Notes {
		if slices.Index(States(), n.State) > slices.Index(States(), gravest.State) {
			gravest = n
		}
	}
	return gravest
}

// Catalog is the listing that the model gets at the start.
type Catalog struct {
	Text preview.Text
	// Cost and Budget are in Unit. Budget is 0 if no limit was found.
	Cost, Budget int
	Unit         string
}

// String sets the cost against the budget.
func (c Catalog) String() string {
	if c.Budget == 0 {
		return words.Number(c.Cost) + " " + c.Unit + ", with no known budget"
	}
	return words.Number(c.Cost) + " of " + words.Number(c.Budget) + " " + c.Unit
}

// View is the workspace as one agent sees it.
type View struct {
	Profile *Profile
	Env     Env
	// Roots are the folders that it looks at, also those that do not exist.
	Roots []string
	// Skills are those that it loads, in the order of its catalog. Files are all that it came across.
	Skills, Files []*Copy
	Catalog       Catalog
	// Warnings are about its settings.
	Warnings []string
}

// Load looks at the disk as the agent would.
func (p *Profile) Load(env Env) *View {
	v := &View{Profile: p, Env: env}
	p.load(v)
	return v
}

// options returns every value given for a key.
func (v *View) options(key string) []string {
	var values []string
	for _, given := range v.Env.Options {
		if value, ok := strings.CutPrefix(given, key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// option returns the last value given for a key, else fallback, else its default.
func (v *View) option(key, fallback string) string {
	if values := v.options(key); len(values) > 0 {
		return values[len(values)-1]
	}
	if i := slices.IndexFunc(v.Profile.Options, func(o Option) bool { return o.Key == key }); fallback == "" && i >= 0 {
		return v.Profile.Options[i].Default
	}
	return fallback
}

// number returns a numeric option, or 0.
func (v *View) number(key string) int {
	n, _ := strconv.Atoi(v.option(key, "")) // Check has seen to what was given
	return n
}
