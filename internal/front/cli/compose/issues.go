package compose

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/protocol"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func issuesCommand(c *command.Call) *cobra.Command {
	var request app.IssuesRequest
	cmd := &cobra.Command{
		Use:     "issues [PATH]",
		Short:   "List and edit the known gaps in the protocol, which it keeps in its Section 10",
		Example: "  skillbench issues --status open --skill postmortem",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || paths.Exists(args[0]) {
				return c.TakesAndPath()(cmd, args)
			}
			const refusal = "issues has no command %q; alone it lists them, " +
				"and its commands are add, edit, set and remove"
			return fmt.Errorf(refusal, args[0])
		},
	}
	c.JSONFlag(cmd)
	cmd.Flags().StringVar(&request.Status, "status", "", "only issues with this `STATUS`: open, proposed or fixed")
	cmd.Flags().StringVar(&request.Skill, "skill", "", "only issues of the skill `NAME`")
	command.CompleteFlag(cmd, "status", "open", "proposed", "fixed")
	cmd.AddCommand(addIssueCommand(c), setIssueCommand(c), editIssueCommand(c), removeIssueCommand(c))
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		report, err := app.Issues(s, request)
		if err != nil {
			return err
		}
		if c.JSON {
			console.JSON(c.Out, report)
			return nil
		}
		for _, issue := range report.Issues {
			printIssue(c, issue)
		}
		if len(report.Issues) == 0 {
			c.Err.Aside("There are no such issues in " + c.Err.Place.Short(s.Protocol().Path) + ".")
		}
		return nil
	})
	return cmd
}

func printIssue(c *command.Call, issue protocol.Issue) {
	c.Out.Line(console.Accent(fmt.Sprint(issue.ID, " ")), console.Label(issue.Status), console.Plain(" "+issue.Skill))
	c.Out.Paragraph(console.Muted("  issue: "), issue.Issue)
	if issue.Fix != "" {
		c.Out.Paragraph(console.Muted("  fix:   "), issue.Fix)
	}
}

// noteProtocolCopy follows a write to the issues. The snapshot is from before it.
func noteProtocolCopy(c *command.Call, s *layers.Snapshot) {
	if !s.Protocol().Writable() {
		c.Err.Aside("The project now has its own copy of the protocol, the skill sip, which holds the issues.")
	}
}

// issueWrite writes one issue into the protocol, and returns it.
type issueWrite func(s *layers.Snapshot, args []string) (protocol.Issue, error)

// writesIssue completes a command that writes an issue and prints it.
func writesIssue(c *command.Call, cmd *cobra.Command, write issueWrite) *cobra.Command {
	c.JSONFlag(cmd)
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		issue, err := write(s, args)
		if err != nil {
			return err
		}
		noteProtocolCopy(c, s)
		if issue.Status == protocol.Fixed {
			c.Err.Line(console.Warn("Reminder: " + protocol.Reminder + "."))
		}
		command.Print(c, issue, printIssue)
		return nil
	})
	return cmd
}

func issueFlags(cmd *cobra.Command, issue *protocol.Issue) {
	cmd.Flags().StringVar(&issue.Skill, "skill", "", "the `NAME` of the skill that found it")
	cmd.Flags().StringVar(&issue.Issue, "issue", "", "the `TEXT` of the issue")
	cmd.Flags().StringVar(&issue.Fix, "fix", "", "the `TEXT` of a suggested fix")
}

func addIssueCommand(c *command.Call) *cobra.Command {
	issue := protocol.Issue{Status: protocol.Open}
	cmd := &cobra.Command{
		Use:   "add [PATH] --skill NAME --issue TEXT",
		Short: "Add an open issue",
		Long: "Add an open issue. " +
			"It becomes part of the protocol's text, which a model gets with every composition of several skills.",
		Example: "  skillbench issues add --skill caveman --issue 'Drops table rows' --fix 'Say that rows stay'",
		Args:    c.TakesAndPath(),
	}
	issueFlags(cmd, &issue)
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("skill"), cmd.MarkFlagRequired("issue")))
	return writesIssue(c, cmd, func(s *layers.Snapshot, _ []string) (protocol.Issue, error) {
		return app.AddIssue(s, issue, app.InProject(os.Getenv, s.Options()))
	})
}

func setIssueCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set ID STATUS [PATH]",
		Short:   "Move an issue to open, proposed or fixed",
		Example: "  skillbench issues set 2 fixed",
		Args:    c.TakesAndPath("the ID of an issue", "a STATUS: open, proposed or fixed"),
	}
	return writesIssue(c, cmd, func(s *layers.Snapshot, args []string) (protocol.Issue, error) {
		status, err := protocol.ParseStatus(args[1])
		if err != nil {
			return protocol.Issue{}, app.RequestError{Cause: err}
		}
		return changeIssue(s, args[0], func(issue *protocol.Issue) {
			issue.Status = status
			issue.Spelling = ""
		})
	})
}

func editIssueCommand(c *command.Call) *cobra.Command {
	var given protocol.Issue
	cmd := &cobra.Command{
		Use:     "edit ID [PATH]",
		Short:   "Change an issue's skill, text or fix",
		Example: "  skillbench issues edit 2 --fix 'Name the scopes in section 3'",
		Args:    c.TakesAndPath("the ID of an issue"),
	}
	issueFlags(cmd, &given)
	isGiven := cmd.Flags().Changed
	return writesIssue(c, cmd, func(s *layers.Snapshot, args []string) (protocol.Issue, error) {
		if !isGiven("skill") && !isGiven("issue") && !isGiven("fix") {
			return protocol.Issue{}, app.BadRequest("say what to change with --skill, --issue or --fix")
		}
		return changeIssue(s, args[0], func(issue *protocol.Issue) {
			if isGiven("skill") {
				issue.Skill = given.Skill
			}
			if isGiven("issue") {
				issue.Issue = given.Issue
			}
			if isGiven("fix") {
				issue.Fix = given.Fix
			}
		})
	})
}

func removeIssueCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove ID [PATH]",
		Aliases: []string{"rm", "delete"},
		Short:   "Remove an issue, and print what it said",
		Example: "  skillbench issues remove 2",
		Args:    c.TakesAndPath("the ID of an issue"),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		id, err := issueID(args[0])
		if err != nil {
			return err
		}
		issue, err := app.RemoveIssue(s, id, app.InProject(os.Getenv, s.Options()))
		if err != nil {
			return err
		}
		noteProtocolCopy(c, s)
		command.Print(c, issue, printIssue)
		c.Out.Flush()
		c.Err.Aside(fmt.Sprintf("Issue %d was removed. Any later issue moves up by one.", id))
		return nil
	})
	return cmd
}

func changeIssue(s *layers.Snapshot, number string, change func(*protocol.Issue)) (protocol.Issue, error) {
	id, err := issueID(number)
	if err != nil {
		return protocol.Issue{}, err
	}
	return app.ChangeIssue(s, id, change, app.InProject(os.Getenv, s.Options()))
}

func issueID(number string) (int, error) {
	id, err := strconv.Atoi(number)
	if err != nil {
		return 0, app.BadRequest("%q is not an issue's number", number)
	}
	return id, nil
}
