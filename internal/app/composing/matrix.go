package composing

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/check/fights"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// largestGrid is the most skills whose pairs are listed one by one.
const largestGrid = 32

// MatrixReport says how every pair of skills fares when both shape one output. Pairs is empty if they are Grouped.
type MatrixReport struct {
	Count   int             `json:"skill_count"`
	Grouped bool            `json:"grouped"`
	Pairs   []Pairing       `json:"pairs"`
	Domains []DomainPairing `json:"domains"`
	// GuessedDomains is Domains as it would be if the Guesses were accepted.
	GuessedDomains []DomainPairing `json:"guessed_domains"`
	Guesses        []app.Guess     `json:"guesses"`
	Groups         []DomainGroup   `json:"groups"`
	Skills         []MatrixSkill   `json:"-"`
	// Fights is what the function of that name gives. Matrix leaves it empty, since the grid is ready much sooner.
	Fights fights.List `json:"fights"`
}

// Matrix judges the pairs of a snapshot's skills. It groups them by domain on request, or if they are many.
func Matrix(s *layers.Snapshot, byDomain bool) MatrixReport {
	skills := query.Invocable(s)
	report := MatrixReport{
		Count:   len(skills),
		Grouped: byDomain || len(skills) > largestGrid,
		Domains: domainPairings(skills),
		Skills:  matrixSkills(skills),
	}
	assumed := make([]*model.Skill, len(skills))
	for i, skill := range report.Skills {
		assumed[i] = skill.assumed
		if skill.Guess.Domain != "" {
			report.Guesses = append(report.Guesses, skill.Guess)
		}
	}
	report.GuessedDomains = domainPairings(assumed)
	report.Groups = domainGroups(report.Skills)
	if !report.Grouped {
		report.Pairs = pairings(report.Skills)
	}
	return report
}

var verdictSigns = map[sip.Verdict]string{
	sip.Clean:       "·",
	sip.Decided:     "✓",
	sip.Contested:   "?",
	sip.CannotLayer: "✗",
	sip.Undeclared:  "○",
}

// VerdictSign returns the character that stands for a verdict in a grid.
func VerdictSign(v sip.Verdict) string { return verdictSigns[v] }

// Pairing is the verdict on two skills.
type Pairing struct {
	A       string      `json:"a"`
	B       string      `json:"b"`
	Verdict sip.Verdict `json:"verdict"`
	// GuessedVerdict is set if guesses settle what the declarations leave unchecked.
	GuessedVerdict sip.Verdict `json:"guessed_verdict,omitempty"`
}

func pairings(skills []MatrixSkill) []Pairing {
	var pairs []Pairing
	for i, a := range skills {
		for _, b := range skills[i+1:] {
			pair := Pairing{A: a.Name, B: b.Name, Verdict: sip.Pair(a.Skill, b.Skill)}
			if judgement := a.With(b); judgement.Guessed {
				pair.GuessedVerdict = judgement.Verdict
			}
			pairs = append(pairs, pair)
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

// domainPairings judges one pair for each two kinds of declaration, and not every pair of skills.
func domainPairings(skills []*model.Skill) []DomainPairing {
	kinds := byDeclaration(skills)
	var pairs []DomainPairing
	for i, a := range kinds {
		for j, b := range kinds[i:] {
			count := len(a) * len(b)
			if j == 0 {
				count = len(a) * (len(a) - 1) / 2
			}
			if count == 0 {
				continue
			}
			first, second := domainOf(a), domainOf(b)
			at := slices.IndexFunc(pairs, func(p DomainPairing) bool { return p.A == first && p.B == second })
			if at < 0 {
				at = len(pairs)
				pairs = append(pairs, DomainPairing{A: first, B: second, Verdicts: map[sip.Verdict]int{}})
			}
			pairs[at].Verdicts[sip.Pair(a[0], b[len(b)-1])] += count
		}
	}
	slices.SortFunc(pairs, func(a, b DomainPairing) int { return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B)) })
	return pairs
}

// byDeclaration groups the skills that declare the same, and orders the groups by domain.
func byDeclaration(skills []*model.Skill) [][]*model.Skill {
	var kinds [][]*model.Skill
	index := map[string]int{}
	for _, skill := range skills {
		key := fmt.Sprint(skill.SIP)
		if _, seen := index[key]; !seen {
			index[key] = len(kinds)
			kinds = append(kinds, nil)
		}
		kinds[index[key]] = append(kinds[index[key]], skill)
	}
	slices.SortStableFunc(kinds, func(a, b []*model.Skill) int { return cmp.Compare(domainOf(a), domainOf(b)) })
	return kinds
}

func domainOf(kind []*model.Skill) string {
	return cmp.Or(string(kind[0].SIP.Domain), string(sip.Undeclared))
}
