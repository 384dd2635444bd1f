package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tree"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Witnesses are the agents in whose views a project is searched for surprises, such as an import that is lost.
type Witnesses struct {
	Snapshot *layers.Snapshot
	Views    []*survey.View
}

// WitnessesOf returns the agents that a project uses. Any goroutine may ask them.
func WitnessesOf(s *layers.Snapshot) Witnesses {
	used := agents.UsedBy(s)
	// The order of the profiles decides whose wording a shared finding has, so a new skill changes no fingerprint.
	isUnused := func(p *survey.Profile) bool { return !slices.Contains(used, p) }
	inOrder := slices.DeleteFunc(slices.Clone(agents.Profiles()), isUnused)
	return Witnesses{Snapshot: s, Views: agents.Skim(s, inOrder...)}
}

// Reading returns the witnesses with other files, such as an editor's texts. What they know of the skills stays.
func (w Witnesses) Reading(files tree.Tree) Witnesses {
	next := Witnesses{Snapshot: w.Snapshot}
	for _, view := range w.Views {
		reading := *view
		reading.Env.Files = files
		next.Views = append(next.Views, &reading)
	}
	return next
}

// Surprises returns the findings that are not among the known ones, ungraded. A fault that several agents meet at one
// line is reported once. An agent is also started in each folder that has instructions of its own.
func (w Witnesses) Surprises(known ...model.Diagnostic) []model.Diagnostic {
	type fault struct {
		rule, path string
		line       int
	}
	isTold := map[fault]bool{}
	tell := func(found []model.Diagnostic) {
		for _, d := range found {
			isTold[fault{rule: d.Rule, path: d.Path, line: d.Line}] = true
		}
	}
	tell(known)
	var found []model.Diagnostic
	ask := func(view survey.View, matters func(path string) bool) {
		request, _ := view.FirstRequest(survey.Ask{}) // Only a request for a subagent can fail.
		first := len(found)
		for _, d := range request.Surprises {
			if document, isDocument := w.Snapshot.Document(d.Path); isDocument {
				d.Path = document.Skill.Path
			}
			isNews := !isTold[fault{rule: d.Rule, path: d.Path, line: d.Line}] && !slices.Contains(found[first:], d)
			if isNews && matters(d.Path) {
				found = append(found, d)
			}
		}
		tell(found[first:])
	}
	for _, view := range w.Views {
		ask(*view, w.isUsersFile)
	}
	for _, dir := range w.innerFolders() {
		for _, view := range w.Views {
			inner := *view
			inner.Env.Dir, inner.Env.Installation = dir, nil
			inner.Skills, inner.Catalog = nil, survey.Catalog{} // They have no bearing on instruction files.
			ask(inner, w.isProjectsInstructions)
		}
	}
	isHidden := func(path string) bool {
		return isTold[fault{rule: string(rule.InstructionsHidden), path: path, line: 1}]
	}
	hasWarned := false // One file at the top hides all the inner ones, which is one cause.
	for i, d := range found {
		if !rule.InstructionsHidden.Is(d.Rule) {
			continue
		}
		isInner := filepath.Dir(d.Path) != w.Snapshot.Top() && w.isProjectsInstructions(d.Path)
		if w.isHiddenOnPurpose(d.Path, isHidden) || isInner && hasWarned {
			found[i].Severity = model.Info
		} else if isInner {
			hasWarned = true
		}
	}
	return found
}

// isHiddenOnPurpose reports whether a project plainly keeps a file for other agents than the one that misses it.
// Of two files that hide each other at the top, AGENTS.md gets the warning.
func (w Witnesses) isHiddenOnPurpose(path string, isHidden func(path string) bool) bool {
	const claudesOwn = "CLAUDE.md"
	hidden, isDocument := w.Snapshot.Document(path)
	if !isDocument || hidden.Layer != layers.Project {
		return false
	}
	dir := filepath.Dir(path)
	isInner := dir != w.Snapshot.Top()
	if filepath.Base(path) == claudesOwn {
		return isInner || isHidden(filepath.Join(dir, "AGENTS.md"))
	}
	contents, _ := hidden.Skill.Contents() // A file that cannot be read names no other.
	opening, _, _ := strings.Cut(contents.Body, "\n\n")
	_, hasCounterpart := w.Snapshot.Document(filepath.Join(dir, claudesOwn))
	return hasCounterpart && (isInner || strings.Contains(opening, claudesOwn))
}

// innerFolders returns the folders below the top in which people start an agent: the current one, and those with an
// instruction file.
func (w Witnesses) innerFolders() []string {
	const most = 100
	top := w.Snapshot.Top()
	dirs := []string{w.Snapshot.Options().Dir}
	for _, document := range w.Snapshot.Documents() {
		if dialect, dir := layers.DocumentAt(document.Skill.Path); dialect == model.Instructions {
			dirs = append(dirs, dir)
		}
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		inner, inside := paths.Within(top, dir)
		// Nobody works in a hidden folder, such as .codex.
		return top == "" || !inside || strings.Contains("/"+filepath.ToSlash(inner), "/.")
	})
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return dirs[:min(len(dirs), most)]
}

// isUsersFile reports whether a file belongs to what is linted, and is the user's to mend.
func (w Witnesses) isUsersFile(path string) bool {
	s := w.Snapshot
	holds := func(dir string) bool {
		_, inside := paths.Within(dir, path)
		return inside && dir != ""
	}
	isInstalled := func(root layers.Root) bool { return root.Kind == layers.InstalledPlugin && holds(root.Path) }
	if slices.ContainsFunc(s.Roots(), isInstalled) {
		return false
	}
	_, isDocument := s.Document(path)
	return isDocument || holds(s.Top()) || query.Holds(s, path) || s.ReadsHome() && holds(s.Options().Home)
}

func (w Witnesses) isProjectsInstructions(path string) bool {
	document, isDocument := w.Snapshot.Document(path)
	return isDocument && document.Layer == layers.Project && !document.Skill.FileKind().Started
}

func surprisesIn(s *layers.Snapshot) []model.Diagnostic { return WitnessesOf(s).Surprises() }

func checkSurprises(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		found = append(found, p.surprises...)
	}
	return found
}
