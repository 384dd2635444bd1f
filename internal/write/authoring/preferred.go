package authoring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/layers"
	"skillbench/model"
)

// NoPlaceError says that an agent would prefer a copy in none of the project's folders.
type NoPlaceError struct {
	Agent *survey.Profile
	// Winner is the file that the agent loads today, if it loads one.
	Winner string
	// CanEdit is set if an edit of Winner would last.
	CanEdit bool

	message string
}

func (e NoPlaceError) Error() string { return e.message }

// PlanOverrideFor finds a place in the project at which an agent prefers a copy of a skill. The copy takes the given
// name, or keeps its own for "". It writes nothing, and fails with a NoPlaceError if there is no such place.
func PlanOverrideFor(s *layers.Snapshot, skill *model.Skill, name string, seen *survey.View) (Overriding, error) {
	if name == "" {
		name = skill.OwnName()
	} else if !model.WellFormedName(name) {
		return Overriding{}, fmt.Errorf("%q is no name for a skill; use lower-case letters, digits and hyphens", name)
	}
	if skill.IsProtocol() { // A protocol is no skill for an agent.
		return PlanOverride(s, skill, seen.Env.Getenv)
	}
	if err := checkOutside(s, skill); err != nil && name == skill.OwnName() {
		return Overriding{}, err
	}
	env := seen.Env
	env.Installation = nil // The copy must load where it lies.
	var refusal error
	for _, root := range projectFoldersOf(s, seen) {
		plan, err := planCopy(s, skill, name, root, env)
		if err == nil && slices.Contains(plan.loadedBy, seen.Profile) {
			plan.meantFor, plan.MissesUsers = seen.Profile, false
			return plan, nil
		}
		if refusal == nil {
			refusal = err
		}
	}
	loaded := seen.CopyFor(skill)
	if refusal != nil && (loaded == nil || name != skill.OwnName()) {
		return Overriding{}, refusal
	}
	noPlace := NoPlaceError{Agent: seen.Profile}
	noPlace.message = fmt.Sprintf("a copy named %s would not win in %s, whichever folder of the project holds it",
		name, seen.Profile.Name)
	if loaded != nil {
		noPlace.Winner, noPlace.CanEdit = skill.Path, skill.Writable()
		noPlace.message += fmt.Sprintf("; the agent would go on loading the %s copy, %s",
			loaded.Origin, env.Short(loaded.Path))
	}
	return Overriding{}, noPlace
}

// ProjectFolderFor is ProjectFolder, unless an agent reads only another of the project's folders.
func ProjectFolderFor(s *layers.Snapshot, seen *survey.View) (layers.Root, error) {
	usual, err := ProjectFolder(s)
	if folders := projectFoldersOf(s, seen); len(folders) > 0 && folders[0] != usual.Path {
		return layers.Root{Layer: layers.Project, Path: folders[0]}, nil
	}
	return usual, err
}

// projectFoldersOf returns the folders of skills that an agent reads in the project, those of the layers first.
func projectFoldersOf(s *layers.Snapshot, seen *survey.View) []string {
	var folders []string
	usual, _ := ProjectFolder(s) // Without one, the agent's own folders serve.
	for _, root := range append([]layers.Root{usual}, Folders(s, layers.Project)...) {
		if slices.Contains(seen.Roots, root.Path) && !slices.Contains(folders, root.Path) {
			folders = append(folders, root.Path)
		}
	}
	for _, root := range seen.Roots {
		below, inside := paths.Within(seen.Env.Dir, root)
		isOwn := inside && strings.Count(filepath.ToSlash(below), "/") == 1 && seen.Env.Dir != seen.Env.Home
		if isOwn && filepath.Base(root) == "skills" && !slices.Contains(folders, root) {
			folders = append(folders, root)
		}
	}
	return folders
}
