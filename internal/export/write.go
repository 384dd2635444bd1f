package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"skillbench/internal/paths"
	"skillbench/internal/textfile"
)

// Write puts all of the files into dir, or none. Without force, it replaces no file that differs.
func Write(dir string, files []File, force bool) (err error) {
	previous := map[string][]byte{}
	for _, f := range files {
		path := filepath.Join(dir, f.Path)
		if _, inside := paths.Within(paths.Real(dir), paths.Real(path)); !inside {
			return fmt.Errorf("%s is a link out of %s; remove it", path, dir)
		}
		if old, err := textfile.ReadLimit(path, 1<<30); err == nil && !force && string(old) != string(f.Data) {
			return fmt.Errorf("%s exists and differs; choose another folder, or pass --force", path)
		} else if err == nil {
			previous[path] = old
		}
	}
	for i, f := range files {
		path := filepath.Join(dir, f.Path)
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = textfile.Write(path, f.Data, f.mode())
		}
		for n := 0; err != nil && n < i; n++ {
			path := filepath.Join(dir, files[n].Path)
			if old, existed := previous[path]; existed {
				err = errors.Join(err, textfile.Write(path, old, 0o644))
			} else {
				err = errors.Join(err, os.Remove(path))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
