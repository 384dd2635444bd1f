// Package survey is what the agents' packages share: the search of a folder,
// the reading of frontmatter and settings, the text that an agent sends, and
// the table of every file against every agent. What sets one agent apart is in its Profile.
package survey

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/logs"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
)

// Profile is how one agent treats skills.
type Profile struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Version is the agent's version on which the profile was measured.
	Version string   `json:"version"`
	Options []Option `json:"options"`
	Steps   Steps    `json:"-"`
	// PluginHost is set if the profile models how the agent installs the plugins that are written for it.
	PluginHost plugin.Host `json:"-"`
	Facts      `json:"-"`
	Launcher   launch.Launcher `json:"-"`
	Logs       *logs.Format    `json:"-"`
}

// Steps are the functions that an agent's package supplies.
type Steps struct {
	// Load searches the agent's folders, and sets the view's skills and catalog.
	Load func(v *View)
	// Parse reads one file. It sets the copy's name, description and body, or drops the copy.
	Parse func(c *Copy, text string)
	// Invoke returns what is sent for a copy whose file holds text.
	Invoke func(v *View, c *Copy, text string, call Call) (Invocation, error)
	// Request fills in what the user's files add to a request. It fails only if what is asked for does not exist.
	Request func(d *Draft, ask Ask) error
	// Turn returns the settings that bring a copy to a position.
	Turn func(v *View, c *Copy, t Turn) Switching
	// TurnPlugin is Turn for a whole installed plugin. It is nil if no such switch is known.
	TurnPlugin func(v *View, name string, t Turn) Switching
}

// host returns the name by which a plugin says that it is written for the agent.
func (p *Profile) host() plugin.Host { return plugin.Host(p.ID) }

// Load looks at the disk as the agent would.
func (p *Profile) Load(env Env) *View { return p.load(env, nil) }

func (p *Profile) load(env Env, withOthers *shared) *View {
	v := &View{Profile: p, Env: env, shared: withOthers}
	v.readInPlace = sync.OnceValue(func() map[string]bool { return p.readInPlace(env, withOthers) })
	p.Steps.Load(v)
	v.shared, v.readInPlace = nil, nil
	return v
}

// readInPlace returns the real paths of the files that the agent comes across with nothing more installed.
func (p *Profile) readInPlace(env Env, withOthers *shared) map[string]bool {
	env.Installation = nil
	read := map[string]bool{}
	for _, c := range p.load(env, withOthers).Files {
		read[c.Real] = true
	}
	return read
}

// Option is something about an agent that cannot be seen from disk.
type Option struct {
	Key     string `json:"key"`
	Default string `json:"default"`
	Help    string `json:"help"`
	// Values are the only values allowed, if there are any.
	Values  []string `json:"values"`
	Numeric bool     `json:"-"`
}

// These options are shared by several agents.
var (
	EtcOption     = Option{Key: "etc", Default: "/etc", Help: "the folder to read in place of /etc"}
	ContextOption = Option{
		Key:     "context",
		Help:    "the context window in tokens, if it is not the model's own",
		Numeric: true,
	}
	TrustedOption = Option{
		Key:     "trusted",
		Default: "yes",
		Help:    "whether the folder is trusted; if not, the project's skills are skipped",
		Values:  []string{"yes", "no"},
	}
)

func (o Option) check(value string) error {
	number, err := strconv.Atoi(value)
	if o.Numeric && (err != nil || number <= 0) {
		return fmt.Errorf("the agent option %s takes a number above 0, not %q", o.Key, value)
	}
	if o.Values != nil && !slices.Contains(o.Values, value) {
		return fmt.Errorf("the agent option %s takes %s, not %q", o.Key, words.Or(o.Values), value)
	}
	return nil
}

// Env is where an agent is started.
type Env struct {
	paths.Place
	Getenv func(string) string
	// Options are given as KEY=VALUE. A key may come more than once.
	Options []string
	// Installation, if set, is shown as if it were installed.
	Installation *Installation
	// Files is where skills and settings are read. It is the disk, unless a git revision is looked at.
	Files tree.Tree
	// Planned holds settings that are not written yet, by their paths. They are read in place of the files.
	Planned map[string][]byte
}

// Check refuses an option that none of the profiles has, or a value that the option cannot take.
func (e Env) Check(among ...*Profile) error {
	known := map[string]Option{}
	var keys []string
	for _, p := range among {
		for _, option := range p.Options {
			if _, seen := known[option.Key]; !seen {
				known[option.Key] = option
				keys = append(keys, option.Key)
			}
		}
	}
	for _, given := range e.Options {
		key, value, hasValue := strings.Cut(given, "=")
		option, isKnown := known[key]
		if !hasValue || !isKnown {
			return fmt.Errorf("%q is not an agent option; write KEY=VALUE with %s", given, words.Or(keys))
		}
		if err := option.check(value); err != nil {
			return err
		}
	}
	return nil
}
