package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/preview"
	"skillbench/sip"
)

// standInModel is the name in the request of a dry run for which no model was chosen.
const standInModel = "MODEL"

// chat is the runtime of a model, which may call tools.
type chat struct {
	name, model string
	server      Model
	// maxTokens is 0 unless the user or a skill has capped the reply.
	maxTokens int
	timeout   runspec.Timeout
	// tools are by the names that the request gives them, and renamings tell of each name that is not the skill's.
	tools     map[string]tool
	renamings []string
}

func (c *chat) names() (runtime, model string) { return c.name, c.model }

func (p *preparation) chat(st *stage, name, modelName string) runtime {
	lead := st.lead()
	own := lead.spec.Runtime
	if p.models[name] == nil {
		server, err := p.run.effects.Model(name)
		if err != nil {
			p.refuse(lead.skill, err)
			return nil
		}
		p.models[name] = server
	}
	c := &chat{name: name, model: cmp.Or(modelName, standInModel), server: p.models[name], timeout: own.Timeout}
	p.lacks(lead.skill, c.server.Ready())
	if modelName == "" {
		p.lacks(lead.skill, ask.NoModelError{Runtime: name, SettingsPath: p.run.settings.Path})
	}
	if own.NamesEndpoint {
		const cause = "the endpoint and key in the skill's runtime are ignored, " +
			"since only your own environment variables may choose them"
		p.warn(lead.skill, errors.New(cause))
	}
	declaredCap := own.MaxTokens
	for _, m := range st.members {
		declaredCap = cmp.Or(declaredCap, m.spec.Contract.MaxTokens)
	}
	c.maxTokens = cmp.Or(p.run.order.MaxTokens, declaredCap, int(p.run.settings.MaxTokens))
	c.tools, c.renamings = p.modelTools(st)
	return c
}

func (c *chat) run(ctx context.Context, t *turn, options preview.Options) (string, error) {
	options.Records = t.queryHub(ctx)
	request, err := preview.StageRequest(t.stage.flow.plan, t.stage.number, options)
	if err != nil {
		return "", err
	}
	for _, renaming := range c.renamings {
		t.tell(Warned, renaming)
	}
	conversation := llm.Conversation{
		Model:     c.model,
		Request:   request,
		MaxTokens: c.maxTokens,
		Context:   int(t.run.settings.Context),
	}
	var output string
	for range maxToolRounds {
		reply, err := c.ask(ctx, t, conversation)
		output += reply.Text
		if err != nil || len(reply.Calls) == 0 && !reply.Paused() {
			if strings.TrimSpace(output) != "" {
				return output, err
			}
			empty := fmt.Errorf("the model %s gave an empty reply; run it again, or try another model", c.model)
			return "", cmp.Or(err, t.unlessDry(empty))
		}
		exchange := llm.Turn{Reply: reply}
		for _, call := range reply.Calls {
			output = "" // What a model says before a call is not its answer.
			t.tell(Acted, fmt.Sprintf("tool %s %.200s", call.Name, call.Arguments))
			text, err := c.answer(ctx, t, call, options.Inputs)
			if err != nil {
				text = "Error: " + err.Error()
				t.tell(Warned, fmt.Sprintf("the tool %s failed: %v", call.Name, err))
			}
			answer := llm.Answer{Call: call, Text: t.run.keys.Hide(text), Failed: err != nil}
			exchange.Answers = append(exchange.Answers, answer)
		}
		conversation.Turns = append(conversation.Turns, exchange)
	}
	return output, fmt.Errorf("the model still called tools after %d rounds, which is the limit", maxToolRounds)
}

// ask gets one reply, turns what happens to the request into the stage's events, and counts the tokens.
func (c *chat) ask(ctx context.Context, t *turn, conversation llm.Conversation) (llm.Reply, error) {
	var note string
	if c.server.JoinsSystem() && len(conversation.System) > 1 {
		note = llm.JoinNote
	}
	ctx, cancel := t.run.limit(ctx, c.timeout, DefaultTimeout)
	defer cancel()
	reply, err := c.server.Chat(ctx, conversation, llm.Listener{
		Sent: func(body string) { t.emit(Event{Kind: Sent, Text: "POST " + c.server.URL(), Body: body, Note: note}) },
		Text: t.stream,
		Warn: func(why string) { t.tell(Warned, why) },
	})
	t.summary.Usage = t.summary.Plus(reply.Usage)
	t.cached = t.cached.Plus(reply.Cached)
	return reply, t.run.worded(cmp.Or(err, reply.Unfinished()))
}

// answer carries out a model's call of a tool, or of a handoff.
func (c *chat) answer(ctx context.Context, t *turn, call llm.Call, inputs map[string]string) (string, error) {
	arguments := objectIn(cmp.Or(call.Arguments, "{}"))
	if arguments == nil {
		return "", errors.New("the arguments are not a JSON object")
	}
	if tool, offered := c.tools[call.Name]; offered {
		return tool.call(ctx, t, arguments)
	}
	if call.Name != preview.HandoffTool {
		return "", fmt.Errorf("there is no tool named %q", call.Name)
	}
	name := template.Plain(arguments["skill"])
	links := t.stage.flow.plan.Handoffs(t.stage.number)
	i := slices.IndexFunc(links, func(l sip.Link) bool { return l.Target.Name == name })
	if i < 0 {
		return "", fmt.Errorf("no handoff to %q is declared", name)
	}
	text, err := preview.Skill(links[i].Target, preview.BodyForm, inputs)
	return text.String(), err
}
