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
	"skillbench/internal/format/template"
	"skillbench/internal/format/toolset"
	"skillbench/model"
)

const maxToolReply = 64 << 10

// sources are the files that the built-in tools see: the skill's own, then the workspace's.
// Hidden files, credentials and private folders are left out, since what is read goes to a model.
type sources struct {
	skill   *model.Skill
	root    string
	private []string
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

// visible judges a name by where it really leads.
func (s sources) visible(name string) (real string, ok bool) {
	real = paths.Real(filepath.Join(s.root, name))
	relative, inside := paths.Within(s.root, real)
	relative = "/" + filepath.ToSlash(relative)
	hidden := relative != "/." && strings.Contains(relative, "/.") && !strings.HasPrefix(relative, "/.claude/skills") && !strings.HasPrefix(relative, "/.agents/skills")
	return real, inside && !hidden && !paths.IsPrivate(relative[1:]) && !slices.ContainsFunc(s.private, func(dir string) bool { _, in := paths.Within(dir, real); return in })
}

func (s sources) read(name string) ([]byte, error) {
	if s.skill != nil && !paths.IsPrivate(name) {
		if data, err := s.skill.ReadResource(name); err == nil {
			return data, nil
		}
	}
	real, ok := s.visible(name)
	if !ok || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%s is refused: it is hidden, or outside the skill and the workspace", name)
	}
	data, err := textfile.Read(real)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.Cause(err))
	}
	return data, nil
}

// each visits the files at or below a path, until visit has had enough.
func (s sources) each(ctx context.Context, below string, visit func(name string) (more bool)) error {
	if !filepath.IsLocal(below) {
		return fmt.Errorf("%s is refused: it is outside the skill and the workspace", below)
	}
	resources, _ := s.skill.Resources() // the workspace is still worth a look
	for _, r := range resources {
		if _, in := paths.Within(below, r.Path); (in || below == ".") && r.Refused == "" && !paths.IsPrivate(r.Path) && !visit(r.Path) {
			return nil
		}
	}
	if s.root == "" {
		return nil
	}
	return fs.WalkDir(os.DirFS(s.root), below, func(name string, entry fs.DirEntry, err error) error {
		_, ok := s.visible(name)
		switch {
		case err != nil:
		case entry.IsDir() && (!ok || paths.IsSkipped(entry.Name())):
			return fs.SkipDir
		case ok && !entry.IsDir() && !visit(name):
			return fs.SkipAll
		}
		return context.Cause(ctx)
	})
}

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
		start, _ := strconv.Atoi(template.Plain(arguments["start_line"])) // none is the start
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
			data, _ := s.read(file) // what cannot be read has no match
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
