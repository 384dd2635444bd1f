package evals

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/evalfile"
	"skillbench/model"
	"skillbench/preview"
)

// longestFile is how many bytes of a file a model gets.
const longestFile = 200_000

// files is all that a model can read, by path. It is read before the run and never from the disk again, so a path of
// the model's reaches nothing else, and an edit during the run changes no result.
type files map[string]string

// resourcesOf leaves out the skill's evals, which would give the answers away, files that hold credentials, and those
// that git ignores.
func resourcesOf(skill *model.Skill) (files, error) {
	resources, _, err := skill.Shareable()
	if err != nil {
		return nil, err
	}
	found := files{}
	for _, resource := range resources {
		if resource.Refused != "" || isHidden(resource.Path) {
			continue
		}
		target, isInside := paths.Within(skill.Dir(), paths.Real(resource.File()))
		if isInside && isHidden(filepath.ToSlash(target)) {
			continue
		}
		if found[resource.Path], err = contentOf(resource); err != nil {
			found[resource.Path] = "[This file cannot be read.]"
		}
		if err := preview.GuardResource(skill, resource.Path, []byte(found[resource.Path])); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func isHidden(relative string) bool {
	return evalfile.IsForTesting(relative) || paths.IsPrivate(relative)
}

func inputsOf(c evalfile.Eval) (files, error) {
	found := files{}
	for _, file := range c.Inputs {
		text, err := contentOf(file.Resource)
		if err != nil {
			return nil, fmt.Errorf("the file %q cannot be read: %w", file.Name, textfile.Cause(err))
		}
		found[file.Name] = text
	}
	return found, nil
}

func contentOf(resource model.Resource) (string, error) {
	data, err := resource.Read()
	text, isText := textfile.AsText(data)
	switch {
	case !isText:
		return fmt.Sprintf("[This file has %d bytes and is not text.]", len(data)), err
	case len(text) > longestFile:
		const note = "\n[The file is cut here, after %d of its %d bytes.]"
		return strings.ToValidUTF8(text[:longestFile], "") + fmt.Sprintf(note, longestFile, len(text)), err
	}
	return text, err
}

func (f files) hash() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name, f[name])
	}
	return keyOf(parts...)
}

// read returns a file's text, or the paths below a folder.
func (f files) read(asked string) (string, error) {
	name := path.Clean(strings.ReplaceAll(asked, `\`, "/"))
	if text, isFile := f[name]; isFile {
		return text, nil
	}
	var below []string
	for _, known := range slices.Sorted(maps.Keys(f)) {
		if name == "." || strings.HasPrefix(known, name+"/") {
			below = append(below, known)
		}
	}
	if below == nil {
		return "", fmt.Errorf("there is no file %q; the path . lists those that there are", asked)
	}
	return strings.Join(below, "\n"), nil
}
