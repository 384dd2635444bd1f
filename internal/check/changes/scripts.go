package changes

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// scriptSearch follows commands to the files of the repository that they name, and those to the files that they name.
type scriptSearch struct {
	*surroundings
	isPresent map[string]bool
	// runners says of each file that was reached who runs it, as the end of a sentence.
	runners map[string]string
	// unread are the scripts that were reached, and whose own text is still to be followed.
	unread []string
}

// scripts returns the files that an agent may run by itself, each with the words that say why.
// A skill's own scripts are left out, since the skill's change tells of them.
func (s *surroundings) scripts() map[string]string {
	search := &scriptSearch{surroundings: s, isPresent: map[string]bool{}, runners: map[string]string{}}
	for _, name := range s.Revision.Present {
		search.isPresent[filepath.Join(s.Revision.Dir, filepath.FromSlash(name))] = true
	}
	for _, file := range s.configs {
		settings, _ := file.read(s.head(), file.path) // A file that cannot be read runs nothing.
		search.followSettings(settings, file.path, "that "+s.short(file.path)+" runs")
	}
	for _, name := range s.Revision.Present {
		if file := filepath.Join(s.Revision.Dir, filepath.FromSlash(name)); s.isLoaded(file) {
			search.reach(file, "in a folder from which an agent runs code")
		}
	}
	var owned []string
	for _, entry := range s.Now.Entries() {
		for _, each := range entry.EveryCopy() {
			file, runner := realPath(each.Skill), "that the skill "+entry.Skill.Name+" runs"
			if !isInside(s.Revision.Dir, file) {
				continue
			}
			search.followSettings(settingsOfSkill(each.Skill), file, runner)
			for _, command := range loadCommands(each.Skill) {
				search.follow(command, file, runner, true)
			}
			if s.touched[filepath.Dir(file)] {
				owned = append(owned, s.changedScriptsOf(each.Skill)...)
			}
		}
	}
	// The nearest reason for a script is found first.
	for i := 0; i < len(search.unread); i++ {
		file := search.unread[i]
		code := commentLine().ReplaceAllString(textAt(s.head(), file), "")
		search.follow(code, file, "that a hook or a server may reach through "+s.short(file), false)
	}
	for _, file := range owned {
		delete(search.runners, file)
	}
	return search.runners
}

func (s *Set) changedScriptsOf(skill *model.Skill) []string {
	var scripts []string
	for _, file := range s.resourcesOf(skill) {
		if file.isChanged && hasScriptExtension(file.real) {
			scripts = append(scripts, file.real)
		}
	}
	return scripts
}

// isLoaded reports whether a script lies where an agent runs it, or offers it as a command, without being told to.
func (s *surroundings) isLoaded(file string) bool {
	if filepath.Ext(file) != "" && !hasScriptExtension(file) {
		return false
	}
	_, inPlugin := s.pluginOf(file)
	folder := path.Dir(inPlugin)
	return (folder == "hooks" || folder == "bin" || loadedCode().MatchString(s.slashed(file))) && s.isScript(file)
}

func (s *Set) isScript(file string) bool {
	return hasScriptExtension(file) || filepath.Ext(file) == "" && strings.HasPrefix(textAt(s.head(), file), "#!")
}

func (s *scriptSearch) followSettings(settings []setting, from, runner string) {
	for _, each := range settings {
		if each.effect != restricts {
			s.follow(each.value, from, runner, each.subject != "" && !strings.HasSuffix(each.key, "allow"))
		}
	}
}

var (
	variable    = work.LazyRegexp(`\$\{[^}]*\}|\$\w+|%\w+%`)
	commentLine = work.LazyRegexp(`(?m)^[ \t]*(#|//|/?\*\s|/\*\*).*`)
	pathWord    = work.LazyRegexp(`[\pL\pN_./@+-]+`)
	quoted      = work.LazyRegexp(`"[^"\n]* [^"\n]*"|'[^'\n]* [^'\n]*'`)
)

// follow reaches the files that a text in the file from names. Whatever a command names is run, or steers what is run.
// Of what any other text names, only the scripts count.
func (s *scriptSearch) follow(text, from, runner string, isCommand bool) {
	// A variable stands for the plugin's folder, the project's or the script's own. All of them are tried.
	text = variable().ReplaceAllString(strings.ReplaceAll(text, `\`, "/"), "")
	names := pathWord().FindAllString(text, -1)
	for _, withSpaces := range quoted().FindAllString(text, -1) {
		names = append(names, strings.Trim(withSpaces, `"'`))
	}
	bases := slices.DeleteFunc(paths.Ancestors(filepath.Dir(from)), func(dir string) bool {
		return dir != s.Revision.Dir && !isInside(s.Revision.Dir, dir)
	})
	for _, name := range missingFrom(nil, names) {
		for _, base := range bases {
			file := filepath.Join(base, filepath.FromSlash(name))
			isRun := s.isPresent[file] && (isCommand && filepath.Ext(file) != ".md" || s.isScript(file))
			if isRun && !s.head().IsDir(file) {
				s.reach(file, runner)
			} else if isCommand && strings.Contains(name, "/") && s.touched[file] && !slices.Contains(bases, file) {
				s.reachChangesIn(file, runner)
			}
			for _, module := range moduleFiles(name, from, isCommand) {
				if file := filepath.Join(base, filepath.FromSlash(module)); s.isPresent[file] {
					s.reach(file, runner)
				}
			}
		}
	}
}

// moduleFiles returns the files that a name may mean as a module of Python or JavaScript.
func moduleFiles(name, from string, isCommand bool) []string {
	switch {
	case strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../"):
		stem := strings.TrimSuffix(name, ".js")
		return []string{stem + ".js", stem + ".ts", stem + "/index.js", stem + "/index.ts"}
	case isCommand || filepath.Ext(from) == ".py":
		stem := strings.ReplaceAll(name, ".", "/")
		return []string{stem + ".py", stem + "/__init__.py", stem + "/__main__.py"}
	}
	return nil
}

// reachChangesIn takes a folder that a command names, such as a server's, for all the scripts in it.
func (s *scriptSearch) reachChangesIn(dir, runner string) {
	for _, change := range s.Revision.Changes {
		if isInside(dir, change.Path) && s.isPresent[change.Path] && s.isScript(change.Path) {
			s.reach(change.Path, runner)
		}
	}
}

func (s *scriptSearch) reach(file, runner string) {
	if _, isKnown := s.runners[file]; isKnown {
		return
	}
	s.runners[file] = runner
	if real := s.head().Real(file); real != file && isInside(s.Revision.Dir, real) {
		s.reach(real, runner)
	} else if real == file && s.isScript(file) {
		s.unread = append(s.unread, file)
	}
}
