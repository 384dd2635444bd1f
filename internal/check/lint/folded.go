package lint

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// foldError says that a repair would turn a key into text. The whole file is then left to its author.
type foldError struct {
	line        int
	key, remedy string
}

func (e *foldError) Error() string {
	const format = "%q at line %d looks like a key, which a repair would turn into text; %s"
	return fmt.Sprintf(format, e.key, e.line, e.remedy)
}

const (
	ownLineRemedy = "write it as key: value, indented like the keys around it; if it is text, " +
		"put the whole value in quotes by hand"
	dataRemedy = "put a space after each colon, and each inner key on an indented line"
)

var (
	// keysWithKeys hold keys or items, and never text.
	keysWithKeys = []string{
		"security", "actions", "metadata", "runtime", "inputs", "outputs", "parameters", "hooks", "skill",
	}
	// textKeys hold text, whatever it starts with.
	textKeys = []string{"name", "description", "argument-hint", "when_to_use", "compatibility"}
	// innerKeys are the keys below the top level that limit a run.
	innerKeys = []string{"condition", "sandbox", "network", "permissions", "timeout"}

	// firstWord splits a line into its first word, a colon or what was typed for one, and the rest.
	firstWord = work.LazyRegexp(`^(?:- +)?["']?([\pL_$][\pL\pN_.$-]*)["']?\s*([:：=;]?)\s*(.*)$`)
	// joinedKey is a key whose line was joined to the one above.
	joinedKey = work.LazyRegexp(`\b(security|actions|condition):\s*(?:[{\["']|$)`)
)

// objectToFolding is the frontmatter.Objection of every repair that quotes a value.
func objectToFolding(field *frontmatter.Field, lines []string) error {
	if holdsData(field) {
		return &foldError{line: field.Line, key: field.Key, remedy: dataRemedy}
	}
	for i, line := range lines {
		if i == 0 {
			_, line, _ = strings.Cut(line, ":")
		} else if key, ok := keyOn(line, lines[i-1], field.Column-1); ok {
			return &foldError{line: field.Line + i, key: key, remedy: ownLineRemedy}
		}
		isComment := strings.HasPrefix(strings.TrimSpace(line), "#")
		if match := joinedKey().FindStringSubmatch(line); match != nil && !isComment {
			return &foldError{line: field.Line + i, key: match[1], remedy: ownLineRemedy}
		}
	}
	return nil
}

// holdsData reports whether a broken value was meant as a map, a list, a number or a switch.
func holdsData(field *frontmatter.Field) bool {
	text := field.Value.Text
	switch {
	case slices.Contains(textKeys, field.Key):
		return false
	case field.Column == 1 && slices.Contains(keysWithKeys, strings.ToLower(field.Key)):
		return true
	case (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && strings.Contains(text, ":"):
		return true
	}
	alone, err := frontmatter.ParseYAML("key: "+text+"\n", 1)
	return err == nil && !alone.Get("key").IsNull() && !alone.Get("key").IsString()
}

// keyOn tells a key with a slip in it from the wrapped prose of a value whose own key is at indent.
func keyOn(line, previous string, indent int) (key string, ok bool) {
	text := strings.TrimSpace(line)
	if text == "" || text[0] == '#' {
		return "", false
	}
	text, _, _ = strings.Cut(text, " # ")
	depth := len(line) - len(strings.TrimLeft(line, " \t")) - indent
	if before, _, hasColon := strings.Cut(text+" ", ": "); hasColon && depth <= 0 {
		return before, true
	}
	match := firstWord().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil || strings.HasPrefix(match[3], "//") {
		return "", false
	}
	key, separator, rest := match[1], match[2], match[3]
	isKnown := len(words.Near(key, knownKeys)) > 0 || len(words.Near(key, innerKeys)) > 0
	isCompound := strings.ContainsAny(key, "-_")
	// Prose starts a new sentence with a capital.
	breaksProse := strings.HasSuffix(strings.TrimSpace(previous), ".") && key == strings.ToLower(key)
	if separator == ":" || separator == "：" {
		return key, true // Wrapped prose may start so too, but a repair does not guess.
	}
	isShort := !strings.Contains(rest, " ") && !strings.HasSuffix(text, ".")
	switch {
	case strings.HasPrefix(rest, "{"), isKnown && strings.HasPrefix(rest, "["):
		return key, true
	case depth <= 0:
		return key, isKnown && key == strings.ToLower(key) || isShort && (isKnown || isCompound || breaksProse)
	}
	return key, isKnown && isShort && (depth == 1 || breaksProse)
}

// checkUntabbed refuses spaces in the place of tabs if they make a line that looks like a key part of a text.
func checkUntabbed(before *frontmatter.Document) error {
	lines := strings.Split(before.YAML, "\n")
	untabbed := frontmatter.Untab(lines)
	keyLines := map[int]bool{}
	markKeyLines(frontmatter.Parse("---\n"+strings.Join(untabbed, "\n")+"\n---\n").Fields, keyLines)
	for i := 1; i < len(lines); i++ {
		if lines[i] == untabbed[i] || keyLines[i+2] || strings.HasPrefix(strings.TrimSpace(lines[i]), "- ") {
			continue
		}
		if key, ok := keyOn(untabbed[i], untabbed[i-1], 0); ok {
			return &foldError{line: before.Open + 1 + i, key: key, remedy: ownLineRemedy}
		}
	}
	return nil
}

func markKeyLines(value *frontmatter.Value, lines map[int]bool) {
	for _, field := range value.Fields {
		lines[field.Line] = true
		markKeyLines(field.Value, lines)
	}
	for _, item := range value.Items {
		markKeyLines(item, lines)
	}
}
