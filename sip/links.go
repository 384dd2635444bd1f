package sip

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"skillbench/internal/base/rule"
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

// Handoffs returns the handoffs that a stage, counted from 1, can take.
func (p *Plan) Handoffs(stage int) []Link {
	// The links are in order of stage.
	start := sort.Search(len(p.Links), func(i int) bool { return p.Links[i].Stage >= stage })
	end := sort.Search(len(p.Links), func(i int) bool { return p.Links[i].Stage > stage })
	return only(p.Links[start:end], func(l Link) bool { return l.Kind == Handoff && l.Target != nil })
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
		links[i].From = skill.Name
		links[i].Target = target(skill, link.To, catalog, atHand)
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
	skill, by, err := catalog.Find(strings.TrimPrefix(to, "/"))
	if err != nil || by == model.ByPrefix || skill.IsProtocol() {
		return nil
	}
	return skill
}

func (p *Plan) link(catalog Catalog) {
	var atHand []*model.Skill
	for _, stage := range p.Stages {
		for _, m := range stage.Members {
			atHand = append(atHand, m.Skill)
		}
	}
	checker, checked := NewLinkChecker(catalog), map[string]bool{}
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
			if !checked[m.Skill.Name] {
				checked[m.Skill.Name] = true
				p.Diagnostics = append(p.Diagnostics, checker.Check(m.Skill)...)
			}
		}
	}
}

func (p *Plan) consult(stage *Stage, by Member, adviser *model.Skill) {
	switch {
	case slices.ContainsFunc(stage.Members, func(m Member) bool { return m.Skill.Name == adviser.Name }):
	case !adviser.SIP.Composable || !by.Skill.SIP.Composable:
		message := fmt.Sprintf("%s consults %s, but the two cannot be layered in one stage, "+
			"so the consulted skill is left out",
			by.Skill.Name, adviser.Name)
		p.warn(by.Call.Span, rule.NotComposable, message, "remove composable: false, or remove the consults key")
	default:
		stage.Members = append(stage.Members, Member{
			Call:        Call{Name: adviser.Name, Advisory: true},
			Skill:       adviser,
			FoundBy:     model.ByName,
			Role:        Advisory,
			ConsultedBy: by.Skill.Name,
		})
	}
}
