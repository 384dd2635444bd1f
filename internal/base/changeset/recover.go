package changeset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// Recover finishes or undoes the operations of killed processes, and returns sentences that tell the user so.
// It keeps to the project of the current folder, and to the projects of any further places.
func Recover(getenv func(string) string, places ...string) []string {
	dir, files := journalFiles(getenv)
	if len(files) == 0 {
		return nil
	}
	unlock, err := textfile.LockFolders(dir)
	if err != nil {
		return []string{"cannot look for interrupted changes: " + err.Error()}
	}
	defer unlock()
	_, release := holdInterrupts()
	defer release()
	return eachJournal(getenv, places, (*journal).recover)
}

// Pending names the operations that Recover would deal with, and changes nothing.
func Pending(getenv func(string) string, places ...string) []string {
	dir, files := journalFiles(getenv)
	if len(files) == 0 || textfile.IsLocked(dir) { // The journal of a living process is not pending.
		return nil
	}
	return eachJournal(getenv, places, func(j *journal, _ string) ([]string, error) {
		if len(j.entries) < 2 || j.isCommitted() {
			return nil, nil
		}
		next := "the next command that changes files here undoes it first"
		if j.isOvertaken() {
			next = "git has been used since, so it will not be undone"
		}
		return []string{fmt.Sprintf("%s was interrupted, and may be half done%s; %s", j.title(), j.naming(), next)}, nil
	})
}

// journalFiles returns the folder of the journals, and their files with the newest first.
func journalFiles(getenv func(string) string) (dir string, files []string) {
	dir, err := paths.StateDir(getenv, "journal")
	if err != nil {
		return "", nil
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed has no journal that could be read.
	for _, file := range slices.Backward(entries) {
		if filepath.Ext(file.Name()) == ".jsonl" {
			files = append(files, filepath.Join(dir, file.Name()))
		}
	}
	return dir, files
}

// eachJournal visits the journals that concern the current folder or one of the places, and gathers what is said.
func eachJournal(
	getenv func(string) string, places []string, visit func(j *journal, file string) ([]string, error),
) (notes []string) {
	_, files := journalFiles(getenv)
	places = append([]string{"."}, places...)
	for _, file := range files {
		j, err := load(file)
		if err == nil && (len(j.entries) < 2 || slices.ContainsFunc(places, j.concerns)) {
			var told []string
			told, err = visit(j, file)
			notes = append(notes, told...)
		}
		if err != nil {
			const format = "an interrupted change cannot be recovered: %v; correct that, or delete %s"
			notes = append(notes, fmt.Sprintf(format, err, file))
		}
	}
	return notes
}

func (j *journal) recover(file string) (notes []string, err error) {
	if j.file, err = os.OpenFile(file, os.O_WRONLY, 0); err != nil {
		return nil, err
	}
	defer j.close()
	interrupted, naming := j.title()+" was interrupted", j.naming()
	switch {
	case len(j.entries) < 2:
		return nil, j.discard()
	case j.isCommitted():
		if err := j.finish(); err != nil {
			return nil, err
		}
		return []string{interrupted + ", and is now finished" + naming}, nil
	case j.isOvertaken():
		const reason = "; git has been used since, so it is not undone"
		notes = []string{interrupted + ", and may be half done" + naming + reason}
		return append(notes, j.leftovers()...), j.discard()
	}
	kept, err := j.undo()
	if err != nil {
		return kept, err
	}
	return append([]string{interrupted + ", and is now undone" + naming}, kept...), nil
}

func (j *journal) isCommitted() bool { return j.entries[len(j.entries)-1].Action == committed }

func (j *journal) title() string {
	if len(j.entries) == 0 {
		return ""
	}
	return cmp.Or(j.entries[0].Title, "a change")
}

// files returns the user's files and folders that the operation has touched, without temporary names and own state.
func (j *journal) files() []string {
	var files []string
	for _, e := range j.entries {
		if e.Action != placed && e.Action != replaced && e.Action != renamed {
			continue
		}
		for _, path := range []string{string(e.From), string(e.Path)} {
			if _, isState := paths.Within(j.stateDir, path); path != "" && !isState && !isTemporary(path) {
				files = append(files, path)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// naming returns the operation's files, as they follow a clause.
func (j *journal) naming() string {
	const mostNamed = 10
	switch files := j.files(); {
	case len(files) == 0:
		return ""
	case len(files) > mostNamed:
		return fmt.Sprintf(" in %s and %d more", strings.Join(files[:mostNamed], ", "), len(files)-mostNamed)
	default:
		return " in " + strings.Join(files, ", ")
	}
}

// leftovers names what lies under a temporary name. It is not deleted, because it may be the only copy.
func (j *journal) leftovers() (notes []string) {
	for _, e := range j.entries {
		if (e.Action == staged || e.Action == discarded) && paths.Exists(string(e.Path)) {
			notes = append(notes, string(e.Path)+" is left over from it; delete that if you do not need it")
		}
	}
	return notes
}

// concerns reports whether the operation was started in the project of a place, or has touched a file of it.
func (j *journal) concerns(place string) bool {
	place = paths.Real(absolute(place))
	repository := repositoryOf(place)
	return slices.ContainsFunc(append(j.files(), string(j.entries[0].Path)), func(path string) bool {
		if path == "" {
			return false
		}
		path = paths.Real(path)
		_, inside := paths.Within(place, path)
		return repositoryOf(path) == repository && (inside || repository != "")
	})
}

// repositoryOf returns the top folder of the repository that holds a path, or "".
func repositoryOf(path string) string {
	if root, inRepository := paths.GitRoot(path); inRepository {
		return root
	}
	return ""
}

// isOvertaken reports whether a repository of the operation has had a commit, a checkout or the like since the kill.
// Its files may then be the user's later work, although they hold the very bytes that the operation wrote.
func (j *journal) isOvertaken() bool {
	seen := map[string]bool{"": true}
	for _, file := range j.files() {
		repository := repositoryOf(filepath.Dir(file))
		if seen[repository] {
			continue
		}
		seen[repository] = true
		for _, trace := range []string{"logs/HEAD", "COMMIT_EDITMSG"} {
			info, err := os.Stat(filepath.Join(gitFolder(repository), trace))
			if err == nil && info.ModTime().After(j.written) {
				return true
			}
		}
	}
	return false
}

// gitFolder follows the file that stands for .git in a linked work tree or a submodule.
func gitFolder(repository string) string {
	dir := filepath.Join(repository, ".git")
	data, _ := textfile.Read(dir) // It is usually a folder.
	if target, isPointer := strings.CutPrefix(string(data), "gitdir:"); isPointer {
		return paths.Place{Dir: repository}.Abs(strings.TrimSpace(target))
	}
	return dir
}
