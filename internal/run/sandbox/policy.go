// Package sandbox decides what a skill may touch, and holds its commands and
// HTTP requests to that.
package sandbox

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"skillbench/internal/format/runspec"
)

// Policy is what one skill may do.
type Policy struct {
	Level runspec.Level `json:"level"`
	// Hosts are those that can be reached, unless AnyHost is set.
	Hosts   []string `json:"hosts"`
	AnyHost bool     `json:"any_host"`
	// Writes allows writing in the workspace, or at Privileged anywhere.
	Writes bool `json:"writes"`
	// Blind hides the workspace.
	Blind bool `json:"hides_workspace"`
}

// Equal reports whether two policies allow the same.
func (p Policy) Equal(other Policy) bool {
	return p.Level == other.Level && slices.Equal(p.Hosts, other.Hosts) &&
		p.AnyHost == other.AnyHost && p.Writes == other.Writes && p.Blind == other.Blind
}

func (p Policy) String() string {
	network, files := "no network", "read-only"
	if p.AnyHost {
		network = "any host"
	} else if len(p.Hosts) > 0 {
		network = "reaches " + strings.Join(p.Hosts, ", ")
	}
	switch {
	case p.Blind:
		files = "no view of the workspace"
	case p.Writes && p.Level == runspec.Privileged:
		files = "writes anywhere"
	case p.Writes:
		files = "writes in the workspace"
	}
	return fmt.Sprintf("%s (%s; %s)", p.Level, network, files)
}

// Allow says why a URL may not be requested, or returns nil.
func (p Policy) Allow(u *url.URL) error {
	switch {
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return fmt.Errorf("%q is not an http or https URL", u.Redacted())
	case p.AnyHost || Matches(p.Hosts, u):
		return nil
	}
	const cause = "the sandbox refused the host %s: this skill is %s; list the host under security.network"
	return fmt.Errorf(cause, u.Host, p)
}

// Matches reports whether a URL is on one of hosts, each written as HOST, HOST:PORT or *.DOMAIN.
func Matches(hosts []string, u *url.URL) bool {
	name := strings.ToLower(u.Hostname())
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return slices.ContainsFunc(hosts, func(host string) bool {
		if _, rest, isURL := strings.Cut(host, "://"); isURL {
			host, _, _ = strings.Cut(rest, "/")
		}
		listed := url.URL{Host: strings.ToLower(host)}
		if cmp.Or(listed.Port(), port) != port {
			return false
		}
		if domain, isWild := strings.CutPrefix(listed.Hostname(), "*."); isWild {
			return strings.HasSuffix(name, "."+domain)
		}
		return name == listed.Hostname()
	})
}
