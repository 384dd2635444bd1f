package survey

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// FindFrontmatter finds frontmatter by a pattern whose first group is the YAML, and notes where the body starts.
func (c *Copy) FindFrontmatter(text string, pattern *regexp.Regexp) (yaml string, found bool) {
	at := matchFences(text[:min(len(text), frontmatter.MaxSize)], pattern)
	if at == nil {
		return "", false
	}
	c.BodyOffset = at[1]
	return strings.Clone(strings.ReplaceAll(text[at[2]:at[3]], "\r\n", "\n")), true
}

// matchFences matches a pattern of fences. In the usual file it shows the pattern only the text around the two fences,
// since stepping through all that lies between them is slow.
func matchFences(text string, pattern *regexp.Regexp) []int {
	const opening, lead, tail = len("---\nx"), len("x\r\n"), 16
	if len(text) > opening && strings.HasPrefix(text, "---\n") && text[opening-1] >= 'a' && text[opening-1] <= 'z' {
		closing := opening + strings.Index(text[opening:], "---")
		skipped := closing - lead - opening
		if skipped > 0 && text[closing-1] == '\n' && closing+tail <= len(text) {
			probe := text[:opening] + text[closing-lead:closing+tail]
			if at := pattern.FindStringSubmatchIndex(probe); at != nil && at[1] < len(probe) {
				return []int{at[0], at[1] + skipped, at[2], at[3] + skipped}
			}
		}
	}
	return pattern.FindStringSubmatchIndex(text)
}

// RequireFrontmatter is FindFrontmatter for an agent that drops a file without frontmatter.
func (c *Copy) RequireFrontmatter(text string, pattern *regexp.Regexp) (yaml string, found bool) {
	yaml, found = c.FindFrontmatter(text, pattern)
	switch {
	case found:
	case HasLoneCR(text):
		c.Drop(1, "line 1: "+LoneCRCause)
	case strings.HasPrefix(text, "\ufeff---"):
		c.Drop(1, "line 1: a byte order mark hides the frontmatter")
	case strings.HasPrefix(text, "---"):
		c.Drop(1, "line 1: the frontmatter is not closed")
	default:
		c.Drop(1, "line 1: the file does not start with frontmatter")
	}
	return yaml, found
}

// These are the cause and the remedy for a file of which HasLoneCR is true.
const (
	LoneCRCause  = "its lines end in a carriage return alone, which hides the frontmatter"
	LoneCRRemedy = "save the file with LF or CRLF line ends"
)

// HasLoneCR reports whether a file opens its frontmatter with a line end that no agent takes for one.
func HasLoneCR(text string) bool {
	rest, isOpened := strings.CutPrefix(strings.TrimPrefix(text, "\ufeff"), "---\r")
	return isOpened && !strings.HasPrefix(rest, "\n")
}

// StrictYAML is ParseYAML, but refuses a key given twice.
func (c *Copy) StrictYAML(yaml string) (*model.Value, *frontmatter.SyntaxError) {
	fields, err := c.ParseYAML(yaml)
	if twice := fields.Duplicates(); len(twice) > 0 {
		message := "the key " + twice[0].Key + " is given twice"
		return nil, &frontmatter.SyntaxError{Line: twice[0].Line, Message: message}
	}
	return fields, err
}

// yamlRules are the rules by which our own reader blames a line of YAML.
var yamlRules = []rule.ID{
	rule.YAMLQuoting,
	rule.YAMLMisread,
	rule.YAMLTabs,
	rule.YAMLDuplicateKey,
	rule.YAMLInvalid,
}

// Refuse drops a copy for its YAML. It prefers the line that our own reader blames, which is surer than a library's.
func (c *Copy) Refuse(text string, err *frontmatter.SyntaxError) {
	for _, d := range model.ParseHeader(model.Source{Path: c.Path}, []byte(text)).Diagnostics {
		if slices.Contains(yamlRules, rule.ID(d.Rule)) && d.Severity == model.Error {
			c.Drop(d.Line, fmt.Sprintf("line %d: %s", d.Line, d.Message))
			return
		}
	}
	c.Drop(err.Line, fmt.Sprintf("line %d: invalid YAML: %s", err.Line, err.Message))
}

// DropForKey drops a copy because a key is missing, or is not text.
func (c *Copy) DropForKey(key string) {
	line := c.LineOf(key)
	value := c.Fields.Get(key)
	if value.String() == "" && !value.IsList() && !value.IsMap() {
		c.Drop(line, "it has no "+key)
		return
	}
	c.Drop(line, fmt.Sprintf("line %d: YAML does not read the %s as text; put it in quotes", line, key))
}

var keyLine = work.LazyRegexp(`(?m)^([ \t]*)([\w-]+):[ \t]+(\S.*?)[ \t]*$`)

// Requote rewrites the unquoted one-line values of YAML, as several agents do before a second try.
func Requote(yaml string, rewrite func(indent, key, value string) string) string {
	return keyLine().ReplaceAllStringFunc(yaml, func(line string) string {
		match := keyLine().FindStringSubmatch(line)
		indent, key, value := match[1], match[2], match[3]
		isQuoted := value[0] == '"' || value[0] == '\''
		opensBlock := strings.Trim(value, "|>+-") == ""
		if isQuoted || opensBlock {
			return line
		}
		return indent + key + ": " + rewrite(indent, key, value)
	})
}

// ParsesAlone reports whether a value is valid YAML on a line of its own.
func ParsesAlone(value string) bool {
	_, err := frontmatter.ParseYAML("k: "+value+"\n", 1)
	return err == nil
}

// Untab replaces the tabs that indent YAML.
func Untab(yaml string) string {
	if !strings.Contains(yaml, "\t") {
		return yaml
	}
	return strings.Join(frontmatter.Untab(strings.Split(yaml, "\n")), "\n")
}
