package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/format/protocol"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

type issuesReport struct {
	Issues []protocol.Issue `json:"issues"`
}

func issuesOf(s *layers.Snapshot) ([]protocol.Issue, error) {
	contents, err := s.Protocol().Contents()
	return protocol.Issues(contents.Text), err
}

func (a *invocation) issuesCommand() *cobra.Command {
	var status, skill string
	cmd := &cobra.Command{
		Use:     "issues",
		Short:   "List, add and change the protocol's Section 10 issues",
		Example: "  skillbench issues --status open --skill postmortem",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("issues has no command %q; alone it lists them, and its commands are add, edit and set", args[0])
			}
			return nil
		},
	}
	asJSON := jsonFlag(cmd)
	cmd.Flags().StringVar(&status, "status", "", "only issues with this `STATUS`: open, proposed or fixed")
	cmd.Flags().StringVar(&skill, "skill", "", "only issues of the skill `NAME`")
	completeFlag(cmd, "status", "open", "proposed", "fixed")
	cmd.AddCommand(a.addIssueCommand(), a.setIssueCommand(), a.editIssueCommand())
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, _ []string) error {
		wanted, err := protocol.ParseStatus(status)
		if err != nil && status != "" {
			return usageError{err}
		}
		issues, err := issuesOf(s)
		if err != nil {
			return err
		}
		issues = slices.DeleteFunc(issues, func(i protocol.Issue) bool {
			return status != "" && i.Status != wanted || skill != "" && !i.Concerns(skill)
		})
		if *asJSON {
			return printJSON(a.out, issuesReport{issues})
		}
		for _, issue := range issues {
			a.printIssue(issue)
		}
		if len(issues) == 0 {
			a.err.line(muted("There are no such issues in " + a.err.place.Short(s.Protocol().Path) + "."))
		}
		return nil
	})
	return cmd
}

func (a *invocation) printIssue(issue protocol.Issue) {
	a.out.line(in(themes.Accent, fmt.Sprint(issue.ID, " ")), label(issue.Status), plain(" "+issue.Skill))
	a.out.paragraph(muted("  issue: "), issue.Issue)
	if issue.Fix != "" {
		a.out.paragraph(muted("  fix:   "), issue.Fix)
	}
}

// issueEdit turns the protocol's bytes into new ones, and returns the issue concerned.
type issueEdit = func(data []byte) ([]byte, protocol.Issue, error)

func (a *invocation) rewritesIssues(cmd *cobra.Command, plan func(s *layers.Snapshot, args []string) (issueEdit, error)) *cobra.Command {
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withRecovery(func(s *layers.Snapshot, args []string) error {
		edit, err := plan(s, args)
		if err != nil {
			return err
		}
		if !s.Protocol().Writable() {
			return errors.New("the protocol is the bundled one, which cannot be changed; make a project copy first with: skillbench override sip")
		}
		issue, err := protocol.Rewrite(s.Protocol().Path, edit)
		if err != nil {
			return err
		}
		for _, slip := range app.SlipsIn(s, issue) {
			a.err.line(label(model.Warning), plain(": "+slip))
		}
		if issue.Status == protocol.Fixed {
			a.err.line(in(themes.Warn, "Reminder: "+protocol.Reminder+"."))
		}
		if *asJSON {
			return printJSON(a.out, issue)
		}
		a.printIssue(issue)
		return nil
	})
	return cmd
}

func issueFlags(cmd *cobra.Command, issue *protocol.Issue) {
	cmd.Flags().StringVar(&issue.Skill, "skill", "", "the `NAME` of the skill that found it")
	cmd.Flags().StringVar(&issue.Issue, "issue", "", "the `TEXT` of the issue")
	cmd.Flags().StringVar(&issue.Fix, "fix", "", "the `TEXT` of a suggested fix")
}

func (a *invocation) addIssueCommand() *cobra.Command {
	issue := protocol.Issue{Status: protocol.Open}
	cmd := &cobra.Command{
		Use:     "add --skill NAME --issue TEXT",
		Short:   "Add an open issue",
		Long:    "Add an open issue. It becomes part of the protocol's text, which a model gets with every composition of several skills.",
		Example: "  skillbench issues add --skill caveman --issue 'Drops table rows' --fix 'Say that rows stay'",
		Args:    takes(),
	}
	issueFlags(cmd, &issue)
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("skill"), cmd.MarkFlagRequired("issue")))
	return a.rewritesIssues(cmd, func(*layers.Snapshot, []string) (issueEdit, error) {
		return func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Add(data, issue) }, nil
	})
}

func changeIssue(s *layers.Snapshot, id string, change func(*protocol.Issue)) (issueEdit, error) {
	n, err := strconv.Atoi(id)
	if err != nil {
		return nil, usagef("%q is not an issue's number", id)
	}
	issues, err := issuesOf(s)
	if err != nil {
		return nil, err
	}
	if n < 1 || n > len(issues) {
		return nil, fmt.Errorf("there is no issue %d; the protocol has %d", n, len(issues))
	}
	now := issues[n-1]
	change(&now)
	return func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Change(data, issues[n-1], now) }, nil
}

func (a *invocation) setIssueCommand() *cobra.Command {
	return a.rewritesIssues(&cobra.Command{
		Use:     "set ID STATUS",
		Short:   "Move an issue to open, proposed or fixed",
		Example: "  skillbench issues set 2 fixed",
		Args:    takes("the ID of an issue", "a STATUS: open, proposed or fixed"),
	}, func(s *layers.Snapshot, args []string) (issueEdit, error) {
		status, err := protocol.ParseStatus(args[1])
		if err != nil {
			return nil, usageError{err}
		}
		return changeIssue(s, args[0], func(i *protocol.Issue) { i.Status, i.Spelling = status, "" })
	})
}

func (a *invocation) editIssueCommand() *cobra.Command {
	var given protocol.Issue
	cmd := &cobra.Command{
		Use:     "edit ID",
		Short:   "Change an issue's skill, text or fix",
		Example: "  skillbench issues edit 2 --fix 'Name the scopes in section 3'",
		Args:    takes("the ID of an issue"),
	}
	issueFlags(cmd, &given)
	return a.rewritesIssues(cmd, func(s *layers.Snapshot, args []string) (issueEdit, error) {
		if !slices.ContainsFunc([]string{"skill", "issue", "fix"}, cmd.Flags().Changed) {
			return nil, usagef("say what to change with --skill, --issue or --fix")
		}
		return changeIssue(s, args[0], func(i *protocol.Issue) {
			if cmd.Flags().Changed("skill") {
				i.Skill = given.Skill
			}
			if cmd.Flags().Changed("issue") {
				i.Issue = given.Issue
			}
			if cmd.Flags().Changed("fix") {
				i.Fix = given.Fix
			}
		})
	})
}
