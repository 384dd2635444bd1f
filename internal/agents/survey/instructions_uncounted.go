package survey

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// These kinds of Uncounted are shared by several agents.
const (
	UncountedHook      = "hook"
	UncountedServer    = "MCP server"
	UncountedPlugin    = "plugin"
	UncountedExtension = "extension"
	UncountedSetting   = "setting"
)

// DecodeSettings returns all keys of a file of JSON or TOML, or nil if it is invalid.
func DecodeSettings(path string, data []byte) *model.Value {
	text, _ := textfile.Decode(data)
	var standard json.RawMessage
	if filepath.Ext(path) == ".toml" {
		var table map[string]any // The keys are the user's.
		if toml.Unmarshal([]byte(text), &table) == nil {
			standard, _ = json.Marshal(table) // What JSON cannot hold leaves no text, which is invalid.
		}
	} else if FromJSON([]byte(text), &standard) != nil {
		return nil
	}
	value, _ := frontmatter.ParseJSON(string(standard))
	return value
}

// Settings returns all keys of a file of settings, or nil. It reports a file that cannot be read.
func (d *Draft) Settings(path string) *model.Value {
	if !d.Has(path) {
		return nil
	}
	data, _ := d.View.Env.Files.ReadLimit(path, LargestInstructions) // No data is no valid JSON.
	value := DecodeSettings(path, data)
	if value == nil && len(data) > 0 {
		d.reportSettings(path)
	}
	return value
}

// Uncount names something that cannot be counted. Of an address it leaves out the parts that can hold a key.
func (d *Draft) Uncount(kind, name, path string) {
	if scheme, rest, isAddress := strings.Cut(name, "://"); isAddress {
		host, _, _ := strings.Cut(rest, "/")
		host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], "?")
		name = scheme + "://" + host
	}
	if d.isNew(kind + "\x00" + name + "\x00" + path) {
		d.Uncounted = append(d.Uncounted, Uncounted{Kind: kind, Name: name, Path: path})
	}
}

// UncountEach names the keys of a table, or the texts of a list, but for those that are switched off.
func (d *Draft) UncountEach(kind, path string, value *model.Value) {
	for _, field := range value.Pairs() {
		isOff := field.Value.String() == "false" || field.Value.Get("enabled").String() == "false"
		if !isOff {
			d.Uncount(kind, field.Key, path)
		}
	}
	if value.IsList() {
		for _, item := range value.List() {
			if source := item.Get("source"); source != nil {
				item = source
			}
			if item.IsScalar() {
				d.Uncount(kind, item.Text, path)
			}
		}
	}
}

// UncountFolder names each file and folder in a folder of code that the agent loads.
func (d *Draft) UncountFolder(kind, dir string) {
	d.Sources = append(d.Sources, dir)
	entries, _ := d.View.Env.Files.ReadDir(dir) // A folder that cannot be read has no code for the agent either.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			d.Uncount(kind, entry.Name(), filepath.Join(dir, entry.Name()))
		}
	}
}

// UncountHooks names the events under hooks in a file, and reports the scripts that are surely missing.
// Starts maps the ways in which a command's path can begin to the folders that they stand for.
func (d *Draft) UncountHooks(path string, starts map[string]string) {
	for _, event := range d.Settings(path).Get("hooks").Pairs() {
		if !event.Value.IsList() || len(event.Value.List()) == 0 || event.Key == "disabled" {
			continue
		}
		d.Uncount(UncountedHook, event.Key, path)
		for _, group := range event.Value.List() {
			for _, hook := range append([]*model.Value{group}, group.Get("hooks").List()...) {
				if cwd := hook.Get("cwd").String(); cwd == "" || cwd == "." {
					d.checkScript(path, hook.Get("command"), starts)
					d.checkScript(path, hook.Get("bash"), starts)
				}
			}
		}
	}
}

var (
	interpreter = work.LazyRegexp(`^(?:(?:/usr)?/bin/)?(?:bash|sh|zsh|node|python3?|ruby)\s+`)
	plainPath   = work.LazyRegexp(`^[\w./-]+$`)
)

func (d *Draft) checkScript(settings string, command *model.Value, starts map[string]string) {
	line := command.String()
	if strings.ContainsAny(line, "|&;\n") {
		return // Such a command may allow for a missing script.
	}
	line = strings.ReplaceAll(interpreter().ReplaceAllString(line, ""), `"`, "")
	for start, dir := range starts {
		rest, fits := strings.CutPrefix(line, start)
		rest, _, hasMore := strings.Cut(rest, " ")
		mayHaveSpace := hasMore && filepath.Ext(rest) == ""
		script := filepath.Join(dir, rest)
		if !fits || mayHaveSpace || !plainPath().MatchString(rest) || d.Has(script) {
			continue
		}
		data, _ := d.View.Env.Files.Read(settings) // Without the text, the finding is on the first line.
		before := string(data[:max(0, strings.Index(string(data), rest))])
		d.Report(rule.HookMissing, settings, 1+strings.Count(before, "\n"),
			"runs "+d.Short(script)+" as a hook, and there is no such file", "")
	}
}

// Top returns the git root, or the working folder outside a repository.
func (d *Draft) Top() string {
	if root, inRepository := paths.GitRoot(d.View.Env.Dir); inRepository {
		return root
	}
	return d.View.Env.Dir
}
