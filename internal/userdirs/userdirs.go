// Package userdirs says where skillbench keeps a user's own files. None of them
// is in a checkout, so a stranger's files cannot stand in for them.
package userdirs

import (
	"cmp"
	"errors"
	"path/filepath"
)

// State returns the folder for one kind of thing that skillbench remembers.
func State(getenv func(string) string, kind string) (string, error) {
	base := getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		base = filepath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), ".local", "state")
	}
	if !filepath.IsAbs(base) {
		return "", errors.New("there is no folder for " + kind + "; set HOME or XDG_STATE_HOME")
	}
	return filepath.Join(base, "skillbench", kind), nil
}
