package survey

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
)

// View is the workspace as one agent sees it.
type View struct {
	Profile *Profile
	Env     Env
	// Roots are the folders that the agent looks at, and SettingsFiles the files. They need not exist.
	Roots, SettingsFiles []string
	// Skills are the copies that the agent loads, in the order of its catalog. Files are all that it came across.
	Skills, Files []*Copy
	// Builtins are the agent's own skills that no other replaces.
	Builtins []*Copy
	Catalog  Catalog
	// Plugins are those that load, for an agent whose plugins bring more than skills.
	Plugins []*plugin.Plugin
	// Warnings are about the agent's settings.
	Warnings []string
	faults   []settingsFault
	// indexed is nil until the skills are loaded.
	indexed func() index
	// shared is set only while a survey loads the view.
	shared *shared
	// Assumed says how the installation was put in place, such as "2 plugins installed". It is empty without one.
	Assumed string

	// readInPlace returns the real paths that need no installing, and leftOut says why others are not installed.
	readInPlace func() map[string]bool
	leftOut     map[string]string
}

// Forget removes the files below a folder from those that the agent came across.
func (v *View) Forget(dir string) {
	v.Files = slices.DeleteFunc(v.Files, func(c *Copy) bool {
		_, inside := paths.Within(dir, c.Path)
		return inside
	})
}

// Warn adds a warning about the agent's settings.
func (v *View) Warn(message string) { v.Warnings = append(v.Warnings, message) }

// Options returns every value given for an option.
func (v *View) Options(key string) []string {
	var values []string
	for _, given := range v.Env.Options {
		if value, ok := strings.CutPrefix(given, key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// Option returns the last value given for an option, else its default.
func (v *View) Option(key string) string { return v.OptionOr(key, "") }

// OptionOr returns the last value given for an option, else the value in the agent's settings, else the default.
func (v *View) OptionOr(key, configured string) string {
	if values := v.Options(key); len(values) > 0 {
		return values[len(values)-1]
	}
	i := slices.IndexFunc(v.Profile.Options, func(o Option) bool { return o.Key == key })
	if configured == "" && i >= 0 {
		return v.Profile.Options[i].Default
	}
	return configured
}

// Context returns the context window that was given as an option, or 0.
func (v *View) Context() int {
	tokens, _ := strconv.Atoi(v.Option(ContextOption.Key)) // Env.Check has refused other values.
	return tokens
}

// Etc returns the folder that stands for /etc.
func (v *View) Etc() string { return v.Env.Abs(v.Option(EtcOption.Key)) }

// SwitchedOn reads a variable such as X_DISABLE_Y.
func (v *View) SwitchedOn(variable string) bool {
	value := v.Env.Getenv(variable)
	return value == "1" || value == "true"
}

// Upward returns the starting folder and its parents, as far as the git root if there is one.
func (v *View) Upward() []string {
	dirs, _ := paths.UpToGitRoot(v.Env.Dir)
	return dirs
}

// Home returns the folder that a variable names, or else the usual folder below the user's home.
func (v *View) Home(variable, usual string) string {
	if dir := v.Env.Getenv(variable); dir != "" {
		return v.Env.Abs(dir)
	}
	return filepath.Join(v.Env.Home, usual)
}

// AgentHome returns the folder that has the Own files of the agent's Settings.
func (v *View) AgentHome() string {
	return v.Home(v.Profile.Settings.Variable, v.Profile.Settings.Home)
}

// Followed returns layers that consist of the views' folders, so that a layers.Watcher can follow them.
func Followed(views ...*View) layers.Options {
	options := layers.Options{NoBundled: true, Dir: views[0].Env.Dir, Home: views[0].Env.Home}
	for _, v := range views {
		options.OptionalPacks = append(options.OptionalPacks, v.Roots...)
	}
	return options
}

// SettingsFiles returns the files outside the views' folders that the views depend on: settings, and what belongs to
// installed plugins. They need not exist.
func SettingsFiles(views ...*View) []string {
	var files []string
	for _, v := range views {
		files = append(files, v.SettingsFiles...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
