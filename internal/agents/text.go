package agents

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// Call is how a skill is invoked.
type Call struct {
	Args string
	// ByModel is set if the model loads the skill, and not the user by typing it.
	ByModel bool

	// name is what the skill was called, which may be an alias or a path.
	name string
}

// Part is a message, or a block of one.
type Part struct {
	Role string
	Text preview.Text
}

// Invocation is what an agent sends for a Call.
type Invocation struct {
	Parts []Part
	Notes []string
}

// Longest returns the text of the largest part, which is the one with the skill.
func (i Invocation) Longest() (text string) {
	for _, part := range i.Parts {
		if whole := part.Text.String(); len(whole) > len(text) {
			text = whole
		}
	}
	return text
}

func sends(role string, texts ...preview.Text) Invocation {
	var invocation Invocation
	for _, text := range texts {
		invocation.Parts = append(invocation.Parts, Part{role, text})
	}
	return invocation
}

// Find returns the loaded copy that a name, an alias or a file's path leads to. Case counts.
func (v *View) Find(name string) *Copy {
	for _, fits := range []func(*Copy) bool{
		func(c *Copy) bool { return c.Name == name },
		func(c *Copy) bool { return c.alias == name || c.plugin != "" && strings.HasSuffix(c.alias, ":"+name) },
		func(c *Copy) bool { return c.Path == v.Env.Abs(name) },
	} {
		if i := slices.IndexFunc(v.Skills, fits); i >= 0 && name != "" {
			return v.Skills[i]
		}
	}
	return nil
}

// Invoke returns what the agent sends when a loaded copy is called by a name that Find accepts.
func (v *View) Invoke(c *Copy, name string, call Call) (Invocation, error) {
	call.name = name
	data, err := textfile.Read(c.Path)
	if err != nil {
		return Invocation{}, err
	}
	current := *c
	if fresh := v.Profile.Inspect(v.Env, c.Path, data); fresh.State() != Dropped {
		current.fields, current.bodyOffset = fresh.fields, fresh.bodyOffset
	} else {
		return Invocation{}, fmt.Errorf("%s %s", v.Profile.Name, fresh.Reason())
	}
	return v.Profile.invoke(v, &current, string(data), call)
}

// Try is Invoke for a file that holds data, wherever it lies.
func (p *Profile) Try(env Env, path string, data []byte, call Call) (*Copy, Invocation, error) {
	c := p.Inspect(env, path, data)
	if c.State() == Dropped {
		return c, Invocation{}, fmt.Errorf("%s %s", p.Name, c.Reason())
	}
	invocation, err := p.invoke(&View{Profile: p, Env: env}, c, string(data), call)
	return c, invocation, err
}

func framing(format string, args ...any) preview.Segment {
	return preview.Segment{Text: fmt.Sprintf(format, args...), Origin: preview.Generated}
}

func typed(text string) preview.Segment { return preview.Segment{Text: text, Origin: preview.FromUser} }

// prose stands for sentences of the agent's own.
func prose(size int) preview.Segment {
	return preview.Segment{Text: fmt.Sprintf("<host's own instructions, %d bytes>", size), Origin: preview.Placeholder, Size: size}
}

func builtinText(c *Copy, size int) preview.Segment {
	return preview.Segment{Text: fmt.Sprintf("<built-in skill %s, %d bytes>", c.Name, size), Origin: preview.Placeholder, Size: size}
}

func commandOutput(command string) preview.Segment {
	return preview.Segment{Text: "<output of a command that the agent would run: " + strings.TrimSpace(command) + ">", Origin: preview.Placeholder}
}

// from returns the part of a copy's file that starts at an offset.
func (c *Copy) from(text string, offset int) preview.Segment {
	return preview.Segment{Text: text[offset:], Origin: preview.FromFile, Path: c.Path, Line: 1 + strings.Count(text[:offset], "\n")}
}

func (c *Copy) trimmedBody(text string) preview.Segment {
	body := c.from(text, len(text)-len(strings.TrimLeftFunc(text[c.bodyOffset:], unicode.IsSpace)))
	body.Text = strings.TrimRightFunc(body.Text, unicode.IsSpace)
	return body
}

// described returns a description as a piece of a catalog entry.
func (c *Copy) described(text string) preview.Segment {
	return preview.Segment{Text: text, Origin: preview.FromFile, Path: c.Path, Line: lineOf(c.fields, "description")}
}

// substitute replaces the matches of pattern for which replace has a segment.
func substitute(source preview.Segment, pattern *regexp.Regexp, replace func(match string, start int) (preview.Segment, bool)) preview.Text {
	var out preview.Text
	done, line := 0, source.Line
	take := func(end int) string {
		piece := source.Text[done:end]
		done, line = end, line+strings.Count(piece, "\n")
		return piece
	}
	keep := func(end int) {
		out = append(out, preview.Segment{Line: line, Text: take(end), Origin: source.Origin, Path: source.Path})
	}
	for _, at := range pattern.FindAllStringIndex(source.Text, -1) {
		if with, ok := replace(source.Text[at[0]:at[1]], at[0]); ok {
			keep(at[0])
			with.Line = line
			with.Was = take(at[1])
			out = append(out, with)
		}
	}
	keep(len(source.Text))
	return out
}

var argument = work.LazyRegexp(`(?:"[^"]*"|'[^']*'|[^\s])+`)

// splitArguments splits at spaces outside quotes, and takes the quotes off.
func splitArguments(args string) []string {
	words := argument().FindAllString(args, -1)
	for i, word := range words {
		words[i] = quotedRun().ReplaceAllString(word, "$1$2")
	}
	return words
}

var quotedRun = work.LazyRegexp(`"([^"]*)"|'([^']*)'`)

func sizeOf(text preview.Text) (size int) {
	for _, s := range text {
		if s.Size > 0 {
			size += s.Size
		} else {
			size += len(s.Text)
		}
	}
	return size
}

// truncate keeps the first bytes of a text, and marks the place.
func truncate(text preview.Text, bytes int) preview.Text {
	lost := sizeOf(text) - bytes
	for i, s := range text {
		if size := sizeOf(text[i : i+1]); size <= bytes {
			bytes -= size
			continue
		}
		for bytes = min(bytes, len(s.Text)); bytes > 0 && bytes < len(s.Text) && !utf8.RuneStart(s.Text[bytes]); bytes-- {
		}
		s.Text = s.Text[:bytes]
		return append(text[:i:i], s, preview.Segment{Origin: preview.Cut, Line: s.Line + strings.Count(s.Text, "\n"), Was: count(lost, "byte") + " are not sent"})
	}
	return text
}

// The limits that OpenCode and pi put on a tool's output.
const (
	toolOutputLimit = 51_200
	toolOutputLines = 2000
)

// wholeLines returns how many lines, and bytes, of a text fit those limits.
func wholeLines(text preview.Text) (lines, bytes int, all bool) {
	var flat strings.Builder
	for _, s := range text {
		flat.WriteString(s.Text + strings.Repeat(" ", max(0, s.Size-len(s.Text))))
	}
	for line := range strings.SplitSeq(flat.String(), "\n") {
		size := len(line) + min(lines, 1)
		if lines == toolOutputLines || bytes+size > toolOutputLimit {
			return lines, bytes, false
		}
		lines, bytes = lines+1, bytes+size
	}
	return lines, bytes, true
}

// xmlCatalog is the layout that three agents share. The escapes are for the text and for the location.
func (v *View) xmlCatalog(lead preview.Text, copies []*Copy, escapeText, escapePath *strings.Replacer) {
	text := append(lead, framing("<available_skills>\n"))
	listed := 0
	for _, c := range copies {
		switch {
		case c.manual:
			continue
		case c.builtin > 0:
			c.Entry = preview.Text{builtinText(c, c.builtin)}
		default:
			c.Entry = preview.Text{framing("  <skill>\n    <name>%s</name>\n    <description>", escapeText.Replace(c.Name)), c.described(escapeText.Replace(c.Description)),
				framing("</description>\n    <location>%s</location>\n  </skill>", escapePath.Replace(c.Path))}
		}
		text, listed = append(append(text, c.Entry...), framing("\n")), listed+1
	}
	text = append(text, framing("</available_skills>"))
	if listed == 0 {
		text = nil
	}
	v.Catalog = Catalog{Text: text, Cost: sizeOf(text), Unit: "bytes"}
	v.keep(copies)
}

var noEscapes = strings.NewReplacer()

const manualOnly = "does not offer it to the model, as it is manual only (%s)"
