package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
)

// Domain is the aspect of the output that a skill controls.
type Domain string

// The domains of the Skills Interoperability Protocol (SIP).
const (
	Voice    Domain = "voice"
	Density  Domain = "density"
	Craft    Domain = "craft"
	Process  Domain = "process"
	Content  Domain = "content"
	Analysis Domain = "analysis"
	Testing  Domain = "testing"
	// Protocol is the domain of the protocol file itself.
	Protocol Domain = "protocol"
)

// ProtocolName is the name of the skill that holds the protocol.
const ProtocolName = "sip"

// Domains returns the domains that a skill can own.
func Domains() []Domain { return []Domain{Voice, Density, Craft, Process, Content, Analysis, Testing} }

// Known reports whether a skill can own the domain.
func (d Domain) Known() bool { return slices.Contains(Domains(), d) }

// DomainNames returns Domains as text.
func DomainNames() []string {
	var names []string
	for _, domain := range Domains() {
		names = append(names, string(domain))
	}
	return names
}

// Declaration is what a skill says about working with others.
type Declaration struct {
	// Declared is set if the skill uses SIP.
	Declared bool `json:"declared"`
	// Domain is empty if the skill declares none, or one that is not known.
	Domain     Domain   `json:"domain"`
	Scope      string   `json:"scope,omitempty"`
	Composable bool     `json:"composable"`
	YieldsTo   []Domain `json:"yields_to"`
	// FromManifest is set if the manifest, not the file, gives the domain.
	FromManifest bool `json:"from_manifest"`
}

// Handoff is work that a skill passes to another, which To names by domain or name.
type Handoff struct {
	To   string `json:"to"`
	When string `json:"when,omitempty"`
}

// Handoffs returns what the skill's handoff key declares.
func (s *Skill) Handoffs() []Handoff {
	var handoffs []Handoff
	for _, item := range s.Lookup("handoff").List() {
		if to := item.Get("to").String(); to != "" {
			handoffs = append(handoffs, Handoff{To: to, When: item.Get("when").String()})
		}
		for _, to := range wordsIn(item) {
			handoffs = append(handoffs, Handoff{To: to})
		}
	}
	return handoffs
}

// Consults returns the domains and names of the skills that this one wants as advisers.
func (s *Skill) Consults() []string {
	value := s.Lookup("consults")
	if value.IsList() {
		return value.Strings()
	}
	return wordsIn(value)
}

// IsProtocol reports whether the skill is the protocol, which cannot be invoked.
func (s *Skill) IsProtocol() bool { return s.Name == ProtocolName || s.SIP.Domain == Protocol }

func domainOf(text string) Domain { return Domain(strings.ToLower(strings.TrimSpace(text))) }

func (s *Skill) readDeclaration() {
	s.SIP.Composable = true
	for _, item := range s.Lookup("handoff").List() {
		if item.IsMap() && item.Get("to").String() == "" {
			finding := s.atLine(item.Line).Finding(rule.SIPValue, "this handoff has no to: key, so it is ignored")
			s.report(finding.WithRemedy("write - {to: DOMAIN or NAME, when: TEXT}"))
		}
	}
	composable, yields := s.setting("composable"), s.setting("yields_to")
	top := domainOf(s.Fields.Get("domain").String())
	s.SIP.Declared = composable != nil || yields != nil || top.Known() || top == Protocol
	if !s.SIP.Declared {
		return
	}
	s.SIP.Scope = strings.ToLower(s.Lookup("scope").String())
	s.readDomain(top)
	if composable != nil {
		s.readComposable(composable)
	}
	if yields != nil {
		s.readYields(yields)
	}
}

// readDomain reads the skill's domain. Top is what the domain key at the top of the frontmatter says.
func (s *Skill) readDomain(top Domain) {
	field := s.setting("domain")
	// A subject label at the top, such as finance, does not hide a domain under metadata.
	under := s.Fields.Field("metadata", "domain")
	if under != nil && !top.Known() && domainOf(under.Value.String()).Known() {
		field = under
	}
	if field == nil || field.Value.IsNull() {
		return
	}
	domain := domainOf(strings.Join(field.Value.Strings(), ", "))
	if !domain.Known() && domain != Protocol {
		s.reportUnknownDomain(field, domain)
		return
	}
	s.SIP.Domain = domain
}

func (s *Skill) readComposable(field *Field) {
	composable, isSwitch := field.Value.Bool()
	if !isSwitch {
		finding := s.atKey(field).Finding(rule.SIPValue, "composable is neither true nor false, so it counts as true")
		s.report(finding.WithRemedy("write composable: true or composable: false"))
		return
	}
	s.SIP.Composable = composable
}

func (s *Skill) readYields(field *Field) {
	for _, word := range wordsIn(field.Value) {
		if domain := domainOf(word); !domain.Known() {
			s.reportUnknownDomain(field, domain)
		} else if !slices.Contains(s.SIP.YieldsTo, domain) {
			s.SIP.YieldsTo = append(s.SIP.YieldsTo, domain)
		}
	}
}

func (s *Skill) reportUnknownDomain(field *Field, domain Domain) {
	hint := words.Hint(string(domain), DomainNames())
	message := fmt.Sprintf("%s names the unknown domain %q, which is ignored%s", field.Key, domain, hint)
	s.report(s.atKey(field).Finding(rule.SIPDomain, message).WithRemedy("use one of " + words.Or(DomainNames())))
}

// wordsIn reads a list, or a string such as "process, craft".
func wordsIn(value *Value) []string {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",[]", r) }
	var found []string
	for _, text := range value.Strings() {
		found = append(found, strings.FieldsFunc(text, separates)...)
	}
	return found
}
