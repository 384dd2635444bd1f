package revision_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/base/revision"
	"skillbench/internal/dev/testkit"
)

var (
	before = map[string]string{
		".gitignore": "*.log\n", "same.md": "same\n", "edited.md": "one\n", "gone/deep/file.md": "gone\n",
		"was-file": "a file\n", "was-folder/inner.md": "inner\n", "link": "-> same.md", "now-link/a.md": "a\n",
		"größe und\ttab.md": "odd\n", "empty": "", "large.md": strings.Repeat("a line\n", 50_000),
	}
	after = map[string]string{
		"edited.md": "two\n", "new/deep/file.md": "new\n", "was-file/inner.md": "inner\n", "was-folder": "a file\n",
		"link": "-> edited.md", "now-link": "-> new", "größe und\ttab.md": "odder\n", "empty": "full\n", "large.md": "",
	}
)

func change(t *testing.T, dir string) {
	t.Helper()
	for _, name := range []string{"gone", "was-file", "was-folder", "link", "now-link"} {
		testkit.Must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	testkit.Write(t, dir, after)
}

func open(t *testing.T, dir, name string) *revision.Revision {
	t.Helper()
	opened, err := revision.Open(dir, name)
	testkit.Must(t, err)
	return opened
}

// filesOf returns the files below dir in the form that testkit.Write takes, and fails on an empty folder.
func filesOf(t *testing.T, files fs.FS, dir string) map[string]string {
	t.Helper()
	entries, err := fs.ReadDir(files, dir)
	if err != nil || len(entries) == 0 {
		t.Fatalf("the folder %s is empty (%v)", dir, err)
	}
	found := map[string]string{}
	for _, entry := range entries {
		switch name := filepath.ToSlash(filepath.Join(dir, entry.Name())); {
		case name == ".git":
		case entry.IsDir():
			maps.Copy(found, filesOf(t, files, name))
		case entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(files, name)
			testkit.Must(t, err)
			found[name] = "-> " + target
		default:
			data, err := fs.ReadFile(files, name)
			testkit.Must(t, err)
			found[name] = string(data)
		}
	}
	return found
}

func TestARevisionHasTheFilesOfItsCommit(t *testing.T) {
	for state, steps := range map[string][]string{
		"unstaged":    {},
		"staged":      {"add --all"},
		"committed":   {"add --all", "commit -m Change"},
		"packed":      {"add --all", "commit -m Change", "gc --prune=now"},
		"detached":    {"add --all", "commit -m Change", "checkout --detach"},
		"split index": {"update-index --split-index --index-version 4"},
		"untracked":   {"rm -r --cached ."},
	} {
		t.Run(state, func(t *testing.T) {
			dir := testkit.Repository(t, before)
			testkit.Git(t, dir, "checkout", "-b", "topic")
			change(t, dir)
			for _, step := range steps {
				testkit.Git(t, dir, strings.Fields(step)...)
			}
			opened := open(t, filepath.Join(dir, "new", "deep"), "")
			if got := filesOf(t, opened.Files, "."); !maps.Equal(got, before) {
				t.Errorf("the revision has %.40q", got)
			}
			kinds := map[string]revision.Kind{}
			for _, change := range opened.Changes {
				kinds[strings.TrimPrefix(change.Path, dir+"/")] = change.Kind
			}
			if len(kinds) != 13 || kinds["link"] != revision.Relinked || kinds["was-file"] != revision.Removed ||
				kinds["new/deep/file.md"] != revision.Added {
				t.Errorf("the changes are %v", kinds)
			}
		})
	}
}

func TestOtherKindsOfCheckout(t *testing.T) {
	for kind, steps := range map[string][]string{
		"linked worktree": {"worktree add -b topic DIR"},
		"shared objects":  {"clone --shared . DIR"},
		"master":          {"branch -m master", "worktree add --detach DIR"},
		"origin/HEAD": {
			"branch -m trunk", "clone . DIR", "-C DIR checkout -b topic", "-C DIR branch -D trunk",
		},
		"SHA-256": {
			"init --object-format=sha256 -b main DIR", "--git-dir=DIR/.git add --all",
			"-C DIR commit -m Start", "-C DIR checkout .",
		},
	} {
		t.Run(kind, func(t *testing.T) {
			origin, dir := testkit.Repository(t, before), testkit.Dir(t, nil)
			for _, step := range steps {
				testkit.Git(t, origin, strings.Fields(strings.ReplaceAll(step, "DIR", dir))...)
			}
			if changes := open(t, dir, "").Changes; len(changes) > 0 {
				t.Errorf("a fresh checkout has the changes %v", changes)
			}
			change(t, dir)
			if got := filesOf(t, open(t, dir, "").Files, "."); !maps.Equal(got, before) {
				t.Errorf("the revision has %.40q", got)
			}
		})
	}
}

func TestConvertedLineEndsAndIgnoredFilesAreNoChange(t *testing.T) {
	origin, dir := testkit.Repository(t, before), testkit.Dir(t, nil)
	testkit.Git(t, origin, "clone", "--config=core.autocrlf=true", ".", dir)
	testkit.Write(t, dir, map[string]string{"same.md": "same\r\n", "edited.md": "two\r\n", "run.log": "ignored"})
	opened := open(t, dir, "HEAD")
	files := filesOf(t, opened.Files, ".")
	if len(opened.Changes) != 1 || files["edited.md"] != "one\r\n" || files["run.log"] != "ignored" {
		t.Errorf("the changes are %v, and the files %.40q", opened.Changes, files)
	}
}

func TestTheMergeBaseLeavesOutWhatTheMainBranchDidSince(t *testing.T) {
	dir := testkit.Repository(t, before)
	start := testkit.Git(t, dir, "rev-parse", "HEAD")
	change(t, dir)
	testkit.Commit(t, dir)
	testkit.Git(t, dir, "checkout", "-b", "topic", start)
	for _, name := range []string{"", "main...", "main...HEAD"} {
		if got := open(t, dir, name); got.String() != "the merge base with main ("+start[:7]+")" || got.Changes != nil {
			t.Errorf("%q led to %s, with the changes %v", name, got.Commit, got.Changes)
		}
	}
	if got := open(t, dir, "main"); !got.Diverged || got.Hash == start {
		t.Errorf("main led to %#v", got.Commit)
	}
}

func TestEachFailureNamesItsRemedy(t *testing.T) {
	origin := testkit.Repository(t, before)
	testkit.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	testkit.Git(t, origin, "checkout", "-b", "topic")
	change(t, origin)
	testkit.Commit(t, origin)
	for _, test := range []struct{ setUp, name, want string }{
		{setUp: "version", want: "is not in a git repository"},
		{setUp: "init", want: "no commit yet"},
		{setUp: "clone URL .", name: "nowhere", want: `no revision "nowhere"; name a branch`},
		{setUp: "clone URL .", name: "topik", want: "did you mean topic?"},
		{setUp: "clone URL .", name: "main", want: "did you mean origin/main?"},
		{setUp: "clone URL .", name: "--all", want: "no revision"},
		{setUp: "clone URL .", name: "HEAD:same.md", want: "no revision"},
		{setUp: "clone URL .", name: "origin/main..topic", want: "is a range"},
		{setUp: "clone --depth=1 URL .", want: "shallow clone has no main branch to compare with; run"},
		{setUp: "clone --depth=1 URL .", name: "HEAD~1", want: "in this shallow clone; run"},
		{setUp: "clone --depth=1 --no-single-branch URL .", want: "shallow clone lacks the commit"},
		{setUp: "clone --filter=blob:none URL .", want: "partial clone"},
	} {
		dir := testkit.Dir(t, nil)
		testkit.Git(t, dir, strings.Fields(strings.ReplaceAll(test.setUp, "URL", "file://"+origin))...)
		if _, err := revision.Open(dir, test.name); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("after git %s, %q gave %v", test.setUp, test.name, err)
		}
	}
}

func TestALostImageDoesNotMatter(t *testing.T) {
	dir := testkit.Repository(t, map[string]string{"film.gif": "frames", "page.md": "one\n"})
	hash := testkit.Git(t, dir, "rev-parse", "HEAD:film.gif")
	testkit.Must(t, os.Remove(filepath.Join(dir, ".git", "objects", hash[:2], hash[2:])))
	testkit.Write(t, dir, map[string]string{"film.gif": "other frames", "page.md": "two\n"})
	files := open(t, dir, "HEAD").Files
	page, _ := fs.ReadFile(files, "page.md")
	if _, err := fs.ReadFile(files, "film.gif"); err == nil || string(page) != "one\n" {
		t.Errorf("the page is %q, and the image gave %v", page, err)
	}
}

func TestNothingThatTheCheckoutConfiguresIsRun(t *testing.T) {
	origin, dir, outside := testkit.Repository(t, before), testkit.Dir(t, nil), testkit.Dir(t, nil)
	testkit.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	change(t, origin)
	testkit.Commit(t, origin)
	testkit.Git(t, dir, "clone", "--filter=blob:none", "file://"+origin, ".")

	program, trace := filepath.Join(outside, "post-index-change"), filepath.Join(outside, "trace")
	testkit.Must(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >>"+trace+"\n"), 0o755))
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "pager.ls-files", "pager.cat-file", "filter.x.clean", "filter.x.smudge",
		"diff.x.textconv", "diff.x.command", "diff.external", "remote.origin.uploadpack", "core.alternateRefsCommand",
	} {
		testkit.Git(t, dir, "config", key, program)
	}
	testkit.Git(t, dir, "config", "core.hooksPath", outside)
	testkit.Git(t, dir, "config", "protocol.file.allow", "always")
	testkit.Write(t, dir, map[string]string{".gitattributes": "* filter=x diff=x\n", "edited.md": "six\n"})
	index := testkit.Read(t, dir, ".git", "index")

	if got := filesOf(t, open(t, dir, "HEAD").Files, "."); got["edited.md"] != "two\n" {
		t.Errorf("the revision has %.40q", got)
	}
	if _, err := revision.Open(dir, "HEAD~1"); err == nil {
		t.Error("the files that the partial clone lacks were fetched")
	}
	if ran, err := os.ReadFile(trace); err == nil || testkit.Read(t, dir, ".git", "index") != index {
		t.Errorf("the index was written, or a program ran with %q", ran)
	}
	testkit.Git(t, dir, "status")
	if _, err := os.Stat(trace); err != nil {
		t.Error("git status ran nothing either, so this test proves nothing")
	}
}

func TestACommitIsSignalled(t *testing.T) {
	dir := testkit.Repository(t, before)
	moved := revision.Watch(t.Context(), dir)
	testkit.Commit(t, dir)
	testkit.Eventually(t, func() string {
		if len(moved) == 0 {
			return "no signal came"
		}
		return ""
	})
}

func TestARevisionMayBeNamedByItsMessage(t *testing.T) {
	dir := testkit.Repository(t, before)
	testkit.Git(t, dir, "commit", "--allow-empty", "-m", "The first draft")
	want := testkit.Git(t, dir, "rev-parse", "HEAD")
	testkit.Git(t, dir, "commit", "--allow-empty", "-m", "Another")
	if got := open(t, dir, ":/first").Hash; got != want {
		t.Errorf("the revision is %s, want %s", got, want)
	}
}

func TestWhatGitConvertsIsNoChange(t *testing.T) {
	const film = "frames"
	hash := sha256.Sum256([]byte(film))
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 6\n", hash)
	dir := testkit.Repository(t, map[string]string{
		".gitattributes": "*.md ident\n*.gif filter=lfs\n*.txt filter=crypt\n",
		"same.md":        "$Id$\n", "edited.md": "$Id$\none\n", "plain": "$Id$\n",
		"film.gif": pointer, "locked.txt": "xyz",
	})
	id := func(name string) string { return "$Id: " + testkit.Git(t, dir, "rev-parse", "HEAD:"+name) + " $\n" }
	testkit.Write(t, dir, map[string]string{
		"same.md": id("same.md"), "edited.md": id("edited.md") + "two\n", "plain": id("plain"),
		"film.gif": film, "locked.txt": "open",
	})
	opened := open(t, dir, "HEAD")
	want := []revision.Change{
		{Path: filepath.Join(dir, "edited.md")},
		{Path: filepath.Join(dir, "locked.txt"), IsFiltered: true},
		{Path: filepath.Join(dir, "plain")},
	}
	former := filesOf(t, opened.Files, ".")["edited.md"]
	if !slices.Equal(opened.Changes, want) || former != id("edited.md")+"one\n" {
		t.Errorf("the changes are %v, and the edited file was %q", opened.Changes, former)
	}
}

// BenchmarkMovedFolder looks up every file of a folder that the revision lacks. The time for a file must not grow.
func BenchmarkMovedFolder(b *testing.B) {
	for _, count := range []int{100, 1000} {
		dir := testkit.Repository(b, map[string]string{"README.md": "A repository."})
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprintf("library/s%d/SKILL.md", i)] = "A skill."
		}
		testkit.Write(b, dir, files)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				opened, err := revision.Open(dir, "HEAD")
				testkit.Must(b, err)
				for name := range files {
					opened.View().Exists(filepath.Join(dir, name))
				}
			}
		})
	}
}

func TestEachMovedFileIsFoundAmongManyThatAreAlike(t *testing.T) {
	files := map[string]string{"a/notes.md": "One.\nTwo.\n", "b/notes.md": "One.\nTwo.\n"}
	for i := range 40 {
		files[fmt.Sprintf("skills/s%d/LICENSE", i)] = "The same words.\n"
	}
	dir := testkit.Repository(t, files)
	testkit.Git(t, dir, "mv", "skills", "library")
	testkit.Git(t, dir, "rm", "-r", "a", "b")
	testkit.Write(t, dir, map[string]string{"new/b/notes.md": "One.\nTwo.\n"})
	want := map[string]string{dir + "/b/notes.md": dir + "/new/b/notes.md"}
	for i := range 40 {
		want[fmt.Sprintf("%s/skills/s%d/LICENSE", dir, i)] = fmt.Sprintf("%s/library/s%d/LICENSE", dir, i)
	}
	if got := open(t, dir, "HEAD").Renames(); !maps.Equal(got, want) {
		t.Errorf("the renames are %v", got)
	}
}
