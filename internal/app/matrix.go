package app

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/model"
	"skillbench/sip"
)

// VerdictSign returns the character that stands for a verdict in a grid.
func VerdictSign(v sip.Verdict) string {
	return map[sip.Verdict]string{sip.Clean: "·", sip.Decided: "✓", sip.Contested: "?", sip.CannotLayer: "✗", sip.Undeclared: "○"}[v]
}

// Pairing is the verdict on two skills.
type Pairing struct {
	A       string      `json:"a"`
	B       string      `json:"b"`
	Verdict sip.Verdict `json:"verdict"`
}

// Pairings judges every pair of skills.
func Pairings(skills []*model.Skill) []Pairing {
	var pairs []Pairing
	for i, a := range skills {
		for _, b := range skills[i+1:] {
			pairs = append(pairs, Pairing{a.Name, b.Name, sip.Pair(a, b)})
		}
	}
	return pairs
}

// DomainPairing counts the verdicts on all pairs of skills from two domains.
type DomainPairing struct {
	A        string              `json:"a"`
	B        string              `json:"b"`
	Verdicts map[sip.Verdict]int `json:"verdicts"`
}

// DomainPairings judges one pair for each two kinds of declaration, and not every pair of skills.
func DomainPairings(skills []*model.Skill) []DomainPairing {
	var kinds [][]*model.Skill
	index := map[string]int{}
	for _, skill := range skills {
		key := fmt.Sprint(skill.SIP)
		if _, seen := index[key]; !seen {
			index[key], kinds = len(kinds), append(kinds, nil)
		}
		kinds[index[key]] = append(kinds[index[key]], skill)
	}
	domain := func(kind []*model.Skill) string { return cmp.Or(string(kind[0].SIP.Domain), string(sip.Undeclared)) }
	slices.SortStableFunc(kinds, func(a, b []*model.Skill) int { return cmp.Compare(domain(a), domain(b)) })
	var pairings []DomainPairing
	for i, a := range kinds {
		for j, b := range kinds[i:] {
			count := len(a) * len(b)
			if j == 0 {
				count = len(a) * (len(a) - 1) / 2
			}
			if count == 0 {
				continue
			}
			at := slices.IndexFunc(pairings, func(p DomainPairing) bool { return p.A == domain(a) && p.B == domain(b) })
			if at < 0 {
				at, pairings = len(pairings), append(pairings, DomainPairing{domain(a), domain(b), map[sip.Verdict]int{}})
			}
			pairings[at].Verdicts[sip.Pair(a[0], b[len(b)-1])] += count
		}
	}
	slices.SortFunc(pairings, func(a, b DomainPairing) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	return pairings
}
