package sip

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/model"
)

// LinkKind is how one skill calls on another.
type LinkKind string

// The kinds of link.
const (
	// Handoff passes work on, if the model finds that its condition holds.
	Handoff LinkKind = "handoff"
	// Consults always brings the other skill in as an adviser.
	Consults LinkKind = "consults"
)

// Link is a declared handoff or consultation, resolved through the layers.
type Link struct {
	Stage int      `json:"stage"`
	Kind  LinkKind `json:"kind"`
	From  string   `json:"from"`
	// To is the domain or name as it was declared.
	To   string `json:"to"`
	When string `json:"when,omitempty"`
	// Target is nil if no skill fits.
	Target *model.Skill `json:"-"`
}

// Handoffs returns those that a stage, counted from 1, can take.
func (p *Plan) Handoffs(stage int) []Link {
	return slices.DeleteFunc(slices.Clone(p.Links), func(l Link) bool { return l.Stage != stage || l.Kind != Handoff || l.Target == nil })
}

// linksOf resolves what a skill declares. For a domain it prefers one of the skills at hand.
func linksOf(skill *model.Skill, catalog Catalog, atHand []*model.Skill) []Link {
	var links []Link
	for _, h := range skill.Handoffs() {
		links = append(links, Link{Kind: Handoff, To: h.To, When: h.When})
	}
	for _, to := range skill.Consults() {
		links = append(links, Link{Kind: Consults, To: to})
	}
	links = links[:min(len(links), maxSkills)]
	for i, link := range links {
		links[i].From, links[i].Target = skill.Name, target(skill, link.To, catalog, atHand)
	}
	return links
}

func target(from *model.Skill, to string, catalog Catalog, atHand []*model.Skill) *model.Skill {
	if domain := model.Domain(strings.ToLower(to)); domain.Known() {
		for _, skill := range atHand {
			if skill.SIP.Domain == domain && skill.Name != from.Name {
				return skill
			}
		}
		var names []string
		if index, has := catalog.(DomainIndex); has {
			names = index.InDomain(domain)
		}
		for _, name := range names {
			if skill, _, err := catalog.Find(name); err == nil && name != from.Name {
				return skill
			}
		}
	}
	if skill, by, err := catalog.Find(strings.TrimPrefix(to, "/")); err == nil && by != model.ByPrefix && !skill.IsProtocol() {
		return skill
	}
	return nil
}

func (p *Plan) link(catalog Catalog) {
	var atHand []*model.Skill
	for _, stage := range p.Stages {
		for _, m := range stage.Members {
			atHand = append(atHand, m.Skill)
		}
	}
	for i := range p.Stages {
		stage := &p.Stages[i]
		for _, m := range stage.InRole(Active) {
			for _, link := range linksOf(m.Skill, catalog, atHand) {
				link.Stage = i + 1
				if link.Target != nil && p.leavesOut(link.Target.Name) {
					continue
				}
				p.Links = append(p.Links, link)
				if link.Kind == Consults && link.Target != nil {
					p.consult(stage, m, link.Target)
				}
			}
			for _, d := range CheckLinks(m.Skill, catalog) {
				if !slices.Contains(p.Diagnostics, d) {
					p.Diagnostics = append(p.Diagnostics, d)
				}
			}
		}
	}
}

func (p *Plan) consult(stage *Stage, by Member, adviser *model.Skill) {
	switch {
	case slices.ContainsFunc(stage.Members, func(m Member) bool { return m.Skill.Name == adviser.Name }):
	case !adviser.SIP.Composable || !by.Skill.SIP.Composable:
		p.warn(by, "not-composable", fmt.Sprintf("%s consults %s, but the two cannot be layered, so it is left out", by.Skill.Name, adviser.Name), "drop composable: false, or the consults key")
	default:
		stage.Members = append(stage.Members, Member{Call{Name: adviser.Name, Advisory: true}, adviser, model.ByName, Advisory, by.Skill.Name})
	}
}

// CheckLinks reports a skill's handoffs and consultations that lead nowhere, or in a circle.
func CheckLinks(skill *model.Skill, catalog Catalog) []model.Diagnostic {
	var found []model.Diagnostic
	report := func(kind LinkKind, rule, message, remedy string) {
		d := model.Diagnostic{Path: skill.Path, Line: 1, Column: 1, Severity: model.Warning, Rule: rule, Message: message, Remedy: remedy}
		if field := skill.Field(string(kind)); field != nil {
			d.Line = field.Line
		}
		found = append(found, d)
	}
	links := linksOf(skill, catalog, nil)
	for _, link := range links {
		if link.Target == nil {
			report(link.Kind, "link-target", fmt.Sprintf("the %s target %q of %s is missing: no other skill has that name or domain", link.Kind, link.To, skill.Name),
				"correct the name, or add such a skill")
		}
	}
	if len(links) > 0 {
		if circle := cycleFrom([]*model.Skill{skill}, catalog, map[string]bool{}); circle != nil {
			report(Handoff, "handoff-cycle", "the handoffs form a cycle: "+strings.Join(circle, " → "), "remove one of them")
		}
	}
	return found
}

// cycleFrom returns the names along the first path of handoffs that comes back on itself.
func cycleFrom(path []*model.Skill, catalog Catalog, cleared map[string]bool) []string {
	last := path[len(path)-1]
	for _, link := range linksOf(last, catalog, nil) {
		if link.Kind != Handoff || link.Target == nil || cleared[link.Target.Name] || len(path) == maxSkills {
			continue
		}
		longer := append(slices.Clip(path), link.Target)
		if slices.ContainsFunc(path, func(s *model.Skill) bool { return s.Name == link.Target.Name }) {
			var circle []string
			for _, skill := range longer {
				circle = append(circle, skill.Name)
			}
			return circle
		}
		if circle := cycleFrom(longer, catalog, cleared); circle != nil {
			return circle
		}
	}
	cleared[last.Name] = true
	return nil
}
