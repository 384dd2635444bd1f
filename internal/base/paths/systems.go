package paths

import (
	"net/url"
	"os"
	"path/filepath"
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
