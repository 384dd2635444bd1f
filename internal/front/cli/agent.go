package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/themes"
)

const allAgents = "all"

func (a *invocation) agentFlags(cmd *cobra.Command, also ...string) {
	ids := slices.Concat(agents.IDs(), also)
	cmd.Flags().StringVar(&a.agent, "agent", "", "see it as this `AGENT` does: "+words.Or(ids))
	completeFlag(cmd, "agent", ids...)
	a.agentOptionFlag(cmd)
}

func (a *invocation) agentOptionFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.agentOptions, "agent-option", nil, "a `KEY=VALUE` that cannot be seen from disk; agents --profiles lists them (repeatable)")
}

// checkNoAgentOptions is for a command that reads them only with --agent.
func (a *invocation) checkNoAgentOptions() error {
	if a.agent == "" && len(a.agentOptions) > 0 {
		return usagef("--agent-option needs --agent")
	}
	return nil
}

// profiles returns the one that was asked for, or else all.
func (a *invocation) profiles() ([]*agents.Profile, error) {
	if a.agent == "" || a.agent == allAgents {
		return agents.Profiles(), nil
	}
	profile, err := agents.ProfileOf(a.agent)
	if err != nil {
		return nil, usageError{err}
	}
	return []*agents.Profile{profile}, nil
}

func (a *invocation) agentEnv() (agents.Env, error) {
	dir, err := os.Getwd()
	if err != nil {
		return agents.Env{}, err
	}
	home, _ := os.UserHomeDir() // without one, there are no home folders
	env := agents.Env{Place: paths.Place{Dir: dir, Home: home}, Getenv: os.Getenv, Options: a.agentOptions}
	a.out.place, a.err.place = env.Place, env.Place
	if _, err := a.profiles(); err != nil {
		return env, err
	}
	if err := env.Check(agents.Profiles()...); err != nil {
		return env, usageError{err}
	}
	return env, nil
}

// survey looks at the agents that were asked for, and passes on their warnings.
func (a *invocation) survey(ours []*model.Skill) (*agents.Survey, error) {
	env, err := a.agentEnv()
	if err != nil {
		return nil, err
	}
	profiles, _ := a.profiles() // agentEnv has checked the id
	survey := agents.TakeSurvey(env, ours, profiles...)
	for _, view := range survey.Views {
		for _, warning := range view.Warnings {
			a.err.line(label(model.Warning), plain(": "+view.Profile.Name+": "+warning))
		}
	}
	return survey, nil
}

// view is survey for a command that needs exactly one agent.
func (a *invocation) view() (*agents.View, error) {
	if a.agent == allAgents {
		return nil, usagef("this command takes one agent: %s", words.Or(agents.IDs()))
	}
	if a.layers.Manifest != "" || len(a.layers.Projects)+len(a.layers.Packs) > 0 {
		a.err.line(label(model.Warning), plain(": an agent reads its own folders, from the current one, whatever --manifest, --project and --pack say"))
	}
	survey, err := a.survey(nil)
	if err != nil {
		return nil, err
	}
	return survey.Views[0], nil
}

func (p *printer) verdict(verdict agents.Verdict) {
	p.line(in(themes.RoleOf(verdict.State), string(verdict.State)), plain(" "+p.place.Short(verdict.Path)))
	for _, reason := range verdict.Reasons {
		p.line(muted("  " + reason))
	}
}
