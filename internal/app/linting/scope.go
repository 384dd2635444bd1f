package linting

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// lintScope is what one lint reads, and the manifest that grades its findings.
type lintScope struct {
	snapshots []*layers.Snapshot
	manifest  *layers.Manifest
	skipPacks bool
	// targets are the paths that the user named.
	targets []string
	// focus is set if files were named. Its project is then the last of the snapshots, and is linted only in part.
	focus *lintFocus
	// ignored are the files that were named and that belong to no skill.
	ignored []string
}

// loadLintScope loads each folder on its own, and the project around the files. With no path, it loads the layers.
func loadLintScope(targets []string, request Request) (lintScope, error) {
	scope := lintScope{skipPacks: request.SkipPacks, targets: targets}
	if len(targets) == 0 {
		s, err := layers.Load(request.Layers)
		if err != nil {
			return scope, err
		}
		request.Maskings.Note(s)
		scope.snapshots = []*layers.Snapshot{s}
		scope.manifest = s.Manifest()
		return scope, nil
	}
	alone, err := scope.sortTargets(targets, request.Layers)
	if err != nil {
		return scope, err
	}
	for _, target := range alone {
		s, err := layers.Load(layers.Options{
			Path:      target,
			Dir:       request.Layers.Dir,
			Home:      request.Layers.Home,
			NoBundled: request.Layers.NoBundled,
			All:       request.Layers.All,
			Getenv:    request.Layers.Getenv,
		})
		if err != nil {
			return scope, err
		}
		if len(query.Skills(s))+len(s.Documents()) == 0 && len(s.LayerDiagnostics()) == 0 && s.Manifest() == nil {
			cause := fmt.Sprintf("there is no skill at %s; a skill is a folder with a SKILL.md", target)
			return scope, errors.New(strings.Join(append([]string{cause}, app.NotRead(s, request.Names)...), ". "))
		}
		scope.snapshots = append(scope.snapshots, s)
	}
	if scope.focus != nil {
		scope.snapshots = append(scope.snapshots, scope.focus.project)
	}
	scope.manifest, err = manifestFor(targets[0], scope.snapshots[0], request.Layers.Manifest)
	return scope, err
}

// manifestFor returns the manifest that was named, or else the one that is in force at a target.
func manifestFor(target string, loaded *layers.Snapshot, named string) (*layers.Manifest, error) {
	if named == "" && loaded.Manifest() != nil {
		return loaded.Manifest(), nil
	}
	place := query.Place(loaded)
	search := layers.Options{Dir: filepath.Dir(place.Abs(target)), Home: place.Home}
	if named != "" {
		search.Manifest = place.Abs(named)
		if _, err := os.Stat(search.Manifest); err != nil {
			return nil, fmt.Errorf("cannot open %s: %w", named, textfile.Cause(err))
		}
	}
	return layers.FindManifest(search), nil
}

// pathOf takes a word that is no path for the exact name of a skill on disk, if there is one.
func pathOf(target string, options layers.Options) string {
	if paths.Exists(target) || strings.ContainsAny(target, `/\`) {
		return target
	}
	options.Until = target
	s, err := layers.Load(options)
	if err != nil {
		return target
	}
	if skill, by := s.Lookup(target); (by == model.ByName || by == model.ByPlugin) && !skill.Bundled() {
		return skill.Path
	}
	return target
}

func (scope lintScope) skills() []*model.Skill {
	isUnwanted := func(skill *model.Skill) bool { return !scope.wants(skill) }
	return slices.DeleteFunc(query.Skills(scope.snapshots...), isUnwanted)
}

// documents returns the instruction files and the subagents that are checked.
func (scope lintScope) documents() []*model.Skill {
	var documents []*model.Skill
	seen := map[string]bool{}
	for _, s := range scope.snapshots {
		for _, document := range s.Documents() {
			if scope.wants(document.Skill) && !seen[document.Skill.Path] {
				seen[document.Skill.Path] = true
				documents = append(documents, document.Skill)
			}
		}
	}
	return documents
}

func (scope lintScope) isProjects(document *model.Skill) bool {
	return scope.layerOf(document.Path) == layers.Project
}

// files is skills, with the copies that are folded for display.
func (scope lintScope) files() []*model.Skill {
	isUnwanted := func(skill *model.Skill) bool { return !scope.wants(skill) }
	return slices.DeleteFunc(query.EverySkill(scope.snapshots...), isUnwanted)
}

// project returns the snapshot in which the other copies of the skills are looked for.
func (scope lintScope) project(options layers.Options) *layers.Snapshot {
	last := scope.snapshots[len(scope.snapshots)-1]
	if scope.focus != nil || len(scope.targets) == 0 {
		return last
	}
	place := query.Place(last)
	if around, _ := focusAround(filepath.Join(place.Abs(scope.targets[0]), "SKILL.md"), place, options); around != nil {
		return around.project
	}
	return last // If the project around a folder cannot be loaded, only the folder is repaired.
}

// mayChange reports whether a file lies in the project, or the user named it, its folder or its skill.
func (scope lintScope) mayChange(file string) bool {
	isNamed := func(target string) bool {
		named := query.Place(scope.snapshots[0]).Abs(target)
		if !paths.IsDir(named) {
			named = filepath.Dir(cmp.Or(nearestSkillFile(named), named))
		}
		return query.LiesIn(named, file)
	}
	holds := func(s *layers.Snapshot) bool { return query.InProject(s, file) }
	return slices.ContainsFunc(scope.snapshots, holds) || slices.ContainsFunc(scope.targets, isNamed)
}

func (scope lintScope) wants(skill *model.Skill) bool {
	isChosen := scope.focus == nil || scope.focus.chosen[skill.Path] || scope.isLoadedAlone(skill.Path)
	return isChosen && skill.Kind != model.FromPlugin && !scope.skips(skill.Path)
}

// wantsEntry reports whether any copy of an entry is to be read.
func (scope lintScope) wantsEntry(entry *layers.Entry) bool {
	return slices.ContainsFunc(entry.EveryCopy(), func(c layers.Copy) bool { return scope.wants(c.Skill) })
}

// whole returns the snapshots that are linted in full.
func (scope lintScope) whole() []*layers.Snapshot {
	if scope.focus == nil {
		return scope.snapshots
	}
	return scope.snapshots[:len(scope.snapshots)-1]
}

func (scope lintScope) isLoadedAlone(path string) bool {
	return slices.ContainsFunc(scope.whole(), func(s *layers.Snapshot) bool {
		_, isDocument := s.Document(path)
		return isDocument || query.Holds(s, path)
	})
}

// covers reports whether a file was linted.
func (scope lintScope) covers(path string) bool {
	return scope.isLoadedAlone(path) || scope.focus != nil && scope.focus.holds(path)
}

// hides reports whether a finding is not to be reported.
func (scope lintScope) hides(d model.Diagnostic) bool {
	return scope.skips(d.Path) || scope.isOutOfFocus(d)
}

// isOutOfFocus reports whether a finding is about none of the files that were asked about.
func (scope lintScope) isOutOfFocus(d model.Diagnostic) bool {
	isCovered := func(place model.Range) bool { return scope.covers(place.Path) }
	// An unusable manifest bears on every skill.
	isOfAll := rule.Manifest.Is(d.Rule) && d.Severity == model.Error
	return scope.focus != nil && !isOfAll && !scope.covers(d.Path) && !slices.ContainsFunc(d.Related.All(), isCovered)
}

// notes say where skills were looked for in vain, and what was left out.
func (scope lintScope) notes(foundNothing bool, names app.OptionNames) []string {
	var notes []string
	if foundNothing {
		notes = append(notes, app.NothingFound(scope.snapshots[0]))
	}
	for _, s := range scope.whole() {
		notes = append(notes, app.NotRead(s, names)...)
	}
	if len(scope.ignored) > 0 {
		first := scope.ignored[0]
		if !paths.Exists(query.Place(scope.snapshots[0]).Abs(first)) {
			first += ", which does not exist"
		}
		if others := len(scope.ignored) - 1; others > 0 {
			first += ", and " + words.Count(others, "other file")
		}
		notes = append(notes, "Ignored because no skill owns the file: "+first+".")
	}
	return notes
}

// skips reports whether packs are left out, and a path lies in one.
func (scope lintScope) skips(path string) bool {
	return scope.skipPacks && scope.layerOf(path) == layers.Pack
}

// layerOf returns the layer of the nearest folder around a path. The home folder counts as a pack.
func (scope lintScope) layerOf(path string) layers.Layer {
	var nearest layers.Root
	for _, s := range scope.snapshots {
		if document, isDocument := s.Document(path); isDocument {
			return document.Layer
		}
		roots := append(s.Roots(), layers.Root{Layer: layers.Project, Path: s.Top()})
		if s.ReadsHome() {
			roots = append(roots, layers.Root{Layer: layers.Pack, Path: s.Options().Home})
		}
		for _, root := range roots {
			inside, ok := paths.Within(root.Path, path)
			if ok && inside != "." && len(root.Path) > len(nearest.Path) {
				nearest = root
			}
		}
	}
	return nearest.Layer
}
