// Package plumbing runs git in a checkout that may be a stranger's, so that nothing the checkout configures is run.
package plumbing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// Git is the program git, as it is run in one checkout.
type Git struct {
	// Top is the top folder of the checkout.
	Top string
	// Env holds variables that replace those of the process.
	Env []string
}

// Run runs a command of git's plumbing. No caller may pass one that compares or converts a file of the checkout, as
// status, diff and diff-files do, since those run the filters that the checkout configures.
func (g Git) Run(args ...string) (string, error) { return g.RunWithInput("", args...) }

func (g Git) command(args ...string) *exec.Cmd {
	harmless := []string{
		"--no-pager", "--literal-pathspecs", "--work-tree=" + g.Top,
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}
	cmd := exec.Command("git", append(harmless, args...)...)
	cmd.Dir = g.Top
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit),
		"LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		// A git that is too old to know the variable above finds no protocol to fetch with.
		"GIT_ALLOW_PROTOCOL=none",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(g.Top),
	)
	cmd.Env = append(cmd.Env, g.Env...)
	return cmd
}

// RunWithInput is Run with a text on git's standard input.
func (g Git) RunWithInput(input string, args ...string) (string, error) {
	cmd := g.command(args...)
	var out strings.Builder
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaint
	err := cmd.Run()
	switch {
	case err == nil:
		return out.String(), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("reading a revision needs the program git, which is not on the PATH; install it")
	case bytes.Contains(complaint.Bytes(), []byte("promisor remote")):
		return "", ErrPartial
	}
	cause := cmp.Or(words.OneLine(complaint.String()), err.Error())
	return "", fmt.Errorf("git cannot read the repository at %s: %s", g.Top, strings.TrimPrefix(cause, "fatal: "))
}

// ErrPartial says that git would have to fetch an object.
var ErrPartial = errors.New("this clone lacks files of that revision, as a partial clone does, and skillbench " +
	`fetches nothing; run "git diff REVISION" once, which fetches them, or clone without --filter`)

// redirectsGit recognises a variable such as GIT_DIR, which git sets for its hooks. The user's own settings stay.
func redirectsGit(variable string) bool {
	return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
}
