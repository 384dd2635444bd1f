package engine

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/sandbox"
)

// Need is what one skill asks of the sandbox.
type Need struct {
	Skill string `json:"skill"`
	sandbox.Policy
}

func (n Need) String() string { return n.Skill + " asks for " + n.Policy.String() }

func (n Need) equal(other Need) bool { return n.Skill == other.Skill && n.Equal(other.Policy) }

// checkTrust lists the run's needs, and refuses those above the ceiling to which the user has not consented.
func (p *preparation) checkTrust(ceiling runspec.Level) error {
	run := p.run
	refusal := &TrustError{Ceiling: ceiling, DryRun: run.order.DryRun}
	for _, m := range p.members {
		need := Need{Skill: m.skill.Name, Policy: m.box.Policy}
		if slices.ContainsFunc(run.needs, need.equal) {
			continue
		}
		run.needs = append(run.needs, need)
		if need.Level > ceiling && !slices.ContainsFunc(run.order.Consent, need.equal) {
			refusal.Needs = append(refusal.Needs, need)
		}
	}
	if refusal.Needs == nil {
		return nil
	}
	if !run.order.DryRun {
		return run.worded(refusal)
	}
	p.lacks(nil, refusal)
	return nil
}

func (p *preparation) boxOf(spec *runspec.Spec) sandbox.Box {
	getenv, workspace := p.run.getenv, query.Root(p.snapshot)
	config, _ := paths.ConfigDir(getenv) // Without a HOME there is nothing to hide.
	state, _ := paths.StateDir(getenv, "")
	private := []string{paths.HomeDir(getenv), config, state}
	isWholeDisk := filepath.Dir(workspace) == workspace
	return sandbox.Box{
		Policy: sandbox.Policy{
			Level:   spec.Security.Level,
			Hosts:   slices.Clone(spec.Security.Hosts),
			AnyHost: spec.Security.AnyHost,
			Writes:  spec.Security.Writes,
			Blind:   spec.Security.Blind || isWholeDisk,
		},
		Workspace: workspace,
		SkillDir:  spec.Skill.Dir(),
		Private:   slices.DeleteFunc(private, func(dir string) bool { return dir == "" }),
		Getenv:    getenv,
	}
}

// addHost lists the host of a URL that the skill calls, unless the skill may reach it already.
func (m *member) addHost(u *url.URL) {
	host := strings.ToLower(u.Host)
	if m.addedHosts[host] || m.addedHosts[strings.ToLower(u.Hostname())] {
		return
	}
	declared := sandbox.Policy{Hosts: m.spec.Security.Hosts, AnyHost: m.spec.Security.AnyHost}
	if declared.Allow(u) == nil {
		return
	}
	if m.addedHosts == nil {
		m.addedHosts = map[string]bool{}
	}
	m.addedHosts[host] = true
	m.box.Hosts = append(m.box.Hosts, u.Host)
}
