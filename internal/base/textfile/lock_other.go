//go:build !unix

package textfile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// lockOf uses a file in the user's cache, because Windows cannot lock a folder.
func lockOf(path string) (*flock.Flock, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "skillbench", "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	key := cmp.Or(hardLinkID(path), strings.ToLower(path))
	return flock.New(filepath.Join(dir, Hash([]byte(key)))), nil
}
