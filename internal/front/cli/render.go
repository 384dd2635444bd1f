package cli

import (
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tokens"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

type renderFlags struct {
	form, resource string
	json, watch    bool
	call           agents.Call
	inputs         map[string]string
}

// renderReport is the JSON of render.
type renderReport struct {
	Name        string             `json:"name"`
	Form        string             `json:"form,omitempty"`
	Resource    string             `json:"resource,omitempty"`
	Text        string             `json:"text"`
	Base64      []byte             `json:"base64,omitempty"`
	SHA256      string             `json:"sha256"`
	Tokens      int                `json:"tokens"`
	Tokenizer   string             `json:"tokenizer"`
	Segments    preview.Text       `json:"segments"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

func (a *invocation) renderCommand() *cobra.Command {
	var flags renderFlags
	cmd := &cobra.Command{
		Use:   "render NAME",
		Short: "Print the exact text that the model gets for a skill",
		Long:  "Print the exact text that the model gets for a skill, with no newline added: skillbench's own form,\nor with --agent what that agent sends. On a terminal, control and invisible characters are shown as marks.",
		Example: `  skillbench render caveman --as body
  skillbench render postmortem --resource references/checklist.md
  skillbench render caveman --watch
  skillbench render deploy --agent claude-code --args 'staging "two words"'`,
		Args:              takes("the NAME of a skill"),
		ValidArgsFunction: a.completeName,
	}
	cmd.Flags().StringVar(&flags.form, "as", string(preview.SystemForm), "the `FORM`: system, which has the description, or body")
	cmd.Flags().StringVar(&flags.resource, "resource", "", "print the resource at this `PATH` in the skill instead")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	watchFlag(cmd, &flags.watch)
	flags.inputs = setFlag(cmd)
	a.agentFlags(cmd)
	cmd.Flags().StringVar(&flags.call.Args, "args", "", "with --agent: the `TEXT` that follows the skill's name")
	cmd.Flags().BoolVar(&flags.call.ByModel, "by-model", false, "with --agent: the model loads the skill, and not the user")
	cmd.MarkFlagsMutuallyExclusive("agent", "as")
	cmd.MarkFlagsMutuallyExclusive("agent", "resource", "set")
	cmd.MarkFlagsMutuallyExclusive("resource", "as")
	completeFlag(cmd, "as", string(preview.SystemForm), string(preview.BodyForm))
	cmd.RunE = a.start(func(cmd *cobra.Command, args []string) error {
		if form := preview.Form(flags.form); form != preview.SystemForm && form != preview.BodyForm {
			return usagef("--as takes system or body, not %q", flags.form)
		}
		if a.agent != "" {
			return a.renderForAgent(cmd.Context(), args[0], flags)
		} else if flags.call != (agents.Call{}) {
			return usagef("--args and --by-model need --agent; for skillbench's own form, use compose '/%s ARGUMENTS'", args[0])
		}
		if err := a.checkNoAgentOptions(); err != nil {
			return err
		}
		if !a.verbose && !flags.watch { // those two tell of other skills too
			a.layers.Until = args[0]
		}
		return a.present(cmd.Context(), flags.watch, func(a *invocation, s *layers.Snapshot) error { return a.render(s, args[0], flags) })
	})
	return cmd
}

func (a *invocation) render(s *layers.Snapshot, name string, flags renderFlags) error {
	entry, err := a.find(s, name)
	if err != nil {
		return err
	}
	skill, note, err := s.Route(entry.Skill)
	if err != nil {
		return err
	}
	if flags.resource != "" {
		skill = entry.Skill // its files stay its own
	}
	report := renderReport{Name: skill.Name, Resource: flags.resource, Diagnostics: slices.Clone(skill.Diagnostics)}
	if note != "" {
		report.Diagnostics = append(report.Diagnostics, model.Diagnostic{Path: entry.Skill.Path, Severity: model.Warning, Rule: "deprecated", Message: note})
	}
	if flags.resource != "" {
		data, err := skill.ReadResource(flags.resource)
		if err != nil {
			return err
		}
		report.Text = string(data)
	} else {
		missing, err := checkInputs(skill.Inputs(), flags.inputs)
		if err != nil {
			return err
		}
		report.Diagnostics = append(report.Diagnostics, missing...)
		if report.Segments, err = preview.Skill(skill, preview.Form(flags.form), flags.inputs); err != nil {
			return err
		}
		report.Form, report.Text = flags.form, report.Segments.String()
	}
	if !flags.json {
		a.err.diagnostics(report.Diagnostics, model.Warning)
		a.out.exact(report.Text)
		return nil
	}
	report.SHA256, report.Tokenizer = textfile.Hash([]byte(report.Text)), tokens.Tokenizer
	if !utf8.ValidString(report.Text) {
		report.Text, report.Base64 = "", []byte(report.Text)
	}
	report.Tokens = tokens.Count(report.Text)
	return printJSON(a.out, report)
}
