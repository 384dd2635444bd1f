package calls

import (
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// pointers are the words that send a reader on to a skill whose name is a plain word, as in "see pricing."
var pointers = words.Set("see use invoke")

// mentions finds the names of existing skills that stand without the word "skill": in backticks or bold, after a
// dollar sign as Codex calls them, or bare if the name has several words.
func (r *Resolver) mentions(from *model.Skill, text string) []Call {
	f := finder{text: text}
	for start := 0; start < len(text); start++ {
		end := nameEnd(text, start)
		if end == start {
			continue
		}
		if skill := r.Lookup(from, text[start:end]); skill != nil && !skill.Bundled() && closesWord(text, end) {
			if certainty, ok := mentionAt(text, start, end); ok {
				f.add(Mention, certainty, start, end)
			}
		}
		start = end - 1
	}
	return settle(text, f.found)
}

func mentionAt(text string, start, end int) (Certainty, bool) {
	name := text[start:end]
	if byteAt(text, start-1) == '$' {
		return Likely, opensWord(text, start-1) && (IsCompound(name) || isCodeOrBold(text, start-1, end))
	}
	if !opensWord(text, start) {
		return Possible, false
	}
	before, _ := words.LineAround(text, start, end, reach)
	if insideCode := strings.Count(before, "`")%2 == 1 && byteAt(text, start-1) != '`'; insideCode {
		return Possible, false
	}
	word, _ := wordBefore(text, start)
	word, isSetOff := strings.ToLower(word), isCodeOrBold(text, start, end)
	endsClause := isOneOf(byteAt(text, end), ".,;)")
	isLinkText := byteAt(text, skipBack(text, start, marks)-1) == '[' &&
		strings.HasPrefix(text[skip(text, end, marks):], "](../"+name+"/")
	if IsCompound(name) && (isSetOff || pointers[word]) || isLinkText ||
		pointers[word] && word != "use" && (isSetOff || endsClause) {
		return Likely, true
	}
	return Possible, IsCompound(name) || isSetOff || pointers[word] && endsClause
}

// byCompany judges the doubtful mentions by the plainer calls around them. Beside another skill's name, or in a file
// that calls it elsewhere, a name is probably a call too. On its own, a name of one word is probably only that word.
func byCompany(references []Reference) []Reference {
	isDoubtful := func(r Reference) bool { return r.Form == Mention && r.Certainty == Possible }
	plainOnLine, isCalled := map[int]string{}, map[*model.Skill]bool{}
	for _, reference := range references {
		if !isDoubtful(reference) {
			plainOnLine[reference.Line], isCalled[reference.To] = reference.Name, true
		}
	}
	for i, reference := range references {
		other := plainOnLine[reference.Line]
		hasCompany := other != "" && other != reference.Name || isCalled[reference.To] && IsCompound(reference.Name)
		if isDoubtful(reference) && hasCompany {
			references[i].Certainty = Likely
		}
	}
	return slices.DeleteFunc(references, func(r Reference) bool { return isDoubtful(r) && !IsCompound(r.Name) })
}

// skillKeys are the keys of frontmatter whose values are names of skills.
var skillKeys = []string{
	"related-skills", "related_skills", "skills", "requires", "depends_on", "depends-on", "dependencies",
	"benefits-from", "handoff", "consults", "hands_off_to", "replaced_by", "superseded_by",
}

// keys finds the names of existing skills under those keys.
func (r *Resolver) keys(from *model.Skill, header string) []Call {
	f := finder{text: header}
	offset, keyIndent := 0, -1
	for line := range strings.Lines(header) {
		content := strings.TrimLeft(line, " ")
		indent, start := len(line)-len(content), offset
		if key, _, _ := strings.Cut(content, ":"); slices.Contains(skillKeys, key) {
			keyIndent, start = indent, offset+indent+len(key)
		} else if indent < keyIndent || indent == keyIndent && !strings.HasPrefix(content, "- ") {
			keyIndent = -1
		}
		offset += len(line)
		for ; keyIndent >= 0 && start < offset; start++ {
			end := nameEnd(header, start)
			isValue := isOneOf(byteAt(header, skip(header, end, marks+" ")), ",]}\n#") &&
				isOneOf(byteAt(header, skipBack(header, start, marks+" ")-1), ":,[-")
			if isValue && r.Lookup(from, header[start:end]) != nil {
				f.add(Key, Sure, start, end)
			}
			start = max(start, end-1)
		}
	}
	return settle(header, f.found)
}
