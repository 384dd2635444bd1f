package plugin

import (
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
)

// addNamedCommands reads commands that are given as an object, in which each key names a file or a text.
func (c contents) addNamedCommands(own manifest) {
	for _, field := range own.fields.Get("commands").Pairs() {
		description := field.Value.Get("description").String()
		if content := field.Value.Get("content").String(); content != "" {
			c.plugin.Inline = append(c.plugin.Inline, InlineCommand{
				Name:        field.Key,
				Description: description,
				Content:     content,
				Manifest:    own.path,
				After:       len(c.plugin.Commands),
			})
		} else if named, usable := c.path(own, "commands", field.Value.Get("source")); usable && !named.isDir {
			item := Item{Path: named.path, Real: c.view.Real(named.path), Name: field.Key, Description: description}
			c.add(&c.plugin.Commands, item)
		}
	}
}

func (c contents) addCommandsIn(dir string) {
	c.set.Files = append(c.set.Files, dir)
	items, folders := Commands(c.view, dir, c.inBounds)
	c.set.Folders = append(c.set.Folders, folders...)
	for _, item := range items {
		c.add(&c.plugin.Commands, item)
	}
}

// Commands lists the slash commands at and below a folder, where group/name.md is group:name, and the folders that it
// read. It follows a link only to a file, and only if allowed says so of the link's path.
func Commands(view tree.Tree, top string, allowed func(path string) bool) (items []Item, folders []string) {
	return commandFiles(view, top, ".md", allowed)
}

func commandFiles(view tree.Tree, top, ending string, allowed func(path string) bool) (items []Item, folders []string) {
	var walk func(dir, prefix string)
	walk = func(dir, prefix string) {
		entries, err := view.ReadDir(dir)
		if err != nil || strings.Count(prefix, ":") > paths.MaxDepth {
			return
		}
		folders = append(folders, view.Real(dir))
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			isCommand := strings.EqualFold(filepath.Ext(path), ending)
			stem := strings.TrimSuffix(entry.Name(), ending) // Claude Code keeps an ending in capitals.
			switch {
			case paths.IsSkipped(entry.Name()):
			case entry.IsDir():
				walk(path, prefix+entry.Name()+":")
			case isCommand && (entry.Type().IsRegular() || allowed(path)):
				items = append(items, Item{Path: path, Real: view.Real(path), Name: prefix + stem, From: top})
			}
		}
	}
	if allowed(top) {
		walk(top, "")
	}
	return items, folders
}
