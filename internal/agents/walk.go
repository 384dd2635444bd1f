package agents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	ignore "github.com/sabhiram/go-gitignore"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// reach is how an agent searches one of its folders.
type reach struct {
	depth int
	// rootFile loads a SKILL.md directly in the folder, and loose any *.md there.
	rootFile, loose bool
	// nested goes on below a SKILL.md.
	nested                          bool
	hidden, dependencies, fileLinks bool
	// ignoreFiles obeys .gitignore and its like.
	ignoreFiles bool
	// order sorts the names in a folder, which are bytewise otherwise.
	order func(a, b string) int
}

func localeOrder() func(a, b string) int { return collate.New(language.Und).CompareString }

// search returns the copies that the agent loads from a folder. It also comes
// across those that the agent passes over, and notes why.
func (v *View) search(scope, root string, r reach) []*Copy {
	if slices.Contains(v.Roots, root) {
		return nil
	}
	v.Roots = append(v.Roots, root)
	w := walker{reach: r, scope: scope, root: root}
	w.walk(root, paths.Real(root), 0, "", nil)
	return v.read(w.found)
}

// read parses the copies, and returns those that are not dropped.
func (v *View) read(found []*Copy) []*Copy {
	work.Each(len(found), func(_ *struct{}, i int) {
		c := found[i]
		data, err := textfile.Read(c.Path)
		switch {
		case err != nil:
			c.Name = model.Source{Path: c.Path}.Folder()
			c.drop(0, "the file cannot be read: "+textfile.Cause(err).Error())
		case c.State() == Dropped:
			c.Name = model.ParseHeader(model.Source{Path: c.Path}, data).Name
		default:
			v.inspect(c, data)
		}
	})
	v.Files = append(v.Files, found...)
	return slices.DeleteFunc(slices.Clone(found), func(c *Copy) bool { return c.State() == Dropped })
}

type walker struct {
	reach
	scope, root string
	disk        textfile.Scanner
	found       []*Copy
	// above holds the real paths of the folders that lead here, to end a loop of links.
	above   []string
	visited int
}

// ignoreFile is the patterns of one folder.
type ignoreFile struct {
	dir      string
	patterns *ignore.GitIgnore
}

func (w *walker) walk(dir, real string, depth int, passedOver string, ignores []ignoreFile) {
	const deepestPassedOver, mostFolders = 10, 200_000
	entries, _ := w.disk.List(dir) // a folder that cannot be read has no skills for the agent either
	w.visited++
	if slices.Contains(w.above, real) || depth > paths.MaxDepth || passedOver != "" && depth > deepestPassedOver || w.visited > mostFolders {
		return
	}
	w.above = append(w.above, real)
	defer func() { w.above = w.above[:len(w.above)-1] }()
	if w.order != nil {
		slices.SortStableFunc(entries, func(a, b textfile.Entry) int { return w.order(a.Name, b.Name) })
	}
	below := passedOver
	for _, entry := range entries {
		if w.ignoreFiles && slices.Contains([]string{".gitignore", ".ignore", ".fdignore"}, entry.Name) {
			data, _ := textfile.Read(filepath.Join(dir, entry.Name))
			ignores = append(slices.Clip(ignores), ignoreFile{dir, ignore.CompileIgnoreLines(strings.Split(string(data), "\n")...)})
		}
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, "SKILL.md") && !entry.Type.IsDir() && w.file(dir, real, entry, depth, passedOver, ignores) && !w.nested && w.depth > 1 {
			below = "it lies inside another skill's folder, " + dir
		}
	}
	for _, entry := range entries {
		path, realPath := filepath.Join(dir, entry.Name), filepath.Join(real, entry.Name)
		if entry.Type == fs.ModeSymlink && paths.IsDir(path) {
			entry.Type, realPath = fs.ModeDir, paths.Real(path)
		}
		if !entry.Type.IsDir() {
			if depth == 0 && model.DialectOf(entry.Name) != "" && !strings.EqualFold(entry.Name, "SKILL.md") {
				w.file(dir, real, entry, depth, below, ignores)
			}
		} else if reason := w.passesOver(path, depth+1, below, ignores); entry.Name != ".git" && (reason == "" || !strings.Contains(dir, "node_modules"+string(os.PathSeparator))) {
			w.walk(path, realPath, depth+1, reason, ignores)
		}
	}
}

func (w *walker) passesOver(dir string, depth int, inherited string, ignores []ignoreFile) string {
	switch name := filepath.Base(dir); {
	case inherited != "":
		return inherited
	case depth > w.depth:
		return fmt.Sprintf("it lies too deep: the agent looks only %d down from %s", w.depth, w.root)
	case name[0] == '.' && !w.hidden:
		return "it lies in the hidden folder " + name
	case name == "node_modules" && !w.dependencies:
		return "it lies in node_modules"
	}
	return ignoredBy(ignores, dir, "/")
}

func ignoredBy(ignores []ignoreFile, path, suffix string) string {
	for _, file := range ignores {
		if relative, _ := paths.Within(file.dir, path); file.patterns.MatchesPath(filepath.ToSlash(relative) + suffix) {
			return "an ignore file in " + file.dir + " leaves it out"
		}
	}
	return ""
}

// file adds a copy, and reports whether the agent takes the file for a skill.
func (w *walker) file(dir, real string, entry textfile.Entry, depth int, reason string, ignores []ignoreFile) bool {
	c := &Copy{Path: filepath.Join(dir, entry.Name), Real: filepath.Join(real, entry.Name), Scope: w.scope, Root: w.root}
	isLink, loose := entry.Type == fs.ModeSymlink, !strings.EqualFold(entry.Name, "SKILL.md")
	if isLink {
		c.Real = paths.Real(c.Path)
	}
	if loose {
		if data, _ := textfile.Read(c.Path); !model.ParseHeader(model.Source{Path: c.Path}, data).IsSkill() {
			return false
		}
	}
	switch {
	case reason != "":
	case loose && !w.loose:
		reason = "it is a loose file, and not SKILL.md in a folder of its own"
	case !loose && entry.Name != "SKILL.md":
		reason = "the file name " + entry.Name + " has lower-case letters, and must be SKILL.md"
	case !loose && depth == 0 && !w.rootFile:
		reason = "SKILL.md lies directly in the skills folder, and not in a folder of its own"
	case isLink && !w.fileLinks:
		reason = "SKILL.md is a symbolic link; link its folder instead"
	default:
		reason = ignoredBy(ignores, c.Path, "")
	}
	w.found = append(w.found, c)
	if reason != "" {
		c.drop(0, reason)
	}
	return reason == ""
}

// upward returns the start and its parents, as far as the git root if there is one.
func (v *View) upward() []string {
	dirs, _ := paths.UpToGitRoot(v.Env.Dir)
	return dirs
}

// home returns a folder that a variable can move.
func (v *View) home(variable string, usual ...string) string {
	if dir := v.Env.Getenv(variable); variable != "" && dir != "" {
		return v.Env.Abs(dir)
	}
	return filepath.Join(v.Env.Home, filepath.Join(usual...))
}
