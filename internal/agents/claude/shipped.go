package claude

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/internal/core/plugin"
)

func isSkillFile(path string) bool { return strings.EqualFold(filepath.Base(path), survey.SkillFile) }

// newCopy returns the copy of a plugin's file, which is dropped if the plugin does not load.
func (p candidate) newCopy(kind survey.Kind, item plugin.Item) *survey.Copy {
	origin := survey.Origin{Scope: pluginScope, Kind: kind}
	c := survey.NewCopy(origin, cmp.Or(item.From, p.Dir), item.Path, item.Real)
	if p.refusal != "" {
		c.Drop(0, p.refusal)
	}
	return c
}

// adopt gives a copy that has been read its name in the plugin. The name in its file becomes an alias beside that.
func (p candidate) adopt(c *survey.Copy, name string) {
	c.Plugin = &survey.Plugin{Name: p.Name, Dir: p.Dir}
	c.Name = p.Name + ":" + name
	c.Alias = ""
	if declared := c.Fields.Get("name").String(); declared != "" {
		group := c.Name[:strings.LastIndex(c.Name, ":")+1]
		c.Alias = group + strings.TrimPrefix(declared, group)
	}
}

// readSkills returns a plugin's skills. Those in one folder are in the order of their names.
func (l *loader) readSkills(p candidate) []*survey.Copy {
	items := withoutSecondNames(p.Skills)
	copies := make([]*survey.Copy, len(items))
	for i, item := range items {
		copies[i] = p.newCopy(survey.Skill, item)
	}
	l.view.Read(copies)
	for i, c := range copies {
		declared := strings.TrimPrefix(c.Fields.Get("name").String(), p.Name+":")
		p.adopt(c, safeName(cmp.Or(items[i].Name, declared, filepath.Base(filepath.Dir(c.Path)))))
	}
	for start, end := range runs(items) {
		slices.SortStableFunc(copies[start:end], func(a, b *survey.Copy) int { return l.reach.Order(a.Name, b.Name) })
	}
	return slices.DeleteFunc(copies, (*survey.Copy).IsDropped)
}

// withoutSecondNames leaves out the links to a skill that the plugin also has under its own name. Which of the two
// loads is a race, which the link seldom wins.
func withoutSecondNames(items []plugin.Item) []plugin.Item {
	folder := func(file string) string { return filepath.Base(filepath.Dir(file)) }
	hasOwnName := map[string]bool{}
	for _, item := range items {
		hasOwnName[item.Real] = hasOwnName[item.Real] || folder(item.Path) == folder(item.Real)
	}
	return slices.DeleteFunc(slices.Clone(items), func(item plugin.Item) bool {
		return hasOwnName[item.Real] && folder(item.Path) != folder(item.Real)
	})
}

var unsafeInName = work.LazyRegexp(`[^A-Za-z0-9_-]`)

// safeName puts a hyphen for each UTF-16 unit that the name of a plugin's skill cannot have.
func safeName(name string) string {
	return unsafeInName().ReplaceAllStringFunc(name, func(character string) string {
		return strings.Repeat("-", len(utf16.Encode([]rune(character))))
	})
}

// runs yields the start and the end of each run of items that were found in one folder.
func runs(items []plugin.Item) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(items); start = end {
			end++
			for end < len(items) && items[start].From != "" && items[end].From == items[start].From {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// readCommands returns a plugin's commands.
func (l *loader) readCommands(p candidate) []*survey.Copy {
	items := slices.Clone(p.Commands)
	for start, end := range runs(items) {
		l.sortCommands(items[start:end])
	}
	skillFolders := map[string]bool{}
	for _, item := range items {
		if item.From != "" && isSkillFile(item.Path) {
			skillFolders[filepath.Dir(item.Path)] = true
		}
	}
	var copies []*survey.Copy
	for _, item := range items {
		c := p.newCopy(survey.Command, item)
		if dir := folderThatHides(item, skillFolders); dir != "" {
			c.Drop(0, "the SKILL.md in "+dir+" is the only command of that folder")
		}
		copies = append(copies, c)
	}
	for _, inline := range slices.Backward(p.Inline) {
		item := plugin.Item{
			Path:        inline.Manifest,
			Real:        inline.Manifest + "#" + inline.Name,
			Name:        inline.Name,
			Description: inline.Description,
		}
		c := p.newCopy(survey.Command, item)
		c.Inline = inline.Content
		items = slices.Insert(items, inline.After, item)
		copies = slices.Insert(copies, inline.After, c)
	}
	l.view.Read(copies)
	for i, c := range copies {
		p.adopt(c, commandName(items[i]))
		if given := items[i].Description; given != "" {
			c.Description = given
			l.described[c] = true
		}
	}
	return slices.DeleteFunc(copies, (*survey.Copy).IsDropped)
}

// sortCommands sorts by path, and then moves each file up to the first of its own folder.
func (l *loader) sortCommands(items []plugin.Item) {
	slices.SortStableFunc(items, func(a, b plugin.Item) int {
		return l.reach.Order(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path))
	})
	first := map[string]int{}
	for i, item := range slices.Backward(items) {
		first[filepath.Dir(item.Path)] = i
	}
	slices.SortStableFunc(items, func(a, b plugin.Item) int {
		return cmp.Compare(first[filepath.Dir(a.Path)], first[filepath.Dir(b.Path)])
	})
}

// folderThatHides returns the folder at or above a command whose SKILL.md stands for all that is in it, or "".
func folderThatHides(item plugin.Item, skillFolders map[string]bool) string {
	if item.From == "" {
		return ""
	}
	dirs := paths.Ancestors(filepath.Dir(item.Path))
	if isSkillFile(item.Path) {
		dirs = dirs[1:]
	}
	for _, dir := range dirs {
		if _, inside := paths.Within(item.From, dir); inside && skillFolders[dir] {
			return dir
		}
	}
	return ""
}

// commandName returns the name after the plugin's. A SKILL.md among commands goes by its folder.
func commandName(item plugin.Item) string {
	if item.From == "" || !isSkillFile(item.Path) {
		return item.Name
	}
	if end := strings.LastIndex(item.Name, ":"); end >= 0 {
		return item.Name[:end]
	}
	return filepath.Base(item.From)
}

// isDescribed reports whether a plugin's file has what it needs to be listed. Its first line does not count.
func (l *loader) isDescribed(c *survey.Copy) bool {
	hasText := func(key string) bool { return !c.Fields.Get(key).IsNull() && c.Fields.Get(key).String() != "" }
	return hasText("description") || hasText("when_to_use") || l.described[c]
}

// noteUndescribed is a fault only for a skill, as many commands are meant to be typed.
func noteUndescribed(c *survey.Copy) {
	const text = "does not offer the skill to the model, because it finds no description in the file; in a plugin, " +
		"every file needs one"
	if c.Origin.Kind == survey.Command {
		c.Notef(survey.Loads, 1, text)
	} else {
		c.Shortenf(c.LineOf("description"), text)
	}
}
