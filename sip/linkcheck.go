package sip

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// mostNamesOfACycle is how many skills a message names on the way round a cycle.
const mostNamesOfACycle = 12

// CheckLinks reports a skill's handoffs and consultations that lead nowhere, or in a circle.
// For many skills of one catalog, use a LinkChecker.
func CheckLinks(skill *model.Skill, catalog Catalog) []model.Diagnostic {
	return NewLinkChecker(catalog).Check(skill)
}

// LinkChecker checks the links of a catalog's skills. It follows each skill's handoffs
// once, however many others lead there. It is for one goroutine at a time.
type LinkChecker struct {
	catalog Catalog
	visits  map[string]*visit
}

// visit is what is known of the handoffs from one skill.
type visit struct {
	skill *model.Skill
	// open is set while its handoffs are being followed.
	open bool
	// next is its first handoff that leads to a cycle, or nil if none does.
	next *visit
	// repeated is the first skill that comes twice along next, after so many handoffs.
	repeated *visit
	handoffs int
}

// NewLinkChecker returns a checker for a catalog that does not change.
func NewLinkChecker(catalog Catalog) *LinkChecker {
	return &LinkChecker{catalog: catalog, visits: map[string]*visit{}}
}

// Check is CheckLinks for a skill of the checker's catalog.
func (c *LinkChecker) Check(skill *model.Skill) []model.Diagnostic {
	links := linksOf(skill, c.catalog, nil)
	if len(links) == 0 {
		return nil
	}
	var found []model.Diagnostic
	for _, link := range links {
		if link.Target != nil {
			continue
		}
		message := fmt.Sprintf("the %s target %q of %s is missing: no other skill has that name or domain",
			link.Kind, link.To, skill.Name)
		finding := linkRange(skill, link.Kind).Finding(rule.LinkTarget, message)
		if !slices.Contains(found, finding) {
			found = append(found, finding)
		}
	}
	if start := c.follow(skill); start.next != nil {
		finding := linkRange(skill, Handoff).Finding(rule.HandoffCycle, "the handoffs form a cycle: "+start.route())
		if start.next != start {
			finding = finding.WithRelated(linkRange(start.next.skill, Handoff))
		}
		found = append(found, finding.WithRemedy("remove one of these handoffs"))
	}
	return found
}

// linkRange returns the line that declares a skill's links of one kind, up to the end of the key.
func linkRange(skill *model.Skill, kind LinkKind) model.Range {
	place := model.KeyRange(skill.Path, skill.Field(string(kind)))
	place.Column = 1
	return place
}

// follow searches the handoffs from a skill, depth first, until one leads to a cycle.
func (c *LinkChecker) follow(skill *model.Skill) *visit {
	if known := c.visits[skill.Name]; known != nil {
		return known
	}
	v := &visit{skill: skill, open: true}
	c.visits[skill.Name] = v
	handoffs := skill.Handoffs()
	for _, handoff := range handoffs[:min(len(handoffs), maxSkills)] {
		to := c.resolve(skill, handoff.To)
		if to == nil {
			continue
		}
		if next := c.follow(to); next.open || next.next != nil {
			v.next = next
			break
		}
	}
	v.open = false
	return v
}

// nameIndex is a Catalog that can tell that a name is unknown without comparing it with all others, as Find does.
type nameIndex interface {
	Lookup(name string) (*model.Skill, model.FoundBy)
}

// resolve returns the target of a handoff on the way to a cycle, or nil.
func (c *LinkChecker) resolve(from *model.Skill, to string) *model.Skill {
	if index, has := c.catalog.(nameIndex); has && !model.Domain(strings.ToLower(to)).Known() {
		if skill, _ := index.Lookup(strings.TrimPrefix(to, "/")); skill == nil {
			return nil
		}
	}
	return target(from, to, c.catalog, nil)
}

// measure fills in repeated and handoffs, for this visit and all that follow it.
func (v *visit) measure() {
	var path []*visit
	places := map[*visit]int{}
	for at := v; at.repeated == nil; at = at.next {
		if start, seen := places[at]; seen {
			for _, member := range path[start:] {
				member.repeated, member.handoffs = member, len(path)-start
			}
			path = path[:start]
			break
		}
		places[at] = len(path)
		path = append(path, at)
	}
	for _, before := range slices.Backward(path) {
		before.repeated, before.handoffs = before.next.repeated, before.next.handoffs+1
	}
}

// route names the skills from this one to the first that comes twice. It shortens a long route.
func (v *visit) route() string {
	v.measure()
	var names []string
	for at := v; len(names) < min(v.handoffs, mostNamesOfACycle); at = at.next {
		names = append(names, at.skill.Name)
	}
	if left := v.handoffs - len(names); left > 0 {
		names = append(names, "("+words.Number(left)+" more)")
	}
	return strings.Join(append(names, v.repeated.skill.Name), " → ")
}
