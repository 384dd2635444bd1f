package ship

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/shipping"
	"skillbench/internal/format/ir"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

func irCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ir",
		Short:   "Build, import, validate and compare the Skill IR, a JSON form of a skill",
		Example: "  skillbench ir build postmortem > postmortem.skill.json",
		Args:    command.Takes("build, import, validate, diff or schema"),
		RunE:    func(_ *cobra.Command, args []string) error { return app.BadRequest("ir has no command %q", args[0]) },
	}
	cmd.AddCommand(irBuildCommand(c), irImportCommand(c), irValidateCommand(c), irDiffCommand(c), irSchemaCommand(c))
	return cmd
}

func irSchemaCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print the IR's JSON Schema",
		Example: "  skillbench ir schema",
		Args:    command.Takes(),
	}
	command.AlwaysJSONFlag(cmd)
	cmd.RunE = c.Start(func([]string) error {
		c.Out.Exact(ir.Schema)
		return nil
	})
	return cmd
}

func irBuildCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "build NAME [PATH]",
		Short:             "Print a skill's IR, and report what the skill did not say itself",
		Example:           "  skillbench ir build postmortem",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	command.AlwaysJSONFlag(cmd)
	cmd.RunE = c.WithEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		document, notes, err := ir.Build(entry.Skill, s.Manifest())
		if err != nil {
			return err
		}
		c.Err.Findings(entry.Skill.Diagnostics, model.Error)
		for _, note := range notes {
			c.Err.Aside("note: " + note)
		}
		console.JSON(c.Out, document)
		return nil
	})
	return cmd
}

// openIR reads an IR of a known version, and warns of what is not strict JSON in it.
func openIR(c *command.Call, s *layers.Snapshot, name string) (shipping.IRFile, error) {
	data, err := command.ReadFile(name)
	if err != nil {
		return shipping.IRFile{}, err
	}
	file, err := shipping.OpenIR(s, name, data)
	for _, slip := range file.Slips {
		text := fmt.Sprintf("%s:%d: invalid JSON: %s; %s", name, slip.Line, slip.Message, slip.Remedy)
		c.Err.Line(console.Warn("warning: "), console.Plain(text))
	}
	return file, err
}

func irImportCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import FILE",
		Short:   "Write an IR as a SKILL.md folder, from which build gives the same IR",
		Example: "  skillbench ir import orders.skill.json",
		Args:    command.Takes("an IR FILE"),
	}
	dir := cmd.Flags().String("out", "", "the `DIR` to make the folder in (default: the project folder)")
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		file, err := openIR(c, s, args[0])
		if err != nil {
			return authoring.Outcome{}, err
		}
		return shipping.ImportIR(s, file, *dir, c.Getenv)
	})
}

func irValidateCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate FILE",
		Short:   "Check an IR, with a JSON pointer for each failure",
		Example: "  skillbench ir validate orders.skill.json",
		Args:    command.Takes("an IR FILE"),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		data, err := command.ReadFile(args[0])
		if err != nil {
			return err
		}
		report, err := shipping.ValidateIR(s, args[0], data)
		if err != nil {
			return err
		}
		command.Print(c, report, printChecklist)
		return command.FailIf(!report.Valid)
	})
	return cmd
}

func printChecklist(c *command.Call, report shipping.ValidationReport) {
	for _, item := range report.Checks {
		sign := console.Good("✓ ")
		if !item.Passed {
			sign = console.Bad("✗ ")
		} else if len(item.Warnings) > 0 {
			sign = console.Warn("! ")
		}
		c.Out.Line(sign, console.Plain(item.Name))
		for _, failure := range slices.Concat(item.Failures, item.Warnings) {
			line := console.Muted(fmt.Sprintf(" (line %d)", failure.Line))
			c.Out.Line(console.Accent("    "+failure.Pointer), console.Plain(" "+failure.Message), line)
		}
	}
	verdict := "not valid"
	if report.Valid {
		verdict = "valid"
	}
	c.Out.Line(console.Plain("The IR is " + verdict + " for " + model.IRVersion + "."))
}

func irDiffCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Say whether a change is a patch, minor or major; fail if the version understates it",
		Example: "  skillbench ir diff v1.skill.json v2.skill.json",
		Args:    command.Takes("the OLD file", "the NEW file"),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		older, err := openIR(c, s, args[0])
		if err != nil {
			return err
		}
		newer, err := openIR(c, s, args[1])
		if err != nil {
			return err
		}
		comparison, err := ir.Compare(older.Document, newer.Document)
		if err != nil {
			return err
		}
		command.Print(c, comparison, printComparison)
		return comparison.Err()
	})
	return cmd
}

func printComparison(c *command.Call, comparison ir.Comparison) {
	c.Out.Line(console.Accent(string(comparison.Level)))
	for _, change := range comparison.Changes {
		c.Out.Line(console.Muted("  "+string(change.Level)+": "), console.Plain(change.Message))
	}
}
