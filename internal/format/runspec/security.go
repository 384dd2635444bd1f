package runspec

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/model"
)

// Level is how far a skill is trusted. The zero value is Strict.
type Level int

// The levels, least first.
const (
	Strict Level = iota
	Standard
	Privileged
)

// Levels returns the names of the levels in order.
func Levels() []string { return []string{"strict", "standard", "privileged"} }

func (l Level) String() string { return Levels()[l] }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// ParseLevel reads a level's name. An empty name is Strict.
func ParseLevel(name string) (Level, error) {
	if i := slices.Index(Levels(), cmp.Or(name, "strict")); i >= 0 {
		return Level(i), nil
	}
	return Strict, fmt.Errorf("%q is not a level of trust; use strict, standard or privileged", name)
}

// Security is what a skill asks of the sandbox. The zero value asks for nothing.
type Security struct {
	Level Level
	// Offline is set if security.network is off, which no request of the skill can undo.
	Offline bool
	Hosts   []string
	AnyHost bool
	Writes  bool
	// Blind is set if the skill asks not to see the workspace.
	Blind bool
}

func (s *Spec) readSecurity(declared *model.Value) Security {
	if s.Skill.Dialect == model.Engine && !declared.IsNull() && !declared.IsMap() {
		s.Problems.cite(declared, "write it as security: {sandbox: LEVEL}")
		return Security{}
	}
	level, err := ParseLevel(declared.Get("sandbox").String())
	if err != nil {
		s.Problems.add(declared.Get("sandbox"), "security.sandbox: "+err.Error())
		return Security{}
	}
	security := Security{Offline: isOff(declared.Get("network").String())}
	access := writeFiles
	if files := declared.Get("filesystem"); !files.IsNull() {
		var known bool
		access, known = parseFileAccess(files.String())
		if !known {
			s.Problems.cite(files, "security.filesystem must be none, readonly or readwrite")
			return security
		}
	}
	security.Level = level
	security.Blind = access == noFiles
	security.Writes = level > Strict && access == writeFiles
	if level > Strict && !security.Offline {
		hosts := hostsOf(declared)
		security.Hosts = hosts.Strings()
		security.AnyHost = level == Privileged && hosts == nil
	}
	return security
}
