package calls

import (
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
)

// skillWords finds the names beside the word "skill", in Skill(…), and under a heading about other skills.
func (f *finder) skillWords() {
	for _, k := range []byte("kK") {
		for at := range places(f.text, k) {
			if byteAt(f.text, at-1)|0x20 == 's' && strings.EqualFold(f.text[at:min(len(f.text), at+4)], "kill") {
				f.skillWord(at - 1)
			}
		}
	}
}

func (f *finder) skillWord(at int) {
	start, end := nameStart(f.text, at), nameEnd(f.text, at)
	switch word := f.text[start:end]; {
	case word == "Skill" && byteAt(f.text, end) == '(':
		f.tool(end + 1)
	case skillNouns[strings.ToLower(word)] && closesWord(f.text, end):
		isPlural := word[len(word)-1]|0x20 == 's'
		f.namesBefore(start, end, isPlural)
		f.namesAfter(end, isPlural)
		if isPlural {
			f.section(start, end)
		}
	}
}

var skillNouns = words.Set("skill skills sub-skill sub-skills subskill subskills")

// tool reads the argument of Skill(name), Skill("name"), Skill(skill="name") or Skill({skill: "name"}).
func (f *finder) tool(at int) {
	start := skip(f.text, at, "{ \n"+marks)
	for _, key := range []string{"skill", "command", "name"} {
		if afterKey := skip(f.text, start+len(key), marks+" "); strings.HasPrefix(f.text[start:], key) &&
			isOneOf(byteAt(f.text, afterKey), ":=") {
			start = skip(f.text, afterKey+1, marks+" ")
			break
		}
	}
	start = skip(f.text, start, "/")
	end := nameEnd(f.text, start)
	name := f.text[start:end]
	// "Skill(s)" is a plural, and Skill(plugin:*) permits a whole plugin.
	isWhole := isOneOf(byteAt(f.text, end), marks+"), ") || strings.HasPrefix(f.text[end:], ":*") && IsCompound(name)
	if isName(name) && name != "s" && isWhole {
		f.add(Tool, Sure, start, end)
		f.found[len(f.found)-1].Hedged = f.text[end] == ':'
	}
}

// notNames are the words after "skill" that make it an adjective, as in "the `name` skill field".
var notNames = words.Set("field fields key keys type types level levels folder folders directory format name names set")

// namesBefore reads "`a` skill" and "`a`, `b` and `c` skills".
func (f *finder) namesBefore(wordStart, wordEnd int, isPlural bool) {
	if byteAt(f.text, wordStart-1) != ' ' {
		return
	}
	// A sub-skill may be a part of another skill, and no skill of its own.
	isDoubtful := notNames[wordAfter(f.text, wordEnd)] || strings.HasPrefix(f.text[wordStart:], "sub")
	for at, count := wordStart-1, 0; count < mostInList; count++ {
		end := skipBack(f.text, at, marks)
		start := nameStart(f.text, end)
		if !isName(f.text[start:end]) || !opensWord(f.text, start) {
			return
		}
		switch article, _ := wordBefore(f.text, start); {
		case isCodeOrBold(f.text, start, end) && !isDoubtful && !isIndefinite(article):
			f.add(Worded, certaintyOf(f.text, start, end), start, end)
		case isMarked(f.text, start, end) || IsCompound(f.text[start:end]) || strings.EqualFold(article, "the"):
			f.add(Worded, Possible, start, end)
		default:
			return
		}
		next := skipBack(f.text, start, marks)
		if at = next - len(separatorBefore(f.text[:next])); at == next || !isPlural && f.text[at] == ',' {
			return
		}
	}
}

func isIndefinite(article string) bool { return article == "a" || article == "an" || article == "A" }

// certaintyOf is lower for a plain word in bold, which may be only stressed, as in "a **new** skill".
func certaintyOf(text string, start, end int) Certainty {
	if text[end] == '`' {
		return Sure
	}
	if IsCompound(text[start:end]) {
		return Likely
	}
	return Possible
}

const mostInList = 12

var separators = []string{", and ", ", or ", " and ", " or ", ", "}

func separatorBefore(text string) string {
	for _, separator := range separators {
		if strings.HasSuffix(text, separator) {
			return separator
		}
	}
	return ""
}

func separatorAfter(text string) string {
	for _, separator := range separators {
		if strings.HasPrefix(text, separator) {
			return separator
		}
	}
	return ""
}

// bridges may stand between the word "skill" and a name.
var bridges = []string{"tool with ", "tool to invoke ", "tool to run ", "called ", "named ", "Use ", "use "}

// labelWords may stand between the word "skills" and the colon of a label.
var labelWords = words.Set("used invoked called")

// namesAfter reads "skill `a`", "Skills: `a`, `b`", "Skills used: `a`" and `Skill tool with "a"`.
func (f *finder) namesAfter(wordEnd int, isPlural bool) {
	if participle := wordAfter(f.text, wordEnd); labelWords[participle] && f.text[wordEnd] == ' ' {
		afterParticiple := wordEnd + len(" "+participle)
		if strings.HasPrefix(strings.TrimLeft(f.text[afterParticiple:], "*"), ":") {
			wordEnd = afterParticiple
		}
	}
	at := skip(f.text, wordEnd, "*:\"")
	if byteAt(f.text, at) != ' ' {
		return
	}
	isLabel := strings.Contains(f.text[wordEnd:at], ":")
	at++
	isBridged := false
	for _, bridge := range bridges {
		if strings.HasPrefix(f.text[at:], bridge) {
			at, isBridged = at+len(bridge), true
		}
	}
	for range mostInList {
		start := skip(f.text, at, marks)
		end := nameEnd(f.text, start)
		if !isName(f.text[start:end]) || !closesWord(f.text, end) {
			return
		}
		name := f.text[start:end]
		switch isSetOff := isCodeOrBold(f.text, start, end); {
		case isSetOff && (IsCompound(name) || isLabel || isBridged):
			f.add(Worded, certaintyOf(f.text, start, end), start, end)
		case isMarked(f.text, start, end) && isBridged && IsCompound(name):
			f.add(Worded, Sure, start, end)
		case isMarked(f.text, start, end) || IsCompound(name):
			f.add(Worded, Possible, start, end)
		default:
			return
		}
		next := skip(f.text, end, marks)
		if at = next + len(separatorAfter(f.text[next:])); at == next || !isPlural && !isLabel {
			return
		}
	}
}

// relationWords turn a heading about skills into one about other skills.
var relationWords = words.Set("related other companion complementary sibling required associated adjacent")

// section reads the name that opens each item or row under a heading such as "Related skills".
func (f *finder) section(wordStart, wordEnd int) {
	before, after := words.LineAround(f.text, wordStart, wordEnd, reach)
	relation, _ := wordBefore(f.text, wordStart)
	isHeading := strings.HasPrefix(before, "#") || strings.HasPrefix(before, "**") && strings.Trim(after, "*: ") == ""
	if !isHeading || !relationWords[strings.ToLower(relation)] {
		return
	}
	const longestSection = 8 << 10
	offset, hasItems := wordEnd+len(after), false
	for line := range markdown.Lines(f.text[offset:min(len(f.text), offset+longestSection)]) {
		isItem := len(line.Text) > 2 && isOneOf(line.Text[0], "-*|") && line.Text[1] == ' '
		isParagraph := !isItem && line.Text != "" && !isOneOf(line.Text[0], " |")
		if isParagraph && (hasItems || line.Text[0] == '#') || line.Kind != markdown.Prose {
			return
		}
		if isItem {
			hasItems = true
			f.item(offset + line.Offset + 2)
		}
	}
}

func (f *finder) item(at int) {
	start := skip(f.text, at, "`* ")
	end := nameEnd(f.text, start)
	name, rest := f.text[start:end], f.text[skip(f.text, end, " "):]
	standsAlone := isOneOf(byteAt(rest, 0), ":|-(\n") || strings.HasPrefix(rest, "—")
	switch {
	case !isName(name) || name != strings.ToLower(name) || !closesWord(f.text, end):
	case isCodeOrBold(f.text, start, end):
		f.add(Listed, Likely, start, end)
	case standsAlone:
		f.add(Listed, Possible, start, end)
	}
}
