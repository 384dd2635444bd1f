package calls

import (
	"path"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
)

var (
	// runWords order a slash command to be run.
	runWords = words.Set("run runs running re-run rerun invoke invokes invoking use using type types skill suggest")
	// placeWords stand beside a route or a path.
	placeWords = words.Set(`endpoint endpoints route routes page pages path paths url urls directory folder dir mount
		volume partition api handler prefix flag switch subdirectory subfolder`)
	// placeVerbs are the shell commands and the words of motion that take a route or a path.
	placeVerbs = words.Set(`cd ls cat rm cp mv mkdir rmdir touch chmod chown find du df curl wget tar umount source
		visit navigate goto redirect redirects href location disallow workdir under inside`)
	methods = words.Set("GET POST PUT PATCH DELETE HEAD OPTIONS")
)

// slashes finds /name, and the links and paths that enter a skill's folder.
func (f *finder) slashes() {
	for at := range places(f.text, '/') {
		switch before := byteAt(f.text, at-1); {
		case isAlphanumeric(before):
			if strings.HasPrefix(f.text[at+1:], "SKILL.md") || strings.HasPrefix(f.text[at+1:], "skill.md") {
				f.skillFile(at)
			}
		case before == '.':
			f.neighbour(at)
		case isAlphanumeric(byteAt(f.text, at+1)) && opensWord(f.text, at):
			f.slash(at)
		}
	}
}

func (f *finder) slash(at int) {
	start, end := at+1, nameEnd(f.text, at+1)
	if !isName(f.text[start:end]) || !closesWord(f.text, end) || strings.HasSuffix(f.text[:at], "](") {
		return
	}
	written, _ := wordBefore(f.text, at)
	before, after := strings.ToLower(written), wordAfter(f.text, end)
	lineBefore, _ := words.LineAround(f.text, at, end, reach)
	insideCode := strings.Count(lineBefore, "`")%2 == 1 && byteAt(f.text, at-1) != '`'
	switch {
	case after == "skill":
		f.add(Slash, Sure, start, end)
	case methods[written] || placeVerbs[before] || placeWords[before] || placeWords[after]:
	case insideCode:
		if IsCompound(f.text[start:end]) {
			f.add(Slash, Possible, start, end)
		}
	case runWords[before]:
		f.add(Slash, Sure, start, end)
	default:
		f.add(Slash, Likely, start, end)
	}
}

// skillFile takes the slash of NAME/SKILL.md.
func (f *finder) skillFile(at int) {
	start, end := markdown.WordAround(f.text, at)
	f.link(nameStart(f.text, at), at, start, end)
}

// neighbour takes the last slash of ../ in a Markdown link such as [text](../NAME/references/a.md).
func (f *finder) neighbour(at int) {
	if byteAt(f.text, at-2) != '.' || !isAlphanumeric(byteAt(f.text, at+1)) {
		return
	}
	start, end := markdown.WordAround(f.text, at)
	isSkillFile := strings.Contains(strings.ToLower(f.text[at:end]), "/skill.md")
	if !isSkillFile && strings.HasSuffix(f.text[:start], "](") {
		f.link(at+1, nameEnd(f.text, at+1), start, end)
	}
}

func (f *finder) link(start, end, pathStart, pathEnd int) {
	target, isLocal := markdown.LocalPath(f.text[pathStart:pathEnd])
	if isLocal && start >= pathStart && isName(f.text[start:end]) {
		f.add(Link, Possible, start, end)
		f.found[len(f.found)-1].Target = path.Clean(target)
	}
}

// scriptRunners take names with a colon that are tasks of a project, as in "npm run test:unit".
var scriptRunners = words.Set("npm pnpm yarn bun npx rake rails artisan mvn gradle gradlew nx turbo mise task make docker")

// colons finds plugin:name.
func (f *finder) colons() {
	done := 0
	for at := range places(f.text, ':') {
		if at < done || !isLetter(byteAt(f.text, at+1)) || !isAlphanumeric(byteAt(f.text, at-1)) {
			continue
		}
		start, end := nameStart(f.text, at), nameEnd(f.text, at+1)
		done = end
		isDollarCall := byteAt(f.text, start-1) == '$' && opensWord(f.text, start-1)
		if !isName(f.text[start:end]) || !closesWord(f.text, end) || !opensWord(f.text, start) && !isDollarCall {
			continue
		}
		before, beforeStart := wordBefore(f.text, start)
		runner, _ := wordBefore(f.text, beforeStart)
		switch {
		case scriptRunners[before] || scriptRunners[runner] && !isMarked(f.text, start, end):
		case strings.HasSuffix(f.text[:start], "<!-- "): // This is a marker for a program.
		case runWords[strings.ToLower(before)]:
			f.add(Prefixed, Sure, start, end)
		default:
			f.add(Prefixed, Likely, start, end)
		}
	}
}
