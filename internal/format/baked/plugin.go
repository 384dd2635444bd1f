package baked

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/layers"
	"skillbench/model"
)

// PluginRoot is how a skill of a plugin writes the plugin's folder.
const PluginRoot = "${CLAUDE_PLUGIN_ROOT}"

var inPlugin = work.LazyRegexp(`\$\{CLAUDE_PLUGIN_ROOT\}"?/([\pL\pN_./-]+)`)

// takePluginFiles adds the files of a skill's plugin that its texts name, by their paths from the plugin's folder.
// Their neighbours come too, since a script loads others, and a text may name a file by a pattern.
func (s *Source) takePluginFiles(root string, texts []string) {
	if root == "" {
		return
	}
	var wanted []string
	for _, match := range inPlugin().FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		named := path.Clean(strings.TrimRight(match[1], "."))
		if !IsPortable(named) || !paths.Exists(filepath.Join(root, named)) {
			continue
		}
		folder := named
		if !paths.IsDir(filepath.Join(root, named)) {
			wanted, folder = append(wanted, named), path.Dir(named)
		}
		if folder == "." {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(root, folder)) // The bake reports a named file that is not copied.
		for _, entry := range entries {
			wanted = append(wanted, path.Join(folder, entry.Name()))
		}
	}
	slices.Sort(wanted)
	skill := s.Skill
	for _, file := range slices.Compact(wanted) {
		_, isOwn := paths.Within(skill.Dir(), filepath.Join(root, file))
		if isOwn && skill.OwnsFolder() {
			continue
		}
		f, isTaken := pluginFile(root, file)
		switch {
		case !isTaken:
		case gitignore.IgnoresFile(filepath.Join(root, file)) && !gitignore.IgnoresFile(skill.Path):
			s.LeftOut = append(s.LeftOut, PluginRoot+"/"+file+", which git ignores")
		default:
			s.PluginFiles = append(s.PluginFiles, f)
		}
	}
}

// pluginFolder returns the real folder of the plugin that ships a skill, or "".
func pluginFolder(s *layers.Snapshot, skill *model.Skill) string {
	if skill.Plugin == "" {
		return ""
	}
	for _, each := range s.Plugins() {
		if each.Name != skill.Plugin || each.Dir == "" {
			continue
		}
		if _, inside := paths.Within(paths.Real(each.Dir), skill.Dir()); inside {
			return paths.Real(each.Dir)
		}
	}
	return ""
}

// pluginFile takes only a regular file that no link leads to, and that is neither hidden, nor private, nor a skill.
func pluginFile(root, file string) (f File, isTaken bool) {
	place := filepath.Join(root, file)
	info, err := os.Lstat(place)
	if err != nil || !info.Mode().IsRegular() || paths.Real(place) != place || !IsPortable(file) {
		return f, false
	}
	isHidden := func(name string) bool { return strings.HasPrefix(name, ".") || paths.IsSkipped(name) }
	dialect := model.DialectOf(path.Base(file))
	isSkill := dialect != "" && dialect != model.Flat
	if isSkill || declaresSkills(file) || slices.ContainsFunc(strings.Split(file, "/"), isHidden) {
		return f, false
	}
	data, err := textfile.Read(place)
	if err != nil || holdsCredentials(file, data) {
		return f, false
	}
	return File{Path: file, Data: settled(file, data), Executable: info.Mode()&0o100 != 0}, true
}
