package unsaved

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/check/calls"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Kind says what a file is to skillbench.
type Kind int

// The kinds of file.
const (
	Unrelated Kind = iota
	// SkillFile is the own file of a skill or a command, an instruction file or a subagent.
	SkillFile
	Resource
	Manifest
	PluginManifest
)

// File is a file's place in the collection.
type File struct {
	Kind Kind
	// Path is spelt as findings spell it, which may lead through other links than the editor's path.
	Path string
	// Skill is set for a skill's own file and for a resource. It reads its files from the editor's texts.
	Skill *model.Skill
}

// IsDocument reports whether the file is an instruction file or a subagent.
func (f File) IsDocument() bool { return f.Kind == SkillFile && !f.Skill.FileKind().Listed }

// View is the collection with an editor's texts in place of their files.
type View struct {
	*Index
	// Files reads those texts, and else the disk.
	Files tree.Tree
	// Skills returns the skills whose own files the editor holds.
	Skills func() []*model.Skill
	// Resolver returns the resolver that knows those skills too.
	Resolver func() *calls.Resolver
}

// With lays texts, by real path, over the saved files.
func (x *Index) With(texts map[string][]byte) *View {
	v := &View{Index: x, Files: tree.WithTexts(x.Snapshot.Options().Dir, texts)}
	held := slices.Sorted(maps.Keys(texts))
	v.Skills = sync.OnceValue(func() []*model.Skill {
		var skills []*model.Skill
		for _, path := range held {
			if skill := v.skillAt(path); skill != nil && skill.FileKind().Listed {
				skills = append(skills, skill)
			}
		}
		return skills
	})
	v.Resolver = sync.OnceValue(func() *calls.Resolver {
		// A call leads to the winner of a name, whichever copy is being edited.
		return x.resolver().With(slices.DeleteFunc(slices.Clone(v.Skills()), x.isMasked)...)
	})
	return v
}

func (x *Index) isMasked(skill *model.Skill) bool {
	entry, c, isSaved := x.CopyAt(skill.Path)
	return isSaved && entry.Skill != c.Skill && c.Skill.OwnName() == skill.OwnName()
}

// File says what the file at an absolute path is.
func (v *View) File(path string) File {
	if skill := v.skillAt(path); skill != nil {
		return File{Kind: SkillFile, Path: skill.Path, Skill: skill}
	}
	name := filepath.Base(path)
	if manifest := v.Snapshot.Manifest(); manifest != nil && paths.Real(manifest.Path) == paths.Real(path) {
		return File{Kind: Manifest, Path: manifest.Path}
	}
	if name == layers.ManifestName {
		return File{Kind: Manifest, Path: path}
	}
	if IsManifest(path) {
		return File{Kind: PluginManifest, Path: paths.Real(path)}
	}
	if skill := v.ownerOf(path); skill != nil {
		relative, _ := paths.Within(skill.Dir(), paths.Real(path))
		resources, _ := skill.Resources() // A folder that cannot be listed shows no resource.
		for _, resource := range resources {
			if resource.Path == filepath.ToSlash(relative) {
				return File{Kind: Resource, Path: resource.File(), Skill: skill}
			}
		}
	}
	return File{Kind: Unrelated, Path: path}
}

// Read reads a skill, and from then on its files, from the editor's texts.
func (v *View) Read(source model.Source) *model.Skill {
	if source.Writable() {
		source.Kind = model.FromDisk
	}
	if !source.Bundled() {
		source.FS, source.Replaces = v.Files.Files, v.Files.Dir
	}
	skill, err := (&model.Skill{Source: source}).Load()
	if err != nil {
		return model.Unreadable(source, err)
	}
	return skill
}

// skillAt returns the skill whose own file is at path, or nil. The snapshot need not have that skill.
func (v *View) skillAt(path string) *model.Skill {
	spellings := v.spellings(path)
	if saved := v.savedAt(spellings); saved != nil {
		return v.Read(saved.Source)
	}
	source := model.Source{Path: spellings[len(spellings)-1]}
	// A document that is not saved yet is known by its place, unless it lies among a skill's files.
	if dialect, _ := layers.DocumentAt(path); dialect != "" && query.SkillFileAbove(v.Files, path) == "" {
		return v.Read(model.Source{Path: path, Document: dialect, Title: filepath.Base(path)})
	}
	source.AtRoot = slices.ContainsFunc(v.roots, func(r root) bool {
		return r.Kind == "" && r.Path == filepath.Dir(source.Path)
	})
	source.Plugin = v.pluginAround(source.Path)
	dialect := model.DialectOf(filepath.Base(path))
	if dialect == "" || dialect == model.Flat && !source.AtRoot {
		return nil
	}
	if skill := v.Read(source); skill.IsSkill() {
		return skill
	}
	return nil
}

// pluginAround returns the name of the plugin that would ship a new skill by the usual layout, or "".
func (v *View) pluginAround(path string) string {
	for _, p := range v.Snapshot.Plugins() {
		if p.Dir != "" && filepath.Dir(filepath.Dir(path)) == filepath.Join(p.Dir, "skills") {
			return p.Name
		}
	}
	return ""
}

// ownerOf returns the skill to which a resource at path would belong, or nil.
func (v *View) ownerOf(path string) *model.Skill {
	if file := query.SkillFileAbove(v.Files, paths.Real(path)); file != "" {
		return v.skillAt(file)
	}
	for _, spelling := range v.spellings(path) {
		if owners := v.Owners().Of(spelling); owners != nil {
			return v.Read(owners[0].Source)
		}
	}
	return nil
}

// IsManifest reports whether a file is skillbench's manifest or a plugin's, by its path alone.
func IsManifest(path string) bool {
	return filepath.Base(path) == layers.ManifestName || plugin.FolderOf(path) != ""
}
