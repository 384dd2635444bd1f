// Package userdirs says where skillbench keeps a user's own files. None of them
// is in a checkout, so a stranger's files cannot stand in for them.
package userdirs

import (
	"cmp"
	"fmt"
	"path/filepath"
)

// Home returns the user's home folder, or "".
func Home(getenv func(string) string) string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

// State returns the folder for one kind of thing that skillbench remembers.
func State(getenv func(string) string, kind string) (string, error) {
	dir, err := folder(getenv, "XDG_STATE_HOME", ".local/state", kind)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, kind), nil
}

// Config returns the folder of the user's settings.
func Config(getenv func(string) string) (string, error) {
	return folder(getenv, "XDG_CONFIG_HOME", ".config", "settings")
}

func folder(getenv func(string) string, variable, belowHome, purpose string) (string, error) {
	base := getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(Home(getenv), belowHome)
	}
	if !filepath.IsAbs(base) {
		return "", fmt.Errorf("there is no folder for %s; set HOME or %s", purpose, variable)
	}
	return filepath.Join(base, "skillbench"), nil
}
