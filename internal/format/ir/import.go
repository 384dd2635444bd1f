package ir

import (
	"fmt"
	"io/fs"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// Name returns the skill's name: its id after the dot.
func (d Document) Name() string {
	id := d.Text("skill_id")
	return id[strings.IndexByte(id, '.')+1:]
}

// AsFolder returns the files of a SKILL.md folder, from which Build gives the
// same IR again. Beside reads a knowledge file whose text the IR does not hold.
func (d Document) AsFolder(beside func(path string) ([]byte, error)) (map[string][]byte, []string, error) {
	if !kebabID().MatchString(d.Text("skill_id")) {
		return nil, nil, fmt.Errorf("the skill_id %q is not of the form function.skill-name", d.Text("skill_id"))
	}
	files := map[string][]byte{}
	var notes []string
	rest, body := d.Value, ""
	if prompt := d.Get("system_prompt"); prompt != nil {
		body = asBody(prompt.Text)
		if body == prompt.Text {
			rest = rest.With(nil, "system_prompt")
		}
	}
	if description := d.Get("description"); description != nil && description.Text == description.String() {
		rest = rest.With(nil, "description")
	}
	if d.Get("provenance", "ir_hash") != nil {
		rest = rest.With(nil, "provenance", "ir_hash")
	}
	sources := &model.Value{Kind: frontmatter.List}
	for _, source := range d.Get("knowledge_sources").List() {
		switch path, content := source.Get("path").String(), source.Get("content"); {
		case source.Get("type").String() != staticFile:
		case !isResourcePath(path):
			return nil, nil, fmt.Errorf("the knowledge path %q does not stay inside the skill's folder", path)
		case content.IsString():
			files[path] = []byte(content.Text)
			source = source.With(frontmatter.From(true), "content")
		default:
			if data, err := beside(path); err == nil {
				files[path] = data
			} else {
				notes = append(notes, "the knowledge file "+path+" was not found beside the IR")
			}
		}
		sources.Items = append(sources.Items, source)
	}
	if d.Get("knowledge_sources").IsList() {
		rest = rest.With(sources, "knowledge_sources")
	}
	head := literal(`{}`).With(text(d.Name()), "name").With(text(d.Text("description")), "description").With(rest, "ir")
	files["SKILL.md"] = []byte("---\n" + head.YAML() + "---\n\n" + body + "\n")
	return files, notes, nil
}

// isResourcePath reports whether a path names a file inside a skill's folder, other than a skill's own file.
func isResourcePath(path string) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	inside := fs.ValidPath(path) && path != "." && !strings.Contains(path, `\`)
	return inside && model.DialectOf(name) != model.AgentSkills
}
