package survey

import (
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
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
	d.Follow(dir)
	entries, _ := d.View.Env.Files.ReadDir(dir) // A folder that cannot be read has no code for the agent either.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			d.Uncount(kind, entry.Name(), filepath.Join(dir, entry.Name()))
		}
	}
}

// Top returns the git root, or the working folder outside a repository.
func (d *Draft) Top() string {
	if root, inRepository := paths.GitRoot(d.View.Env.Dir); inRepository {
		return root
	}
	return d.View.Env.Dir
}
