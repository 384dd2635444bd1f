package survey

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// SkillFile is the name that a skill's file must have.
const SkillFile = "SKILL.md"

// Reach is how an agent searches one of its folders.
type Reach struct {
	Depth int
	// RootFile loads a SKILL.md that lies directly in the folder, and Loose loads any *.md there.
	RootFile, Loose bool
	// Nested goes on below a SKILL.md.
	Nested bool
	// Hidden enters hidden folders, Dependencies enters node_modules, and FileLinks follows links to files.
	Hidden, Dependencies, FileLinks bool
	// IgnoreFiles obeys .gitignore and its like.
	IgnoreFiles bool
	// Order sorts the names in a folder, which are in byte order otherwise.
	Order func(a, b string) int
}

// LocaleOrder returns a comparison like JavaScript's localeCompare. It is not safe for concurrent use.
func LocaleOrder() func(a, b string) int { return collate.New(language.Und).CompareString }

// AddRoot records a folder that the agent looks at, and reports whether the folder is new.
func (v *View) AddRoot(root string) bool {
	if slices.Contains(v.Roots, root) {
		return false
	}
	v.Roots = append(v.Roots, root)
	return true
}

// Search returns the copies that the agent loads from a folder. It also comes
// across the files that the agent passes over, and notes why.
func (v *View) Search(scope Scope, root string, reach Reach) []*Copy {
	if !v.AddRoot(root) {
		return nil
	}
	w := walker{shared: v.shared, files: v.Env.Files, reach: reach, scope: scope, root: root}
	w.walk(folder{path: filepath.Clean(root), realPath: w.files.Real(root)})
	return v.Read(w.found)
}

// Read parses the copies, adds them to the view's files, and returns those that are not dropped.
func (v *View) Read(found []*Copy) []*Copy {
	work.Each(len(found), func(disk *textfile.Scanner, i int) {
		c := found[i]
		data, err := c.scan(v.Env.Files, disk)
		switch {
		case err != nil:
			c.Name = c.Folder()
			c.Drop(0, "the file cannot be read: "+textfile.Cause(err).Error())
		case c.IsDropped():
			c.Name = model.ParseHeader(model.Source{Path: c.Path}, data).Name
		default:
			v.inspect(c, data)
		}
	})
	v.Files = append(v.Files, found...)
	return slices.DeleteFunc(slices.Clone(found), (*Copy).IsDropped)
}

// scan is read, through a buffer that the next call reuses.
func (c *Copy) scan(files tree.Tree, disk *textfile.Scanner) ([]byte, error) {
	if !c.isRegular {
		return c.read(files)
	}
	data, _, err := files.Scan(disk, c.Real)
	return data, err
}

type walker struct {
	shared *shared
	files  tree.Tree
	reach  Reach
	scope  Scope
	root   string
	found  []*Copy
	// above holds the real paths of the folders that lead here, to end a loop of links.
	above   []string
	visited int
}

// folder is one step of a walk.
type folder struct {
	path, realPath string
	depth          int
	// passedOver says why the agent does not look here. It is empty if the agent does.
	passedOver string
	ignores    *gitignore.Rules
}

// child returns the two paths of an entry in the folder. They share their memory if they are equal.
func (f folder) child(name string) (path, realPath string) {
	path = paths.Child(f.path, name)
	if f.path == f.realPath {
		return path, path
	}
	return path, paths.Child(f.realPath, name)
}

func (w *walker) walk(dir folder) {
	const deepestPassedOver, mostFolders = 10, 200_000
	w.visited++
	tooDeep := dir.depth > paths.MaxDepth || dir.passedOver != "" && dir.depth > deepestPassedOver
	if tooDeep || w.visited > mostFolders || slices.Contains(w.above, dir.realPath) {
		return
	}
	w.above = append(w.above, dir.realPath)
	defer func() { w.above = w.above[:len(w.above)-1] }()
	entries := w.shared.listing(w.files, dir.realPath)
	if dir.depth == 0 {
		w.shared.listAhead(w.files, dir.realPath, entries)
	}
	if w.reach.Order != nil {
		slices.SortStableFunc(entries, func(a, b textfile.Entry) int { return w.reach.Order(a.Name, b.Name) })
	}
	if w.reach.IgnoreFiles {
		dir.ignores = w.withIgnoreFiles(dir.ignores, dir.path, entries)
	}
	rest := dir
	for _, entry := range entries {
		if !isSkillFile(entry) || entry.Type.IsDir() {
			continue
		}
		c := w.addFile(dir, entry)
		if !c.IsDropped() && !w.reach.Nested && w.reach.Depth > 1 {
			rest.passedOver = "it lies inside another skill's folder, " + dir.path
		}
	}
	for _, entry := range entries {
		w.visit(rest, entry)
	}
}

// visit enters a subfolder, or adds a loose file.
func (w *walker) visit(dir folder, entry textfile.Entry) {
	if entry.Type.IsRegular() && dir.depth > 0 {
		return
	}
	below := folder{depth: dir.depth + 1, ignores: dir.ignores}
	below.path, below.realPath = dir.child(entry.Name)
	if entry.Type == fs.ModeSymlink && w.files.IsDir(below.path) {
		below.realPath = w.files.Real(below.path)
	} else if !entry.Type.IsDir() {
		if dir.depth == 0 && !isSkillFile(entry) && w.holdsSkill(below.path) {
			w.addFile(dir, entry)
		}
		return
	}
	below.passedOver = dir.passedOver
	if below.passedOver == "" {
		below.passedOver = w.reasonToPassOver(below)
	}
	inDependency := strings.Contains(dir.path, "node_modules"+string(os.PathSeparator))
	if entry.Name != ".git" && (below.passedOver == "" || !inDependency) {
		w.walk(below)
	}
}

func isSkillFile(entry textfile.Entry) bool { return strings.EqualFold(entry.Name, SkillFile) }

func (w *walker) holdsSkill(path string) bool {
	if model.DialectOf(filepath.Base(path)) == "" {
		return false
	}
	data, _ := w.files.Read(path)
	header := model.ParseHeader(model.Source{Path: path}, data)
	// The protocol is not meant for agents, so it is no fault that one passes it over.
	return header.IsSkill() && (w.reach.Loose || !header.IsProtocol())
}

func (w *walker) reasonToPassOver(dir folder) string {
	name := filepath.Base(dir.path)
	switch {
	case dir.depth > w.reach.Depth:
		return fmt.Sprintf("it lies too deep: the agent looks only to a depth of %d below %s", w.reach.Depth, w.root)
	case name[0] == '.' && !w.reach.Hidden:
		return "it lies in the hidden folder " + name
	case name == "node_modules" && !w.reach.Dependencies:
		return "it lies in node_modules"
	}
	return w.reasonToIgnore(dir.ignores, dir.path, true)
}

// addFile adds a file's copy, which is dropped if the agent does not take the file for a skill.
func (w *walker) addFile(dir folder, entry textfile.Entry) *Copy {
	path, realPath := dir.child(entry.Name)
	c := NewCopy(Origin{Scope: w.scope}, w.root, path, realPath)
	c.isRegular = entry.Type.IsRegular()
	if entry.Type == fs.ModeSymlink {
		c.Real = w.files.Real(path)
	}
	if reason := w.reasonToDrop(dir, entry, path); reason != "" {
		c.Drop(0, reason)
	}
	w.found = append(w.found, c)
	return c
}

func (w *walker) reasonToDrop(dir folder, entry textfile.Entry, path string) string {
	loose := !isSkillFile(entry)
	switch {
	case dir.passedOver != "":
		return dir.passedOver
	case loose && !w.reach.Loose:
		return "it is a loose file, and not SKILL.md in a folder of its own"
	case !loose && entry.Name != SkillFile:
		return "the file name " + entry.Name + " has lower-case letters, and must be SKILL.md"
	case !loose && dir.depth == 0 && !w.reach.RootFile:
		return "SKILL.md lies directly in the skills folder, and not in a folder of its own"
	case entry.Type == fs.ModeSymlink && !w.reach.FileLinks:
		return "SKILL.md is a symbolic link; link its folder instead"
	}
	return w.reasonToIgnore(dir.ignores, path, false)
}

var ignoreFileNames = []string{".gitignore", ".ignore", ".fdignore"}

// withIgnoreFiles returns the rules that are in force in a folder, after its own ignore files.
func (w *walker) withIgnoreFiles(rules *gitignore.Rules, dir string, entries []textfile.Entry) *gitignore.Rules {
	for _, name := range ignoreFileNames {
		if slices.ContainsFunc(entries, func(entry textfile.Entry) bool { return entry.Name == name }) {
			data, _ := w.files.Read(filepath.Join(dir, name)) // A file that cannot be read ignores nothing.
			rules = rules.With(filepath.ToSlash(dir), textfile.ToLF(string(data)))
		}
	}
	return rules
}

// reasonToIgnore returns "" if the rules do not leave a path out.
func (w *walker) reasonToIgnore(rules *gitignore.Rules, path string, isDir bool) string {
	if rules.Ignores(filepath.ToSlash(path), isDir) {
		return "an ignore file in or below " + w.root + " leaves the skill out"
	}
	return ""
}
