package claude

import (
	"path/filepath"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/core/plugin"
	"skillbench/model"
)

// hooks is the form that Claude Code asks of the hooks in a file. It is decoded only to find a wrong type.
type hooks map[string][]struct {
	Hooks []struct{ Command string }
}

// noteHooks names the hooks in a file of settings.
func (b *builder) noteHooks(file string) {
	env := b.view.Env
	folders := survey.HookFolders{}
	isUsers := filepath.Dir(file) == b.config
	if !isUsers && !b.liesIn(b.managed, file) {
		folders[survey.RelativePath], folders["$CLAUDE_PROJECT_DIR"] = env.Dir, env.Dir
	}
	// Which files a home folder has is certain only for the settings of its own user.
	if isUsers || filepath.Base(file) == "settings.local.json" {
		folders["~"], folders["$HOME"], folders[survey.AbsolutePath] = env.Home, env.Home, "/"
	}
	b.UncountHooks(file, folders)
}

// notePluginHooks names the hooks of a plugin.
func (b *builder) notePluginHooks(p *plugin.Plugin) {
	folders := survey.HookFolders{"$CLAUDE_PLUGIN_ROOT": p.Dir}
	for _, part := range p.Hooks {
		declared := part.Inline
		if declared == nil {
			survey.SettingsAs(b.Draft, part.Path, &struct{ Hooks hooks }{})
			declared = b.Settings(part.Path).Get("hooks")
		}
		for _, command := range b.UncountHooksIn(part.Path, declared, folders) {
			b.checkPluginPaths(p, part.Path, command)
		}
	}
}

// checkPluginPaths finds a path by which a plugin's hook does not reach the plugin's own script.
func (b *builder) checkPluginPaths(p *plugin.Plugin, file string, command *model.Value) {
	if strings.Contains(command.Text, "cd ") {
		return
	}
	for word := range strings.FieldsSeq(command.Text) {
		relative := strings.Trim(word, `"'`)
		isScript := strings.HasPrefix(relative, "./") && filepath.IsLocal(relative) && filepath.Ext(relative) != ""
		if isScript && b.files.Exists(filepath.Join(p.Dir, relative)) {
			message := "starts the hook in the user's project, so " + relative + " is not found"
			b.Report(rule.HookMissing, file, command.Line, message, `start the path with "${CLAUDE_PLUGIN_ROOT}"`)
		}
	}
}
