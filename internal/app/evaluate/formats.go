package evaluate

import (
	"encoding/xml"
	"path/filepath"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
)

// Conditions says in a sentence who answered, and what was compared.
func (r EvalReport) Conditions() string {
	parts := []string{"Triggers: " + r.Method}
	if r.Agent != "" {
		parts[0] += ", on the catalog of " + r.Agent
	}
	if r.Model != "" {
		parts = append(parts, "Outputs: "+r.Model+", judged by "+r.Judge)
	}
	if r.Against != "" {
		parts = append(parts, "Before: "+r.Against)
	}
	return strings.Join(parts, ". ") + "."
}

// Markdown writes the report as a comment on a pull request: the rates, and a row for each case.
// Whatever comes from the repository or from a model is set as code, where it can be no link, image, tag or mention.
func (r EvalReport) Markdown() string {
	var out markdown.Comment
	out.Add("## Skill evals\n\n%s. %s\n", r.Summary, markdown.Span(r.Conditions()))
	notes := r.Notes
	if r.Stopped != "" {
		notes = append([]string{r.Stopped}, notes...)
	}
	if r.DryRun {
		notes = append([]string{"A run would make " + r.Estimate.String() + "."}, notes...)
	}
	out.List("", notes)
	for _, skill := range r.Skills {
		out.Add("\n### %s\n", markdown.Span(skill.Name))
		out.List("", skill.Notes)
		if len(skill.Comparisons) > 0 {
			out.Add("\n| Compared | Base (95%% interval) | Now (95%% interval) | Conclusion |\n|---|---|---|---|\n")
		}
		for _, c := range skill.Comparisons {
			base, now := c.Names()
			out.Add("| %s, %s and %s | %s | %s | %s |\n", c.Of, base, now, c.BaseRate, c.Rate, c.Conclusion)
		}
		rows := skill.Rows(r.Method)
		if len(rows) > 0 {
			out.Add("\n| Result | Kind | Case | What happened |\n|---|---|---|---|\n")
		}
		for _, row := range rows {
			happened := []string{markdown.Cell(row.Outcome)}
			for _, detail := range row.Details {
				happened = append(happened, markdown.Cell(detail))
			}
			title := markdown.Cell(words.Excerpt(row.Title, 120))
			out.Add("| %s | %s | %s | %s |\n", row.Status, row.Kind, title, strings.Join(happened, "<br>"))
		}
	}
	var steals []string
	for _, steal := range r.Steals {
		steals = append(steals, steal.String())
	}
	out.List("Taken by other skills", steals)
	leftOut := words.Count(out.LeftOut(), "row")
	return out.End("To fit in a comment, this leaves out " + leftOut + ". `skillbench eval` prints everything.")
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Out   string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes the report as the XML that CI services show, with a suite for each skill and paths from a place.
func (r EvalReport) JUnit(place paths.Place) string {
	report := junitReport{Name: "skillbench eval"}
	for _, skill := range r.Skills {
		suite := junitSuite{Name: skill.Name, Out: strings.Join(append([]string{r.Conditions()}, r.Notes...), "\n")}
		for _, comparison := range skill.Comparisons {
			suite.Out += "\n" + comparison.String()
		}
		for _, row := range skill.Rows(r.Method) {
			c := junitCase{
				Name:  row.Kind + ": " + words.Excerpt(row.Title, 200),
				Class: skill.Name,
				File:  filepath.ToSlash(place.Short(row.Path)),
				Line:  row.Line,
			}
			message := &junitMessage{Message: row.Outcome, Text: strings.Join(row.Details, "\n")}
			switch {
			case row.Status == evals.Passed:
			case row.Status == evals.Failed:
				c.Failure = message
			case row.Status == evals.Erred:
				c.Error = message
			case row.Status == evals.NotRun && r.Stopped != "": // A run that ended early must not look green.
				c.Error = &junitMessage{Message: "not run: " + r.Stopped}
			default:
				c.Skipped = message
			}
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			report.count(c)
		}
		report.Suites = append(report.Suites, suite)
	}
	data, _ := xml.MarshalIndent(report, "", "  ") // It fails only for types that XML cannot hold.
	return xml.Header + string(data) + "\n"
}

func (j *junitCounts) count(c junitCase) {
	j.Tests++
	switch {
	case c.Failure != nil:
		j.Failures++
	case c.Error != nil:
		j.Errors++
	case c.Skipped != nil:
		j.Skipped++
	}
}
