//go:build unix

package textfile

import (
	"os"

	"github.com/gofrs/flock"
)

// lockOf locks the folder or file itself. That leaves no lock file behind, and holds between users too.
func lockOf(path string) (*flock.Flock, error) {
	return flock.New(path, flock.SetFlag(os.O_RDONLY)), nil
}
