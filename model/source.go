package model

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/tree"
)

// SourceKind says what holds a skill's file.
type SourceKind string

// The kinds of source.
const (
	// FromDisk is a file of the user's own.
	FromDisk SourceKind = "disk"
	// FromProgram is a file that is embedded in a program.
	FromProgram SourceKind = "bundled"
	// FromPlugin is a file of an installed plugin, which the next update of the plugin replaces.
	FromPlugin SourceKind = "installed"
	// FromRevision is a file as it was at another time, such as at a git revision.
	FromRevision SourceKind = "revision"
)

// Source says where a skill's file is.
type Source struct {
	// Path is absolute, or "bundled:NAME" for a file of the program.
	Path string
	// Real, if set, is Path with its links followed, as it was when the file was found. It spares following them again.
	// Whoever changes Path must clear it.
	Real string
	// FS holds the file, under the name File, if it is not on disk.
	FS   fs.FS
	File string
	// AtRoot is set for a file directly in a layer's folder, unless that folder is one skill. Such a skill has only the
	// files that it links to and, if it is a SKILL.md, those in the usual folders beside it.
	AtRoot bool
	// Kind may be left empty: it then is FromProgram with an FS, and FromDisk without one.
	Kind SourceKind
	// Replaces is the folder on disk that FS stands for, in a source of the kind FromRevision.
	Replaces string
	// Plugin is the name of the plugin that ships the file, if one does.
	Plugin string
	// Command is set for the file of a slash command, to the name that its place gives it, such as "git:commit".
	Command string
	// Document is Instructions or Subagent for a file that is one. Title then is the name that its place gives it.
	Document Dialect
	Title    string
}

// Bundled reports whether the file is embedded in a program.
func (s Source) Bundled() bool { return s.Kind == FromProgram || s.Kind == "" && s.FS != nil }

// Writable reports whether the file is the user's to change.
func (s Source) Writable() bool { return s.Kind == FromDisk || s.Kind == "" && s.FS == nil }

// embeddedDir is where the files of a program seem to lie, so that they are read like any folder.
// It must not end in a colon, after which filepath.Join on Windows puts no separator.
var embeddedDir, _ = filepath.Abs("/:bundled") // it fails only on a system with no current drive

// files returns the view in which the skill's file lies, and the file's path there.
func (s Source) files() (view tree.Tree, file string) {
	if s.Bundled() {
		return tree.Tree{Dir: embeddedDir, Files: s.FS}, filepath.Join(embeddedDir, filepath.FromSlash(s.File))
	}
	return tree.Tree{Dir: s.Replaces, Files: s.FS}, s.Path
}

// Beside reports whether anything lies at a path from the skill's folder, which may lead out of that folder.
// For a skill that is reached through a link, both of its folders count.
func (s Source) Beside(relative string) bool {
	view, file := s.files()
	real := s.realFile()
	return view.Exists(filepath.Join(filepath.Dir(real), relative)) ||
		real != file && view.Exists(filepath.Join(filepath.Dir(file), relative))
}

// realFile follows the links in the file's path. A file that is gone keeps its path.
func (s Source) realFile() string {
	view, file := s.files()
	if s.Real != "" && !s.Bundled() {
		return s.Real
	}
	if real, err := view.Resolve(file); err == nil {
		return real
	}
	return file
}

func (s Source) location() string {
	if s.Bundled() {
		return filepath.FromSlash(s.File)
	}
	return s.Path
}

// FileName returns the name of the skill's file.
func (s Source) FileName() string { return filepath.Base(s.location()) }

// dialect returns what the file's name and place say that it holds.
func (s Source) dialect() Dialect {
	if s.Command != "" {
		return Command
	}
	return cmp.Or(s.Document, DialectOf(s.FileName()))
}

// Folder returns the name that the file's place gives the skill: its folder's
// for SKILL.md and the like, otherwise the file's own without its endings.
func (s Source) Folder() string {
	if placed := cmp.Or(s.Command, s.Title); placed != "" {
		return placed
	}
	name := s.FileName()
	if namedByFolder(name) {
		return filepath.Base(filepath.Dir(s.location()))
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	if inner := strings.ToLower(filepath.Ext(stem)); inner == ".skill" || inner == ".claw" {
		return stem[:len(stem)-len(inner)]
	}
	return stem
}

// OwnName returns the name that the skill's file gives it, without its plugin's.
func (s *Skill) OwnName() string {
	if s.qualified {
		return s.Name[len(s.Plugin)+1:]
	}
	return s.Name
}

// FullName returns PLUGIN:NAME for a skill that a plugin ships, and else the name.
func (s *Skill) FullName() string {
	if s.Plugin == "" || s.qualified {
		return s.Name
	}
	return s.Plugin + ":" + s.Name
}

// Qualified returns the skill with its FullName as its Name.
func (s *Skill) Qualified() *Skill {
	renamed := *s
	renamed.Name, renamed.qualified = s.FullName(), s.Plugin != ""
	return &renamed
}

// readCommand reads a slash command. Its place names it, and its first line describes it if no key does.
func (s *Skill) readCommand(text string) Contents {
	doc := frontmatter.Parse(text)
	s.Fields, s.Name = doc.Fields, s.Command
	isMissing := func(problem frontmatter.Problem) bool { return problem.Fault == frontmatter.Missing }
	s.reportProblems(slices.DeleteFunc(doc.Problems, isMissing))
	if field := s.Field("description"); field != nil {
		s.Description = s.readText(doc, field)
	}
	// Only Claude Code reads commands, and it runs one whose frontmatter is faulty.
	for i := range s.Diagnostics {
		if s.Diagnostics[i].Severity == Error {
			s.Diagnostics[i].Severity = Warning
		}
	}
	s.Tools = readTools(s)
	body, blankLines := frontmatter.TrimBody(text[doc.BodyOffset:])
	if s.Description == "" {
		firstLine, _, _ := strings.Cut(body, "\n")
		s.Description = strings.Clone(strings.TrimSpace(strings.TrimLeft(firstLine, "#")))
	}
	return Contents{Body: body, BodyLine: doc.BodyLine + blankLines}
}
