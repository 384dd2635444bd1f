package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

var lintFormats = []string{"text", "json", "sarif", "github"}

type lintFlags struct {
	format, explain                                        string
	json, strict, spec, hints, fix, diff, rules, skipPacks bool
}

type rulesReport struct {
	Rules []lint.Rule `json:"rules"`
}

func (a *invocation) lintCommand() *cobra.Command {
	var flags lintFlags
	cmd := &cobra.Command{
		Use:   "lint [PATH|NAME...]",
		Short: "Check skills, and repair what has one right answer",
		Long:  "Check the skills at each PATH or of each NAME, or else those of the project and its packs. It exits 1 on errors.",
		Example: `  skillbench lint
  skillbench lint skills/release-notes --spec
  skillbench lint --diff && skillbench lint --strict --format github
  skillbench lint --explain link-dead`,
	}
	cmd.Flags().StringVar(&flags.format, "format", "text", "the `FORMAT` of the report: "+words.Or(lintFormats))
	cmd.Flags().BoolVar(&flags.json, "json", false, "the same as --format json")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit 1 on warnings too")
	cmd.Flags().BoolVar(&flags.spec, "spec", false, "check exactly what the Agent Skills reference validator checks")
	cmd.Flags().BoolVar(&flags.hints, "hints", false, "show findings of severity info too; JSON and SARIF always have them")
	cmd.Flags().BoolVar(&flags.skipPacks, "skip-packs", false, "neither report nor repair the files of packs, which may not be yours")
	cmd.Flags().BoolVar(&flags.fix, "fix", false, "repair what has one right answer, then report the rest")
	cmd.Flags().BoolVar(&flags.diff, "diff", false, "print the repairs and write nothing; exit 1 if there are any")
	cmd.Flags().StringVar(&flags.explain, "explain", "", "explain the rule with this `ID`")
	cmd.Flags().BoolVar(&flags.rules, "rules", false, "list the rules")
	a.agentFlags(cmd, allAgents)
	cmd.MarkFlagsMutuallyExclusive("agent", "spec")
	completeFlag(cmd, "format", lintFormats...)
	completeFlag(cmd, "explain", lint.RuleIDs()...)
	cmd.RunE = a.start(func(cmd *cobra.Command, args []string) error {
		if err := a.checkNoAgentOptions(); err != nil {
			return err
		}
		if flags.json && cmd.Flags().Changed("format") && flags.format != "json" {
			return usagef("--json and --format %s ask for different things; drop one", flags.format)
		} else if flags.json {
			flags.format = "json"
		}
		switch {
		case !slices.Contains(lintFormats, flags.format):
			return usagef("--format takes %s, not %q", words.Or(lintFormats), flags.format)
		case flags.explain != "" || flags.rules:
			return a.explain(flags)
		}
		return a.lint(args, flags)
	})
	return cmd
}

func (a *invocation) explain(flags lintFlags) error {
	rule, ok := lint.RuleOf(flags.explain)
	switch {
	case flags.rules && flags.format == "json":
		return printJSON(a.out, rulesReport{lint.Rules()})
	case flags.rules:
		var rows [][]span
		for _, rule := range lint.Rules() {
			rows = append(rows, []span{plain(rule.ID), label(rule.Severity), muted(rule.Reason)})
		}
		a.out.table(rows)
	case !ok:
		return usagef("there is no rule %q%s (--rules lists them)", flags.explain, words.Hint(flags.explain, lint.RuleIDs()))
	case flags.format == "json":
		return printJSON(a.out, rule)
	default:
		a.out.line(in(themes.Accent, rule.ID), plain(" ("), label(rule.Severity), plain(")"))
		a.out.line(plain(rule.Reason))
		a.out.line(plain("Remedy: " + rule.Remedy + "."))
		if rule.Fixable {
			a.out.line(plain("lint --fix repairs it."))
		}
	}
	return nil
}

// lintScope loads each path on its own, under the manifest that is in force there.
func (a *invocation) lintScope(targets []string) ([]*layers.Snapshot, *layers.Manifest, error) {
	if len(targets) == 0 {
		s, err := a.load()
		if err != nil {
			return nil, nil, err
		}
		return []*layers.Snapshot{s}, s.Manifest(), nil
	}
	var snapshots []*layers.Snapshot
	for _, target := range targets {
		s, err := layers.Load(layers.Options{Path: target, NoBundled: a.layers.NoBundled})
		if err != nil {
			return nil, nil, err
		}
		if len(query.Skills(s)) == 0 && len(s.LayerDiagnostics()) == 0 && s.Manifest() == nil {
			return nil, nil, fmt.Errorf("there is no skill at %s; a skill is a folder with a SKILL.md", target)
		}
		snapshots = append(snapshots, s)
	}
	place := query.Place(snapshots[0])
	a.out.place, a.err.place = place, place
	search := layers.Options{Dir: filepath.Dir(place.Abs(targets[0])), Home: place.Home}
	if a.layers.Manifest != "" {
		search.Manifest = place.Abs(a.layers.Manifest)
		if _, err := os.Stat(search.Manifest); err != nil {
			return nil, nil, fmt.Errorf("cannot open %s: %w", a.layers.Manifest, textfile.Cause(err))
		}
	} else if own := snapshots[0].Manifest(); own != nil {
		return snapshots, own, nil
	}
	return snapshots, layers.FindManifest(search), nil
}

// inPack reports whether the nearest layer's folder around a path is a pack.
func inPack(snapshots []*layers.Snapshot, path string) bool {
	var nearest layers.Root
	for _, s := range snapshots {
		for _, root := range s.Roots() {
			if inside, ok := paths.Within(root.Path, path); ok && inside != "." && len(root.Path) > len(nearest.Path) {
				nearest = root
			}
		}
	}
	return nearest.Layer == layers.Pack
}

// pathOf takes a word that is no path for the exact name of a skill on disk, if there is one.
func (a *invocation) pathOf(target string) string {
	if paths.Exists(target) || strings.ContainsAny(target, `/\`) {
		return target
	}
	options := a.layers
	options.Until = target
	if s, err := layers.Load(options); err == nil && s.Entry(target) != nil && s.Entry(target).Layer != layers.Bundled {
		return s.Entry(target).Skill.Path
	}
	return target
}

func (a *invocation) lint(targets []string, flags lintFlags) error {
	if flags.fix {
		a.recoverWrites()
	}
	for i, target := range targets {
		targets[i] = a.pathOf(target)
	}
	snapshots, manifest, err := a.lintScope(targets)
	if err != nil {
		return err
	}
	skipped := func(path string) bool { return flags.skipPacks && inPack(snapshots, path) }
	subjects := func() []*model.Skill {
		return slices.DeleteFunc(query.Skills(snapshots...), func(skill *model.Skill) bool { return skipped(skill.Path) })
	}
	var failed error
	var repairs []repairReport
	if flags.fix || flags.diff {
		repairs, failed = a.repair(subjects(), manifest, flags.diff)
		if flags.diff {
			return a.printRepairs(repairs, flags.format == "json")
		}
		for _, repair := range repairs {
			if i := slices.IndexFunc(targets, func(target string) bool { return a.out.place.Abs(target) == repair.Path }); i >= 0 {
				targets[i] = repair.NewPath
			}
		}
		if snapshots, manifest, err = a.lintScope(targets); err != nil {
			return err
		}
	}
	skills := subjects()
	var found []model.Diagnostic
	if flags.spec {
		found = slices.Concat(lint.Unread(snapshots...), lint.Spec(skills))
	} else {
		found = slices.DeleteFunc(lint.Check(manifest, snapshots...), func(d model.Diagnostic) bool { return skipped(d.Path) })
	}
	if a.agent != "" {
		survey, err := a.survey(skills)
		if err != nil {
			return err
		}
		found = append(found, manifest.Grade(survey.Portability(skills))...)
		model.SortDiagnostics(found)
	}
	if err := errors.Join(a.printFindings(lintReport{found, repairs}, len(skills), flags), failed); err != nil {
		return err
	}
	if tally := lint.Count(found); tally.Errors > 0 || flags.strict && tally.Warnings > 0 {
		return errReported
	}
	return nil
}
