package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/toolset"
	"skillbench/internal/format/query"
	"skillbench/internal/format/template"
	"skillbench/model"
	"skillbench/preview"
)

const maxToolReply = 64 << 10

// sources are the files that the built-in tools see: the skill's own, then the workspace's.
// Hidden files, credentials and private folders are left out, since what is read goes to a model.
type sources struct {
	skill   *model.Skill
	root    string
	private []string
	// ignored, if set, also leaves out what git ignores inside a skill.
	ignored *ignoredFiles
}

func sourcesOf(m *member) sources {
	s := sources{skill: m.skill}
	if !m.box.Blind {
		s.root = m.box.Workspace
	}
	for _, dir := range m.box.Private {
		if _, inside := paths.Within(s.root, paths.Real(dir)); inside {
			s.private = append(s.private, paths.Real(dir))
		}
	}
	return s
}

// visible judges a name by where it really leads, and returns that place as a path from the root.
// The place is then opened through an os.Root, so that a link which changes meanwhile cannot lead outside.
func (s sources) visible(name string) (place string, ok bool) {
	real := paths.Real(filepath.Join(s.root, name))
	place, inside := paths.Within(s.root, real)
	place = filepath.ToSlash(place)
	holdsIt := func(dir string) bool {
		_, holds := paths.Within(dir, real)
		return holds
	}
	return place, inside && !isHidden(place) && !paths.IsPrivate(place) && !slices.ContainsFunc(s.private, holdsIt)
}

func isHidden(place string) bool {
	holdsSkills := strings.HasPrefix(place, ".claude/skills") || strings.HasPrefix(place, ".agents/skills")
	return place != "." && strings.Contains("/"+place, "/.") && !holdsSkills
}

// read withholds a file that the skill's guardrails forbid, by whichever path the model asks for it.
func (s sources) read(name string) ([]byte, error) {
	data, err := s.readUnguarded(name)
	if err != nil || s.skill == nil {
		return data, err
	}
	if withheld := preview.GuardResource(s.skill, name, data); withheld != nil {
		return nil, withheld
	}
	return data, nil
}

func (s sources) readUnguarded(name string) ([]byte, error) {
	const ignored = "%s is refused: git ignores it, so no model gets it"
	if s.skill != nil && !paths.IsPrivate(name) {
		if data, err := s.skill.ReadResource(name); err == nil {
			if s.ignored.has(s.skill, filepath.Join(s.skill.Dir(), name), name) {
				return nil, fmt.Errorf(ignored, name)
			}
			return data, nil
		}
	}
	place, ok := s.visible(name)
	if !ok || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%s is refused: it is hidden, or outside the skill and the workspace", name)
	}
	if s.ignored.hasInWorkspace(filepath.Join(s.root, place), name) {
		return nil, fmt.Errorf(ignored, name)
	}
	data, err := readWithin(s.root, place)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.Cause(err))
	}
	return data, nil
}

func readWithin(dir, place string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(place); err == nil && !info.Mode().IsRegular() { // Opening a pipe would block.
		return nil, textfile.ErrNotRegular
	}
	file, err := root.Open(place)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textfile.ReadAll(file)
}

// each visits the files at or below a path, until visit has had enough.
func (s sources) each(ctx context.Context, below string, visit func(name string) (more bool)) error {
	if !filepath.IsLocal(below) {
		return fmt.Errorf("%s is refused: it is outside the skill and the workspace", below)
	}
	resources, _ := s.skill.Resources() // The workspace is still worth a look.
	for _, r := range resources {
		_, isBelow := paths.Within(below, r.Path)
		isShown := (isBelow || below == ".") && r.Refused == "" && !paths.IsPrivate(r.Path)
		if isShown && !s.ignored.has(s.skill, r.File(), r.Path) && !visit(r.Path) {
			return nil
		}
	}
	start, ok := s.visible(below)
	if s.root == "" || !ok {
		return nil
	}
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), start, func(place string, entry fs.DirEntry, err error) error {
		rest, _ := filepath.Rel(start, place) // Both are relative, so this cannot fail.
		// A folder that is a link keeps the name that was asked for.
		name := path.Join(below, filepath.ToSlash(rest))
		_, ok := s.visible(name)
		switch {
		case err != nil:
		case entry.IsDir() && (!ok || paths.IsSkipped(path.Base(name))):
			return fs.SkipDir
		case !ok || entry.IsDir() || s.ignored.hasInWorkspace(filepath.Join(s.root, place), name):
		case !visit(name):
			return fs.SkipAll
		}
		return context.Cause(ctx)
	})
}

// call answers one of the built-in tools.
func (s sources) call(ctx context.Context, name string, arguments template.Scope) (string, error) {
	target := path.Clean(template.Plain(arguments["path"]))
	var reply strings.Builder
	add := func(line string) bool {
		if reply.Len() < maxToolReply {
			fmt.Fprintf(&reply, "%.*s\n", maxToolReply, line)
		}
		return reply.Len() < maxToolReply
	}
	var err error
	more := "narrow the path or the pattern"
	switch name {
	case toolset.List:
		err = s.each(ctx, target, add)
	case toolset.Read:
		var data []byte
		data, err = s.read(target)
		if bytes.IndexByte(data, 0) >= 0 {
			err = errors.New(target + " is not text")
		}
		start, _ := strconv.Atoi(template.Plain(arguments["start_line"])) // Without one, the file is read whole.
		for i, line := range strings.Split(textfile.Repair(string(data)), "\n") {
			if i+1 >= start && !add(line) {
				more = fmt.Sprint("go on with start_line ", i+2)
				break
			}
		}
	default:
		var pattern *regexp.Regexp
		if pattern, err = regexp.Compile(template.Plain(arguments["pattern"])); err != nil {
			break
		}
		err = s.each(ctx, target, func(file string) bool {
			data, _ := s.read(file) // What cannot be read has no match.
			isText := bytes.IndexByte(data, 0) < 0
			for i, line := range bytes.Split(data, []byte("\n")) {
				if isText && pattern.Match(line) && !add(fmt.Sprintf("%s:%d: %.300s", file, i+1, line)) {
					return false
				}
			}
			return true
		})
	}
	if reply.Len() >= maxToolReply {
		reply.WriteString("[cut at 64 KiB; " + more + "]")
	}
	if err != nil {
		return "", err
	}
	return cmp.Or(strings.TrimSuffix(reply.String(), "\n"), "Nothing was found."), nil
}

// ignoredFiles tells which files git ignores inside a skill. It serves one call of a tool.
type ignoredFiles struct {
	owners func() query.Owners
	// bySkill has the real paths of each skill's ignored files, by the skill's path.
	bySkill map[string]map[string]bool
	// met are the names that were asked about and are ignored.
	met []string
}

// has reports whether git ignores a file of a skill. The name is the one that the model knows the file by.
func (f *ignoredFiles) has(skill *model.Skill, file, name string) bool {
	if f == nil {
		return false
	}
	files, isKnown := f.bySkill[skill.Path]
	if !isKnown {
		files = map[string]bool{}
		_, private, _ := skill.Shareable() // What cannot be listed cannot be read either.
		for _, resource := range private {
			files[paths.Real(resource.File())] = true
		}
		f.bySkill[skill.Path] = files
	}
	if len(files) == 0 || !files[paths.Real(file)] {
		return false
	}
	f.met = addOnce(f.met, name)
	return true
}

// hasInWorkspace is has for a file that may belong to any skill.
func (f *ignoredFiles) hasInWorkspace(file, name string) bool {
	if f == nil {
		return false
	}
	file = paths.Real(file)
	for _, owner := range f.owners().Of(file) {
		if f.has(owner, file, name) {
			return true
		}
	}
	// The snapshot lacks the skills of folders that it does not search.
	for _, dir := range paths.Ancestors(filepath.Dir(file)) {
		if own := filepath.Join(dir, "SKILL.md"); paths.Exists(own) {
			return f.has(model.Parse(model.Source{Path: own}, nil), file, name)
		}
	}
	return false
}
