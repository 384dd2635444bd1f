package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
	"skillbench/preview"
)

// runtime makes a stage's output. With an error, it returns what it had made.
type runtime interface {
	names() (runtime, model string)
	run(ctx context.Context, t *turn, f *flow, index int, options preview.Options) (string, error)
}

var codeRuntimes = []string{"http", "docker", "local"}

// Runtimes returns the name of each.
func Runtimes() []string { return append(llm.Names(), codeRuntimes...) }

const keepChoice = "To keep the choice, put runtime: and model: in ~/.config/skillbench/settings.yaml"

var (
	errNoRuntime = errors.New(`no runtime is set up. For a model on this machine, install Ollama, run "ollama pull MODEL", and add --runtime ollama --model MODEL. ` +
		`Or set ANTHROPIC_API_KEY and use --runtime claude, or OPENAI_API_KEY and --runtime openai. ` + keepChoice)
	errNoRuntimeOnScreen = errors.New("no runtime is set up. Choose ollama, claude (with ANTHROPIC_API_KEY set) or openai (with OPENAI_API_KEY set), and a model. " + keepChoice)
)

// lackRuntime tells once that there is none. A dry run goes on with a stand-in.
func (p *preparation) lackRuntime(st *stage, lead *member) {
	advice := errNoRuntime
	if p.order.OnScreen {
		advice = errNoRuntimeOnScreen
	}
	if p.order.DryRun {
		p.obstruct(advice.Error())
		st.runtime = p.chat(st, lead, "ollama", "MODEL")
	} else if !slices.Contains(p.problems, advice) {
		p.problems = append(p.problems, advice)
	}
}

func runtimeOf(skill *model.Skill) (name string, fields *model.Value) {
	fields = skill.Lookup("runtime")
	return cmp.Or(fields.Get("type").String(), fields.String()), fields
}

// chooseRuntime prefers the order's, except that a skill which is code keeps its own unless it runs alone.
func (p *preparation) chooseRuntime(st *stage, alone bool) {
	if len(st.members) == 0 {
		return
	}
	lead := st.members[max(0, slices.IndexFunc(st.members, func(m *member) bool { name, _ := runtimeOf(m.skill); return name != "" }))]
	own, fields := runtimeOf(lead.skill)
	name := cmp.Or(p.order.Runtime, own, p.settings.Runtime)
	if slices.Contains(codeRuntimes, own) && !alone {
		name = own
	}
	hasText := slices.ContainsFunc(st.members, func(m *member) bool {
		contents, _ := m.skill.Contents() // pin has reported a failure
		return len(m.steps) == 0 && (contents.Body != "" || len(m.actions) == 0)
	})
	p.checkTimeout(lead.skill, fields)
	switch isCode := slices.Contains(codeRuntimes, name); {
	case isCode && len(st.members) > 1:
		p.refuse(lead.skill, fmt.Errorf("its runtime %s is code, which cannot be layered with other skills; use | instead of +", name))
	case isCode:
		st.runtime = p.code(lead, name, fields)
	case !hasText:
	case name == "" && len(lead.actions) > 0 && len(lead.skill.Outputs()) == 0 && len(st.members) == 1:
		p.warn("%s: no runtime is set up, so only its actions run, and no model reads its text", lead.skill.Name)
	case name == "":
		p.lackRuntime(st, lead)
	case !slices.Contains(llm.Names(), name):
		p.refuse(lead.skill, fmt.Errorf("the runtime %q cannot be run here; choose one of %s with --runtime", name, strings.Join(Runtimes(), ", ")))
	default:
		// A model's name means something only to its own provider.
		modelOf := func(runtime, model string) string {
			if runtime == name || runtime == "" {
				return model
			}
			return ""
		}
		st.runtime = p.chat(st, lead, name, cmp.Or(p.order.Model, modelOf(own, frontmatter.Option(fields, "model").String()), modelOf(p.settings.Runtime, p.settings.Model)))
	}
}

// code is a runtime that takes the inputs as JSON, and no model-facing text.
type code struct {
	name string
	of   *member
	call func(ctx context.Context, t *turn) (string, error)
}

func (c code) names() (runtime, model string) { return c.name, "" }

func (c code) run(ctx context.Context, t *turn, _ *flow, _ int, _ preview.Options) (string, error) {
	t.member = c.of
	return c.call(ctx, t)
}

func (p *preparation) code(m *member, name string, fields *model.Value) runtime {
	var call effect
	switch name {
	case "http":
		call = p.request(m, fields, "POST")
	case "docker":
		image := frontmatter.Option(fields, "image").String()
		if image == "" {
			p.refuse(m.skill, errors.New("the runtime docker needs an image; add runtime.docker.image"))
		}
		if len(m.box.Hosts) > 0 {
			p.warn("%s: a container reaches no host, unless it is privileged and lists none", m.skill.Name)
		}
		call = p.command(m, fields, sandbox.Command{Image: image})
	default:
		call = p.local(m, fields)
	}
	return code{name, m, func(ctx context.Context, t *turn) (string, error) { return call(ctx, t, t.scope, t.payload()) }}
}
