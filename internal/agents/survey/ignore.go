package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

var ignoreFileNames = []string{".gitignore", ".ignore", ".fdignore"}

// ignoreFile is the patterns of one file, which apply below its folder.
type ignoreFile struct {
	dir      string
	patterns gitignore.Matcher
}

func readIgnoreFiles(dir string, entries []textfile.Entry) []ignoreFile {
	var files []ignoreFile
	for _, entry := range entries {
		if !slices.Contains(ignoreFileNames, entry.Name) {
			continue
		}
		data, _ := textfile.Read(filepath.Join(dir, entry.Name)) // A file that cannot be read ignores nothing.
		var patterns []gitignore.Pattern
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, nil))
			}
		}
		files = append(files, ignoreFile{dir: dir, patterns: gitignore.NewMatcher(patterns)})
	}
	return files
}

// reasonToIgnore returns "" if none of the files leaves a path out.
func reasonToIgnore(files []ignoreFile, path string, isDir bool) string {
	for _, file := range files {
		relative, _ := paths.Within(file.dir, path)
		if file.patterns.Match(strings.Split(filepath.ToSlash(relative), "/"), isDir) {
			return "an ignore file in " + file.dir + " leaves it out"
		}
	}
	return ""
}
