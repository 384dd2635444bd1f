package revision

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

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
)

// repository is a checkout, of which git can be asked.
type repository struct {
	top, indexFile string
	isShallow      bool
}

func openRepository(top string) (*repository, error) {
	r := &repository{top: top}
	out, err := r.git("rev-parse", "--is-shallow-repository", "--git-path", "index")
	if err != nil {
		return nil, err
	}
	shallow, indexFile, _ := strings.Cut(strings.TrimSpace(out), "\n")
	r.isShallow = shallow == "true"
	r.indexFile = paths.Place{Dir: top}.Abs(indexFile)
	return r, nil
}

// git runs a command of git's plumbing. None may be added that compares or converts a file of the checkout, as
// status, diff and diff-files do, since those run the filters that the checkout configures.
func (r *repository) git(args ...string) (string, error) { return r.gitWithInput("", args...) }

func (r *repository) gitWithInput(input string, args ...string) (string, error) {
	harmless := []string{
		"--no-pager", "--literal-pathspecs", "--work-tree=" + r.top,
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}
	cmd := exec.Command("git", append(harmless, args...)...)
	cmd.Dir = r.top
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit),
		"LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		// A git that is too old to know the variable above finds no protocol to fetch with.
		"GIT_ALLOW_PROTOCOL=none",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.top),
	)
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
		return "", errPartial
	}
	cause := cmp.Or(words.OneLine(complaint.String()), err.Error())
	return "", fmt.Errorf("git cannot read the repository at %s: %s", r.top, strings.TrimPrefix(cause, "fatal: "))
}

var errPartial = errors.New("this clone lacks files of that revision, as a partial clone does, and skillbench " +
	`fetches nothing; run "git diff REVISION" once, which fetches them, or clone without --filter`)

// redirectsGit recognises a variable such as GIT_DIR, which git sets for its hooks. The user's own settings stay.
func redirectsGit(variable string) bool {
	return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
}
