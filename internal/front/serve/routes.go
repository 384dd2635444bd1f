package serve

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"skillbench/internal/format/template"
	"skillbench/internal/format/triggers"
	"skillbench/internal/front/httpx"
	"skillbench/internal/run/dispatch"
)

// openAPI describes the routes.
//
//go:embed openapi.json
var openAPI []byte

const webhookRoute = "POST /webhooks/{path...}"

var routes = map[string]func(call){
	"GET /skills":              call.listSkills,
	"POST /skills/{name}/runs": call.startRun,
	"GET /runs/{id}":           call.showRun,
	"DELETE /runs/{id}":        call.cancelRun,
	"POST /events":             call.postEvent,
	"POST /messages":           call.postMessage,
	webhookRoute:               call.postWebhook,
	"GET /openapi.json":        call.describe,
}

// firing is a dispatch.Firing as it is sent.
type firing struct {
	Skill string `json:"skill"`
	ID    string `json:"id,omitempty"`
	Error string `json:"error,omitempty"`
}

func (c call) describe() { httpx.Reply(c.w, http.StatusOK, json.RawMessage(openAPI)) }

func (c call) listSkills() {
	httpx.Reply(c.w, http.StatusOK, map[string][]dispatch.Listed{"skills": c.dispatcher.Skills(c.caller)})
}

func (c call) startRun() {
	name := c.request.PathValue("name")
	if !c.dispatcher.HasAPI(name) {
		httpx.Refuse(c.w, http.StatusNotFound, fmt.Errorf("no skill named %q has an api trigger", name))
		return
	}
	body, ok := decode[struct {
		Input  string
		Inputs template.Scope
	}](c)
	if !ok {
		return
	}
	id, err := c.dispatcher.Call(c.caller, name, body.Input, body.Inputs.Texts())
	if err != nil {
		httpx.Refuse(c.w, statusOf(c.w, err), err)
		return
	}
	c.w.Header().Set("Location", "/runs/"+id)
	httpx.Reply(c.w, http.StatusAccepted, firing{Skill: name, ID: id})
}

func (c call) showRun()   { c.answerRun(c.dispatcher.Show(c.caller, c.request.PathValue("id"))) }
func (c call) cancelRun() { c.answerRun(c.dispatcher.Cancel(c.caller, c.request.PathValue("id"))) }

func (c call) answerRun(report dispatch.Report, err error) {
	switch {
	case errors.Is(err, dispatch.ErrNoRun):
		httpx.Refuse(c.w, http.StatusNotFound, err)
	case err != nil:
		httpx.Refuse(c.w, http.StatusInternalServerError, err)
	default:
		httpx.Reply(c.w, http.StatusOK, report)
	}
}

func (c call) postEvent() {
	body, ok := decode[struct {
		Name string
		Data template.Scope
	}](c)
	if !ok {
		return
	}
	if body.Name == "" {
		httpx.Refuse(c.w, http.StatusBadRequest, errors.New("an event needs a name"))
		return
	}
	c.answerFired(c.dispatcher.Post(c.caller, triggers.Signal{Kind: triggers.Event, Text: body.Name, Data: body.Data}))
}

func (c call) postMessage() {
	body, ok := decode[struct{ Text string }](c)
	if !ok {
		return
	}
	if body.Text == "" {
		httpx.Refuse(c.w, http.StatusBadRequest, errors.New("a message needs a text"))
		return
	}
	c.answerFired(c.dispatcher.Post(c.caller, triggers.Signal{Kind: triggers.Mention, Text: body.Text}))
}

func (c call) postWebhook() {
	header := c.request.Header
	signature := cmp.Or(header.Get("X-Hub-Signature-256"), header.Get("X-Signature-256"))
	fired, err := c.dispatcher.Deliver(c.caller, dispatch.Webhook{
		Path:      c.request.URL.Path,
		Body:      c.body,
		Signature: strings.TrimPrefix(signature, "sha256="),
		Event:     header.Get("X-GitHub-Event"),
	})
	switch {
	case errors.Is(err, dispatch.ErrNoWebhook):
		httpx.Refuse(c.w, http.StatusNotFound, err)
	case err != nil:
		httpx.Refuse(c.w, http.StatusUnauthorized, errNoToken)
	default:
		c.answerFired(fired)
	}
}

// answerFired answers 202 unless every skill that matched was refused.
func (c call) answerFired(fired []dispatch.Firing) {
	status := http.StatusAccepted
	if len(fired) > 0 && !slices.ContainsFunc(fired, func(f dispatch.Firing) bool { return f.Err == nil }) {
		status = statusOf(c.w, fired[0].Err)
	}
	var runs []firing
	for _, f := range fired {
		run := firing{Skill: f.Skill, ID: f.ID}
		if f.Err != nil {
			run.Error = f.Err.Error()
		}
		runs = append(runs, run)
	}
	httpx.Reply(c.w, status, map[string][]firing{"runs": runs})
}
