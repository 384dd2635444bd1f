package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

const mostHops = 4

var (
	importStart = work.LazyRegexp(`^(?:[A-Za-z0-9._-]|~/|/.)`)
	// documentEndings make a word a path even if no folder of its name exists. A package's name may end in .js.
	documentEndings = words.Set("md mdc mdx txt rst json yaml yml toml")
)

// importsOf returns what the last file of a chain of imports brings in, depth first.
func (b *builder) importsOf(chain []*document) (documents []*document) {
	from := chain[len(chain)-1]
	for _, m := range from.imports {
		if !importStart().MatchString(m.word) {
			continue
		}
		target := b.targetOf(from, m.word)
		if !b.IsFile(target) {
			m.word = strings.TrimRight(m.word, sentenceMarks)
			target = b.targetOf(from, m.word)
		}
		if m.word == "" || !b.mayImport(chain, m, target) {
			continue
		}
		if d := b.open(survey.Import, from.owner, target); d != nil {
			b.sent[b.files.Real(target)] = true
			documents = append(documents, d)
			documents = append(documents, b.importsOf(append(slices.Clip(chain), d))...)
		}
	}
	return documents
}

// sentenceMarks may follow a path without being part of it.
const sentenceMarks = ".,;:!?)"

func (b *builder) targetOf(from *document, word string) string {
	if rest, inHome := strings.CutPrefix(word, "~/"); inHome {
		return filepath.Join(b.view.Env.Home, rest)
	}
	if filepath.IsAbs(word) {
		return filepath.Clean(word)
	}
	dir := filepath.Dir(from.path)
	if _, err := b.files.ReadLink(from.path); err == nil {
		dir = filepath.Dir(b.files.Real(from.path))
	}
	return filepath.Join(dir, word)
}

// mayImport reports whether Claude Code follows a mention, and says why if it does not. It never opens the target.
func (b *builder) mayImport(chain []*document, m mention, target string) bool {
	from := chain[len(chain)-1]
	report := func(cause, remedy string) {
		message := "Claude Code does not import @" + m.word + ", because " + cause
		b.Surprise(rule.ImportLost, from.path, m.line, message, remedy)
	}
	leave := func(cause string) {
		b.Leave(target, "Claude Code does not follow the import in "+b.ShortPath(from.path)+", because "+cause)
	}
	lose := func(cause, remedy string) {
		leave(cause)
		report(cause, remedy)
	}
	real := b.files.Real(target)
	isOutside := from.owner != ofUser && !b.setup.mayImportFromOutside && !b.liesIn(b.view.Env.Dir, target)
	switch ending := endingOf(target); {
	case slices.ContainsFunc(chain, func(d *document) bool { return b.files.Real(d.path) == real }):
		if len(chain) > 1 {
			message := "@" + m.word + " closes a cycle of imports, so Claude Code does not follow it"
			b.Surprise(rule.ImportLost, from.path, m.line, message, "remove this import; the file is sent already")
		}
	case b.sent[real]:
	case b.files.IsDir(target):
		if strings.Contains(m.word, "/") {
			leave("it names a folder")
		}
	case !b.IsFile(target):
		if !b.looksLikePath(from, m.word) {
			break
		}
		b.Follow(target)
		leave("there is no such file")
		// A project may well name a file that only some users have.
		if isPersonal := strings.HasPrefix(m.word, "~/") || strings.Contains(m.word, ".local."); !isPersonal ||
			from.owner != ofProject {
			report("there is no such file", "")
		}
	case isOutside && b.liesIn(b.Top(), target):
		lose("the file lies outside the folder in which Claude Code is started",
			"start Claude Code in "+filepath.Base(b.Top())+", approve external imports, or link to the file instead")
	case isOutside:
		leave("the file lies outside the working folder, and external imports are not approved")
	case ending != "" && !textEndings[ending]:
		lose("it imports no ."+ending+" files", "import a text file, such as one that ends in .md")
	case len(chain) > mostHops:
		lose("it follows imports for only four hops", "import the file nearer to the start of the chain")
	default:
		return true
	}
	return false
}

// looksLikePath tells the path of a missing file from a user's handle, a package or a decorator.
func (b *builder) looksLikePath(from *document, word string) bool {
	first, _, hasFolder := strings.Cut(word, "/")
	switch ending := endingOf(word); {
	case strings.ContainsAny(word, "*<>{}[]$@") || strings.Contains(word, "path/to/"):
		return false
	case first == "":
		return ending == "md" // In many programs, @/ stands for the folder of the source.
	case documentEndings[ending]:
		return true
	case hasFolder && (first == "." || first == ".." || first == "~"):
		return true
	default:
		return hasFolder && textEndings[ending] && b.files.IsDir(b.targetOf(from, first))
	}
}
