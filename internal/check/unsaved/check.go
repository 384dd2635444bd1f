package unsaved

import (
	"bytes"
	"io/fs"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/check/lint"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// Findings returns what lint finds in a file, less what only a comparison of all skills can show.
func (v *View) Findings(file File) []model.Diagnostic {
	var found []model.Diagnostic
	switch file.Kind {
	case SkillFile, Resource:
		found = lint.File(file.Path, file.Skill, v.Snapshot, v.Resolver())
	case Manifest:
		found = v.manifestFindings(file.Path)
	case PluginManifest:
		found = v.pluginFindings(file.Path)
	}
	// The witnesses know the skills only if a saved subagent may preload them.
	if _, isSaved := v.Snapshot.Document(file.Path); file.IsDocument() && (isSaved || !file.Skill.FileKind().Started) {
		isElsewhere := func(d model.Diagnostic) bool { return d.Path != file.Path }
		surprises := slices.DeleteFunc(v.Witnesses().Reading(v.Files).Surprises(), isElsewhere)
		found = append(found, v.Snapshot.Manifest().Grade(surprises)...)
	}
	model.SortDiagnostics(found)
	return found
}

func (v *View) revision() layers.Revision {
	return layers.Revision{Dir: v.Files.Dir, Files: v.Files.Files}
}

func (v *View) manifestFindings(path string) []model.Diagnostic {
	place := v.Snapshot.Options()
	data, _ := v.Files.Read(path) // A manifest that is gone has no faults.
	manifest := layers.FindManifest(layers.Options{
		Manifest: path, Dir: place.Dir, Home: place.Home, Revision: v.revision(),
	})
	return manifest.Grade(append(layers.CheckManifest(path, data, place.Home), lint.RuleNames(manifest)...))
}

// pluginFindings reads the plugin together with the marketplaces above it, whose entries add to its manifest.
func (v *View) pluginFindings(path string) []model.Diagnostic {
	dirs, inRepository := paths.UpToGitRoot(plugin.FolderOf(path))
	if !inRepository {
		top := slices.Index(dirs, paths.Real(v.Snapshot.Options().Dir))
		dirs = dirs[:max(top, 0)+1]
	}
	slices.Reverse(dirs)
	files := tree.Tree{Dir: v.Files.Dir, Files: unlisted{ReadLinkFS: v.Files.Files.(fs.ReadLinkFS)}}
	found := plugin.Find(files, dirs[0], dirs).Problems
	isElsewhere := func(d model.Diagnostic) bool { return d.Path != path }
	return v.Snapshot.Manifest().Grade(slices.DeleteFunc(found, isElsewhere))
}

// unlisted shows each folder as empty. A manifest's faults lie in what it names, so they can be found without a look
// at each of the plugin's skills.
type unlisted struct{ fs.ReadLinkFS }

func (unlisted) ReadDir(string) ([]fs.DirEntry, error) { return nil, nil }

// Maskings returns the findings about the other copies of a skill's name. Its work grows with the collection.
func (v *View) Maskings(skill *model.Skill) []model.Diagnostic {
	var found []model.Diagnostic
	asIfSaved := v.Snapshot.At(v.revision(), paths.Real(skill.Path))
	for _, entry := range asIfSaved.Namesakes(skill.OwnName()) {
		found = append(found, asIfSaved.Maskings(entry)...)
	}
	return slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Path != skill.Path })
}

// Repair plans the repair of a file's fixable findings. It returns false if that would change nothing.
func (v *View) Repair(file File) (lint.Repair, bool) {
	var repairs []lint.Repair
	switch file.Kind {
	case SkillFile:
		repair, _ := lint.Fix(file.Skill, v.Snapshot.Manifest(), v.Resolver())
		repairs = append(repairs, repair)
	case Resource:
		repairs = lint.FixResources(file.Skill, v.Snapshot.Manifest(), v.Resolver())
	}
	for _, repair := range repairs {
		if repair.Path == file.Path && (repair.NewPath != repair.Path || !bytes.Equal(repair.Before, repair.After)) {
			return repair, true
		}
	}
	return lint.Repair{}, false
}
