package live

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func profile(t *testing.T, id string) *survey.Profile {
	p, err := agents.ProfileOf(id)
	testkit.Must(t, err)
	return p
}

// envOf starts an agent in the folder repo, with the home folder beside it.
func envOf(root string, variables ...string) survey.Env {
	return survey.Env{Place: paths.Place{Dir: root + "/repo", Home: root + "/home"}, Getenv: lookUpIn(variables)}
}

func TestNoProgramOfTheCheckoutIsFound(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"repo/.git/HEAD":     "",
		"repo/sub/pi":        "",
		"repo/bin/pi":        "",
		"repo/out":           "-> ../home/bin",
		"linked-folder":      "-> repo/bin",
		"linked-file/pi":     "-> ../repo/bin/pi",
		"publisher/bin/pi":   "",
		"home/.git/HEAD":     "",
		"home/bin/pi":        "",
		"home/notes/a/.keep": "",
	})
	for _, program := range []string{"repo/sub/pi", "repo/bin/pi", "publisher/bin/pi", "home/bin/pi"} {
		testkit.Must(t, os.Chmod(filepath.Join(root, program), 0o755))
	}
	t.Chdir(root + "/repo/sub")
	for _, entry := range []string{
		".", "", "../bin", "../../home/bin", root + "/repo/bin", root + "/repo/out", root + "/linked-folder",
		root + "/linked-file", root + "/home/../repo/bin", root + "/publisher/bin",
	} {
		_, err := Find(profile(t, "pi"), envOf(root, "PATH="+entry+":/nowhere"), root+"/publisher")
		if missing, isMissing := errors.AsType[MissingError](err); !isMissing || missing.Refused == "" {
			t.Errorf("with %q on PATH, got %v", entry, err)
		}
		found, err := Find(profile(t, "pi"), envOf(root, "PATH="+entry+":"+root+"/home/bin"), root+"/publisher")
		testkit.Must(t, err)
		if found.Path != root+"/home/bin/pi" || strings.TrimPrefix(found.searchPath, root+"/linked-file:") != root+"/home/bin" {
			t.Errorf("with %q on PATH, got %s and the PATH %s", entry, found.Path, found.searchPath)
		}
	}
	t.Chdir(root + "/home/notes")
	if _, err := Find(profile(t, "pi"), envOf(root, "PATH="+root+"/home/bin")); err != nil {
		t.Errorf("a home folder that is a repository is taken for a checkout: %v", err)
	}
}

func TestEveryAgentCanBeStarted(t *testing.T) {
	for _, p := range agents.Profiles() {
		if l := p.Launcher; l.Program == "" || l.Recording.Layout.Entry == nil {
			t.Errorf("the table lacks %s", p.ID)
		}
	}
}
