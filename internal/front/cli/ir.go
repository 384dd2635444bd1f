package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/format/ir"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

func (a *invocation) irCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ir",
		Short:   "Build, import, validate and compare the Skill IR, a JSON form of a skill",
		Example: "  skillbench ir build postmortem > postmortem.skill.json",
		Args:    takes("build, import, validate, diff or schema"),
		RunE:    func(_ *cobra.Command, args []string) error { return usagef("ir has no command %q", args[0]) },
	}
	schema := &cobra.Command{
		Use: "schema", Short: "Print the IR's JSON Schema", Example: "  skillbench ir schema", Args: takes(),
		RunE: a.start(func(*cobra.Command, []string) error { a.out.exact(ir.Schema); return nil }),
	}
	alwaysJSONFlag(schema)
	cmd.AddCommand(a.irBuildCommand(), a.irImportCommand(), a.irValidateCommand(), a.irDiffCommand(), schema)
	return cmd
}

// alwaysJSONFlag accepts --json from a script that passes it to every command.
func alwaysJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "it is JSON with or without this")
}

type validationReport struct {
	Valid  bool       `json:"valid"`
	Checks []ir.Check `json:"checks"`
}

func (a *invocation) irBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "build NAME", Short: "Print a skill's IR, and report what the skill did not say itself",
		Example: "  skillbench ir build postmortem", Args: takes("the NAME of a skill"), ValidArgsFunction: a.completeName,
		RunE: a.withEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
			doc, notes, err := ir.Build(entry.Skill, s.Manifest())
			if err != nil {
				return err
			}
			a.err.diagnostics(entry.Skill.Diagnostics, model.Error)
			for _, note := range notes {
				a.err.line(muted("note: " + note))
			}
			return printJSON(a.out, doc)
		}),
	}
	alwaysJSONFlag(cmd)
	return cmd
}

func readIR(s *layers.Snapshot, name string) (ir.Document, []frontmatter.JSONSlip, error) {
	data, err := readNamed(name)
	if err != nil {
		return ir.Document{}, nil, err
	}
	doc, slips, err := ir.Read(data)
	if err != nil {
		return doc, nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, slips, ir.CheckVersion(s.Manifest(), nil)
}

// usableIR reads an IR of a known version, and warns of what is not strict JSON in it.
func (a *invocation) usableIR(s *layers.Snapshot, name string) (ir.Document, error) {
	doc, slips, err := readIR(s, name)
	if err != nil {
		return doc, err
	}
	for _, slip := range slips {
		text := fmt.Sprintf("%s:%d: invalid JSON: %s; %s", name, slip.Line, slip.Message, slip.Remedy)
		a.err.line(in(themes.Warn, "warning: "), plain(text))
	}
	return doc, ir.CheckVersion(nil, doc.Value)
}

// knowledgeBeside reads an IR's knowledge files from its folder, or else from the current one.
func (a *invocation) knowledgeBeside(file string, doc ir.Document) func(string) ([]byte, error) {
	return func(path string) (data []byte, err error) {
		for _, dir := range []string{filepath.Dir(a.out.place.Abs(file)), a.out.place.Dir} {
			// As a skill in that folder, it can read only what a skill may.
			skill := model.Parse(model.Source{Path: filepath.Join(dir, "skill.json"), AtRoot: true}, doc.Bytes())
			if data, err = skill.ReadResource(path); err == nil {
				break
			}
		}
		return data, err
	}
}

func (a *invocation) irImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Write an IR as a SKILL.md folder, from which build gives the same IR",
		Example: "  skillbench ir import orders.skill.json", Args: takes("an IR FILE"),
	}
	out := cmd.Flags().String("out", "", "the `DIR` to make the folder in (default: the project folder)")
	return a.writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		doc, err := a.usableIR(s, args[0])
		if err != nil {
			return authoring.Outcome{}, err
		}
		contents, notes, err := doc.AsFolder(a.knowledgeBeside(args[0], doc))
		root := layers.Root{Path: a.out.place.Abs(*out)}
		if err == nil && *out == "" {
			root, err = authoring.ProjectFolder(s)
		}
		if err != nil {
			return authoring.Outcome{}, err
		}
		path := filepath.Join(root.Path, doc.Name(), "SKILL.md")
		recovered, err := export.Import(a.out.place.Abs(args[0]), filepath.Dir(path), contents, os.Getenv)
		return authoring.Outcome{
			Name: doc.Name(), Path: path, Message: "created " + a.out.place.Short(path), Notes: append(recovered, notes...),
		}, err
	})
}

func (a *invocation) irValidateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "validate FILE", Short: "Check an IR, with a JSON pointer for each failure", Example: "  skillbench ir validate orders.skill.json", Args: takes("an IR FILE")}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		doc, slips, err := readIR(s, args[0])
		if err != nil {
			return err
		}
		read := a.knowledgeBeside(args[0], doc)
		checks := ir.Checklist(doc, slips, s.Manifest(), func(path string) bool { _, err := read(path); return err == nil })
		valid := !slices.ContainsFunc(checks, func(c ir.Check) bool { return !c.Passed })
		if *asJSON {
			err = printJSON(a.out, validationReport{valid, checks})
		} else {
			a.printChecklist(checks, valid)
		}
		if err == nil && !valid {
			return errReported
		}
		return err
	})
	return cmd
}

func (a *invocation) printChecklist(checks []ir.Check, valid bool) {
	for _, check := range checks {
		sign := in(themes.Good, "✓ ")
		switch {
		case !check.Passed:
			sign = in(themes.Bad, "✗ ")
		case len(check.Warnings) > 0:
			sign = in(themes.Warn, "! ")
		}
		a.out.line(sign, plain(check.Name))
		for _, failure := range slices.Concat(check.Failures, check.Warnings) {
			a.out.line(in(themes.Accent, "    "+failure.Pointer), plain(" "+failure.Message), muted(fmt.Sprintf(" (line %d)", failure.Line)))
		}
	}
	verdict := "not valid"
	if valid {
		verdict = "valid"
	}
	a.out.line(plain("The IR is " + verdict + " for " + model.IRVersion + "."))
}

func (a *invocation) irDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff OLD NEW", Short: "Say whether a change is a patch, minor or major; fail if the version understates it",
		Example: "  skillbench ir diff v1.skill.json v2.skill.json", Args: takes("the OLD file", "the NEW file"),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) (err error) {
		var docs [2]ir.Document
		for i, name := range args {
			if docs[i], err = a.usableIR(s, name); err != nil {
				return err
			}
		}
		c, err := ir.Compare(docs[0], docs[1])
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(a.out, c)
		} else {
			a.out.line(in(themes.Accent, string(c.Level)))
			for _, change := range c.Changes {
				a.out.line(muted("  "+string(change.Level)+": "), plain(change.Message))
			}
		}
		return cmp.Or(err, c.Err())
	})
	return cmd
}
