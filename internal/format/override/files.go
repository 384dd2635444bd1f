package override

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// OwnFile is the key of a skill's own file among its Files, whatever that file is called.
const OwnFile = "SKILL.md"

// File is one version of a file. A nil File is one that does not exist.
type File struct {
	Data       []byte
	Executable bool

	// isPrivate keeps the text out of a diff.
	isPrivate bool
}

// Files is one version of a skill, by paths from its folder with forward slashes.
type Files map[string]*File

// Text returns the file with LF line ends, or false if it is binary or does not exist.
func (f *File) Text() (string, bool) {
	if f == nil {
		return "", false
	}
	return textfile.AsText(f.Data)
}

// SameContent compares two files, whatever their line ends and encodings are.
func (f *File) SameContent(other *File) bool {
	if f == nil || other == nil {
		return f == other
	}
	if bytes.Equal(f.Data, other.Data) {
		return true
	}
	text, isText := f.Text()
	otherText, isOtherText := other.Text()
	return isText && isOtherText && text == otherText
}

// Same also compares the run bits, on a system that has them.
func (f *File) Same(other *File) bool {
	return f.SameContent(other) && (f == nil || f.Executable == other.Executable || runtime.GOOS == "windows")
}

// Paths returns the paths that any of the versions has, in order.
func Paths(versions ...Files) []string {
	all := Files{}
	for _, version := range versions {
		maps.Copy(all, version)
	}
	return slices.Sorted(maps.Keys(all))
}

// Diff returns the unified difference between two versions. The labels stand before each file's path.
func Diff(fromLabel, toLabel string, from, to Files) string {
	var out strings.Builder
	for _, path := range Paths(from, to) {
		was, now := from[path], to[path]
		if was.Same(now) {
			continue
		}
		fromName, toName := fromLabel+"/"+path, toLabel+"/"+path
		wasText, wasIsText := was.Text()
		nowText, nowIsText := now.Text()
		isSmall := max(len(wasText), len(nowText)) <= textfile.MaxSize
		showsWas, showsNow := was == nil || wasIsText && !was.isPrivate, now == nil || nowIsText && !now.isPrivate
		if showsWas && showsNow && isSmall && wasText != nowText {
			out.WriteString(diff.Unified(fromName, toName, wasText, nowText))
		} else {
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", fromName, toName)
			if !was.SameContent(now) {
				fmt.Fprintf(&out, "-%s\n+%s\n", was.Summary(), now.Summary())
			}
		}
		if was != nil && now != nil && was.Executable != now.Executable {
			fmt.Fprintf(&out, "-(executable: %t)\n+(executable: %t)\n", was.Executable, now.Executable)
		}
	}
	return out.String()
}

// Summary stands for a file whose text cannot be shown.
func (f *File) Summary() string {
	if f == nil {
		return "(no such file)"
	}
	return fmt.Sprintf("(a file of %d bytes with the hash %.8s)", len(f.Data), textfile.Hash(f.Data))
}

// FilesOf reads a skill as a copy with the given name and file would have it. It leaves out the files that cannot be
// read, and those that git ignores in the original or in the copy, since a base is committed. It returns their paths.
func FilesOf(skill *model.Skill, name, copyFile string) (files Files, leftOut []string, err error) {
	own, err := AsCopy(skill, name)
	if err != nil {
		return nil, nil, err
	}
	kept, private, err := skill.Shareable()
	if err != nil {
		return nil, nil, err
	}
	for _, resource := range private {
		leftOut = append(leftOut, resource.Path)
	}
	files = Files{OwnFile: {Data: own}}
	var matcher gitignore.Matcher
	isBaseCommitted := !matcher.Ignores(BasePath(copyFile))
	for _, resource := range kept {
		inCopy := filepath.Join(filepath.Dir(copyFile), filepath.FromSlash(resource.Path))
		if resource.Refused != "" || isBaseCommitted && matcher.Ignores(inCopy) {
			leftOut = append(leftOut, resource.Path)
		} else if err := files.add(resource); err != nil {
			return nil, nil, err
		}
	}
	return files, leftOut, nil
}

// ResourcesOf reads all of a skill's resources, to compare them with those of another copy.
// Diff only names those that git ignores, or that hold credentials.
func ResourcesOf(skill *model.Skill) Files {
	kept, ignored, _ := skill.Shareable() // A folder that cannot be listed has nothing to compare.
	files := Files{}
	for i, resource := range slices.Concat(kept, ignored) {
		if files.add(resource) != nil {
			files[resource.Path] = &File{Data: []byte("(not read)\n")}
		}
		files[resource.Path].isPrivate = i >= len(kept) || paths.IsPrivate(resource.Path)
	}
	return files
}

func (files Files) add(resource model.Resource) error {
	data, err := resource.Read()
	files[resource.Path] = &File{Data: data, Executable: resource.Mode&0o100 != 0}
	return err
}

// AsCopy returns a skill's own file as it is written into a copy with the given name.
func AsCopy(skill *model.Skill, name string) ([]byte, error) {
	contents, err := skill.Contents()
	if err != nil {
		return nil, err
	}
	data := contents.Data
	if skill.FileKind().NamedByPlace {
		if data, err = asSkill(skill, contents); err != nil {
			return nil, err
		}
	}
	if name == skill.OwnName() {
		return data, nil
	}
	return withName(data, name)
}

// asSkill returns the file of a slash command with the name and the description that a skill must have.
func asSkill(command *model.Skill, contents model.Contents) ([]byte, error) {
	added := ""
	if command.Field("name") == nil {
		added += "name: " + frontmatter.Quote(command.OwnName()) + "\n"
	}
	if command.Field("description") == nil {
		added += "description: " + frontmatter.Quote(command.Description) + "\n"
	}
	text := "---\n" + added + "---\n\n" + contents.Text
	if rest, hasFrontmatter := strings.CutPrefix(contents.Text, "---\n"); hasFrontmatter {
		text = "---\n" + added + rest
	}
	if made := model.Parse(model.Source{Path: "SKILL.md"}, []byte(text)); made.Name != command.OwnName() {
		return nil, fmt.Errorf("the slash command %s calls itself %s; copy its file into .claude/commands",
			command.Name, made.Name)
	}
	return []byte(text), nil
}

// withName returns a skill's file with another name in its frontmatter.
func withName(data []byte, name string) ([]byte, error) {
	source := model.Source{Path: filepath.Join(name, "SKILL.md")}
	if field := model.Parse(source, data).Fields.Field("name"); field != nil {
		doc := textfile.Open(data)
		doc.Lines[field.Line-1].Text = "name: " + frontmatter.Quote(name)
		data = doc.Bytes()
	}
	if model.Parse(source, data).Name != name {
		return nil, errors.New("the name in the skill's frontmatter cannot be replaced; copy its folder by hand")
	}
	return data, nil
}
