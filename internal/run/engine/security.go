package engine

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
)

func (p *preparation) readSecurity(m *member) error {
	security := m.skill.Lookup("security")
	if m.skill.Dialect == model.Engine && !security.IsNull() && !security.IsMap() {
		return fmt.Errorf("line %d: write it as security: {sandbox: LEVEL}", security.Line)
	}
	m.box = sandbox.Box{Workspace: query.Root(p.snapshot), SkillDir: m.skill.Dir(), Getenv: p.getenv}
	config, _ := paths.ConfigDir(p.getenv) // without a HOME there is nothing to hide
	state, _ := paths.StateDir(p.getenv, "")
	m.box.Private = slices.DeleteFunc([]string{paths.HomeDir(p.getenv), config, state}, func(dir string) bool { return dir == "" })
	level, err := sandbox.ParseLevel(security.Get("sandbox").String())
	if err != nil {
		return fmt.Errorf("security.sandbox: %w", err)
	}
	m.offline = runspec.IsOff(security.Get("network").String())
	access := runspec.WriteFiles
	if files := security.Get("filesystem"); !files.IsNull() {
		var known bool
		if access, known = runspec.ParseFileAccess(files.String()); !known {
			return fmt.Errorf("line %d: security.filesystem is none, readonly or readwrite", files.Line)
		}
	}
	hosts := runspec.Hosts(security)
	m.box.Blind = access == runspec.NoFiles || filepath.Dir(m.box.Workspace) == m.box.Workspace // the whole disk is no workspace
	m.box.Level, m.box.Writes = level, level > sandbox.Strict && access == runspec.WriteFiles
	if level > sandbox.Strict && !m.offline {
		m.box.Hosts, m.box.AnyHost = hosts.Strings(), level == sandbox.Privileged && hosts == nil
	}
	return nil
}

// implyHost makes the request that an HTTP runtime, action or tool stands for. A host that a value decides must be listed.
func (m *member) implyHost(address string) error {
	if address == "" {
		return fmt.Errorf("an HTTP request has no url; add one")
	}
	if m.offline {
		return fmt.Errorf("it calls %s, but its security.network is off; remove one of the two", address)
	}
	m.box.Level = max(m.box.Level, sandbox.Standard)
	fixed, _, varies := strings.Cut(address, "{")
	u, err := url.Parse(fixed)
	if varies && (err != nil || u.Host == "" || u.Path == "" && !strings.Contains(fixed, "?")) {
		return nil
	}
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%q is not an http or https URL", address)
	}
	m.addHost(u)
	return nil
}

// addHost lists a URL's host, unless the skill may reach it already.
func (m *member) addHost(u *url.URL) {
	host := strings.ToLower(u.Host)
	if m.addedHosts[host] || m.addedHosts[strings.ToLower(u.Hostname())] {
		return
	}
	declared := m.box.Policy
	declared.Hosts = declared.Hosts[:len(declared.Hosts)-len(m.addedHosts)]
	if declared.Allow(u) == nil {
		return
	}
	if m.addedHosts == nil {
		m.addedHosts = map[string]bool{}
	}
	m.addedHosts[host] = true
	m.box.Hosts = append(m.box.Hosts, u.Host)
}
