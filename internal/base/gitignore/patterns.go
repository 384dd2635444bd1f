package gitignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are the patterns in force in one folder. Nil ignores nothing.
type Rules struct {
	above *Rules
	// dir is the folder of the patterns' file, with forward slashes and one at its end.
	dir      string
	patterns []pattern
}

type pattern struct {
	glob string
	// prefix and suffix are the glob's plain start and end, which rule most names out at once.
	prefix, suffix                 string
	negated, anchored, foldersOnly bool
}

// With returns the rules after the ignore file of a folder, which has LF line ends.
func (r *Rules) With(dir, text string) *Rules {
	added := &Rules{above: r, dir: strings.TrimSuffix(dir, "/") + "/"}
	for line := range strings.SplitSeq(text, "\n") {
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line != "" && line[0] != '#' {
			added.patterns = append(added.patterns, parse(line))
		}
	}
	return added
}

// asGlob rewrites what the glob library reads otherwise than git: {a,b} is no choice, and [[:digit:]] is a class.
var asGlob = strings.NewReplacer(
	`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:digit:]", "0-9", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:upper:]", "A-Z", "[:lower:]", "a-z",
	"[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t-\r", "[:blank:]", " \t", "[:cntrl:]", "\x01-\x1f\x7f",
	"[:punct:]", `\!-/:-@\[-`+"`"+`\{-~`, "[:graph:]", `\!-~`, "[:print:]", " -~",
)

func parse(line string) pattern {
	var p pattern
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.foldersOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = asGlob.Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // git means what is inside the folder, and not the folder itself
	}
	const special = `*?[]\`
	p.prefix, p.suffix = p.glob, ""
	if first := strings.IndexAny(p.glob, special); first >= 0 {
		p.prefix = p.glob[:first]
		p.suffix = strings.TrimPrefix(p.glob[strings.LastIndexAny(p.glob, special)+1:], "/")
	}
	return p
}

// Ignores reports whether the patterns cover a path with forward slashes, given that they cover no folder above it.
func (r *Rules) Ignores(file string, isDir bool) bool {
	name := path.Base(file)
	for ; r != nil; r = r.above {
		relative := strings.TrimPrefix(file, r.dir)
		for _, p := range slices.Backward(r.patterns) {
			subject := name
			if p.anchored {
				subject = relative
			}
			mayMatch := strings.HasPrefix(subject, p.prefix) && strings.HasSuffix(subject, p.suffix)
			if mayMatch && (isDir || !p.foldersOnly) && doublestar.MatchUnvalidated(p.glob, subject) {
				return !p.negated
			}
		}
	}
	return false
}
