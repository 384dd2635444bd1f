package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// ownedFiles are the resources of a skill, and what its pages say of them.
type ownedFiles struct {
	all []model.Resource
	// linked holds the paths that the skill's own file links to.
	linked map[string]bool
	// orphans are the pages that no text has mentioned so far.
	orphans []string
	// packages are those that the scripts import, and texts give the other files in lower case.
	packages []neededPackage
	texts    []func() string
}

func filesOf(resources []model.Resource) ownedFiles {
	files := ownedFiles{all: resources, linked: map[string]bool{}}
	for _, r := range resources {
		isPage := r.Refused == "" && path.Ext(r.Path) == ".md"
		if isPage && !isHousekeeping(r.Path) && !isFoundByAgents(r.Path) && !isForTests(r.Path) {
			files.orphans = append(files.orphans, r.Path)
		}
	}
	return files
}

// pathsFrom returns the path of each resource, as a link on a page would write it.
func (f *ownedFiles) pathsFrom(p *page) []string {
	known := make([]string, len(f.all))
	for i, r := range f.all {
		known[i] = r.Path
		if dir := path.Dir(p.relative); dir != "." {
			relative, _ := filepath.Rel(dir, r.Path) // both start at the skill's folder
			known[i] = filepath.ToSlash(relative)
		}
	}
	return known
}

// noteMentions accepts a page's name, or its folder named as a whole or in a pattern.
func (f *ownedFiles) noteMentions(p *page) {
	if len(f.orphans) == 0 {
		return
	}
	names, folders := pageNamesIn(p.text), map[string]bool{}
	f.orphans = slices.DeleteFunc(f.orphans, func(orphan string) bool {
		dir, name := path.Split(orphan)
		switch {
		case orphan == p.relative:
			return false
		case f.linked[orphan] || names[strings.ToLower(name[startOfName(name, len(name)):])]:
			return true
		}
		isNamed, isKnown := folders[dir]
		if !isKnown {
			isNamed = dir != "" && namesFolder(p.text, dir)
			folders[dir] = isNamed
		}
		return isNamed
	})
}

// pageNamesIn returns the words of a text that end in .md, in lower case and without their folders.
func pageNamesIn(text string) map[string]bool {
	names := map[string]bool{}
	for from := 0; ; {
		at := strings.Index(text[from:], ".md")
		if at < 0 {
			return names
		}
		end := from + at + len(".md")
		names[strings.ToLower(text[startOfName(text, end):end])] = true
		from = end
	}
}

// startOfName returns where the file's name that ends at an offset starts.
func startOfName(text string, end int) int {
	start, _ := markdown.WordAround(text, end)
	return start + 1 + strings.LastIndexAny(text[start:end], "/*@:<>")
}

// namesFolder looks for a folder, with its slash, that no one file's name follows.
func namesFolder(text, dir string) bool {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, dir)
		if !found {
			return strings.Contains(text, "`"+strings.TrimSuffix(dir, "/")+"`")
		}
		if after == "" || strings.IndexByte("` )\n\"'<{[*$", after[0]) >= 0 {
			return true
		}
		rest = after
	}
}

// checkResources runs once every page has been read.
func checkResources(s *subject) {
	for _, r := range s.files.all {
		const largest = 10_000
		switch estimate := tokens.Estimate(int(r.Size)); {
		case r.Refused != "" && (s.Plugin == "" || !isFoundByAgents(r.Path)):
			message := fmt.Sprintf("the resource %s %s, so it is never read", r.Path, r.Refused)
			s.report(s.atLine(1).Finding(rule.ResourceRefused, message), r.Path)
		case path.Ext(r.Path) == ".md" && estimate > largest && s.files.linked[r.Path]:
			s.report(s.atLine(1).Finding(rule.ResourceSize, r.Path+" has "+aboutTokens(estimate)), r.Path)
		}
	}
	if orphans := s.files.orphans; len(orphans) > 0 {
		message := "no text of the skill mentions " + orphans[0] + andMore(len(orphans)-1)
		s.report(s.atLine(1).Finding(rule.ResourceOrphan, message), orphans[0])
	}
}

// isHousekeeping recognises the files that are for people who work on a skill, and not for the model that uses it.
func isHousekeeping(relative string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(path.Base(relative)), ".")
	switch name {
	case "LICENSE", "LICENCE", "CHANGELOG", "CONTRIBUTING", "NOTICE", "CODE_OF_CONDUCT", "INSTALL":
		return true
	}
	// In lower case or in a folder, these are as often references.
	isOwnersNote := relative == "SPEC.md" || relative == "EVAL.md" || strings.HasPrefix(relative, "INSTALLATION")
	return isOwnersNote || strings.HasPrefix(name, "README")
}

// isFoundByAgents recognises the parts of a plugin, which an agent finds by their place when a skill lies at its top.
func isFoundByAgents(relative string) bool {
	top, _, _ := strings.Cut(relative, "/")
	switch top {
	case "commands", "agents", "skills", "hooks", "output-styles", "AGENTS.md", "CLAUDE.md", "GEMINI.md":
		return true
	}
	return strings.HasPrefix(top, ".")
}

// isForTests recognises tests, evals and their fixtures, which may be faulty on purpose.
func isForTests(relative string) bool {
	for name := range strings.SplitSeq(strings.ToLower(relative), "/") {
		switch name {
		case "test", "tests", "__tests__", "testdata", "fixtures", "evals":
			return true
		}
		if strings.HasPrefix(name, "test_") || words.ContainsAny(name, "_test.", ".test.", ".spec.") {
			return path.Ext(name) != ".md"
		}
	}
	return false
}

// namesExample is true for example-report.md, which is one, and not for examples.md, which tells of some.
func namesExample(name string) bool { return strings.Contains("-"+name, "-example-") }

// isSample is true for a template or an example of the skill's output, whose paths start wherever that will lie.
func (p *page) isSample() bool {
	lower := strings.ToLower(p.relative)
	dir, name := path.Split(lower)
	return isForTests(lower) || strings.Contains(name, "template") || namesExample(name) ||
		words.ContainsAny("/"+dir, "/assets/", "template", "/examples/", "/example/", "/sample", "/expected")
}
