package paths

import (
	"cmp"
	"fmt"
	"path/filepath"
)

// HomeDir returns the user's home folder, or "".
func HomeDir(getenv func(string) string) string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

// StateDir returns the folder for one kind of thing that skillbench remembers.
func StateDir(getenv func(string) string, kind string) (string, error) {
	dir, err := userFolder(getenv, "XDG_STATE_HOME", ".local/state", kind)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, kind), nil
}

// ConfigDir returns the folder of the user's settings.
func ConfigDir(getenv func(string) string) (string, error) {
	return userFolder(getenv, "XDG_CONFIG_HOME", ".config", "settings")
}

// userFolder is never in a checkout, so that a stranger's files cannot stand in for the user's own.
func userFolder(getenv func(string) string, variable, belowHome, purpose string) (string, error) {
	base := getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(HomeDir(getenv), belowHome)
	}
	if !filepath.IsAbs(base) {
		return "", fmt.Errorf("there is no folder for %s; set HOME or %s", purpose, variable)
	}
	return filepath.Join(base, "skillbench"), nil
}
