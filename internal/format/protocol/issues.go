package protocol

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// Status is how far an issue has come.
type Status string

// The statuses, in order.
const (
	Open     Status = "open"
	Proposed Status = "proposed"
	Fixed    Status = "fixed"
)

// Statuses returns every status.
func Statuses() []Status { return []Status{Open, Proposed, Fixed} }

// ParseStatus reads a status as a user types it.
func ParseStatus(text string) (Status, error) {
	if status := Status(strings.ToLower(text)); slices.Contains(Statuses(), status) {
		return status, nil
	}
	return "", fmt.Errorf("%q is not a status; use open, proposed or fixed", text)
}

// Issue is a row of Section 10. Its ID is its number there, from 1.
type Issue struct {
	ID     int    `json:"id"`
	Skill  string `json:"skill"`
	Issue  string `json:"issue"`
	Fix    string `json:"fix"`
	Status Status `json:"status"`
	// Spelling is the status as the file has it. One that is not known counts as open.
	Spelling string `json:"status_text"`
	Line     int    `json:"line"`
}

// Skills returns the names in the issue's Skill cell.
func (i Issue) Skills() []string {
	var names []string
	for part := range strings.FieldsFuncSeq(i.Skill, func(r rune) bool { return strings.ContainsRune(",+&;\n", r) }) {
		names = append(names, strings.Trim(part, " `*/"))
	}
	return names
}

// Concerns reports whether the issue names a skill.
func (i Issue) Concerns(name string) bool {
	isName := func(skill string) bool { return strings.EqualFold(skill, name) }
	return isName(i.Skill) || slices.ContainsFunc(i.Skills(), isName)
}

// section is the issues' table, with the number of each column, or -1.
type section struct {
	table
	skill, issue, fix, status int
}

var issuesHeading = work.LazyRegexp(`(?i)known issues|suggested improvements|^[\d.]* *(open )?issues$`)

// findSection goes by a table's columns, as the section may have been renumbered or renamed.
func findSection(tables []table) (section, bool) {
	var found []section
	for _, t := range tables {
		s := section{
			table:  t,
			skill:  t.column("skill"),
			issue:  t.column("issue", "problem", "gap"),
			fix:    t.column("fix", "suggest"),
			status: t.column("status", "state"),
		}
		if s.issue < 0 || s.status < 0 || s.issue == s.status {
			continue
		}
		if issuesHeading().MatchString(s.under.Title) {
			return s, true
		}
		found = append(found, s)
	}
	if len(found) == 0 {
		return section{}, false
	}
	return found[0], true
}

// Issues returns the issues in a protocol's text.
func Issues(text string) []Issue {
	_, tables := scan(text)
	s, _ := findSection(tables)
	return s.issues()
}

func (s section) issues() []Issue {
	issues := make([]Issue, len(s.rows))
	for i, row := range s.rows {
		spelling := s.text(row, s.status)
		status, _ := statusOf(spelling)
		issues[i] = Issue{
			ID:       i + 1,
			Skill:    s.text(row, s.skill),
			Issue:    s.text(row, s.issue),
			Fix:      s.text(row, s.fix),
			Status:   status,
			Spelling: spelling,
			Line:     s.line + 2 + i,
		}
	}
	return issues
}

var (
	emoji      = map[Status]string{Open: "🔍", Proposed: "🔧", Fixed: "✅"}
	statusWord = work.LazyRegexp(`(?i)\b(?:(open|not fixed|unfixed)|(proposed)|(fixed|resolved|done|closed))\b`)
)

func statusOf(spelling string) (status Status, known bool) {
	m := statusWord().FindStringSubmatch(spelling)
	for i, status := range Statuses() {
		if m != nil && m[i+1] != "" || m == nil && strings.Contains(spelling, emoji[status]) {
			return status, true
		}
	}
	return Open, false
}

var legendEntry = work.LazyRegexp("`([^`\n]{1,24})`")

// isPlainlySpelt reports whether an issue's status is a known one without a remark, such as a date.
// The spelling "not fixed" is not plain either.
func (i Issue) isPlainlySpelt() bool {
	_, known := statusOf(i.Spelling)
	word := statusWord().FindString(i.Spelling)
	negated := i.Status == Open && word != "" && !strings.EqualFold(word, string(Open))
	hasRemark := strings.ContainsFunc(strings.Replace(i.Spelling, word, "", 1), isLetterOrDigit)
	return known && !negated && !hasRemark
}

// spell writes a status as the file does: as another row has it, else as its
// legend has it, else after the pattern of the other statuses.
func (s section) spell(status Status, text string) string {
	pattern := ""
	for _, issue := range s.issues() {
		if !issue.isPlainlySpelt() {
			continue
		}
		pattern = issue.Spelling
		if issue.Status == status {
			return pattern
		}
	}
	for _, m := range legendEntry().FindAllStringSubmatch(text, -1) {
		word := strings.TrimFunc(m[1], func(r rune) bool { return !unicode.IsLetter(r) })
		fitsPattern := pattern == "" || hasSymbol(pattern) && hasSymbol(m[1])
		if strings.EqualFold(word, string(status)) && fitsPattern {
			return m[1]
		}
	}
	if pattern == "" {
		pattern = "🔍 Open"
	}
	word := strings.ToUpper(string(status[:1])) + string(status[1:])
	old := statusWord().FindString(pattern)
	switch old {
	case "":
		return emoji[status]
	case strings.ToLower(old):
		word = string(status)
	case strings.ToUpper(old):
		word = strings.ToUpper(word)
	}
	if hasSymbol(pattern) {
		return emoji[status] + " " + word
	}
	return strings.Replace(pattern, old, word, 1)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasSymbol(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 })
}

// CheckNew refuses an issue if another one says the same of the same skills. Letter case, spacing, the closing
// punctuation and the order of the skills do not count.
func CheckNew(issues []Issue, issue Issue) error {
	for _, other := range issues {
		if other.ID == issue.ID || other.gist() != issue.gist() {
			continue
		}
		if other.Status == Fixed {
			return fmt.Errorf("issue %d says this already, and is marked fixed; if the problem is back, "+
				"reopen the issue with: skillbench issues set %d open", other.ID, other.ID)
		}
		return fmt.Errorf("issue %d says this already; add to it with: skillbench issues edit %d", other.ID, other.ID)
	}
	return nil
}

// gist is the same for issues that say the same.
func (i Issue) gist() string {
	skills := Issue{Skill: strings.ToLower(i.Skill)}.Skills()
	slices.Sort(skills)
	text := words.OneLine(strings.ToLower(i.Issue))
	return strings.Join(skills, ",") + "\n" + strings.TrimRight(text, ".!? ")
}
