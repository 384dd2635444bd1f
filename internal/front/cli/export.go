package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

type exportFlags struct {
	to, out, name, description string
	force, dryRun, json        bool
	options                    export.Options
}

type exportReport struct {
	Name   string         `json:"name"`
	Target string         `json:"target"`
	DryRun bool           `json:"dry_run"`
	Files  []exportedFile `json:"files"`
	Lost   []loss         `json:"lost"`
	// Removed and Kept are the files in the export's folders that it does not make.
	Removed []string `json:"removed"`
	Kept    []string `json:"kept"`
}

type exportedFile struct {
	Path string `json:"path"`
	Size int    `json:"size"`
}

type loss struct {
	Message string `json:"message"`
}

func (a *invocation) exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:               "export NAME|EXPR --to TARGET --out DIR",
		Short:             "Export a skill or a composition for another platform",
		Example:           "  skillbench export postmortem --to claude --out dist\n  skillbench export '/blog + /caveman' --name terse-blog --to agent-skill --out dist",
		Args:              takes("the NAME of a skill, or an EXPR"),
		ValidArgsFunction: a.completeName,
	}
	cmd.Flags().StringVar(&flags.to, "to", export.IDs()[0], "the `TARGET`: "+words.Or(export.IDs()))
	cmd.Flags().StringVar(&flags.out, "out", "", "the `DIR` to write to")
	cmd.Flags().StringVar(&flags.name, "name", "", "export it under this `NAME`; a composition needs one")
	cmd.Flags().StringVar(&flags.description, "description", "", "the `TEXT` that describes it there")
	cmd.Flags().StringVar(&flags.options.ShortDescription, "short-description", "", "the `TEXT` for a target's short display fields")
	cmd.Flags().BoolVar(&flags.options.AllowDraft, "allow-draft", false, "export a draft too")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace files that differ, and remove those that only an earlier export made")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "name the files and what is lost, and write nothing")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	completeFlag(cmd, "to", export.IDs()...)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		if flags.out == "" && !flags.dryRun {
			return usagef("say where to write it with --out DIR, or pass --dry-run")
		}
		target := slices.Index(export.IDs(), flags.to)
		if target < 0 {
			return usagef("there is no target %q; use %s", flags.to, words.Or(export.IDs()))
		}
		source, err := a.exportSource(s, args[0], flags)
		if err != nil {
			return err
		}
		result, err := export.Targets()[target].Export(source, flags.options)
		if err != nil {
			return err
		}
		var written export.Written
		if flags.out != "" {
			written, err = result.Write(export.Destination{
				Dir: a.out.place.Abs(flags.out), Force: flags.force, DryRun: flags.dryRun, Getenv: os.Getenv,
			})
		}
		if err != nil {
			return err
		}
		for _, note := range written.Notes(flags.out, flags.dryRun) {
			a.err.line(in(themes.Warn, "note: "), plain(note))
		}
		return a.printExport(ir.Kebab(source.IR.Name()), result, written, flags)
	})
	return cmd
}

func (a *invocation) printExport(name string, result export.Result, written export.Written, flags exportFlags) error {
	if flags.json {
		report := exportReport{Name: name, Target: flags.to, DryRun: flags.dryRun}
		for _, f := range result.Files {
			report.Files = append(report.Files, exportedFile{filepath.Join(a.out.place.Abs(flags.out), f.Path), len(f.Data)})
		}
		for _, lost := range result.Lost {
			report.Lost = append(report.Lost, loss{lost})
		}
		for _, file := range written.Removed {
			report.Removed = append(report.Removed, filepath.Join(a.out.place.Abs(flags.out), file))
		}
		for _, file := range written.Kept {
			report.Kept = append(report.Kept, filepath.Join(a.out.place.Abs(flags.out), file))
		}
		return printJSON(a.out, report)
	}
	for _, f := range result.Files {
		a.out.line(plain(filepath.Join(flags.out, f.Path)))
	}
	for _, lost := range result.Lost {
		a.err.line(in(themes.Warn, "not carried over: "), plain(lost))
	}
	return nil
}

func (a *invocation) exportSource(s *layers.Snapshot, what string, flags exportFlags) (export.Source, error) {
	if flags.name != "" && flags.name != ir.Kebab(flags.name) {
		return export.Source{}, usagef("--name takes lower-case words joined by hyphens, such as %s", ir.Kebab(flags.name))
	}
	if calls, err := sip.Parse(what); err == nil && len(calls) == 1 && len(calls[0]) == 1 && calls[0][0].Args == "" {
		what = calls[0][0].Name // one skill is no composition
	}
	if !sip.IsExpression(what) {
		entry, err := a.find(s, what)
		if err != nil {
			return export.Source{}, err
		}
		a.err.diagnostics(entry.Skill.Diagnostics, model.Error)
		return export.OfSkill(s, entry.Skill, flags.name, flags.description)
	}
	plan, err := sip.Compose(what, s)
	if err != nil {
		return export.Source{}, a.failedToPlan(what, err)
	}
	a.err.diagnostics(plan.Diagnostics, model.Warning)
	if flags.name == "" {
		return export.Source{}, usageError{errors.New("a composition needs a name of its own; pass --name")}
	}
	return export.OfComposition(s, plan, flags.name, flags.description)
}
