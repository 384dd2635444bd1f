package lint

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/starter"
)

// The sizes of a body that the specification advises.
const (
	AdvisedLines  = 500
	AdvisedTokens = 5000
)

func checkSize(s *subject) {
	body := s.contents.Body
	// The estimate runs high for prose, so it must be well past the mark.
	const margin = AdvisedTokens / 5
	lines, estimate := strings.Count(body, "\n")+1, tokens.Estimate(len(body))
	var message string
	switch {
	case lines > AdvisedLines:
		message = "the body has " + words.Number(lines) + " lines; the specification advises under 500"
	case estimate > AdvisedTokens+margin:
		message = "the body has " + aboutTokens(estimate) + "; the specification advises under 5,000"
	default:
		return
	}
	d := s.inBody(0, "").Finding(rule.BodySize, message)
	// A baseline keeps the message, so the names of the sections, which often change, stand in the remedy.
	if largest := largestSections(body); largest != nil && generated.Is(s.text) {
		d = d.WithRemedy("have the generator write a section to a reference file, such as " + words.Or(largest))
	} else if largest != nil {
		d = d.WithRemedy("move a section to a reference file with skillbench extract, such as " + words.Or(largest))
	}
	s.report(d, "")
}

// largestSections describes a few sections, of which none holds another. A title above the whole body is none.
func largestSections(body string) []string {
	const most = 3
	sections := markdown.Sections(body, 1)
	if len(sections) > 0 && sections[0].End == len(body) {
		sections = sections[1:]
	}
	slices.SortStableFunc(sections, func(a, b markdown.Section) int { return (b.End - b.Start) - (a.End - a.Start) })
	var named []markdown.Section
	var described []string
	for _, section := range sections {
		holds := func(outer markdown.Section) bool { return outer.Start <= section.Start && section.Start < outer.End }
		if len(named) < most && !slices.ContainsFunc(named, holds) {
			size := words.Count(tokens.Estimate(section.End-section.Start), "token")
			named, described = append(named, section), append(described, fmt.Sprintf("%q (~%s)", section.Title, size))
		}
	}
	return described
}

func aboutTokens(estimate int) string {
	return "about " + words.Number(estimate/100*100) + " tokens, estimated from its bytes"
}

var (
	dollarDigit = work.LazyRegexp(`\$\d[\w.,/+–-]{0,2}`)
	aboutMoney  = work.LazyRegexp(`(?i)\b(cost|price|pricing|pay|paid|fee|per|month|year|budget|spend|` +
		`charg|cheap|free|worth|usd|dollar|cent|tip|bill|revenue|sale|only|under|over|about)|\$\d[\d.,]*\d|[+~]\$\d`)
)

func checkDollars(s *subject) {
	body := s.contents.Body
	takesArguments := s.Fields.Get("argument-hint") != nil || s.Fields.Get("arguments") != nil
	if takesArguments || !hasDollarDigit(body) || strings.Contains(body, "$ARGUMENTS") {
		return
	}
	first, count, isProse := 0, 0, false
	spans := s.refs.Spans
	for line := range markdown.Lines(body) {
		if !hasDollarDigit(line.Text) || speaksOfMoney(line.Text) {
			continue
		}
		for _, at := range dollarDigit().FindAllStringIndex(line.Text, mostPerRule) {
			offset := line.Offset + at[0]
			for len(spans) > 0 && spans[0].Offset+len(spans[0].Text) < offset {
				spans = spans[1:]
			}
			inCode := line.Kind == markdown.Code || len(spans) > 0 && spans[0].Offset < offset
			if isPlaceholder(line.Text, at[0], at[1], inCode) {
				count++
				if count == 1 {
					first, isProse = offset, !inCode
				}
			}
		}
	}
	if count > 0 {
		placeholder := body[first : first+2]
		message := placeholder + " is replaced by an argument in some agents, although the skill declares no arguments"
		finding := s.inBody(first, placeholder).Finding(rule.DollarDigit, message+andMore(count-1))
		if isProse {
			const remedy = "write an amount without the sign, as in %c USD; if you mean an argument, " +
				"add argument-hint: to the frontmatter"
			finding = finding.WithRemedy(fmt.Sprintf(remedy, placeholder[1]))
		}
		s.report(finding, "")
	}
}

func hasDollarDigit(text string) bool {
	for {
		_, after, found := strings.Cut(text, "$")
		if !found || after != "" && after[0] >= '0' && after[0] <= '9' {
			return found
		}
		text = after
	}
}

// speaksOfMoney looks only around the first dollar amount of a very long line, as the pattern is slow.
func speaksOfMoney(line string) bool {
	const reach = 2000
	first := dollarDigit().FindStringIndex(line)[0]
	near := line[max(0, first-reach):min(len(line), first+reach)]
	return aboutMoney().MatchString(near) && !strings.Contains(line, `"$`) && !strings.Contains(line, "awk")
}

// isPlaceholder tells $1 from a price. In prose a single digit is money unless it is low.
func isPlaceholder(line string, start, end int, inCode bool) bool {
	tail := strings.TrimRight(line[start+2:end], ".,")
	switch {
	case start > 0 && line[start-1] == '\\':
		return false
	case len(tail) > 1 && tail[0] == '/' && tail[1] >= '0' && tail[1] <= '9': // a rate, as in $5/1M
		return false
	case tail != "" && (!inCode || tail[0] != '/' && tail[0] != '-'):
		return false
	}
	return inCode || line[start+1] <= '3'
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %s more)", words.Number(n))
}

// checkPlaceholders finds what is left of the text that a new skill starts with.
func checkPlaceholders(s *subject) {
	// The name may have changed since, so it is taken from the description.
	rest, startsAlike := strings.CutPrefix(s.Description, starter.DescriptionStart)
	if name, _, _ := strings.Cut(rest, ". "); startsAlike && s.Description == starter.Description(name) {
		s.reportKey(rule.Placeholder, "description", "the description is still the placeholder of a new skill")
	}
	for _, prompt := range starter.Prompts {
		if at := strings.Index(s.body, prompt); at >= 0 && !s.isInCodeBlock(at) {
			s.report(s.inBody(at, prompt).Finding(rule.Placeholder, "this is still the placeholder text of a new skill"), "")
			return
		}
	}
}
