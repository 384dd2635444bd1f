package gitignore

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// IgnoresFile reports whether the .gitignore files of a repository leave out a file, which need not exist yet.
func IgnoresFile(file string) bool {
	dirs, inRepository := paths.UpToGitRoot(filepath.Dir(file))
	if !inRepository {
		return false
	}
	var rules *Rules
	for _, dir := range slices.Backward(dirs) {
		if rules.Ignores(filepath.ToSlash(dir), true) {
			return true
		}
		data, _ := textfile.Read(filepath.Join(dir, ".gitignore")) // Most folders have none.
		text, _ := textfile.Decode(data)
		rules = rules.With(filepath.ToSlash(dir), text)
	}
	return rules.Ignores(filepath.ToSlash(file), false)
}
