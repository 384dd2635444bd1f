package engine

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/format/runspec"
	"skillbench/internal/run/sandbox"
	"skillbench/internal/run/settings"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// preparation gathers every reason why a run cannot start.
type preparation struct {
	*Run
	snapshot *layers.Snapshot
	members  []*member
	pinned   map[string]*model.Skill
	parts    int
	problems []error
	// doubted holds the lines that may not have been read as they were meant.
	doubted map[doubtedLine]bool
}

type doubtedLine struct {
	path string
	line int
}

// Prepare plans an order, and refuses it for any fault that can be known before it starts.
func Prepare(s *layers.Snapshot, order Order, getenv func(string) string) (*Run, error) {
	own, err := settings.Load(getenv)
	if err != nil {
		return nil, err
	}
	ceiling, err := sandbox.ParseLevel(cmp.Or(order.Trust, own.Trust))
	if err != nil {
		return nil, err
	}
	plan, err := runspec.Plan(s, order.Text)
	if err != nil {
		return nil, err
	}
	id := time.Now().UTC().Format("20060102T150405Z-") + strings.ToLower(rand.Text()[:10])
	p := &preparation{Run: &Run{ID: id, order: order, getenv: getenv, settings: own, secrets: secretsOf(own, getenv)}, snapshot: s, pinned: map[string]*model.Skill{}}
	p.doubted = map[doubtedLine]bool{}
	p.top = p.flow(plan, nil)
	if len(p.doubted) > 0 { // nobody is asked to trust a skill that was misread
		return nil, errors.Join(p.problems...)
	}
	if err := p.checkInputs(); err != nil {
		return nil, err
	}
	switch refusal := p.checkTrust(ceiling); {
	case refusal == nil:
	case !order.DryRun:
		return nil, refusal
	case order.OnScreen:
		p.obstruct("a real run would ask for your consent: " + refusal.cause())
	default:
		p.obstruct(fmt.Sprintf("a real run would be refused: %s; allow it with --trust %s", refusal.cause(), refusal.level()))
	}
	return p.Run, errors.Join(p.problems...)
}

func (p *preparation) refuse(skill *model.Skill, err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("%s: %w", skill.Name, err)
	if !slices.ContainsFunc(p.problems, func(known error) bool { return known.Error() == err.Error() }) {
		p.problems = append(p.problems, err)
	}
}

// lacks is refuse for something that this machine lacks, which need not stop a dry run.
func (p *preparation) lacks(skill *model.Skill, err error) {
	if err != nil && p.order.DryRun {
		p.obstruct(skill.Name + ": " + err.Error())
	} else {
		p.refuse(skill, err)
	}
}

// obstruct warns a dry run of what would stop a real one.
func (p *preparation) obstruct(text string) {
	p.warn("%s", text)
	if !slices.Contains(p.obstacles, text) {
		p.obstacles = append(p.obstacles, text)
	}
}

func (p *preparation) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.warnings, text) {
		p.warnings = append(p.warnings, text)
	}
}

func (p *preparation) flow(plan *sip.Plan, above []string) *flow {
	plan.Protocol = p.pin(plan.Protocol)
	for i := range plan.Links {
		plan.Links[i].Target = p.pin(plan.Links[i].Target)
	}
	for _, d := range plan.Diagnostics {
		if d.Severity != model.Info {
			p.warn("%s", d.Message)
		}
	}
	f := &flow{plan: plan, depth: len(above), bindings: p.snapshot.Manifest().Setting("tools")}
	for _, planned := range plan.Stages {
		for i := range planned.Members {
			planned.Members[i].Skill = p.pin(planned.Members[i].Skill)
		}
		st := &stage{}
		for _, m := range planned.InRole(sip.Active) {
			st.members = append(st.members, p.member(m.Skill, append(slices.Clip(above), m.Skill.Name)))
		}
		p.chooseRuntime(st, len(above) == 0 && len(plan.Stages) == 1)
		f.stages = append(f.stages, st)
	}
	return f
}

func (p *preparation) part(from *model.Skill, text string, above []string) *flow {
	plan, err := runspec.Part(p.snapshot, text, above)
	p.parts++
	if p.parts > runspec.MaxFlow {
		err = fmt.Errorf("more than %d skills are composed; split the work", runspec.MaxFlow)
	}
	if err != nil {
		p.refuse(from, err)
		return nil
	}
	return p.flow(plan, above)
}

// equips reports whether the run lets a skill act that declares no act itself: through a tool, or as code.
func (p *preparation) equips(skill *model.Skill) bool {
	tools, _ := p.toolCatalog().Offer([]*model.Skill{skill})
	return len(tools) > 0 || slices.Contains(runspec.CodeRuntimes, cmp.Or(p.order.Runtime, p.settings.Runtime))
}

func (p *preparation) member(skill *model.Skill, above []string) *member {
	m := &member{skill: skill}
	p.members = append(p.members, m)
	for _, doubt := range runspec.Doubts(skill, p.equips(skill)) {
		p.refuse(skill, doubt)
		p.doubted[doubtedLine{path: skill.Path, line: doubt.Line}] = true
	}
	p.refuse(skill, p.readSecurity(m))
	_, err := preview.Knowledge(skill)
	p.refuse(skill, err)
	for _, key := range []string{"society", "adapters", "hooks", "environment", "knowledge"} {
		if skill.Dialect == model.Engine && skill.Lookup(key) != nil {
			p.warn("%s: its key %s is not acted on", skill.Name, key)
		}
	}
	p.checkKeys(skill, skill.Lookup("security"), runspec.SecurityKeys...)
	for _, step := range skill.Workflow() {
		p.checkKeys(skill, step.Fields, stepKeys)
		m.steps = append(m.steps, p.step(m, step, above))
	}
	for _, action := range skill.Actions() {
		m.actions = append(m.actions, p.action(m, action, above))
	}
	return m
}

func (p *preparation) checkTrust(ceiling sandbox.Level) *TrustError {
	refusal := &TrustError{Ceiling: ceiling}
	for _, m := range p.members {
		need := Need{m.skill.Name, m.box.Policy}
		same := func(other Need) bool { return other.String() == need.String() }
		if slices.ContainsFunc(p.needs, same) {
			continue
		}
		p.needs = append(p.needs, need)
		if need.Level > ceiling && !slices.ContainsFunc(p.order.Consent, same) {
			refusal.Needs = append(refusal.Needs, need)
		}
	}
	if refusal.Needs == nil {
		return nil
	}
	return refusal
}
