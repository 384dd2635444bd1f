package lint

import (
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

func (s *subject) hasHeader(p *page) bool {
	return p.isMain() && s.FileKind().Specified && !s.Invalid()
}

// headerLine returns a line of the file, and the offset of its start.
func (p *page) headerLine(number int) (line string, start int) {
	for range number - 1 {
		start += strings.IndexByte(p.text[start:], '\n') + 1
	}
	line, _, _ = strings.Cut(p.text[start:], "\n")
	return line, start
}

// inLine returns the change of the first old that stands in a field's line, at or after a byte of that line.
func (p *page) inLine(field *model.Field, from int, old, text string) edits {
	line, start := p.headerLine(field.Line)
	from = min(from, len(line))
	at := strings.Index(line[from:], old)
	if at < 0 {
		return nil
	}
	start += from + at
	return edits{{Start: start, End: start + len(old), Text: text}}
}

var joins = strings.NewReplacer("-", "", "_", "", " ", "", ".", "")

// isSameWord allows for letter case, and for the way in which words are joined.
func isSameWord(a, b string) bool { return strings.EqualFold(joins.Replace(a), joins.Replace(b)) }

// isSwapped reports whether two neighbouring letters have changed places.
func isSwapped(written, known string) bool {
	for i := 1; len(written) == len(known) && i < len(known); i++ {
		if strings.EqualFold(written, known[:i-1]+known[i:i+1]+known[i-1:i]+known[i+1:]) {
			return true
		}
	}
	return false
}

// onlyMeant returns the one known word that a word must be, or "". One letter makes another word of a short one,
// as with content and context, and a plural may be a key of its own.
func onlyMeant(written string, known []string) string {
	const long = 8
	matches := slices.DeleteFunc(slices.Clone(known), func(word string) bool {
		isPlural := !strings.ContainsAny(word, "-_") && (written == word+"s" || word == written+"s")
		isSlip := len(word) >= long && !isPlural && words.WithinOneSlip(written, word)
		return !isSameWord(written, word) && !isSwapped(written, word) && !isSlip
	})
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

func respellKeys(s *subject, p *page) (changes edits) {
	if !s.hasHeader(p) {
		return nil
	}
	meant := map[string]int{}
	fields := slices.DeleteFunc(slices.Clone(s.Fields.Pairs()), func(f frontmatter.Field) bool {
		return slices.Contains(knownKeys, f.Key)
	})
	for _, field := range fields {
		meant[onlyMeant(field.Key, knownKeys)]++
	}
	for _, field := range fields {
		key := onlyMeant(field.Key, knownKeys)
		runsCode := key == "hooks" || key == "shell" || slices.Contains(engineKeys, key)
		renames := key == "name" && field.Value.String() != s.OwnName()
		if key != "" && meant[key] == 1 && s.Fields.Field(key) == nil && !runsCode && !renames {
			changes = append(changes, p.inLine(&field, 0, field.Key, key)...)
		}
	}
	return changes
}

// toolMeant goes by the tools that are spelt as Claude Code's are, since web_fetch and WebFetch are both known.
func toolMeant(name string) string {
	isCapital := func(word string) bool { return word != "" && word[0] >= 'A' && word[0] <= 'Z' }
	alike := slices.DeleteFunc(slices.Clone(wellKnownTools), func(tool string) bool {
		return isCapital(tool) != isCapital(name)
	})
	return onlyMeant(name, alike)
}

func respellTools(_ *subject, p *page) (changes edits) {
	for _, f := range p.found {
		if !rule.ToolUnknown.Is(f.Rule) || toolMeant(f.about) == "" {
			continue
		}
		_, start := p.headerLine(f.Line)
		for i, line := range strings.Split(p.text[start:p.bodyOffset], "\n") {
			if i > 0 && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "- ") {
				break
			}
			at := indexOfTool(line, f.about)
			change := markdown.Replacement{Start: start + at, End: start + at + len(f.about), Text: toolMeant(f.about)}
			if at >= 0 && !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
			start += len(line) + 1
		}
	}
	return changes
}

// indexOfTool finds a name that is an item of a list, and no part of another tool's pattern.
func indexOfTool(line, name string) int {
	for at := 1; at < len(line); at++ {
		after, isThere := strings.CutPrefix(line[at:]+" ", name)
		if isThere && strings.Contains(` ,["'`, line[at-1:at]) && strings.IndexAny(after, ` ,]"'(`) == 0 &&
			strings.Count(line[:at], "(") == strings.Count(line[:at], ")") {
			return at
		}
	}
	return -1
}

func unquoteSwitches(s *subject, p *page) (changes edits) {
	for _, key := range switches {
		field := s.Fields.Field(key)
		if field == nil || !s.hasHeader(p) {
			continue
		}
		if value := strings.ToLower(field.Value.Text); slices.Contains(ValuesFor(key), value) {
			for _, quote := range []string{`"`, "'"} {
				changes = append(changes, p.inLine(field, len(key), quote+field.Value.Text+quote, value)...)
			}
		}
	}
	return changes
}

// nameAfterFolder repairs a name that is its folder's in another spelling. Of two different names, either may be right.
func nameAfterFolder(s *subject, p *page) edits {
	field := s.Fields.Field("name")
	isReported := hasRule(s.Facts(), rule.NameFolder) || hasRule(s.Facts(), rule.NameStyle)
	if field == nil || !s.hasHeader(p) || !isReported || s.Dialect != model.AgentSkills {
		return nil
	}
	name, folder := field.Value.String(), s.Folder()
	isPlain := model.WellFormedName(folder) && frontmatter.Quote(folder) == folder
	if name == folder || !isPlain || !isSameWord(name, folder) {
		return nil
	}
	return p.inLine(field, len("name"), name, folder)
}
