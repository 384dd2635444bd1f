package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// HookFolders maps the first step of a script's path, such as $HOME, to the folder that it surely stands for.
type HookFolders map[string]string

// These keys of HookFolders stand for a relative path, an absolute one, and the command that prints the git root.
const (
	RelativePath = "."
	AbsolutePath = ""
	GitRoot      = "$GIT_ROOT"
)

// UncountHooks is UncountHooksIn for the key hooks of a file of settings.
func (d *Draft) UncountHooks(path string, folders HookFolders) {
	d.UncountHooksIn(path, d.Settings(path).Get("hooks"), folders)
}

// UncountHooksIn names the events of a file's hooks, and reports the scripts that are surely missing. It returns the
// commands, which the request does not name because they may hold a key.
func (d *Draft) UncountHooksIn(path string, hooks *model.Value, folders HookFolders) (commands []*model.Value) {
	for _, event := range hooks.Pairs() {
		if !event.Value.IsList() || len(event.Value.List()) == 0 || event.Key == "disabled" {
			continue
		}
		d.Uncount(UncountedHook, event.Key, path)
		for _, command := range commandsOf(event.Value) {
			commands = append(commands, command)
			d.checkScript(path, event.Key, command, folders)
		}
	}
	return commands
}

// commandsOf returns those commands of an event that start in the agent's usual folder.
func commandsOf(event *model.Value) (commands []*model.Value) {
	for _, group := range event.List() {
		for _, hook := range append([]*model.Value{group}, group.Get("hooks").List()...) {
			if cwd := hook.Get("cwd").String(); cwd == "" || cwd == "." {
				commands = slices.Concat(commands, hook.Get("command").List(), hook.Get("bash").List())
			}
		}
	}
	return commands
}

func (d *Draft) checkScript(settings, event string, command *model.Value, folders HookFolders) {
	script := folders.scriptOf(command.String())
	if script == "" || !d.isNew("hook\x00"+settings+"\x00"+script) {
		return
	}
	d.Follow(script)
	if d.View.Env.Files.Exists(script) {
		return
	}
	line := command.Line
	if filepath.Ext(settings) == ".toml" { // Its values have no lines.
		data, _ := d.View.Env.Files.Read(settings) // Without the text, the finding is on the first line.
		before, _, _ := strings.Cut(string(data), filepath.Base(script))
		line = 1 + strings.Count(before, "\n")
	}
	message := d.View.Profile.Name + "'s " + event + " hook runs " + d.ShortPath(script) + ", which does not exist"
	d.Surprise(rule.HookMissing, settings, line, message, "")
}

var (
	interpreters = words.Set("bash sh zsh node python python3 ruby perl bun tsx pwsh uv deno run")
	// BuiltFolders hold what an installation or a build makes, and a checkout lacks.
	BuiltFolders = words.Set("node_modules .venv venv vendor dist build target")
)

func isInterpreter(word string) bool {
	return interpreters[strings.TrimPrefix(strings.TrimPrefix(word, "/usr"), "/bin/")]
}

// scriptOf returns the file that a command runs, or "" if that is not certain.
func (f HookFolders) scriptOf(command string) string {
	if strings.Contains(command, "||") { // The command has an answer to a failure.
		return ""
	}
	fields := Call{Args: strings.ReplaceAll(command, "$(git rev-parse --show-toplevel)", GitRoot)}.Words()
	at := slices.IndexFunc(fields, func(word string) bool { return !isInterpreter(word) })
	if at < 0 {
		return ""
	}
	word := strings.NewReplacer("${", "$", "}/", "/").Replace(fields[at])
	first, rest, hasFolder := strings.Cut(word, "/")
	isBuilt := slices.ContainsFunc(strings.Split(word, "/"), func(name string) bool { return BuiltFolders[name] })
	if !hasFolder || isBuilt || strings.ContainsAny(rest, "$`*?;|&<>(){}\\:=") {
		return ""
	}
	if first != AbsolutePath && !strings.ContainsAny(first, "$~=@:-`(") {
		first, rest = RelativePath, word
	}
	if f[first] == "" {
		return ""
	}
	return filepath.Join(f[first], rest)
}
