package survey

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/textfile"
)

var ignoreFileNames = []string{".gitignore", ".ignore", ".fdignore"}

// withIgnoreFiles returns the rules that are in force in a folder, after its own ignore files.
func (w *walker) withIgnoreFiles(rules *gitignore.Rules, dir string, entries []textfile.Entry) *gitignore.Rules {
	for _, name := range ignoreFileNames {
		if slices.ContainsFunc(entries, func(entry textfile.Entry) bool { return entry.Name == name }) {
			data, _ := w.files.Read(filepath.Join(dir, name)) // A file that cannot be read ignores nothing.
			rules = rules.With(filepath.ToSlash(dir), textfile.ToLF(string(data)))
		}
	}
	return rules
}

// reasonToIgnore returns "" if the rules do not leave a path out.
func (w *walker) reasonToIgnore(rules *gitignore.Rules, path string, isDir bool) string {
	if rules.Ignores(filepath.ToSlash(path), isDir) {
		return "an ignore file in or below " + w.root + " leaves the skill out"
	}
	return ""
}
