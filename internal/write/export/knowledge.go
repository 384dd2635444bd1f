package export

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
)

const alwaysRead = "always"

// knowledgeScopes returns the scope of each knowledge file, by its path.
func (s Source) knowledgeScopes() map[string]string {
	scopes := map[string]string{}
	for _, source := range s.IR.Get("knowledge_sources").List() {
		if file := knowledgePath(source); file != "" && scopes[file] != alwaysRead {
			scopes[file] = source.Get("scope").String()
		}
	}
	return scopes
}

// knowledge returns the IR's knowledge files under flat names, as far as a platform takes them.
// Those that are always read come first, so that they are the last to be left out.
func (e *exporter) knowledge(dir, suffix string, most, largest int) []File {
	scopes := e.knowledgeScopes()
	var always, onDemand []File
	for _, resource := range e.Resources {
		switch scope, isKnowledge := scopes[resource.Path]; {
		case !isKnowledge:
			e.lose("%s, because the target takes only knowledge files", resource.Path)
		case scope == alwaysRead:
			always = append(always, resource)
		default:
			onDemand = append(onDemand, resource)
		}
	}
	var files []File
	taken := map[string]bool{}
	for _, resource := range slices.Concat(always, onDemand) {
		name := dir + strings.TrimSuffix(strings.ReplaceAll(resource.Path, "/", "-"), suffix) + suffix
		if len(files) == most || len(resource.Data) > largest || taken[name] {
			e.lose("%s, because the target takes only %d knowledge files, with distinct names and of up to %s each",
				resource.Path, most, words.Count(largest, "byte"))
			continue
		}
		taken[name] = true
		e.exportedAs[resource.Path] = name
		files = append(files, resource)
	}
	for i, file := range files {
		if markdown.IsFile(file.Path) || slices.Contains([]string{".txt", ".rst"}, strings.ToLower(path.Ext(file.Path))) {
			// The files now lie side by side.
			file.Data = []byte(e.relink(string(file.Data), path.Dir(file.Path), path.Base))
		}
		files[i] = File{Path: e.exportedAs[file.Path], Data: file.Data}
	}
	return files
}

// relink points a text that lay in the folder dir at the new names of the files that it mentions: in a link,
// as a code span, or anywhere as a path with a folder in it. Spell writes an exported path as the text reaches it.
func (e *exporter) relink(text, dir string, spell func(exported string) string) string {
	return markdown.Relink(text, func(m markdown.Mention) (markdown.Replacement, bool) {
		// What a mention names is looked for from dir, and then from the skill's folder.
		exported := cmp.Or(e.exportedAs[path.Join(dir, m.Path)], e.exportedAs[path.Clean(m.Path)])
		return m.Respell(spell(exported)), exported != "" && !path.IsAbs(m.Path) && spell(exported) != path.Clean(m.Path)
	})
}
