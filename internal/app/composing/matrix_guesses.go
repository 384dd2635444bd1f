package composing

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/core/guess"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// MatrixSkill is a skill of the matrix, with the guess that stands in for a domain that it does not declare.
type MatrixSkill struct {
	*model.Skill
	Guess app.Guess
	// assumed is the skill as it would be if the guess were accepted.
	assumed *model.Skill
}

func matrixSkills(skills []*model.Skill) []MatrixSkill {
	all := make([]MatrixSkill, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) {
		g := app.GuessOf(skills[i])
		all[i] = MatrixSkill{Skill: skills[i], Guess: g, assumed: guess.Guess{Domain: g.Domain}.Applied(skills[i])}
	})
	return all
}

// Domain returns the declared domain, or else the guessed one, or else "".
func (m MatrixSkill) Domain() model.Domain { return m.assumed.SIP.Domain }

// Label returns the domain, marked if it is guessed.
func (m MatrixSkill) Label() string { return cmp.Or(m.Guess.Marked(), string(m.SIP.Domain)) }

// Judgement is a verdict, which may rest on a guess.
type Judgement struct {
	Verdict sip.Verdict `json:"verdict"`
	Guessed bool        `json:"guessed"`
}

// With judges two skills. It uses their guesses where their declarations leave the pair unchecked.
func (m MatrixSkill) With(other MatrixSkill) Judgement {
	verdict := sip.Pair(m.assumed, other.assumed)
	isChecked := verdict != sip.Undeclared && verdict != sip.CannotLayer
	return Judgement{Verdict: verdict, Guessed: isChecked && m.Guess.Domain+other.Guess.Domain != ""}
}

// Sign returns the one or two characters that stand for the judgement in a grid.
func (j Judgement) Sign() string {
	if j.Guessed {
		return app.GuessMark + VerdictSign(j.Verdict)
	}
	return VerdictSign(j.Verdict)
}

func (j Judgement) String() string {
	if j.Guessed {
		return j.Verdict.String() + ", by a guess"
	}
	return j.Verdict.String()
}

// DomainGroup is the skills that declare a domain or are guessed to have it. The last group is that of the undeclared.
type DomainGroup struct {
	Domain   string        `json:"domain"`
	Declared []string      `json:"declared"`
	Guessed  []string      `json:"guessed"`
	Members  []MatrixSkill `json:"-"`
}

// Summary counts the group's skills, and names the first of them.
func (g DomainGroup) Summary() string {
	const mostNamed = 12
	summary := words.Count(len(g.Members), "skill")
	if len(g.Guessed) > 0 {
		summary += ", " + words.Number(len(g.Guessed)) + " guessed"
	}
	var names []string
	for _, skill := range g.Members[:min(len(g.Members), mostNamed)] {
		names = append(names, skill.Name)
	}
	if len(g.Members) > mostNamed {
		names = append(names, "…")
	}
	return summary + " · " + strings.Join(names, ", ")
}

func domainGroups(skills []MatrixSkill) []DomainGroup {
	var groups []DomainGroup
	for _, domain := range append(model.Domains(), "") {
		group := DomainGroup{Domain: cmp.Or(string(domain), string(sip.Undeclared))}
		for _, skill := range skills {
			if skill.Domain() != domain {
				continue
			}
			group.Members = append(group.Members, skill)
			if skill.Guess.Domain != "" {
				group.Guessed = append(group.Guessed, skill.Name)
			} else if domain != "" {
				group.Declared = append(group.Declared, skill.Name)
			}
		}
		if len(group.Members) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// Between counts the verdicts on the pairs from two groups, with the guesses taken as true.
func (r MatrixReport) Between(a, b DomainGroup) DomainPairing {
	at := slices.IndexFunc(r.GuessedDomains, func(p DomainPairing) bool {
		return p.A == min(a.Domain, b.Domain) && p.B == max(a.Domain, b.Domain)
	})
	if at < 0 {
		return DomainPairing{}
	}
	return r.GuessedDomains[at]
}

// Gravest returns the verdict of the pairing that most needs a look, with its count, which is 0 if it has no pair.
func (p DomainPairing) Gravest() (sip.Verdict, int) {
	for _, verdict := range []sip.Verdict{sip.Contested, sip.Decided, sip.Clean, sip.Undeclared, sip.CannotLayer} {
		if count := p.Verdicts[verdict]; count > 0 {
			return verdict, count
		}
	}
	return "", 0
}

// Counts says how many pairs have each verdict, as in "3 clean, 1 contested".
func (p DomainPairing) Counts() string {
	var counts []string
	for _, verdict := range sip.Verdicts() {
		if count := p.Verdicts[verdict]; count > 0 {
			counts = append(counts, words.Number(count)+" "+verdict.String())
		}
	}
	return strings.Join(counts, ", ")
}

// PartnersReport says how one skill fares with each of the others.
type PartnersReport struct {
	Skill    string    `json:"skill"`
	Guess    app.Guess `json:"guess,omitzero"`
	Partners []Partner `json:"partners"`
}

// Partner is a skill with the judgement of one pair that it is in.
type Partner struct {
	Name string `json:"name"`
	Judgement
}

// Partners judges one skill against every other, however many there are.
func Partners(s *layers.Snapshot, name string) (PartnersReport, error) {
	match, err := app.Find(s, name)
	if err != nil {
		return PartnersReport{}, err
	}
	own := matrixSkills([]*model.Skill{match.Skill})[0]
	report := PartnersReport{Skill: own.Name}
	if own.Guess.Domain != "" {
		report.Guess = own.Guess
	}
	for _, other := range matrixSkills(query.Invocable(s)) {
		if other.Name != own.Name {
			report.Partners = append(report.Partners, Partner{Name: other.Name, Judgement: own.With(other)})
		}
	}
	return report, nil
}
