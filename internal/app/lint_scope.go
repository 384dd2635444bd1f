package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// lintScope is what one lint reads, and the manifest that grades its findings.
type lintScope struct {
	snapshots []*layers.Snapshot
	manifest  *layers.Manifest
	skipPacks bool
}

// loadLintScope loads each path on its own. With no path, it loads the layers.
func loadLintScope(targets []string, request LintRequest) (lintScope, error) {
	scope := lintScope{skipPacks: request.SkipPacks}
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
	for _, target := range targets {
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
		if len(query.Skills(s)) == 0 && len(s.LayerDiagnostics()) == 0 && s.Manifest() == nil {
			cause := fmt.Sprintf("there is no skill at %s; a skill is a folder with a SKILL.md", target)
			return scope, errors.New(strings.Join(append([]string{cause}, NotRead(s)...), ". "))
		}
		scope.snapshots = append(scope.snapshots, s)
	}
	var err error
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
	skipped := func(skill *model.Skill) bool { return skill.Kind == model.FromPlugin || scope.skips(skill.Path) }
	return slices.DeleteFunc(query.Skills(scope.snapshots...), skipped)
}

// skips reports whether packs are left out, and the nearest layer's folder around a path is a pack.
func (scope lintScope) skips(path string) bool {
	if !scope.skipPacks {
		return false
	}
	var nearest layers.Root
	for _, s := range scope.snapshots {
		for _, root := range s.Roots() {
			inside, ok := paths.Within(root.Path, path)
			if ok && inside != "." && len(root.Path) > len(nearest.Path) {
				nearest = root
			}
		}
	}
	return nearest.Layer == layers.Pack
}
