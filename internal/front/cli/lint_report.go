package cli

import (
	"fmt"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/model"
	"skillbench/themes"
)

func (a *invocation) printFindings(report lintReport, checked int, flags lintFlags) error {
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
	shown := slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool { return d.Severity == model.Info && !flags.hints })
	if flags.format == "github" {
		for _, command := range lint.AsAnnotations(shown, root) {
			a.out.line(plain(command))
		}
	} else {
		a.printWithSource(shown)
	}
	err := a.out.flush()
	tally := lint.Count(found)
	summary := fmt.Sprintf("%s: %s", words.Count(checked, "skill"), tally)
	if tally.Hints > 0 && !flags.hints {
		summary += " (--hints shows them)"
	}
	a.err.line(muted(summary))
	return err
}

func (a *invocation) printWithSource(found []model.Diagnostic) {
	var lines lint.Lines
	for _, d := range found {
		a.out.headline(d)
		if line := lines.Near(d); line != "" && line != "---" {
			a.out.caret(fmt.Sprintf("  %4d | ", d.Line), line, d.Column, 1, themes.RoleOf(d.Severity))
		}
		a.out.remedy(d)
	}
}

type lintReport struct {
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Repairs are those that --fix made, or that --diff would.
	Repairs []repairReport `json:"repairs"`
}
