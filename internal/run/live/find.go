// Package live starts the agents that the user has installed. Verify compares a real catalog with ours, against a
// recorder and with no account. A Driver runs trigger cases, and Askers put one question, on the user's account.
// All work in temporary folders, and none starts a program from the checkout.
package live

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

// Program is an agent that is installed.
type Program struct {
	Profile *survey.Profile
	Path    string

	// searchPath is PATH without the checkout. The agent looks up programs too, and most are started through node.
	searchPath string
}

// MissingError says that an agent is not installed.
type MissingError struct {
	Agent, Program string
	// Refused is a program of that name in the checkout, or "".
	Refused string
}

func (e MissingError) Error() string {
	if e.Refused != "" {
		const format = "%s is not installed: %s is the only %s on PATH, and a program from the checkout is never started"
		return fmt.Sprintf(format, e.Agent, e.Refused, e.Program)
	}
	return fmt.Sprintf("%s is not installed: there is no program %s on PATH", e.Agent, e.Program)
}

// Find looks for an agent on PATH, and starts nothing. It passes over relative entries, and whatever lies in or leads
// into a checkout: that of the current folder, of the agent's folder, or of one of the further folders.
func Find(profile *survey.Profile, env survey.Env, further ...string) (*Program, error) {
	p := &Program{Profile: profile}
	current, _ := os.Getwd() // A current folder that is gone holds no program.
	checkouts := checkoutsOf(env.Home, append([]string{env.Dir, current}, further...))
	isTrusted := func(path string) bool {
		return filepath.IsAbs(path) && !slices.ContainsFunc(checkouts, func(checkout string) bool {
			return leadsThrough(checkout, path)
		})
	}
	missing := MissingError{Agent: profile.Name, Program: p.Profile.Launcher.Program}
	var trusted []string
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		if isTrusted(dir) {
			trusted = append(trusted, dir)
		}
		// With a separator in the name, LookPath tries only this folder.
		path, err := exec.LookPath(filepath.Clean(dir) + string(filepath.Separator) + p.Profile.Launcher.Program)
		switch {
		case err != nil || p.Path != "":
		case isTrusted(path):
			p.Path = path
		default:
			missing.Refused = path
		}
	}
	if p.Path == "" {
		return nil, missing
	}
	p.searchPath = strings.Join(trusted, string(filepath.ListSeparator))
	return p, nil
}

// checkoutsOf returns the folders and the repositories around them. The home folder and those above it are the user's
// own even if they are repositories, and that is where agents are installed.
func checkoutsOf(home string, dirs []string) []string {
	var checkouts []string
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		for i, above := range paths.Ancestors(paths.Real(dir)) {
			_, holdsHome := paths.Within(above, paths.Real(home))
			if !holdsHome && (i == 0 || paths.Exists(filepath.Join(above, ".git"))) {
				checkouts = append(checkouts, above)
			}
		}
	}
	return checkouts
}

// leadsThrough reports whether a path, or a folder on the way to it, really lies in a checkout.
func leadsThrough(checkout, path string) bool {
	return slices.ContainsFunc(paths.Ancestors(filepath.Clean(path)), func(step string) bool {
		_, inside := paths.Within(checkout, paths.Real(step))
		return inside
	})
}

// Drivable returns the IDs of the agents that a Driver can run.
func Drivable() (ids []string) {
	for _, profile := range agents.Profiles() {
		if profile.Launcher.Driving != nil {
			ids = append(ids, profile.ID)
		}
	}
	return ids
}
