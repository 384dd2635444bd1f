package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/format/template"
	"skillbench/internal/format/toolset"
	"skillbench/internal/run/llm"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// chat is the runtime of a model, which may call tools.
type chat struct {
	name, model string
	client      *llm.Client
	// maxTokens is 0 unless the user or a skill has capped the reply.
	maxTokens int
	timeout   *model.Value
	tools     map[toolset.Mention]tool
}

func (c *chat) names() (runtime, model string) { return c.name, c.model }

func (p *preparation) chat(st *stage, lead *member, name, modelName string) runtime {
	_, fields := runtimeOf(lead.skill)
	c := &chat{name: name, model: cmp.Or(modelName, "MODEL"), timeout: frontmatter.Option(fields, "timeout")}
	var err error
	if c.client, err = p.client(name); err != nil {
		p.refuse(lead.skill, err)
		return nil
	}
	p.lacks(lead.skill, c.client.Ready())
	if modelName == "" && p.order.OnScreen {
		p.lacks(lead.skill, fmt.Errorf("the runtime %s needs a model; choose one, or put model: in %s", name, p.settings.Path))
	} else if modelName == "" {
		p.lacks(lead.skill, fmt.Errorf("the runtime %s needs a model; add --model, or put model: in %s", name, p.settings.Path))
	}
	if frontmatter.Option(fields, "endpoint", "url", "host", "base_url", "baseUrl", "api_key", "apiKey") != nil {
		p.warn("%s: its runtime's endpoint and key are ignored, since only your own variables choose them", lead.skill.Name)
	}
	own, _ := strconv.Atoi(frontmatter.Option(fields, "max_tokens", "maxTokens").String()) // none, or no number, is 0
	for _, m := range st.members {
		if own <= 0 {
			own, _ = strconv.Atoi(m.skill.IR().Get("output_contract", "max_tokens").String())
		}
	}
	c.tools = p.modelTools(st)
	c.maxTokens = cmp.Or(p.order.MaxTokens, max(0, own), int(p.settings.MaxTokens))
	return c
}

func (p *preparation) client(name string) (*llm.Client, error) {
	if p.clients == nil {
		p.clients = map[string]*llm.Client{}
	}
	var err error
	if p.clients[name] == nil {
		p.clients[name], err = llm.New(name, p.getenv)
	}
	return p.clients[name], err
}

func (c *chat) run(ctx context.Context, t *turn, f *flow, index int, options preview.Options) (string, error) {
	options.Records = t.queryHub(ctx, f.stages[index])
	request, err := preview.StageRequest(f.plan, index+1, options)
	if err != nil {
		return "", err
	}
	tools := t.toolsByName(c.tools, f, index)
	conversation := llm.Conversation{Model: c.model, Request: request, MaxTokens: c.maxTokens, Context: int(t.settings.Context)}
	listener := c.listener(t, request)
	if t.order.DryRun {
		listener.Sent(string(c.client.Body(conversation)))
		return "", nil
	}
	var output string
	for range maxToolRounds {
		limited, cancel := t.limit(ctx, c.timeout, DefaultTimeout)
		reply, err := c.client.Chat(limited, conversation, listener)
		cancel()
		t.summary.Usage = t.summary.Plus(reply.Usage)
		t.cached = t.cached.Plus(reply.Cached)
		output += reply.Text
		if err = cmp.Or(err, reply.Unfinished()); err != nil || len(reply.Calls) == 0 && !reply.Paused() {
			if strings.TrimSpace(output) == "" {
				return "", cmp.Or(err, fmt.Errorf("the model %s gave an empty reply; run it again, or try another model", c.model))
			}
			return output, err
		}
		exchange := llm.Turn{Reply: reply}
		for _, call := range reply.Calls {
			output = "" // what a model says before a call is not its answer
			t.tell(Acted, fmt.Sprintf("tool %s %.200s", call.Name, call.Arguments))
			text, err := t.answer(ctx, call, tools, f.plan.Handoffs(index+1), options.Inputs)
			if err != nil {
				text = "Error: " + err.Error()
				t.tell(Warned, fmt.Sprintf("the tool %s failed: %v", call.Name, err))
			}
			exchange.Answers = append(exchange.Answers, llm.Answer{Call: call, Text: t.secrets.hide(text), Failed: err != nil})
		}
		conversation.Turns = append(conversation.Turns, exchange)
	}
	return output, fmt.Errorf("the model still called tools after %d rounds, which is the limit", maxToolRounds)
}

// listener turns what happens to a request into the stage's events.
func (c *chat) listener(t *turn, request preview.Request) llm.Listener {
	var note string
	if c.client.JoinsSystem() && len(request.System) > 1 {
		note = llm.JoinNote
	}
	return llm.Listener{
		Sent: func(body string) {
			t.emit(Event{Kind: Sent, Stage: t.number, Text: "POST " + c.client.URL(), Body: body, Note: note})
		},
		Text:  t.stream,
		Retry: func(why string) { t.tell(Warned, why) },
	}
}

// answer carries out a model's call of a tool, or of a handoff.
func (t *turn) answer(ctx context.Context, call llm.Call, tools map[string]tool, links []sip.Link, inputs map[string]string) (string, error) {
	arguments := objectIn(cmp.Or(call.Arguments, "{}"))
	if arguments == nil {
		return "", errors.New("the arguments are not a JSON object")
	}
	if tool, offered := tools[call.Name]; offered {
		return tool.call(ctx, t, arguments)
	}
	if call.Name != preview.HandoffTool {
		return "", fmt.Errorf("there is no tool named %q", call.Name)
	}
	name := template.Plain(arguments["skill"])
	i := slices.IndexFunc(links, func(l sip.Link) bool { return l.Target.Name == name })
	if i < 0 {
		return "", fmt.Errorf("no handoff to %q is declared", name)
	}
	text, err := preview.Skill(links[i].Target, preview.BodyForm, inputs)
	return text.String(), err
}
