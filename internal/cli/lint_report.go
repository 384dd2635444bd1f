package cli

import (
	"fmt"
	"strings"

	"skillbench/internal/lint"
	"skillbench/internal/paths"
	"skillbench/internal/spelling"
	"skillbench/internal/textfile"
	"skillbench/model"
	"skillbench/themes"
)

func (a *app) printFindings(report lintReport, checked int, flags lintFlags) error {
	found, root := report.Diagnostics, a.out.place.Dir
	if dirs, inRepository := paths.UpToGitRoot(root); inRepository {
		root = dirs[len(dirs)-1]
	}
	switch flags.format {
	case "json":
		return printJSON(a.out, report)
	case "sarif":
		return printJSON(a.out, lint.AsSARIF(found, root))
	}
	var source sourceLines
	for _, d := range found {
		switch {
		case d.Severity == model.Info && !flags.hints:
		case flags.format == "github":
			a.out.line(plain(lint.AsAnnotation(d, root)))
		default:
			a.out.headline(d)
			if line := source.at(d); line != "" && line != "---" {
				a.out.caret(fmt.Sprintf("  %4d | ", d.Line), lint.Redact(line), d.Column, 1, themes.RoleOf(d.Severity))
			}
			a.out.remedy(d)
		}
	}
	err := a.out.flush()
	tally := lint.Count(found)
	summary := fmt.Sprintf("%s: %s", spelling.Count(checked, "skill"), tally)
	if tally.Hints > 0 && !flags.hints {
		summary += " (--hints shows them)"
	}
	a.err.line(muted(summary))
	return err
}

// sourceLines keeps the last file that was read, as findings come in order of path.
type sourceLines struct {
	path  string
	lines []string
}

func (s *sourceLines) at(d model.Diagnostic) string {
	if d.Line > 0 && d.Path != s.path {
		data, _ := textfile.Read(d.Path) // a file that cannot be read has no line to show
		text, _ := textfile.Decode(data)
		s.path, s.lines = d.Path, strings.Split(text, "\n")
	}
	if d.Line < 1 || d.Line > len(s.lines) {
		return ""
	}
	return s.lines[d.Line-1]
}

type lintReport struct {
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Repairs are those that --fix made, or that --diff would.
	Repairs []repairReport `json:"repairs"`
}
