package bake

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/baked"
)

// linker points the links and paths of one source at the places that their files have in the baked skill.
type linker struct {
	oven *oven
	part *part
	// unlinked are the targets of the links that lead to nothing in the baked skill, and so became plain text.
	unlinked []string
	// outside are the paths that the text names, and whose files stay behind.
	outside []string
}

// mend returns a Markdown text of the source, whose path in the source's folder is file.
func (l *linker) mend(text, file string) string {
	return markdown.Relink(text, func(m markdown.Mention) (markdown.Replacement, bool) {
		switch m.Form {
		case markdown.InLink:
			return l.mendLink(text, m, file), !markdown.IsBareWord(m.Path)
		case markdown.AsWord:
			moved := l.mendPath(m.Path, file)
			return m.Respell(moved), moved != ""
		}
		return markdown.Replacement{}, false
	})
}

// mendLink also returns a replacement for a link that is right as it is, which keeps mendPath away from it.
func (l *linker) mendLink(text string, link markdown.Mention, file string) markdown.Replacement {
	here, target := path.Dir(l.part.at(file)), text[link.Opening:link.End]
	switch found := l.find(strings.ReplaceAll(link.Path, `\`, "/"), file); {
	case markdown.IsBareWord(link.Path) || found == path.Join(here, link.Path):
		return markdown.Replacement{Start: link.Opening, End: link.End, Text: target}
	case found != "":
		return link.Respell(relative(here, found))
	}
	l.unlinked = append(l.unlinked, link.Path)
	if strings.HasSuffix(text[:link.Opening], "](") {
		return markdown.Replacement{Start: link.Opening - 1, End: link.End, Text: " (not included: " + target}
	}
	return markdown.Replacement{Start: link.Opening, End: link.End, Text: "not included: " + target}
}

// mendPath returns the new form of a path that reached a source's file from outside that source, or "".
// Other paths need none, since the preface says where they start.
func (l *linker) mendPath(written, file string) string {
	if strings.Contains(written, ":") {
		return ""
	}
	found := ""
	if strings.HasPrefix(written, "../") {
		found = l.find(written, file)
		if found == path.Join(path.Dir(l.part.at(file)), written) || found == l.part.at(written) {
			return ""
		}
	} else if !strings.HasPrefix(written, "/") {
		found = l.findBySkillsFolder(written)
	}
	if found != "" && l.oven.hasFile(found) {
		return relative(l.part.at(""), found)
	}
	if file == l.part.textFile && l.staysBehind(written) {
		l.outside = append(l.outside, written)
	}
	return ""
}

func (l *linker) staysBehind(written string) bool {
	if file, inPlugin := strings.CutPrefix(written, baked.PluginRoot+"/"); inPlugin {
		return !holds(l.part.PluginFiles, path.Clean(file))
	}
	isFile := path.Ext(written) != "" && !strings.HasSuffix(written, "/") && !strings.HasPrefix(written, "/")
	return isFile && l.part.placeOf(path.Clean(written)) == "" && l.part.Skill.Beside(written)
}

// find returns the path in the baked skill of what a relative path means in one of the source's files, or "".
// Authors start such a path from the file's folder, or from the skill's.
func (l *linker) find(target, file string) string {
	for _, candidate := range []string{path.Join(path.Dir(file), target), path.Clean(target)} {
		if found := l.part.placeOf(candidate); found != "" {
			return found
		}
		for _, other := range l.oven.parts {
			if l.part.Skill.Bundled() || other.Skill.Bundled() {
				continue
			}
			inner, inside := paths.Within(other.Skill.Dir(), filepath.Join(l.part.Skill.Dir(), candidate))
			if found := other.placeOf(filepath.ToSlash(inner)); inside && found != "" {
				return found
			}
		}
	}
	return l.findBySkillsFolder(target)
}

// findBySkillsFolder finds a path that is written from where a source is installed, as in .claude/skills/NAME/FILE.
func (l *linker) findBySkillsFolder(written string) string {
	// The source itself comes first, since another may have a folder of the same name.
	for _, p := range slices.Concat([]*part{l.part}, l.oven.parts) {
		_, inner, isInside := strings.Cut("/"+written, "/skills/"+p.Skill.Folder()+"/")
		if found := p.placeOf(path.Clean(inner)); isInside && found != "" {
			return found
		}
	}
	return ""
}

// placeOf returns the path in the baked skill of one of the source's files or folders, or "".
func (p *part) placeOf(file string) string {
	if file == p.Skill.FileName() {
		return p.at(p.textFile)
	}
	if file == "." || holds(p.Files, file) {
		return p.at(file)
	}
	return ""
}

// holds reports whether a path is that of one of the files, or of a folder above one.
func holds(files []baked.File, place string) bool {
	return slices.ContainsFunc(files, func(f baked.File) bool { return strings.HasPrefix(f.Path+"/", place+"/") })
}

// hasFile reports whether a path of the baked skill is a source's file, and no folder.
func (o *oven) hasFile(place string) bool {
	return slices.ContainsFunc(o.parts, func(p *part) bool {
		inner, inside := strings.CutPrefix(place, p.at("")+"/")
		isIt := func(f baked.File) bool { return f.Path == inner }
		return inside && (inner == p.textFile || slices.ContainsFunc(p.Files, isIt))
	})
}

func relative(from, to string) string {
	way, _ := filepath.Rel(from, to) // Both are relative to one folder, so there is a way.
	return filepath.ToSlash(way)
}
