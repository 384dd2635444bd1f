// Package sandbox decides what a skill may touch, and holds its commands and
// HTTP requests to that.
package sandbox

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Level is how far a skill is trusted. The zero value is Strict.
type Level int

// The levels, least first.
const (
	Strict Level = iota
	Standard
	Privileged
)

// Levels returns their names in order.
func Levels() []string { return []string{"strict", "standard", "privileged"} }

func (l Level) String() string { return Levels()[l] }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// ParseLevel reads a level's name. None is Strict.
func ParseLevel(name string) (Level, error) {
	if i := slices.Index(Levels(), cmp.Or(name, "strict")); i >= 0 {
		return Level(i), nil
	}
	return Strict, fmt.Errorf("%q is not a level of trust; use strict, standard or privileged", name)
}

// Policy is what one skill may do.
type Policy struct {
	Level Level `json:"level"`
	// Hosts are those that can be reached, unless AnyHost is set.
	Hosts   []string `json:"hosts"`
	AnyHost bool     `json:"any_host"`
	// Writes allows writing in the workspace, or at Privileged anywhere.
	Writes bool `json:"writes"`
	// Blind hides the workspace.
	Blind bool `json:"hides_workspace"`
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
	case p.Writes && p.Level == Privileged:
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
	return fmt.Errorf("the sandbox refused the host %s: this skill is %s; list the host under security.network", u.Host, p)
}

// Matches reports whether a URL is on one of hosts, each written as HOST, HOST:PORT or *.DOMAIN.
func Matches(hosts []string, u *url.URL) bool {
	name, port := strings.ToLower(u.Hostname()), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return slices.ContainsFunc(hosts, func(host string) bool {
		if _, rest, isURL := strings.Cut(host, "://"); isURL {
			host, _, _ = strings.Cut(rest, "/")
		}
		listed := url.URL{Host: strings.ToLower(host)}
		domain, wild := strings.CutPrefix(listed.Hostname(), "*.")
		return cmp.Or(listed.Port(), port) == port && (!wild && name == domain || wild && strings.HasSuffix(name, "."+domain))
	})
}
