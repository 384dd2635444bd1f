package live

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
)

// scratch is a temporary folder that only the user can read. It keeps the first error of a write.
type scratch struct {
	dir string
	err error
	// plugins are the names of the plugins that were made in it, in order.
	plugins []string
}

func newScratch() (*scratch, error) {
	dir, err := os.MkdirTemp("", "skillbench-agent-")
	if err != nil {
		return nil, fmt.Errorf("no temporary folder can be made for the agent: %w", err)
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return &scratch{dir: paths.Real(dir)}, nil
}

// remove tries more than once, since a process that was just killed may still finish a write.
func (s *scratch) remove() {
	for range 5 {
		if os.RemoveAll(s.dir) == nil {
			return
		}
	}
}

// path returns a path that cannot leave the folder.
func (s *scratch) path(names ...string) string {
	return filepath.Join(s.dir, filepath.Join(append([]string{string(filepath.Separator)}, names...)...))
}

func (s *scratch) makeDir(dir string) string {
	s.err = cmp.Or(s.err, os.MkdirAll(dir, 0o700))
	return dir
}

func (s *scratch) write(path string, data []byte) {
	s.makeDir(filepath.Dir(path))
	s.err = cmp.Or(s.err, os.WriteFile(path, data, 0o600))
}

// makeRepository makes a folder a git root, above which no agent looks for a project's files.
func (s *scratch) makeRepository(dir string) {
	s.write(filepath.Join(dir, ".git/HEAD"), []byte("ref: refs/heads/main\n"))
	s.makeDir(filepath.Join(dir, ".git/objects"))
	s.makeDir(filepath.Join(dir, ".git/refs"))
}

// writeManifest writes a manifest with only a name, so with no hooks and no servers.
func (s *scratch) writeManifest(path, name string) {
	s.write(path, encode.JSON(map[string]string{"name": name, "version": "1.0.0"}))
}

const pluginManifest = survey.PluginManifestDir + "/plugin.json"

// plugin returns the folder of a plugin, which it makes if it is new.
func (s *scratch) plugin(name string) string {
	isNew := !slices.Contains(s.plugins, name)
	if isNew {
		s.plugins = append(s.plugins, name)
	}
	dir := s.path("plugins", strconv.Itoa(slices.Index(s.plugins, name)))
	if isNew {
		s.writeManifest(filepath.Join(dir, pluginManifest), name)
	}
	return dir
}

// loadPlugins returns what makes the real agent load the plugins, and what makes its profile do so.
func (s *scratch) loadPlugins(flag string) (args, options []string) {
	for _, name := range s.plugins {
		args = append(args, flag+"="+s.plugin(name))
		options = append(options, "plugin-dir="+s.plugin(name))
	}
	return args, options
}

var unsafeInFileName = work.LazyRegexp(`[/\\\x00]|^\.*$`)

// skillFile returns where a skill lies in an agent's folder or a plugin.
func skillFile(dir, name string) string {
	return filepath.Join(dir, "skills", unsafeInFileName().ReplaceAllString(name, "-"), survey.SkillFile)
}

// commandFile is skillFile for a slash command, whose name has a colon after each folder.
func commandFile(dir, name string) string {
	file := filepath.Join(dir, "commands")
	for step := range strings.SplitSeq(name, ":") {
		file = filepath.Join(file, unsafeInFileName().ReplaceAllString(step, "-"))
	}
	return file + ".md"
}

// filled returns the texts with a value in place of a mark such as {url}.
func filled(texts []string, mark, value string) []string {
	results := make([]string, len(texts))
	for i, text := range texts {
		results[i] = strings.ReplaceAll(text, mark, value)
	}
	return results
}
