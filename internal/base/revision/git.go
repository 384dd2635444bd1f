package revision

import (
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/plumbing"
)

// repository is a checkout, of which git can be asked.
type repository struct {
	top, indexFile string
	isShallow      bool
	// gitDir is set for a submodule that has no checkout, and of which only the stored objects can be read.
	gitDir string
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

func (r *repository) git(args ...string) (string, error) { return r.gitWithInput("", args...) }

func (r *repository) gitWithInput(input string, args ...string) (string, error) {
	if r.gitDir != "" {
		args = append([]string{"--git-dir=" + r.gitDir}, args...)
	}
	return plumbing.Git{Top: r.top}.RunWithInput(input, args...)
}

// records splits what git prints with -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
