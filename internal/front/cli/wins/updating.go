package wins

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/update"
	"skillbench/layers"
	"skillbench/model"
)

// updating holds the flags with which the command override works on a copy that exists.
type updating struct {
	call                  *command.Call
	merges, setsBase, dry bool
	takes                 []string
}

func addUpdating(c *command.Call, cmd *cobra.Command) {
	u := &updating{call: c}
	flags := cmd.Flags()
	flags.BoolVar(&u.merges, "update", false, "merge the changes of the original into the copy")
	flags.StringSliceVar(&u.takes, "take", nil,
		"with --update, settle conflicts by a `SIDE`: yours, theirs or both; 2=theirs settles only the second")
	flags.BoolVar(&u.dry, "dry-run", false, "with --update, show the diff and write nothing")
	flags.BoolVar(&u.setsBase, "set-base", false, "give a copy that has no base the original of today as its base")
	makeCopy := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case (u.dry || u.takes != nil) && (!u.merges || u.setsBase):
			return app.BadRequest("--dry-run and --take go only with --update")
		case !u.merges && !u.setsBase:
			return makeCopy(cmd, args)
		case flags.Changed("as"):
			return app.BadRequest("--as names a new copy; to update a copy, give that copy's name")
		}
		return c.WithRecovery(u.run)(cmd, args)
	}
}

func (u *updating) run(s *layers.Snapshot, args []string) error {
	match, err := app.FindToChange(s, args[0], "override")
	if err != nil {
		return err
	}
	report := update.Report{Name: match.Skill.Name, Path: match.Skill.Path}
	change, err := u.plan(s, match.Skill, &report)
	if err == nil && change != nil && !u.dry {
		outcome, err := command.Author(s).Apply(change)
		if err != nil {
			return err
		}
		report.Message, report.Notes, report.Written = outcome.Message, outcome.Notes, true
		report.Notes = append(report.Notes, "skillbench undo takes it back")
	}
	if err == nil || report.Diff != "" || report.Conflicts != nil {
		command.Print(u.call, report, printUpdate)
		u.call.Out.Flush()
	}
	return err
}

// plan fills in the report. It returns no change if there is nothing to do.
func (u *updating) plan(s *layers.Snapshot, skill *model.Skill, report *update.Report) (app.Change, error) {
	sides, err := override.Read(s, skill)
	switch {
	case errors.Is(err, override.ErrNoOverride):
		return nil, fmt.Errorf("%s cannot be updated: %w", skill.Name, err)
	case err != nil:
		return nil, err
	case u.setsBase && sides.Base != nil:
		return nil, fmt.Errorf("%s has a base already; --update merges the changes of its original", skill.Name)
	case u.setsBase:
		return update.SetBase(sides), nil
	case sides.Base == nil:
		report.Diff = override.Diff("theirs", "yours", sides.Theirs, sides.Yours)
		return nil, fmt.Errorf("%s has no base, so your changes cannot be told from theirs; nothing was written; "+
			"copy what you want from the original, and then run skillbench override %s --set-base",
			skill.Name, words.ShellWord(skill.Name))
	case len(sides.Changed()) == 0:
		report.Message = skill.Name + " is up to date: its original has not changed"
		return nil, nil
	}
	merge, err := update.Plan(sides)
	if err != nil {
		return nil, err
	}
	if err := settle(merge.Conflicts, u.takes); err != nil {
		return nil, err
	}
	report.Conflicts = merge.Conflicts
	change, err := merge.Settle()
	if merge.Unsettled() > 0 {
		const remedy = "add --take yours, theirs or both, or settle each by its number, as in --take 1=yours"
		return nil, fmt.Errorf("%w; %s", err, remedy)
	}
	if err != nil {
		return nil, err
	}
	report.Diff, report.Message = change.Diff(), "this was a dry run, and nothing was written"
	return change, nil
}

// settle applies the values of --take. A side without a number settles the conflicts that no number names.
func settle(conflicts []*update.Conflict, takes []string) error {
	for _, take := range takes {
		number, word, isNumbered := strings.Cut(take, "=")
		if !isNumbered {
			word = take
		}
		side := update.Side(word)
		if !slices.Contains([]update.Side{update.Yours, update.Theirs, update.Both}, side) {
			return app.BadRequest("--take needs yours, theirs or both, and not %q", word)
		}
		chosen, _ := strconv.Atoi(number)
		if isNumbered && (chosen < 1 || chosen > len(conflicts)) {
			const format = "--take names conflict %s, but the merge has %s"
			return app.BadRequest(format, number, words.Count(len(conflicts), "conflict"))
		}
		for i, conflict := range conflicts {
			if i+1 == chosen || !isNumbered && conflict.Taken == "" {
				conflict.Taken = side
			}
		}
	}
	return nil
}

func printUpdate(c *command.Call, report update.Report) {
	for i, conflict := range report.Conflicts {
		if conflict.Taken != "" {
			continue
		}
		c.Out.Line(console.Warn(fmt.Sprintf("Conflict %d, at %s", i+1, conflict.Place())))
		printSide(c.Out, "  yours  | ", conflict.Yours)
		printSide(c.Out, "  theirs | ", conflict.Theirs)
	}
	if !report.Written && report.Diff != "" {
		c.Out.Diff(report.Diff)
	}
	if report.Message != "" {
		c.Out.Line(console.Plain(report.Message))
	}
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
}

func printSide(out *console.Printer, label, text string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		out.Line(console.Muted(label), console.Plain(line))
	}
}
