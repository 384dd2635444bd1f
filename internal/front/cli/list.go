package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

func (a *invocation) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [PATH]",
		Short: "List the skills that win, with their layers",
		Long:  "List the skills that win, with their layers. Broken skills are listed too, and their faults go to standard error.",
		Example: `  skillbench list
  skillbench list --project skills --pack ~/team-skills --json`,
		Args: takesUpTo(1),
	}
	asJSON := jsonFlag(cmd)
	a.agentFlags(cmd)
	cmd.RunE = a.start(func(_ *cobra.Command, args []string) error {
		if a.agent != "" {
			return a.listForAgent(args, *asJSON)
		}
		if err := a.checkNoAgentOptions(); err != nil {
			return err
		}
		if len(args) == 1 {
			a.layers.Path = args[0]
		}
		s, err := a.load()
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(a.out, app.List(s))
		} else {
			a.printEntries(s.Entries())
			err = a.out.flush()
			a.err.diagnostics(s.Diagnostics(), model.Warning)
			a.hintIfEmpty(s)
		}
		if m := s.Manifest(); err == nil && m != nil && m.Invalid {
			return errReported
		}
		return err
	})
	return cmd
}

func (a *invocation) printEntries(entries []*layers.Entry) {
	const widestName = 48
	a.out.tableOf(func(yield func([]span) bool) {
		row := []span{muted("NAME"), muted("LAYER"), muted("DOMAIN"), muted(""), muted("DESCRIPTION")}
		if a.out.terminal && len(entries) > 0 && !yield(row) {
			return
		}
		for _, entry := range entries {
			domain := label(entry.Skill.SIP.Domain)
			domain.text = cmp.Or(domain.text, "-")
			row = append(row[:0], plain(entry.Skill.Name), label(entry.Layer), domain, notes(entry), muted(oneLine(entry.Skill.Description)))
			if !yield(row) {
				return
			}
		}
	}, widestName)
}

func notes(entry *layers.Entry) span {
	note := in(themes.Warn, "")
	var masked []string
	for _, loser := range entry.Masked {
		masked = append(masked, string(loser.Layer))
	}
	if len(masked) > 0 {
		note.text = "masks " + strings.Join(slices.Compact(masked), ", ")
	}
	if entry.Skill.Broken() {
		note = in(themes.Bad, strings.TrimSuffix("broken, "+note.text, ", "))
	}
	return note
}

func (a *invocation) hintIfEmpty(s *layers.Snapshot) {
	if slices.ContainsFunc(s.Entries(), func(e *layers.Entry) bool { return e.Layer != layers.Bundled }) || !a.err.terminal && len(s.Entries()) > 0 {
		return
	}
	var dirs []string
	for _, root := range s.Roots() {
		if root.Layer != layers.Bundled {
			dirs = append(dirs, a.err.place.Short(root.Path))
		}
	}
	a.err.line(muted("No skills of your own were found in " + strings.Join(dirs, ", ") + "."))
}
