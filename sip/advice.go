package sip

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// rewriting lists the domains whose skills write their output anew.
var rewriting = []model.Domain{model.Voice, model.Process, model.Content, model.Analysis}

// advise warns of the parts of a plan that are allowed but probably not meant.
func (p *Plan) advise(catalog Catalog) {
	seen := map[string]bool{}
	densityIn := map[string]string{} // The key is a scope.
	for i, stage := range p.Stages {
		for _, m := range stage.Members {
			name := m.Skill.Name
			if m.ConsultedBy != "" {
				p.addErrorsOf(m.Skill)
				continue
			}
			p.checkArguments(m, catalog)
			if seen[name] {
				p.warn(m.Call.Span, rule.SkillTwice, name+" is used twice",
					"remove one of the two calls, unless you want the skill to make a second pass")
				continue
			}
			seen[name] = true
			p.addErrorsOf(m.Skill)
			p.checkMark(m, stage)
			if m.Role != Active || m.domain() != model.Density {
				continue
			}
			if earlier, twice := densityIn[m.Skill.SIP.Scope]; twice {
				const format = "density is applied twice in one scope, by %s and %s; " +
					"shortening a text twice may lose meaning"
				p.warn(m.Call.Span, rule.DensityTwice, fmt.Sprintf(format, earlier, name),
					"keep only one of the two density skills")
			}
			densityIn[m.Skill.SIP.Scope] = name
			p.checkDensityOrder(m, p.Stages[i+1:])
		}
	}
	if p.Protocol != nil {
		p.noteUndeclared()
		p.addErrorsOf(p.Protocol)
	}
}

// warn adds a finding about a part of the typed text.
func (p *Plan) warn(at Span, id rule.ID, message, remedy string) {
	finding := rangeIn(p.Text, at).Finding(id, message)
	p.Diagnostics = append(p.Diagnostics, finding.WithSeverity(model.Warning).WithRemedy(remedy))
}

func (p *Plan) addErrorsOf(skill *model.Skill) {
	for _, d := range skill.Diagnostics {
		if d.Severity == model.Error {
			p.Diagnostics = append(p.Diagnostics, d)
		}
	}
}

// checkMark warns where the ! of a skill without a domain decides less than it seems to.
func (p *Plan) checkMark(m Member, stage Stage) {
	if m.domain() != "" || !m.Call.Explicit {
		return
	}
	active := stage.InRole(Active)
	marked := only(active, func(other Member) bool { return other.Call.Explicit })
	undeclared := only(marked, func(other Member) bool { return other.domain() == "" })
	switch {
	case len(active) == 1:
		message := m.Skill.Name + " declares no domain and has no rival in its stage, so the ! mark has no effect"
		p.warn(m.Call.Span, rule.Undeclared, message, howToDeclare(m))
	case len(marked) > 1 && len(undeclared) > 0 && undeclared[0].Skill == m.Skill:
		message := words.And(names(marked)) + " are each marked !, so the mark decides nothing between them"
		p.warn(m.Call.Span, rule.TwoWinners, message,
			"keep the ! on only one of these skills, or decide between their lines with skillbench settle")
	}
}

// noteUndeclared says in one finding which active skills own nothing. A ! decides all between two skills.
func (p *Plan) noteUndeclared() {
	var undeclared []Member
	for _, stage := range p.Stages {
		active := stage.InRole(Active)
		if len(active) == 2 && active[0].Call.Explicit != active[1].Call.Explicit {
			continue
		}
		for _, m := range active {
			if m.domain() == "" && !m.Call.Explicit && !slices.Contains(names(undeclared), m.Skill.Name) {
				undeclared = append(undeclared, m)
			}
		}
	}
	if len(undeclared) == 0 {
		return
	}
	message := words.And(names(undeclared)) +
		" declare no domain, so skillbench cannot decide conflicts between them and other skills"
	if len(undeclared) == 1 {
		message = undeclared[0].Skill.Name +
			" declares no domain, so skillbench cannot decide conflicts between it and other skills"
	}
	note := rangeIn(p.Text, undeclared[0].Call.Span).Finding(rule.Undeclared, message)
	p.Diagnostics = append(p.Diagnostics, note.WithSeverity(model.Info).WithRemedy(howToDeclare(undeclared...)))
}

func howToDeclare(undeclared ...Member) string {
	if slices.ContainsFunc(undeclared, func(m Member) bool { return withGuess(m.Skill).SIP.Domain != "" }) {
		return "to accept the guessed domain, run: skillbench domain NAME --guess"
	}
	return "to declare a domain, run: skillbench domain NAME DOMAIN"
}

func (p *Plan) checkDensityOrder(m Member, later []Stage) {
	for _, stage := range later {
		for _, writer := range stage.InRole(Active) {
			if slices.Contains(rewriting, writer.domain()) {
				message := fmt.Sprintf("%s sets the density before %s writes the text anew, so that density is lost",
					m.Skill.Name, writer.Skill.Name)
				p.warn(m.Call.Span, rule.DensityFirst, message, "move the density skill to the last stage")
				return
			}
		}
	}
}

// checkArguments looks for a forgotten slash or operator outside quotes.
func (p *Plan) checkArguments(m Member, catalog Catalog) {
	isSkill := func(word string) bool {
		_, by, err := catalog.Find(strings.TrimRight(word, "?!"))
		return err == nil && (by != model.ByPrefix || len(word) > 3)
	}
	words := unquotedWords(m.Call.Args)
	for i, word := range words {
		symbol := operatorSymbol(word)
		next := strings.TrimPrefix(word, symbol)
		if next == "" && i+1 < len(words) {
			next = words[i+1]
		}
		switch {
		case symbol != "" && next == "":
			message := fmt.Sprintf("no /name follows %s, so it is read as an argument of %s", symbol, m.Skill.Name)
			p.warn(m.Call.Span, rule.ForgottenOperator, message,
				"name a skill after the operator, or put the operator in quotes if it is text")
		case symbol != "" && (isSkill(next) || i == 0 && word == symbol):
			message := fmt.Sprintf("%q is read as arguments of %s, as it has no slash", symbol+" "+next, m.Skill.Name)
			p.warn(m.Call.Span, rule.ForgottenSlash, message, fmt.Sprintf("write %s /%s", symbol, next))
		case strings.HasPrefix(word, "/") && isSkill(word[1:]):
			message := fmt.Sprintf("%s is read as an argument of %s, as no operator comes before it",
				word, m.Skill.Name)
			remedy := fmt.Sprintf("write | %s for a new stage, or + %s to use both skills in one stage", word, word)
			p.warn(m.Call.Span, rule.ForgottenOperator, message, remedy)
		default:
			continue
		}
		return
	}
}

// unquotedWords splits arguments into words, with `""` for each quotation.
func unquotedWords(args string) []string {
	var words []string
	p := parser{text: args}
	for p.skipSpace(); p.at < len(args); p.skipSpace() {
		if isQuote(args[p.at]) {
			if _, err := p.quoted(); err == nil {
				words = append(words, `""`)
				continue
			}
		}
		word := firstWord(args[p.at:])
		words = append(words, word)
		p.at += len(word)
	}
	return words
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return text
}
