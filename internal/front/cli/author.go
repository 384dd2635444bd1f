package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/words"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// withRecovery is withSnapshot for a command that changes files. It first takes back what a killed command left half
// done, so that the snapshot shows whole skills.
func (a *invocation) withRecovery(body func(s *layers.Snapshot, args []string) error) func(*cobra.Command, []string) error {
	run := a.withSnapshot(body)
	return func(cmd *cobra.Command, args []string) error {
		a.recoverWrites()
		return run(cmd, args)
	}
}

func (a *invocation) recoverWrites() {
	for _, note := range changeset.Recover(os.Getenv) {
		a.err.line(label(model.Warning), plain(": "+note))
	}
}

// writes completes a command that changes files and reports an Outcome.
func (a *invocation) writes(cmd *cobra.Command, do func(s *layers.Snapshot, args []string) (authoring.Outcome, error)) *cobra.Command {
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withRecovery(func(s *layers.Snapshot, args []string) error {
		outcome, err := do(s, args)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(a.out, outcome)
		}
		a.out.line(plain(outcome.Message))
		for _, note := range outcome.Notes {
			a.out.line(muted(note))
		}
		return nil
	})
	return cmd
}

// writesSkill is writes for a command whose first argument names a skill.
func (a *invocation) writesSkill(cmd *cobra.Command, do func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error)) *cobra.Command {
	cmd.ValidArgsFunction = a.completeName
	if cmd.Args == nil {
		cmd.Args = takes("the NAME of a skill")
	}
	return a.writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		// A slip of the keyboard must not change another skill.
		if skill, by, _ := s.Find(args[0]); by == model.ByPrefix {
			return authoring.Outcome{}, fmt.Errorf("%s needs a whole name; did you mean %s?", cmd.Name(), skill.Name)
		}
		entry, err := a.find(s, args[0])
		if err != nil {
			return authoring.Outcome{}, err
		}
		return do(s, entry, args)
	})
}

func (a *invocation) initCommand() *cobra.Command {
	return a.writes(&cobra.Command{
		Use:     "init",
		Short:   "Write a manifest that names the folders in use",
		Example: "  skillbench init\n  skillbench init --project skills --pack ../team-skills",
		Args:    takes(),
	}, func(s *layers.Snapshot, _ []string) (authoring.Outcome, error) { return authoring.Init(s) })
}

func (a *invocation) newCommand() *cobra.Command {
	var description, domain, to string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a new skill from a template",
		Long:    "Write a new skill from a template, into the first project folder that exists. Use --to for a skill that several projects share.",
		Example: "  skillbench new release-notes --domain process",
		Args:    takes("a NAME such as release-notes"),
	}
	cmd.Flags().StringVar(&description, "description", "", "the `TEXT` that says what it does and when to use it")
	cmd.Flags().StringVar(&domain, "domain", "", "the `DOMAIN` that it decides among other skills: "+words.Or(model.DomainNames()))
	cmd.Flags().StringVar(&to, "to", string(layers.Project), "the `PACK` to write it to, by path or last name")
	completeFlag(cmd, "domain", model.DomainNames()...)
	return a.writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		template := authoring.Template{Name: args[0], Description: description, Domain: model.Domain(domain)}
		if err := template.Valid(); err != nil {
			return authoring.Outcome{}, usageError{err}
		}
		root, err := authoring.FindFolder(s, to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return authoring.New(s, template, root, os.Getenv)
	})
}

func (a *invocation) overrideCommand() *cobra.Command {
	return a.writesSkill(&cobra.Command{
		Use:     "override NAME",
		Short:   "Copy the winner, with its resources, into the project",
		Example: "  skillbench override caveman",
	}, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		return authoring.Override(s, entry.Skill, os.Getenv)
	})
}

func (a *invocation) moveCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:     "move NAME --to PACK",
		Short:   "Move the winner into a pack, to share it",
		Example: "  skillbench move release-notes --to ~/.agents/skills",
	}
	cmd.Flags().StringVar(&to, "to", "", "the `PACK`, by path or last name; or project")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return a.writesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		root, err := authoring.FindFolder(s, to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return authoring.Move(s, entry.Copy, root, os.Getenv)
	})
}

func (a *invocation) domainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "domain NAME DOMAIN",
		Short:   "Declare which aspect of the output a skill decides, such as voice",
		Example: "  skillbench domain release-notes process\n  skillbench domain brand-guidelines craft --in-manifest",
		Args:    takes("the NAME of a skill", "a DOMAIN: "+strings.Join(model.DomainNames(), ", ")),
	}
	inManifest := cmd.Flags().Bool("in-manifest", false, "declare it in the manifest, and leave the skill's file alone")
	return a.writesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error) {
		domain := model.Domain(args[1])
		if err := authoring.CheckDomain(domain); err != nil {
			return authoring.Outcome{}, usageError{err}
		}
		return authoring.Declare(s, entry.Skill, domain, *inManifest)
	})
}

func (a *invocation) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "delete NAME",
		Short:   "Delete the winner, after asking; restore undoes it",
		Example: "  skillbench delete caveman",
	}
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	return a.writesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		bin, err := authoring.UsersTrash(os.Getenv)
		if err != nil {
			return authoring.Outcome{}, err
		}
		deletion, err := authoring.PlanDeletion(s, entry.Copy)
		if err == nil && !*yes {
			err = a.confirm(deletion)
		}
		if err != nil {
			return authoring.Outcome{}, err
		}
		outcome, err := bin.Delete(deletion, time.Now())
		outcome.Notes = append(outcome.Notes, "skillbench restore undoes it")
		return outcome, err
	})
}

func (a *invocation) confirm(d authoring.Deletion) error {
	for _, file := range d.Files {
		a.err.line(muted("  " + a.err.place.Short(file)))
	}
	a.err.line(plain("Without these files, " + d.Next + "."))
	if !term.IsTerminal(os.Stdin.Fd()) {
		return usagef("there is no terminal to ask on; pass --yes to delete them")
	}
	a.err.write("Delete them? [y/N] ")
	_ = a.err.flush()
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer != "y" && answer != "yes" {
		return errors.New("nothing was deleted")
	}
	return nil
}

func (a *invocation) restoreCommand() *cobra.Command {
	return a.writes(&cobra.Command{
		Use:     "restore [NAME]",
		Short:   "Undo the last deletion, or the last of a name",
		Example: "  skillbench restore",
		Args:    takesUpTo(1),
	}, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		bin, err := authoring.UsersTrash(os.Getenv)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return bin.Restore(s, strings.Join(args, ""))
	})
}
