package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// startingRules returns the rules of a folder that do not wait, and what any of its rules imports.
// Their patterns start from base.
func (b *builder) startingRules(whose owner, root, base string) (documents []*document) {
	above := filepath.Dir(filepath.Dir(root))
	for _, file := range b.FilesIn(root, "", true) {
		relative, _ := paths.Within(above, file)
		real := b.files.Real(file)
		isLinked := real != filepath.Join(b.files.Real(above), relative)
		switch {
		case !strings.HasSuffix(file, ".md"):
			if ending := endingOf(file); ending == "md" || ending == "mdc" || ending == "txt" {
				b.Leave(file, "Claude Code takes only a file that ends in .md for a rule")
			}
		case isLinked && whose == ofProject && !b.setup.mayImportFromOutside && !b.liesIn(b.view.Env.Dir, file):
			b.Leave(file, "The rule is a link to a file outside the working folder")
		case isLinked: // Unlike a linked CLAUDE.md, a linked rule is sent under the path of its target.
			documents = append(documents, b.loadRule(whose, real, base)...)
		default:
			documents = append(documents, b.loadRule(whose, file, base)...)
		}
	}
	return documents
}

func (b *builder) loadRule(whose owner, file, base string) []*document {
	d := b.open(survey.Rule, whose, file)
	if d == nil {
		return nil
	}
	b.checkPaths(d)
	d.patterns, d.base = patternsOf(d.header), base
	if len(d.patterns) > 0 {
		b.waiting = append(b.waiting, d)
		return b.importsOf([]*document{d})
	}
	b.sent[b.files.Real(file)] = true
	return append([]*document{d}, b.importsOf([]*document{d})...)
}

var pathsKey = work.LazyRegexp(`(?m)^paths *:`)

// checkPaths reports a rule that is meant for some files, and loads always.
func (b *builder) checkPaths(d *document) {
	const always = "Claude Code sends this rule with every request, because "
	h := d.header
	if at := pathsKey().FindStringIndex(h.yaml); at != nil && h.isBroken {
		line := 2 + strings.Count(h.yaml[:at[0]], "\n")
		b.Surprise(rule.RulePaths, d.path, line, always+"its YAML cannot be read, and so neither can its paths", "")
	}
	isMeantAlways, _ := h.fields.Get("alwaysApply").Bool()
	for _, key := range []string{"globs", "applyTo", "path"} {
		if h.fields.Get("paths") == nil && !isMeantAlways && len(patternsIn(h.fields.Get(key).Strings())) > 0 {
			message := always + "it reads paths and not " + key
			b.Surprise(rule.RulePaths, d.path, survey.LineOf(h.fields, key), message, "rename the key to paths")
		}
	}
}

func patternsOf(h header) []string {
	if h.fields.Get("paths").IsNull() {
		return nil
	}
	return patternsIn(h.fields.Get("paths").Strings())
}

// patternsIn returns the patterns of a value, or none if they stand for every file.
func patternsIn(values []string) (patterns []string) {
	for _, value := range values {
		for _, written := range survey.SplitOutside(value, ",", '{', '}') {
			patterns = append(patterns, expandBraces(written)...)
		}
	}
	if !slices.ContainsFunc(patterns, func(p string) bool { return strings.TrimSuffix(p, "/**") != "**" }) {
		return nil
	}
	return patterns
}

// expandBraces stops at a limit, since each pair of braces multiplies the patterns.
func expandBraces(pattern string) (expanded []string) {
	const most = 1000
	before, rest, opens := strings.Cut(pattern, "{")
	choices, after, closes := strings.Cut(rest, "}")
	if !opens || !closes {
		return []string{pattern}
	}
	endings := expandBraces(after)
	for choice := range strings.SplitSeq(choices, ",") {
		for _, ending := range endings[:min(len(endings), most-len(expanded))] {
			expanded = append(expanded, before+strings.TrimSpace(choice)+ending)
		}
	}
	return expanded
}

func (d *document) reasonToWait() string {
	return "The rule waits until the model reads a file that matches " + words.Excerpt(words.Or(d.patterns), 200)
}

// matches reads the rule's patterns as those of a .gitignore.
func (d *document) matches(file string) bool {
	var lines strings.Builder
	for _, pattern := range d.patterns {
		lines.WriteString(strings.TrimSuffix(pattern, "/**") + "\n")
	}
	rules := (*gitignore.Rules)(nil).With(filepath.ToSlash(d.base), lines.String())
	return slices.ContainsFunc(paths.Ancestors(file), func(path string) bool {
		_, inside := paths.Within(d.base, path)
		return inside && path != d.base && rules.Ignores(filepath.ToSlash(path), path != file)
	})
}

// takeMatching returns the waiting rules that match a file, and that the filter accepts. They then wait no longer.
func (b *builder) takeMatching(file string, accepts func(*document) bool) (taken []*document) {
	b.waiting = slices.DeleteFunc(b.waiting, func(d *document) bool {
		if !accepts(d) || !d.matches(file) {
			return false
		}
		if real := b.files.Real(d.path); !b.sent[real] {
			b.sent[real] = true
			taken = append(taken, d)
		}
		return true
	})
	return taken
}

// addNested adds the instructions that a file brings, which the model has read or the prompt attaches.
func (b *builder) addNested(file string, byModel bool) {
	cwd := b.view.Env.Dir
	if _, inside := paths.Within(cwd, file); !inside {
		return
	}
	documents := b.takeMatching(file, func(d *document) bool { return d.owner != ofProject })
	var agents []*document
	dirs := paths.Ancestors(filepath.Dir(file))
	for _, dir := range slices.Backward(dirs[:max(0, slices.Index(dirs, cwd))]) {
		own := slices.Concat(
			b.load(ofProject, filepath.Join(dir, "CLAUDE.md")),
			b.load(ofProject, filepath.Join(dir, ".claude", "CLAUDE.md")),
			b.load(ofCheckout, filepath.Join(dir, "CLAUDE.local.md")),
		)
		documents = append(documents, own...)
		if !slices.ContainsFunc(b.waiting, func(d *document) bool { return d.base == dir }) {
			documents = append(documents, b.startingRules(ofProject, filepath.Join(dir, ".claude", "rules"), dir)...)
		}
		documents = append(documents, b.takeMatching(file, func(d *document) bool { return d.base == dir })...)
		if b.readsAgentsFiles && (len(own) == 0 || b.setup.instructionFiles == bothKindsOfFile) {
			agents = append(agents, b.loadAgentsFiles(dir)...)
		}
	}
	documents = append(documents, b.takeMatching(file, func(*document) bool { return true })...)
	if !byModel {
		b.addNestedAgentsFiles(agents, reminderStart+"prompt.mention", reminderEnd+"\n")
	}
	for _, d := range documents {
		b.Add(d.kind, d.path, survey.Framef(reminderStart+"Contents of %s:\n\n", d.path))
		b.Append(d.text...)
		b.Append(survey.Framef(reminderEnd))
	}
	if byModel {
		b.addNestedAgentsFiles(agents, "tool.call", "")
	}
}

// addNestedAgentsFiles adds what a hook of Claude Code's own brings, between the given texts.
func (b *builder) addNestedAgentsFiles(documents []*document, start, end string) {
	lead := start + " hook additional context: "
	for _, d := range documents {
		b.Add(d.kind, d.path, survey.Framef("%sContents of %s:\n\n", lead, d.path))
		b.Append(d.text...)
		lead = "\n"
	}
	if len(documents) > 0 {
		b.Append(survey.Framef("%s", end))
	}
}

// noteNested lists the instruction files below the working folder, nearest first. It looks at a bounded number of
// folders, so that a large tree does not slow every request.
func (b *builder) noteNested() {
	const mostFolders = 500
	cwd := b.view.Env.Dir
	queue := []string{cwd}
	for i := 0; i < len(queue); i++ {
		entries, _ := b.files.ReadDir(queue[i]) // A folder that cannot be read has no files.
		for _, entry := range entries {
			name := entry.Name()
			path := filepath.Join(queue[i], name)
			switch {
			case entry.IsDir():
				if len(queue) < mostFolders && name[0] != '.' && !survey.BuiltFolders[name] {
					queue = append(queue, path)
				}
			case queue[i] == cwd || name != "AGENTS.md" && name != "CLAUDE.md" && name != "CLAUDE.local.md":
			case b.isLeftOut(path):
			case name == "AGENTS.md" && !b.readsAgentsFiles:
				b.Leave(path, "Claude Code reads no AGENTS.md in this project")
			default:
				b.Leave(path, "The file waits until the model reads a file in its folder")
			}
		}
	}
}
