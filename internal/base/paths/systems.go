package paths

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// IsRooted reports whether a path does not start from the current folder. On Windows that also holds for /etc, which
// filepath.IsAbs rejects because it names no drive.
func IsRooted(path string) bool {
	return path != "" && os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != ""
}

// FileURI returns the file URI of an absolute path. A drive follows a slash there, or it would be read as a host.
func FileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// cutFolder is strings.CutPrefix, but ignores letter case on Windows, where shells and editors give both c:\ and C:\.
func cutFolder(path, dir string) (rest string, found bool) {
	if runtime.GOOS == "windows" && len(path) >= len(dir) && strings.EqualFold(path[:len(dir)], dir) {
		return path[len(dir):], true
	}
	return strings.CutPrefix(path, dir)
}
