// Package paths resolves and shortens the paths that users write and read.
package paths

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Place is where the user stands.
type Place struct{ Dir, Home string }

// Abs resolves a path from Dir; "~/" is Home.
func (p Place) Abs(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && p.Home != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(p.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if path != "" && os.IsPathSeparator(path[0]) { // On Windows, such a path starts at the top of the current drive.
		return filepath.Clean(filepath.VolumeName(p.Dir) + path)
	}
	return filepath.Join(p.Dir, path)
}

// Short writes a path for people: from Dir if it lies there, else from "~".
func (p Place) Short(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	if relative, ok := Within(p.Dir, path); ok && filepath.Dir(p.Dir) != p.Dir {
		return relative
	}
	if relative, ok := Within(p.Home, path); ok {
		return filepath.Join("~", relative)
	}
	if relative, err := filepath.Rel(p.Dir, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}

// Within returns path relative to dir, if it is dir or lies below it. Both are clean.
func Within(dir, path string) (string, bool) {
	rest, ok := cutFolder(path, dir)
	switch {
	case !ok || dir == "":
		return "", false
	case rest == "":
		return ".", true
	case os.IsPathSeparator(dir[len(dir)-1]):
		return rest, true
	}
	return rest[1:], os.IsPathSeparator(rest[0])
}

// Ancestors returns dir and each folder above it.
func Ancestors(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

// UpToGitRoot returns dir and its parents as far as the repository's root. If
// there is none, it returns them all and false.
func UpToGitRoot(dir string) (dirs []string, inRepository bool) {
	dirs = Ancestors(dir)
	for i, candidate := range dirs {
		if Exists(filepath.Join(candidate, ".git")) {
			return dirs[:i+1], true
		}
	}
	return dirs, false
}

// GitRoot returns the top of the repository that holds dir.
func GitRoot(dir string) (top string, inRepository bool) {
	dirs, inRepository := UpToGitRoot(dir)
	return dirs[len(dirs)-1], inRepository
}

// Real follows every link in path, as far as it exists.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Exists reports whether anything is at path, even a link to nothing.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ShortIn is Short for the paths inside a message, such as an error of the operating system.
func (p Place) ShortIn(message string) string {
	const separator = string(filepath.Separator)
	var pairs []string
	if p.Dir != "" {
		pairs = []string{" " + p.Dir + ":", " the current folder:"}
	}
	for _, folder := range []struct{ long, short string }{{long: p.Dir}, {long: p.Home, short: "~" + separator}} {
		if filepath.Dir(folder.long) == folder.long || folder.long == "" {
			continue
		}
		for _, before := range []string{" ", `"`, "("} {
			pairs = append(pairs, before+folder.long+separator, before+folder.short)
		}
	}
	return strings.NewReplacer(pairs...).Replace(" " + message)[1:]
}

// Child joins a clean path and the name of an entry in it. It spares a walk the cleaning that filepath.Join does.
func Child(dir, name string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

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
