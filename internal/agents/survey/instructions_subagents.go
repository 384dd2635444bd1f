package survey

import (
	"fmt"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/model"
	"skillbench/preview"
)

// Delegate is one of the user's subagents, as an agent lists it.
type Delegate struct {
	Name string
	// Description also has the path of the file that defines the subagent.
	Description preview.Segment
}

// Offer adds a subagent's entry, which is its description between two texts.
func (d *Draft) Offer(s Delegate, before, after string) {
	d.Subagents = append(d.Subagents, s.Name)
	d.Add(SubagentEntry, s.Description.Path, Framef("%s", before), s.Description, Framef("%s", after))
}

// DropSubagent notes that the agent cannot use a subagent's file.
func (d *Draft) DropSubagent(path string, line int, cause, remedy string) {
	d.Omit(path, "drops this subagent: "+cause)
	d.Report(rule.SubagentDropped, path, line, "drops this subagent: "+cause, remedy)
}

// Outrank notes that another file defines the subagent of a name.
func (d *Draft) Outrank(loser, winner, name string) {
	d.Omit(loser, "takes the subagent "+name+" from "+d.ShortPath(winner))
}

var headerFences = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n((?s:.*?\n)??)---[ \t]*(?:\r?\n|$)`)

// Header returns the frontmatter of a file, or nil if it has none. Repair, if given, rewrites YAML for a second try.
func Header(file preview.Segment, repair func(string) string) (*model.Value, *frontmatter.SyntaxError) {
	c := &Copy{Path: file.Path}
	yaml, found := c.FindFrontmatter(file.Text, headerFences())
	if !found {
		return nil, nil
	}
	fields, err := c.StrictYAML(yaml)
	if err != nil && repair != nil {
		return c.StrictYAML(repair(yaml))
	}
	return fields, err
}

// SubagentHeader is Header for a subagent's file, which it drops if the frontmatter cannot be read.
func (d *Draft) SubagentHeader(file preview.Segment, repair func(string) string) (*model.Value, bool) {
	if HasLoneCR(file.Text) {
		d.DropSubagent(file.Path, 1, LoneCRCause, LoneCRRemedy)
		return nil, false
	}
	fields, err := Header(file, repair)
	if err != nil {
		d.DropSubagent(file.Path, err.Line, fmt.Sprintf("line %d is not valid YAML", err.Line),
			"put the value in quotes, or write it as an indented block after |")
	}
	return fields, err == nil
}

// Undescribed drops a subagent that lacks a key. A file with no frontmatter is likelier a note, and is no surprise.
func (d *Draft) Undescribed(file preview.Segment, key string) {
	if strings.HasPrefix(strings.TrimPrefix(file.Text, "\ufeff"), "---") {
		d.DropSubagent(file.Path, 1, "it has no "+key, "")
	} else {
		d.Omit(file.Path, "does not take a file without frontmatter for a subagent")
	}
}

// DescriptionIn returns the description in the frontmatter of a file.
func DescriptionIn(path string, fields *model.Value) preview.Segment {
	return FileText(path, LineOf(fields, "description"), fields.Get("description").String())
}
