package linting

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// lintFocus is the part of a project that some files belong to. The rest of the project is
// loaded too, since only there are a skill's plugin, its rivals and the skills that it calls.
type lintFocus struct {
	project *layers.Snapshot
	owners  query.Owners
	// chosen holds the paths of the skills that own the files, and those of the files that are plugins' manifests.
	chosen map[string]bool
}

// focusAround loads the layers of the request, or else the repository that holds a file.
// It returns nil for a file in no repository, unless that is a document, or may be a resource of a skill below the
// current folder.
func focusAround(file string, place paths.Place, options layers.Options) (*lintFocus, error) {
	here, _ := paths.GitRoot(place.Dir)
	top, inRepository := paths.GitRoot(filepath.Dir(file))
	_, isBelow := paths.Within(place.Dir, file)
	if inRepository && top == here || !inRepository && isBelow {
		return focusIn(options)
	}
	// The documents of the home folder belong to the layers of the request, even if that folder is a repository.
	if _, inHome := paths.Within(options.Home, file); inHome && filepath.Base(file) != "SKILL.md" {
		if focus, err := focusIn(options); err != nil || focus.hasDocument(file) {
			return focus, err
		}
	}
	switch dialect, dir := layers.DocumentAt(file); {
	case inRepository:
		options.Path = top
	case dialect != "" && paths.Exists(file):
		options.Path = dir
	default:
		return nil, nil
	}
	return focusIn(options)
}

func (f *lintFocus) hasDocument(file string) bool {
	if f == nil {
		return false
	}
	_, isDocument := query.DocumentAt(f.project, file)
	return isDocument
}

func focusIn(options layers.Options) (*lintFocus, error) {
	project, err := layers.Load(options)
	if err != nil {
		return nil, err
	}
	return &lintFocus{project: project, owners: query.OwnersIn(project), chosen: map[string]bool{}}, nil
}

// take chooses the skills that own a file, and reports whether the project has any use for that file.
// Nearest is the file of the skill that lies closest to it on disk, or "".
func (f *lintFocus) take(file, nearest string) bool {
	if f == nil {
		return false
	}
	if plugin.IsManifestName(filepath.Base(file)) && paths.Exists(file) {
		f.chosen[file] = true
	}
	for _, skill := range slices.Concat(f.owners.Of(file), f.owners.Of(paths.Real(file))) {
		// A skill that the project does not list, such as a fixture, may lie in the folder of one that it does.
		_, isCloser := paths.Within(paths.Real(filepath.Dir(nearest)), skill.Dir())
		if skill.Kind != model.FromPlugin && (nearest == "" || isCloser || skill.Path == nearest) {
			f.chosen[skill.Path], f.chosen[file] = true, true
		}
	}
	return f.chosen[file]
}

// holds reports whether a file was chosen, or belongs to a skill that was.
func (f *lintFocus) holds(file string) bool {
	isChosen := func(skill *model.Skill) bool { return f.chosen[skill.Path] }
	return f.chosen[file] || slices.ContainsFunc(f.owners.Of(file), isChosen)
}

// setsAside reports whether a skill is one of the project's test fixtures.
func (f *lintFocus) setsAside(skillFile string) bool {
	return f != nil && slices.Contains(f.project.SetAside(), skillFile)
}

// nearestSkillFile returns the file itself if it is a skill, or else the SKILL.md whose folder holds it, or "".
func nearestSkillFile(file string) string {
	dialect := model.DialectOf(filepath.Base(file))
	if dialect != "" && dialect != model.Flat && paths.Exists(file) {
		return file
	}
	top, inRepository := paths.GitRoot(filepath.Dir(file))
	// Only the project knows whether a skill at its top owns that folder.
	if above := query.SkillFileAbove(tree.Tree{}, file); above != "" && (!inRepository || filepath.Dir(above) != top) {
		return above
	}
	if dialect == model.Flat && isFlatSkill(file, inRepository) {
		return file
	}
	return ""
}

// isFlatSkill is strict in a repository, where subagents and the pages of a website have frontmatter too.
func isFlatSkill(file string, inRepository bool) bool {
	data, _ := textfile.Read(file) // a file that cannot be read is no skill
	skill := model.ParseHeader(model.Source{Path: file}, data)
	if !inRepository || !skill.IsSkill() {
		return skill.IsSkill()
	}
	document, _ := layers.DocumentAt(file)
	isStyle := filepath.Base(filepath.Dir(file)) == "output-styles"
	isOfAnotherKind := document != "" || isStyle || strings.HasSuffix(file, ".agent.md")
	return skill.Field("name") != nil && skill.Field("description") != nil && !isOfAnotherKind
}

// isManifestFile tells a manifest of skillbench from the other YAML files of a repository.
func isManifestFile(file string) bool {
	extension := filepath.Ext(file)
	switch {
	case !strings.EqualFold(extension, ".yaml") && !strings.EqualFold(extension, ".yml") || !paths.Exists(file):
		return false
	case filepath.Base(file) == layers.ManifestName, paths.IsDir(strings.TrimSuffix(file, extension) + ".skills"):
		return true
	case nearestSkillFile(file) != "":
		return false
	}
	text := textfile.TextOf(file)
	fields, invalid := frontmatter.ParseYAML(text, 1)
	if invalid != nil {
		return strings.Contains("\n"+text, "\nskills:")
	}
	return fields.Get("skills") != nil || fields.Get("extensions").Get("skillbench") != nil
}

// sortTargets gives each file to the focus or ignores it, and returns the paths that are to be loaded on their own.
func (scope *lintScope) sortTargets(targets []string, options layers.Options) (alone []string, err error) {
	place := paths.Place{Dir: options.Dir, Home: options.Home}
	for _, target := range targets {
		file := place.Abs(target)
		if paths.IsDir(file) || isManifestFile(file) || isMistyped(file) {
			alone = append(alone, target)
			continue
		}
		if scope.focus == nil {
			if scope.focus, err = focusAround(file, place, options); err != nil {
				return nil, err
			}
		}
		switch nearest := nearestSkillFile(file); {
		case scope.focus.hasDocument(file):
			scope.focus.take(file, "")
		case scope.focus.take(file, nearest), slices.Contains(alone, nearest):
		case nearest != "" && (len(targets) == 1 || !scope.focus.setsAside(nearest)):
			alone = append(alone, nearest)
		default:
			scope.ignored = append(scope.ignored, target)
		}
	}
	switch {
	case scope.focus == nil && alone == nil:
		return targets, nil // loading them says why they are no skills
	case scope.focus != nil && len(scope.focus.chosen) == 0 && alone != nil:
		scope.focus = nil
	}
	return alone, nil
}

// isMistyped is true for a path that does not exist, unless it may be a deleted file of a skill or a repository.
func isMistyped(path string) bool {
	if paths.Exists(path) {
		return false
	}
	_, inRepository := paths.UpToGitRoot(path)
	isInFolder := paths.IsDir(filepath.Dir(path)) && nearestSkillFile(path) != ""
	return !isInFolder && (filepath.Ext(path) == "" || !inRepository && nearestSkillFile(path) == "")
}
