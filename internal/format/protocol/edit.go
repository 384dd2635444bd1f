package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/textfile"
)

// Reminder is for whoever marks an issue fixed.
const Reminder = "if the fix changed the protocol itself, update its frontmatter too"

func (i *Issue) tidy() error {
	for _, text := range []*string{&i.Skill, &i.Issue, &i.Fix} {
		*text = strings.TrimSpace(textfile.ToLF(textfile.Repair(*text)))
		if strings.ContainsFunc(*text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			return errors.New("the text holds a control character; remove it")
		}
	}
	return nil
}

// Add appends an issue to a protocol file's bytes, with its table and section if need be.
func Add(data []byte, issue Issue) ([]byte, Issue, error) {
	if err := issue.tidy(); err != nil {
		return nil, issue, err
	}
	if issue.Issue == "" {
		return nil, issue, errors.New("an issue needs a text")
	}
	file := textfile.Open(data)
	text, _ := textfile.Decode(data)
	outline, tables := scan(text)
	s, ok := findSection(tables)
	if !ok {
		addTable(&file, outline)
		text, _ = textfile.Decode(file.Bytes())
		_, tables = scan(text)
		s, ok = findSection(tables)
		if !ok {
			return nil, issue, errors.New("the file ends inside a code fence; close it first")
		}
	}
	at := s.line + 1 + len(s.rows)
	file.Splice(at, at, s.blankRow(file.Lines[s.line-1].Text))
	return s.write(file, at, Issue{}, issue, text)
}

func addTable(file *textfile.Document, outline []Heading) {
	lines := []string{"", "| Skill | Issue Found | Suggested Fix | Status |", "|---|---|---|---|"}
	at := len(file.Lines)
	if i := slices.IndexFunc(outline, func(h Heading) bool { return issuesHeading().MatchString(h.Title) }); i < 0 {
		lines = append([]string{"", "## 10. Known Issues & Suggested Improvements"}, lines...)
	} else if i+1 < len(outline) {
		at = outline[i+1].Line - 1
	}
	for at > 0 && strings.TrimSpace(file.Lines[at-1].Text) == "" {
		at--
	}
	if at < len(file.Lines) && file.Lines[at].Text != "" {
		lines = append(lines, "")
	}
	file.Splice(at, at, lines...)
}

// blankRow has the header's indent, and its widths if the table is padded.
func (s section) blankRow(header string) string {
	padded := strings.Contains(header, "  |")
	row := header[:len(header)-len(strings.TrimLeft(header, " \t"))] + "|"
	for _, c := range cellsOf(header, 0) {
		width := 1
		if padded {
			width = utf8.RuneCountInString(header[c.start:c.end])
		}
		row += strings.Repeat(" ", width) + "|"
	}
	return row
}

// Change rewrites the cells of an issue that differ between was and now. The
// issue is found again by what it said, as the file may have changed since.
func Change(data []byte, was, now Issue) ([]byte, Issue, error) {
	if err := now.tidy(); err != nil {
		return nil, now, err
	}
	text, _ := textfile.Decode(data)
	_, tables := scan(text)
	s, _ := findSection(tables)
	found, err := findAgain(s.issues(), was)
	if err != nil {
		return nil, now, err
	}
	if _, known := statusOf(was.Spelling); !known && now.Spelling == "" {
		was.Status = "" // This writes "open" over a word that only counted as open.
	}
	return s.write(textfile.Open(data), found.Line-1, was, now, text)
}

// findAgain returns the issue that still says what an earlier reading of it said.
func findAgain(issues []Issue, was Issue) (Issue, error) {
	same := func(i Issue) bool {
		return i.Skill == was.Skill && i.Issue == was.Issue && i.Fix == was.Fix && i.Spelling == was.Spelling
	}
	if n := was.ID - 1; n >= 0 && n < len(issues) && same(issues[n]) {
		return issues[n], nil
	}
	if n := slices.IndexFunc(issues, same); n >= 0 {
		return issues[n], nil
	}
	return Issue{}, fmt.Errorf("issue %d %w; look at it again", was.ID, textfile.ErrChanged)
}

func (s section) write(file textfile.Document, at int, was, now Issue, text string) ([]byte, Issue, error) {
	row := file.Lines[at].Text
	status := s.spell(now.Status, text)
	if file.Format.Encoding == textfile.Legacy {
		status = withoutEmoji(status)
	}
	for _, c := range []struct {
		name    string
		column  int
		changed bool
		text    string
	}{
		{name: "skill", column: s.skill, changed: now.Skill != was.Skill, text: encode(now.Skill)},
		{name: "issue", column: s.issue, changed: now.Issue != was.Issue, text: encode(now.Issue)},
		{name: "fix", column: s.fix, changed: now.Fix != was.Fix, text: encode(now.Fix)},
		{name: "status", column: s.status, changed: now.Status != was.Status, text: keepRemark(status, row, s)},
	} {
		if c.changed && c.column < 0 {
			return nil, now, fmt.Errorf("the table on line %d has no column for the %s; add one", s.line, c.name)
		} else if c.changed {
			row = s.setCell(row, c.column, c.text)
		}
	}
	file.Lines[at].Text = row
	data, err := file.Encode()
	if err != nil {
		return nil, now, err
	}
	written, _ := textfile.Decode(data)
	for _, issue := range Issues(written) {
		sameText := issue.Issue == now.Issue && issue.Skill == now.Skill && issue.Fix == now.Fix
		if issue.Line == at+1 && sameText && issue.Status == now.Status {
			return data, issue, nil
		}
	}
	return nil, now, fmt.Errorf("the row on line %d could not be read again after this edit; "+
		"correct its | separators by hand", at+1)
}

// withoutEmoji leaves the word of a status, for a file whose encoding has no emoji.
func withoutEmoji(spelling string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.So, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, spelling))
}

// keepRemark carries over what a status cell says after its word, such as "(see #12)".
func keepRemark(spelling, row string, s section) string {
	cells := cellsOf(row, len(s.header))
	if s.status >= len(cells) {
		return spelling
	}
	old := strings.TrimSpace(row[cells[s.status].start:cells[s.status].end])
	if at := statusWord().FindStringIndex(old); at != nil && strings.ContainsFunc(old[at[1]:], isLetterOrDigit) {
		return spelling + strings.TrimLeft(old[at[1]:], "*_`")
	}
	return spelling
}

// setCell keeps a padded cell's width, if the text fits.
func (s section) setCell(row string, column int, text string) string {
	cells := cellsOf(row, len(s.header))
	for len(cells) <= column {
		if len(cells) > 0 && cells[len(cells)-1].end == len(row) {
			row += " |"
		}
		row += " |"
		cells = cellsOf(row, len(s.header))
	}
	c := cells[column]
	old, fresh := row[c.start:c.end], " "+text+" "
	if strings.HasSuffix(old, "  ") {
		fresh += strings.Repeat(" ", max(0, utf8.RuneCountInString(old)-utf8.RuneCountInString(fresh)))
	} else if old != "" && old[0] != ' ' && text != "" {
		fresh = strings.TrimPrefix(fresh, " ")
	}
	if !strings.HasSuffix(old, " ") && text != "" {
		fresh = strings.TrimSuffix(fresh, " ")
	}
	return row[:c.start] + fresh + row[c.end:]
}

// Remove deletes an issue's row from a protocol file's bytes. As in Change, the issue is found again by what it said.
func Remove(data []byte, was Issue) ([]byte, Issue, error) {
	text, _ := textfile.Decode(data)
	found, err := findAgain(Issues(text), was)
	if err != nil {
		return nil, was, err
	}
	file := textfile.Open(data)
	file.Splice(found.Line-1, found.Line)
	data, err = file.Encode()
	return data, found, err
}
