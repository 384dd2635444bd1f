package ir

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

var (
	originURL  = work.LazyRegexp(`(?m)^\[remote "origin"\][^\[]*?^\s*url\s*=\s*(\S+)`)
	commitHash = work.LazyRegexp(`^[0-9a-f]{40,64}$`)
)

// gitOrigin reads git's files itself, as a checkout's configuration could make git run a program.
func gitOrigin(dir string) (repo, commit string) {
	dirs, inRepository := paths.UpToGitRoot(dir)
	if dir == "" || !inRepository {
		return "", ""
	}
	read := func(parts ...string) string {
		data, _ := textfile.Read(filepath.Join(parts...))
		return strings.TrimSpace(string(data))
	}
	root := dirs[len(dirs)-1]
	own := filepath.Join(root, ".git")
	if linked, ok := strings.CutPrefix(read(own), "gitdir: "); ok {
		own = paths.Place{Dir: root}.Abs(linked)
	}
	common := paths.Place{Dir: own}.Abs(read(own, "commondir"))
	commit = read(own, "HEAD")
	if ref, isBranch := strings.CutPrefix(commit, "ref: "); isBranch {
		packed, _, _ := strings.Cut(read(common, "packed-refs")+"\n", " "+ref+"\n")
		commit = cmp.Or(read(common, ref), packed[strings.LastIndexByte(packed, '\n')+1:])
	}
	if m := originURL().FindStringSubmatch(read(common, "config")); m != nil {
		repo = withoutSecrets(m[1])
	}
	return repo, commitHash().FindString(commit)
}

// withoutSecrets drops the user and the query of a remote's URL, since they may hold a token.
func withoutSecrets(remote string) string {
	if !strings.Contains(remote, "://") {
		return remote
	}
	address, err := url.Parse(remote)
	if err != nil {
		return ""
	}
	address.User, address.RawQuery = nil, ""
	return address.String()
}
