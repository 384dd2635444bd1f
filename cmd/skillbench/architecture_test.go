package main

import (
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// floor is a folder with the packages below it, and the other floors that they may import.
type floor struct {
	folder  string
	imports []string
}

var (
	core        = []string{"internal/base", "model", "internal/core", "layers", "sip", "preview"}
	belowRun    = append(slices.Clip(core), "internal/format", "internal/agents", "internal/check")
	belowApp    = append(slices.Clip(belowRun), "internal/run", "internal/write")
	belowFronts = append(slices.Clip(belowApp), "internal/app")
)

// floors is the architecture, lowest first. A floor may import only floors that stand before it.
var floors = []floor{
	{folder: "internal/base"},
	{folder: "model", imports: []string{"internal/base"}},
	{folder: "internal/core", imports: []string{"internal/base", "model"}},
	{folder: "layers", imports: []string{"internal/base", "model", "internal/core"}},
	{folder: "sip", imports: []string{"internal/base", "model", "internal/core"}},
	{folder: "preview", imports: []string{"internal/base", "model", "internal/core", "sip"}},
	{folder: "internal/format", imports: core},
	{folder: "internal/agents", imports: append(slices.Clip(core), "internal/format")},
	{folder: "internal/check", imports: append(slices.Clip(core), "internal/format", "internal/agents")},
	{folder: "internal/run", imports: belowRun},
	{folder: "internal/write", imports: belowRun},
	{folder: "internal/app", imports: belowApp},
	{folder: "themes", imports: []string{"internal/base"}},
	{folder: "tui", imports: append(slices.Clip(belowFronts), "themes")},
	{folder: "internal/front", imports: append(slices.Clip(belowFronts), "themes", "tui")},
	{folder: "cmd", imports: []string{"internal/front", "internal/run"}},
	{folder: "internal/dev"},
}

// terminalFolders hold the only packages that know of a terminal.
var terminalFolders = []string{"themes", "tui", "internal/front/cli", "cmd", "internal/dev/bench"}

const yamlReader = "internal/base/frontmatter"

func isBelow(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func floorOf(name string) int {
	return slices.IndexFunc(floors, func(f floor) bool { return isBelow(name, f.folder) })
}

func TestEachFloorImportsOnlyLowerOnes(t *testing.T) {
	for level, f := range floors {
		for _, imported := range f.imports {
			if at := floorOf(imported); at < 0 || at >= level {
				t.Errorf("the table lets %s import %s, which does not stand before it", f.folder, imported)
			}
		}
	}
	const format = `{{.ImportPath}} {{len .Doc}} {{join .Imports " "}}`
	listing, err := exec.Command(testkit.Program(t, "go"), "list", "-f", format, "skillbench/...").Output()
	testkit.Must(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		name := strings.TrimPrefix(fields[0], "skillbench/")
		if fields[1] == "0" {
			t.Errorf("%s has no doc comment", name)
		}
		if floorOf(name) < 0 {
			t.Errorf("%s is on no floor", name)
			continue
		}
		for _, path := range fields[2:] {
			checkImport(t, name, path)
		}
	}
}

func checkImport(t *testing.T, name, path string) {
	t.Helper()
	own := floors[floorOf(name)]
	imported, isOurs := strings.CutPrefix(path, "skillbench/")
	if isOurs && !isBelow(imported, own.folder) && !isBelow(imported, own.imports...) {
		t.Errorf("%s may not import %s", name, imported)
	}
	isCharm := strings.Contains(path, "charm.land") || strings.Contains(path, "charmbracelet")
	if !isBelow(name, terminalFolders...) && (isCharm || isOurs && isBelow(imported, terminalFolders...)) {
		t.Errorf("%s knows of a terminal through %s", name, path)
	}
	if strings.Contains(path, "yaml") && name != yamlReader {
		t.Errorf("%s imports %s, which only %s may", name, path, yamlReader)
	}
}

// ban is a pattern that the code below some folders may not hold, except in the folders or files that are spared.
type ban struct {
	why, pattern   string
	within, spared []string
}

var bans = []ban{
	{
		why: "every change to a user's file goes through changeset",
		pattern: `\btextfile\.Write\w*\(|` +
			`\bos\.(WriteFile|Create|CreateTemp|Rename|Remove|RemoveAll|Mkdir|MkdirAll|Symlink|Chmod|Truncate)\(|\bos\.O_(WRONLY|RDWR)`,
		// Besides changeset and what it stands on, these write only to the user's state or to a temporary folder.
		spared: []string{
			"internal/base/changeset", "internal/base/textfile", "internal/base/store", "internal/write/drafts",
			"internal/write/authoring/trash.go", "internal/run/engine/effects.go", "internal/run/dispatch/callers.go",
			"internal/run/live", "internal/run/sandbox", "internal/front/lsp/uri.go", "internal/dev",
			"internal/base/plumbing/merge.go",
		},
	},
	{
		why:     "a use case gets the environment and the clock as arguments, and knows no flag's name",
		pattern: `\bos\.(Getenv|LookupEnv|Environ|UserHomeDir|Getwd)\b|\btime\.Now\b|[" (]--[a-z]`,
		within:  []string{"internal/app"},
	},
	{
		why:     "the screen leaves writing and running to the use cases",
		pattern: `\bchangeset\.|\bengine\.Prepare\(|\bauthoring\.(New|Move|Init|CreateLinked|UsersTrash)\(`,
		within:  []string{"tui"},
	},
	{
		why:     "code asks what a kind of file does, and not what it is called",
		pattern: `Dialect [!=]= (model\.)?Command\b`,
		spared:  []string{"model/kind.go"},
	},
}

func TestEachQuestionIsLeftToItsOwner(t *testing.T) {
	source := os.DirFS("../..")
	testkit.Must(t, fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		code, err := fs.ReadFile(source, name)
		for _, b := range bans {
			if b.within != nil && !isBelow(name, b.within...) || isBelow(name, b.spared...) {
				continue
			}
			if found := regexp.MustCompile(b.pattern).Find(code); found != nil {
				t.Errorf("%s has %s, but %s", name, found, b.why)
			}
		}
		return err
	}))
	if files, _ := fs.Glob(source, "internal/app/*.go"); len(files) > 20 {
		t.Errorf("internal/app has %d files; put a new use case into one of its packages", len(files))
	}
}
