package live

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// mirror copies an agent's skills into a scratch folder, each under its own absolute path and with its links, so that
// the agent finds them as it does the real ones. It copies no hook and none of a skill's other files.
type mirror struct {
	*scratch
	visited map[string]bool
	// copied are the copies of instruction files and subagents.
	copied []string
}

// sidecar is the one file beside a skill that bears on a catalog.
const sidecar = "agents/openai.yaml"

var ignoreFiles = []string{".gitignore", ".ignore", ".fdignore"}

// at returns where the copy of a path lies.
func (m *mirror) at(path string) string {
	return m.path("files", strings.TrimPrefix(path, filepath.VolumeName(path)))
}

// copyView searches the agent's folders by itself, and does not go by the view's files. So the agent also gets the
// files that the profile overlooks.
func (m *mirror) copyView(view *survey.View, l launch.Launcher) {
	m.makeDir(m.follow(view.Env.Home))
	m.makeDir(m.follow(view.Env.Dir))
	top := m.at("")
	if root, inRepository := paths.GitRoot(view.Env.Dir); inRepository {
		top = m.follow(root)
	}
	m.makeRepository(top)
	for _, root := range view.Roots {
		m.copyFolder(root, 0, filepath.Base(root) == "commands")
		extension := filepath.Dir(root)
		if file := l.Recording.ExtensionFile; file != "" && paths.Exists(filepath.Join(extension, file)) {
			m.writeManifest(filepath.Join(m.follow(extension), file), filepath.Base(extension))
		}
	}
	for _, c := range view.Files {
		m.copyFromElsewhere(c, l)
	}
}

// copyFromElsewhere copies a file that comes with a plugin, or that is only shown as if it were installed.
func (m *mirror) copyFromElsewhere(c *survey.Copy, l launch.Launcher) {
	switch {
	case c.Plugin != nil && l.PluginFlag != "":
		m.copyIntoPlugin(c)
	case c.Plugin != nil:
		m.writeManifest(filepath.Join(m.follow(c.Plugin.Dir), pluginManifest), c.Plugin.Name)
	}
	if c.InstalledAt == "" || filepath.Base(c.Path) != survey.SkillFile || m.visited[c.InstalledAt] {
		return
	}
	m.visited[c.InstalledAt] = true
	folder := filepath.Dir(c.InstalledAt)
	target := filepath.Join(m.follow(filepath.Dir(folder)), filepath.Base(folder))
	m.err = cmp.Or(m.err, os.RemoveAll(target)) // It replaces the copy of what the user has there.
	m.copyFile(c.Path, filepath.Join(target, survey.SkillFile))
	m.copyFile(filepath.Join(filepath.Dir(c.Path), sidecar), filepath.Join(target, sidecar))
}

// copyIntoPlugin puts a file into a plugin that is made anew, since a real manifest may name hooks and servers.
func (m *mirror) copyIntoPlugin(c *survey.Copy) {
	if c.IsDropped() {
		return
	}
	name := strings.TrimPrefix(c.Name, c.Plugin.Name+":")
	target := skillFile(m.plugin(c.Plugin.Name), name)
	if c.Origin.Kind == survey.Command {
		target = commandFile(m.plugin(c.Plugin.Name), name)
	}
	switch {
	case paths.Exists(target):
	case c.Inline != "":
		m.write(target, withoutHooks([]byte(c.Inline)))
	default:
		m.copyFile(c.Path, target)
	}
}

// follow copies the links on the way to a path, and returns where the copy of what it leads to belongs.
func (m *mirror) follow(path string) string {
	for _, step := range slices.Backward(paths.Ancestors(path)) {
		if info, err := os.Lstat(step); err != nil || info.Mode().Type() != fs.ModeSymlink {
			continue
		}
		link := m.at(filepath.Join(paths.Real(filepath.Dir(step)), filepath.Base(step)))
		if target := m.at(paths.Real(step)); target != link && !paths.Exists(link) {
			m.makeDir(filepath.Dir(link))
			m.err = cmp.Or(m.err, os.Symlink(target, link))
		}
	}
	return m.at(paths.Real(path))
}

// copyFolder copies the skills in and below a folder. Among commands, every Markdown file counts.
func (m *mirror) copyFolder(dir string, depth int, holdsCommands bool) {
	const mostFolders = 200_000
	if !paths.IsDir(dir) || depth > paths.MaxDepth || len(m.visited) > mostFolders {
		return
	}
	m.follow(dir)
	dir = paths.Real(dir)
	if m.visited[dir] && depth > 0 {
		return
	}
	m.visited[dir] = true
	entries, _ := os.ReadDir(dir) // A folder that cannot be read has no skills for the agent either.
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case name == ".git":
		case entry.IsDir() || entry.Type() == fs.ModeSymlink && paths.IsDir(path):
			m.copyFolder(path, depth+1, holdsCommands)
		case strings.EqualFold(name, survey.SkillFile):
			m.copyFile(path, m.follow(path))
			m.copyFile(filepath.Join(dir, sidecar), m.follow(filepath.Join(dir, sidecar)))
		case slices.Contains(ignoreFiles, name), isMarkdown(name) && (depth == 0 || holdsCommands):
			m.copyFile(path, m.follow(path))
		}
	}
}

// copyFile leaves out a file that cannot be read, which then is missing for the profile and the agent alike. It also
// leaves out a link to another kind of file, which could bring settings or keys along.
func (m *mirror) copyFile(from, to string) {
	target := paths.Real(from)
	if filepath.Base(target) != filepath.Base(from) && !isMarkdown(target) {
		return
	}
	if data, err := textfile.Read(from); err == nil {
		m.write(to, withoutHooks(data))
	}
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }
