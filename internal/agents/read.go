package agents

import (
	"fmt"
	"regexp"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

// Inspect reads data as the agent would if a file at path lay in one of its folders.
func (p *Profile) Inspect(env Env, path string, data []byte) *Copy {
	c := &Copy{Path: path, Real: path}
	(&View{Profile: p, Env: env}).inspect(c, data)
	return c
}

// inspect parses a file, and notes where the agent departs from what its author meant.
func (v *View) inspect(c *Copy, data []byte) {
	text := string(data)
	meant := model.ParseHeader(model.Source{Path: c.Path}, data)
	c.Domain = meant.SIP.Domain
	v.Profile.parse(c, text)
	// What is kept must not hold on to the whole file.
	c.Name, c.Description = strings.Clone(c.Name), strings.Clone(c.Description)
	if c.State() == Dropped {
		c.Name = meant.Name
		return
	}
	if read := oneLine(c.Description); read != oneLine(meant.Description) && read != "" {
		c.note(Altered, lineOf(meant.Fields, "description"), "reads the description as %q", shorten(read, 60))
	}
	const manual = "disable-model-invocation"
	if wanted, _ := meant.Fields.Get(manual).Bool(); wanted && !c.manual {
		verb := "ignores"
		if c.fields.Get(manual) == nil {
			verb = "loses"
		}
		c.note(Altered, lineOf(meant.Fields, manual), "%s `%s` here, so the model is offered the skill", verb, manual)
	}
	if mayBeReplaced(text) || strings.Contains(text, "!`") || strings.Contains(text, "```!") || len(text) > toolOutputLimit/2 || strings.Count(text, "\n") > toolOutputLines/2 {
		v.noteInvocation(c, text, meant)
	}
}

func mayBeReplaced(text string) bool {
	for piece := range strings.SplitSeq(text, "$") {
		if piece != "" && piece[0] >= '0' && piece[0] <= '9' {
			return true
		}
	}
	return false
}

var numbered = work.LazyRegexp(`^\$\d+$`)

// noteInvocation tries the skill, so that these notes cannot differ from what render shows.
func (v *View) noteInvocation(c *Copy, text string, meant *model.Skill) {
	declares := meant.Fields.Get("argument-hint") != nil || meant.Fields.Get("arguments") != nil || strings.Contains(text, "$ARGUMENTS")
	noted := map[string]bool{}
	once := func(kind string, state State, line int, format string, args ...any) {
		if !noted[kind] {
			noted[kind] = true
			c.note(state, line, format, args...)
		}
	}
	for _, call := range []Call{{}, {Args: "a b c"}, {ByModel: true}} {
		invocation, _ := v.Profile.invoke(v, c, text, call) // a refused call sends nothing
		for _, part := range invocation.Parts {
			for _, s := range part.Text {
				switch {
				case s.Origin == preview.Cut:
					once("cut", Cut, s.Line, "cuts the text here when the model loads it, and %s", s.Was)
				case s.Origin == preview.Placeholder && strings.Contains(s.Was, "!"):
					once("command", Altered, s.Line, "runs a command when the skill is invoked: %s", shorten(oneLine(s.Was), 60))
				case declares || !numbered().MatchString(s.Was):
				case call.Args == "" && s.Text == "":
					once("dollar", Altered, s.Line, "turns `%s` into nothing, or into an argument", s.Was)
				default:
					once("dollar", Altered, s.Line, "replaces `%s` with an argument", s.Was)
				}
			}
		}
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

func lineOf(fields *model.Value, key string) int {
	if field := fields.Field(key); field != nil {
		return field.Line
	}
	return 1
}

// split finds frontmatter by a pattern whose first group is the YAML, and drops a copy that has none.
func (c *Copy) split(text string, pattern *regexp.Regexp) (yaml string, ok bool) {
	at := findFrontmatter(text, pattern)
	switch {
	case at != nil:
		c.bodyOffset = at[1]
		return yamlIn(text, at), true
	case strings.HasPrefix(text, byteOrderMark+"---"):
		c.drop(1, "line 1: a byte order mark hides the frontmatter")
	case strings.HasPrefix(text, "---"):
		c.drop(1, "line 1: the frontmatter is not closed")
	default:
		c.drop(1, "line 1: the file does not start with frontmatter")
	}
	return "", false
}

func findFrontmatter(text string, pattern *regexp.Regexp) []int {
	return pattern.FindStringSubmatchIndex(text[:min(len(text), frontmatter.MaxSize)])
}

func yamlIn(text string, at []int) string {
	return strings.Clone(strings.ReplaceAll(text[at[2]:at[3]], "\r\n", "\n"))
}

const byteOrderMark = "\ufeff"

// strictYAML parses frontmatter that starts on line 2, and refuses a key given twice.
func strictYAML(yaml string) (*model.Value, *frontmatter.SyntaxError) {
	fields, err := frontmatter.ParseYAML(yaml, 2)
	if twice := fields.Duplicates(); len(twice) > 0 {
		return nil, &frontmatter.SyntaxError{Line: twice[0].Line, Message: "the key " + twice[0].Key + " is given twice"}
	}
	return fields, err
}

// refuse drops a copy for its YAML, at the line that our own reader blames, which is surer than a library's.
func (c *Copy) refuse(text string, err *frontmatter.SyntaxError) {
	for _, d := range model.ParseHeader(model.Source{Path: c.Path}, []byte(text)).Diagnostics {
		if strings.HasPrefix(d.Rule, "yaml-") && d.Severity == model.Error {
			c.drop(d.Line, fmt.Sprintf("line %d: %s", d.Line, d.Message))
			return
		}
	}
	c.drop(err.Line, fmt.Sprintf("line %d: invalid YAML: %s", err.Line, err.Message))
}

// require drops a copy whose key fails a test.
func (c *Copy) require(key string, ok bool) bool {
	switch line := lineOf(c.fields, key); {
	case ok:
	case c.fields.Get(key).String() == "" && !c.fields.Get(key).IsList() && !c.fields.Get(key).IsMap():
		c.drop(line, "it has no "+key)
	default:
		c.drop(line, fmt.Sprintf("line %d: YAML does not read the %s as text; put it in quotes", line, key))
	}
	return ok
}

var keyLine = work.LazyRegexp(`(?m)^([ \t]*)([\w-]+):[ \t]+(\S.*?)[ \t]*$`)

// requote rewrites the one-line values of YAML, as several agents do before a second try.
func requote(yaml string, rewrite func(indent, key, value string) string) string {
	return keyLine().ReplaceAllStringFunc(yaml, func(line string) string {
		m := keyLine().FindStringSubmatch(line)
		if value := m[3]; value[0] == '"' || value[0] == '\'' || strings.Trim(value, "|>+-") == "" {
			return line
		}
		return m[1] + m[2] + ": " + rewrite(m[1], m[2], m[3])
	})
}

func parsesAlone(value string) bool {
	_, err := frontmatter.ParseYAML("k: "+value+"\n", 1)
	return err == nil
}

func untab(yaml string) string {
	return strings.Join(frontmatter.Untab(strings.Split(yaml, "\n")), "\n")
}

func count(n int, noun string) string { return words.Count(n, noun) }
