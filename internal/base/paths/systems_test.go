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

func TestAbsReadsForwardSlashesOnEverySystem(t *testing.T) {
	place := Place{Dir: here("/work/kit"), Home: here("/home/me")}
	for typed, want := range map[string]string{
		"skills/a": "/work/kit/skills/a", "../b": "/work/b", "~/c": "/home/me/c", "~d": "/work/kit/~d",
		"/packs/e": "/packs/e", here("/packs/f"): "/packs/f",
	} {
		if got := place.Abs(typed); got != here(want) {
			t.Errorf("%s leads to %s, want %s", typed, got, here(want))
		}
	}
}

func TestWithinIgnoresLetterCaseOnlyOnWindows(t *testing.T) {
	relative, inside := Within(here("/Work/kit"), here("/work/kit/Skills/a"))
	if inside != (runtime.GOOS == "windows") || inside && relative != here("Skills/a") {
		t.Errorf("got %q, %v", relative, inside)
	}
	if _, inside := Within(here("/work/kit"), here("/work/kitchen")); inside {
		t.Error("a folder with a longer name counts as inside")
	}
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
