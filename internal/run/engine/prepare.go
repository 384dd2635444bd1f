package engine

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"skillbench/internal/core/toolset"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/settings"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// preparation gathers every reason why a run cannot start.
type preparation struct {
	run      *Run
	snapshot *layers.Snapshot
	catalog  *toolset.Catalog
	members  []*member
	// pinned holds, by path, the one version of each skill that the run uses.
	pinned map[string]*model.Skill
	// models are by runtime. The stages share them, so that what one stage learns of a model serves the next.
	models   map[string]Model
	refusals refusals
	// isDoubted is set if a skill may not have been read as it was meant.
	isDoubted bool
}

// Prepare plans an order, and refuses it for any fault that can be known before it starts.
func Prepare(s *layers.Snapshot, order Order, getenv func(string) string) (*Run, error) {
	own, err := settings.Load(getenv)
	if err != nil {
		return nil, err
	}
	ceiling, err := runspec.ParseLevel(cmp.Or(order.Trust, own.Trust))
	if err != nil {
		return nil, err
	}
	plan, err := runspec.Plan(s, order.Text)
	if err != nil {
		return nil, err
	}
	run := &Run{
		ID:       time.Now().UTC().Format("20060102T150405Z-") + strings.ToLower(rand.Text()[:10]),
		order:    order,
		effects:  effectsOf(order, getenv),
		getenv:   getenv,
		settings: own,
		keys:     ask.KeysOf(own, getenv),
	}
	p := &preparation{
		run:      run,
		snapshot: s,
		catalog:  toolset.NewCatalog(s.Manifest().Setting("tools")),
		pinned:   map[string]*model.Skill{},
		models:   map[string]Model{},
	}
	run.top = p.flow(runspec.Walk(s, plan, p.pinPlan))
	if p.isDoubted { // Nobody is asked to trust a skill that was misread.
		return nil, p.refusals
	}
	if err := p.checkInputs(); err != nil {
		return nil, err
	}
	if err := p.checkTrust(ceiling); err != nil {
		return nil, err
	}
	if p.refusals != nil {
		return nil, p.refusals
	}
	return run, nil
}

// about puts a skill's name before the worded error. An error about no one skill has a nil skill.
func (p *preparation) about(skill *model.Skill, err error) error {
	if skill == nil {
		return p.run.worded(err)
	}
	return fmt.Errorf("%s: %w", skill.Name, p.run.worded(err))
}

func (p *preparation) refuse(skill *model.Skill, err error) {
	if err != nil {
		p.refusals = append(p.refusals, p.about(skill, err))
	}
}

// lacks is refuse for something that this machine lacks. A dry run is warned, and goes on.
func (p *preparation) lacks(skill *model.Skill, err error) {
	if err == nil || !p.run.order.DryRun {
		p.refuse(skill, err)
		return
	}
	text := p.about(skill, err).Error()
	p.run.warnings = addOnce(p.run.warnings, text)
	p.run.obstacles = addOnce(p.run.obstacles, text)
}

func (p *preparation) warn(skill *model.Skill, err error) {
	p.run.warnings = addOnce(p.run.warnings, p.about(skill, err).Error())
}

// heed refuses a skill for the problems of a part of its spec, or warns of them.
func (p *preparation) heed(m *member, problems runspec.Problems) {
	for _, problem := range problems {
		switch {
		case problem.Repeats(m.doubts):
		case problem.Warning:
			p.warn(m.skill, problem)
		default:
			p.refuse(m.skill, problem)
		}
	}
}

func (p *preparation) checkTimeout(m *member, declared runspec.Timeout) {
	if declared.Duration > DefaultTimeout && p.run.order.Timeout == 0 {
		p.warn(m.skill, LongTimeoutError{Declared: declared})
	}
}

func (p *preparation) pinPlan(plan *sip.Plan) {
	plan.Protocol = p.pin(plan.Protocol)
	for i := range plan.Links {
		plan.Links[i].Target = p.pin(plan.Links[i].Target)
	}
	for _, planned := range plan.Stages {
		for i := range planned.Members {
			planned.Members[i].Skill = p.pin(planned.Members[i].Skill)
		}
	}
}

// pin reads a skill once for the whole run, so that a save cannot mix two versions.
func (p *preparation) pin(skill *model.Skill) *model.Skill {
	if skill == nil {
		return nil
	}
	if known := p.pinned[skill.Path]; known != nil {
		return known
	}
	if admit := p.run.order.Admit; admit != nil {
		admitted, err := admit(skill)
		p.refuse(skill, err)
		skill = admitted
	}
	loaded, err := skill.Load()
	p.refuse(skill, err)
	p.pinned[skill.Path] = runspec.WithKnowledge(loaded)
	return p.pinned[skill.Path]
}

func (p *preparation) flow(tree *runspec.Tree) *flow {
	for _, d := range tree.Plan.Diagnostics {
		if d.Severity != model.Info {
			p.run.warnings = addOnce(p.run.warnings, d.Message)
		}
	}
	f := &flow{plan: tree.Plan, depth: tree.Depth, bindings: p.snapshot.Manifest().Setting("tools")}
	for i, nodes := range tree.Stages {
		st := &stage{flow: f, number: i + 1}
		for _, node := range nodes {
			st.members = append(st.members, p.member(node))
		}
		st.runtime = p.chooseRuntime(st)
		f.stages = append(f.stages, st)
	}
	return f
}

// part returns nil for a part that is left out or refused.
func (p *preparation) part(m *member, part runspec.Part) *flow {
	if errors.Is(part.Err, runspec.ErrTooMany) {
		part.Err = fmt.Errorf("%w; split the work", part.Err)
	}
	p.refuse(m.skill, part.Err)
	if part.Tree == nil {
		return nil
	}
	return p.flow(part.Tree)
}

// equips reports whether the run lets a skill act that declares no act itself: through a tool, or as code.
func (p *preparation) equips(skill *model.Skill) bool {
	tools, _ := p.catalog.Offer([]*model.Skill{skill})
	return len(tools) > 0 || runspec.IsCode(cmp.Or(p.run.order.Runtime, p.run.settings.Runtime))
}

func (p *preparation) member(node runspec.Node) *member {
	spec, skill := node.Spec, node.Spec.Skill
	m := &member{skill: skill, spec: spec, box: p.boxOf(spec), doubts: runspec.Doubts(skill, p.equips(skill))}
	p.members = append(p.members, m)
	for _, doubt := range m.doubts {
		p.refuse(skill, doubt)
		p.isDoubted = true
	}
	p.heed(m, spec.Problems)
	_, err := preview.Knowledge(skill)
	p.refuse(skill, err)
	_, err = preview.Guardrails(skill)
	p.refuse(skill, err)
	for i, step := range spec.Steps {
		m.steps = append(m.steps, p.step(m, step, node.StepParts[i]))
	}
	for i, action := range spec.Actions {
		m.actions = append(m.actions, p.action(m, action, node.ActionParts[i]))
	}
	return m
}
