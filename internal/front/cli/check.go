package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/structure"
	"skillbench/themes"
)

type checkReport struct {
	Lost []structure.Loss `json:"lost"`
}

func (a *invocation) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check BEFORE AFTER",
		Short: "Tell whether a stage kept the structure that it was given",
		Long: `Tell whether a stage kept the structure that it was given: headings, tables and their shape,
code blocks and frontmatter. It names what was lost and exits 1. One of the files may be - for standard input.`,
		Example: "  skillbench check report.md report-short.md",
		Args:    takes("the file BEFORE", "the file AFTER"),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.start(func(_ *cobra.Command, args []string) error {
		if args[0] == "-" && args[1] == "-" {
			return usagef("only one of the files can be standard input")
		}
		var texts [2]string
		for i, name := range args {
			data, err := readNamed(name)
			if err != nil {
				return err
			}
			texts[i], _ = textfile.Decode(data)
		}
		losses := structure.Check(texts[0], texts[1])
		if *asJSON {
			if err := printJSON(a.out, checkReport{losses}); err != nil {
				return err
			}
		} else if len(losses) == 0 {
			a.out.line(in(themes.Good, "The structure was kept."))
		}
		for i := 0; !*asJSON && i < len(losses); i++ {
			a.out.line(plain(fmt.Sprintf("%s:%d: ", args[0], losses[i].Line)), in(themes.Bad, losses[i].Message))
		}
		if len(losses) > 0 {
			return errReported
		}
		return nil
	})
	return cmd
}
