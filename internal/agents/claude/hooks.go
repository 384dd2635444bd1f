package claude

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
)

// hooks are the commands of each event.
type hooks map[string][]struct {
	Hooks []struct{ Command string }
}

// hookSource is a file that declares hooks.
type hookSource struct {
	hooks      hooks
	path, text string
	// pluginDir is set if the hooks are a plugin's.
	pluginDir string
}

// noteHooks names hooks by their events only, because a command may hold a key.
func (b *builder) noteHooks(source hookSource) {
	if b.setup.HasNoHooks {
		return
	}
	var reported []string
	for _, event := range slices.Sorted(maps.Keys(source.hooks)) {
		for _, group := range source.hooks[event] {
			for _, hook := range group.Hooks {
				b.uncounted("hook", event, source.path)
				if source.pluginDir != "" {
					b.notePluginPath(hook.Command, source)
				}
				script := b.scriptOf(hook.Command, source)
				if script == "" || slices.Contains(reported, script) {
					continue
				}
				b.follow(script)
				if _, err := b.files.Stat(script); err != nil {
					reported = append(reported, script)
					before, _, _ := strings.Cut(source.text, filepath.Base(script))
					message := "Claude Code's " + event + " hook runs " + b.short(script) + ", which does not exist"
					b.Surprise(rule.HookMissing, source.path, 1+strings.Count(before, "\n"), message, "")
				}
			}
		}
	}
}

// notePluginPath finds a path by which a plugin's hook does not reach the plugin's own script.
func (b *builder) notePluginPath(command string, source hookSource) {
	for word := range strings.FieldsSeq(command) {
		before, _, _ := strings.Cut(source.text, strings.Trim(word, `"`))
		line := 1 + strings.Count(before, "\n")
		relative := strings.Trim(word, `"'`)
		isOwnScript := strings.HasPrefix(relative, "./") && filepath.IsLocal(relative) && filepath.Ext(relative) != "" &&
			b.files.Exists(filepath.Join(source.pluginDir, relative))
		if isOwnScript && !strings.Contains(command, "cd ") {
			message := "Claude Code starts the hook in the user's project, so " + relative + " is not found"
			b.Surprise(rule.HookMissing, source.path, line, message, `start the path with "${CLAUDE_PLUGIN_ROOT}"`)
		}
	}
}

var (
	interpreters = words.Set("bash sh zsh node python python3 ruby perl bun tsx pwsh uv deno run")
	// builtFolders hold what an installation or a build makes, and a checkout lacks.
	builtFolders = words.Set("node_modules .venv venv vendor dist build target")
)

// scriptOf returns the file that a command runs, or "" if that is not certain.
func (b *builder) scriptOf(command string, source hookSource) string {
	if strings.Contains(command, "||") { // The command has an answer to a failure.
		return ""
	}
	fields := survey.Call{Args: command}.Words()
	at := slices.IndexFunc(fields, func(word string) bool { return !interpreters[word] })
	if at < 0 {
		return ""
	}
	word := strings.NewReplacer("${", "$", "}/", "/").Replace(fields[at])
	first, rest, hasFolder := strings.Cut(word, "/")
	isBuilt := slices.ContainsFunc(strings.Split(word, "/"), func(name string) bool { return builtFolders[name] })
	if !hasFolder || isBuilt || strings.ContainsAny(rest, "$`*?;|&<>(){}\\:=") {
		return ""
	}
	isOfProject := source.pluginDir == "" && filepath.Dir(source.path) != b.config && !b.liesIn(b.managed, source.path)
	// Which files a home folder has is certain only for the settings of its own user.
	isPersonal := filepath.Dir(source.path) == b.config || filepath.Base(source.path) == "settings.local.json"
	switch {
	case first == "$CLAUDE_PLUGIN_ROOT" && source.pluginDir != "":
		return filepath.Join(source.pluginDir, rest)
	case first == "$CLAUDE_PROJECT_DIR" && isOfProject:
		return filepath.Join(b.view.Env.Dir, rest)
	case (first == "~" || first == "$HOME") && isPersonal:
		return filepath.Join(b.view.Env.Home, rest)
	case first == "" && isPersonal:
		return filepath.Clean(word)
	case isOfProject && first != "" && !strings.ContainsAny(first, "$~=@:-`("):
		return filepath.Join(b.view.Env.Dir, word)
	}
	return ""
}
