package revision

import (
	"strconv"
	"strings"
)

// History is what a user can choose to compare. Each list has the newest first.
type History struct {
	Branches, Tags []string
	Commits        []Logged
}

// Logged is a commit of the history.
type Logged struct {
	Hash, Date, Subject string
	// Parents is empty for the first commit, and for the oldest of a shallow clone.
	Parents []string
}

// ReadHistory lists the branches, the tags and the newest commits of the checkout that holds dir.
func ReadHistory(dir string) (History, error) {
	const mostCommits = 2000
	repo, err := repositoryAround(dir)
	if err != nil {
		return History{}, err
	}
	refs, err := repo.git("for-each-ref", "--sort=-creatordate", "--format=%(refname) %(symref)")
	if err != nil {
		return History{}, err
	}
	var history History
	for line := range strings.Lines(refs) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		kind, name, _ := strings.Cut(strings.TrimPrefix(ref, "refs/"), "/")
		switch {
		case target != "":
		case kind == "heads" || kind == "remotes":
			history.Branches = append(history.Branches, name)
		case kind == "tags":
			history.Tags = append(history.Tags, name)
		}
	}
	log, err := repo.git("rev-list", "--max-count="+strconv.Itoa(mostCommits), "--format=%H%x00%P%x00%cs%x00%s",
		"--ignore-missing", "--branches", "--remotes", "--tags", "HEAD", "--")
	for line := range strings.Lines(log) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\x00", 4); len(fields) == 4 {
			commit := Logged{Hash: fields[0], Parents: strings.Fields(fields[1]), Date: fields[2], Subject: fields[3]}
			history.Commits = append(history.Commits, commit)
		}
	}
	return history, err
}
