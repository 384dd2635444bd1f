package export

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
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
		if slices.Contains([]string{".md", ".markdown", ".txt", ".rst"}, strings.ToLower(path.Ext(file.Path))) {
			// The files now lie side by side.
			file.Data = []byte(e.relink(string(file.Data), path.Dir(file.Path), path.Base))
		}
		files[i] = File{Path: e.exportedAs[file.Path], Data: file.Data}
	}
	return files
}

// pathLike takes in whole URLs too, so that their tails are not taken for paths.
var pathLike = work.LazyRegexp(`[\pL\pN_.:/~@%+-]+`)

// relink points a text that lay in the folder dir at the new names of the files that it mentions: in a link,
// as a code span, or anywhere as a path with a folder in it. Spell writes an exported path as the text reaches it.
func (e *exporter) relink(text, dir string, spell func(exported string) string) string {
	var replacements []markdown.Replacement
	// mention looks for written from the offset on. What it names is looked for from dir, then from the skill's folder.
	mention := func(offset int, written, file string, escape func(string) string) {
		exported := cmp.Or(e.exportedAs[path.Join(dir, file)], e.exportedAs[path.Clean(file)])
		if exported == "" || path.IsAbs(file) || spell(exported) == path.Clean(file) {
			return
		}
		if at := strings.Index(text[offset:], written); at >= 0 {
			start := offset + at
			end := start + len(written)
			renamed := markdown.Replacement{Start: start, End: end, Text: escape(spell(exported))}
			replacements = append(replacements, renamed)
		}
	}
	asURL := func(file string) string { return (&url.URL{Path: file}).EscapedPath() }
	asIs := func(file string) string { return file }
	refs := markdown.Scan(text)
	for _, link := range refs.Links {
		if file, local := markdown.LocalPath(link.Text); local {
			end := strings.IndexAny(link.Text+"#", "#?")
			mention(link.Offset, link.Text[:end], file, asURL)
		}
	}
	for _, span := range refs.Spans {
		mention(span.Offset, span.Text, span.Text, asIs)
	}
	for _, at := range pathLike().FindAllStringIndex(text, -1) {
		if word := strings.Trim(strings.TrimRight(text[at[0]:at[1]], ".:"), "@"); strings.Contains(word, "/") {
			mention(at[0], word, word, asIs)
		}
	}
	return markdown.Replace(text, replacements)
}
