package plugin

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/model"
)

// codexFollows reports whether Codex takes a path in a manifest. It goes on as if any other were not there.
func codexFollows(path string) bool {
	below, isRelative := strings.CutPrefix(path, "./")
	return isRelative && below != "" && !slices.Contains(strings.Split(below, "/"), "..")
}

// readCodexSkills follows Codex, for which the listed folders replace the usual one.
func (c contents) readCodexSkills(own manifest) {
	usual := filepath.Join(c.plugin.Dir, "skills")
	if own.isPortable() {
		c.addSkillsIn(usual)
		return
	}
	folders := c.skillFolders(own)
	isFollowed := func(written *model.Value) bool { return codexFollows(written.String()) }
	if !slices.ContainsFunc(own.fields.Get("skills").List(), isFollowed) {
		folders = []string{usual}
	}
	const deepest = 6
	for _, folder := range folders {
		c.addSkillsBelow(folder, search{depth: deepest, nested: true})
	}
}

// readCopilotSkills follows Copilot CLI, for which even an empty list replaces the usual folder.
func (c contents) readCopilotSkills(own manifest, listed entry) {
	folders := []string{filepath.Join(c.plugin.Dir, "skills")}
	namesSkills := !own.fields.Get("skills").IsNull() || !listed.fields.Get("skills").IsNull()
	if namesSkills && !own.isPortable() {
		folders = slices.Concat(c.skillFolders(own), c.skillFolders(listed.manifest))
	}
	for _, folder := range folders {
		c.addSkillsBelow(folder, search{depth: paths.MaxDepth})
	}
	if len(c.plugin.Skills) == 0 && !namesSkills && !own.isPortable() {
		c.addSkill(c.plugin.Dir, Item{})
	}
}

// readExtension follows Gemini CLI, whose manifest names no folders.
func (c contents) readExtension() {
	c.addSkillsIn(filepath.Join(c.plugin.Dir, "skills"))
	dir := filepath.Join(c.plugin.Dir, "commands")
	items, folders := commandFiles(c.view, dir, ".toml", c.inBounds)
	c.plugin.TOMLCommands = items
	c.set.Files = append(c.set.Files, dir)
	c.set.Folders = append(c.set.Folders, folders...)
}

// search is how far a host looks below a folder. Nested goes on inside a skill's own folder.
type search struct {
	depth  int
	nested bool
}

// addSkillsBelow adds the skills at and below a folder, which go by the names in their files.
func (c contents) addSkillsBelow(top string, how search) {
	c.set.Files = append(c.set.Files, top)
	visited := map[string]bool{} // Links may lead to one folder in many ways, or in a ring.
	var walk func(dir, realDir string, depth int)
	walk = func(dir, realDir string, depth int) {
		if _, inside := paths.Within(c.bounds, realDir); !inside || visited[realDir] || depth > how.depth {
			return
		}
		visited[realDir] = true
		entries, _ := c.view.ReadDir(realDir) // Most plugins lack one of the usual folders.
		isSkill := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == skillFile })
		if isSkill && c.addSkill(dir, Item{}) && !how.nested {
			return
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				walk(path, filepath.Join(realDir, entry.Name()), depth+1)
			case !entry.Type().IsRegular():
				walk(path, c.view.Real(path), depth+1)
			case depth == 0 && !isSkill:
				c.addSkill(c.followPointer(path), Item{})
			}
		}
	}
	walk(top, c.view.Real(top), 0)
}
