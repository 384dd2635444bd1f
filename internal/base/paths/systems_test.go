package paths

import (
	"path/filepath"
	"runtime"
	"testing"
)

// here returns a path with forward slashes as this system writes it. On Windows an absolute one lies on the drive D.
func here(path string) string {
	if runtime.GOOS == "windows" && path[0] == '/' {
		path = "D:" + path
	}
	return filepath.FromSlash(path)
}

func TestIsRooted(t *testing.T) {
	for path, want := range map[string]bool{"": false, "./a": false, "a/b": false, "/etc": true, here("/etc"): true} {
		if IsRooted(path) != want {
			t.Errorf("IsRooted(%q) is %v", path, !want)
		}
	}
}

func TestFileURIHasNoHost(t *testing.T) {
	want := "file:///my%20kit/a.md"
	if runtime.GOOS == "windows" {
		want = "file:///D:/my%20kit/a.md"
	}
	if got := FileURI(here("/my kit/a.md")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
