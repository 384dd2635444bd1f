package serve

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/words"
	"skillbench/internal/format/template"
	"skillbench/internal/format/triggers"
	"skillbench/internal/front/httpx"
	"skillbench/internal/run/engine"
)

// openAPI describes the routes.
//
//go:embed openapi.json
var openAPI []byte

// call is a request whose body has been read.
type call struct {
	w http.ResponseWriter
	*http.Request
	body   []byte
	caller caller
	served *catalog
}

const webhookRoute = "POST /webhooks/{path...}"

var errNoToken = errors.New("this needs Authorization: Bearer TOKEN, or a webhook's signature")

func (s *Server) handlers() map[string]func(call) {
	return map[string]func(call){
		"GET /skills":              s.listSkills,
		"POST /skills/{name}/runs": s.startRun,
		"GET /runs/{id}":           s.showRun,
		"DELETE /runs/{id}":        s.showRun,
		"POST /events":             s.postEvent,
		"POST /messages":           s.postMessage,
		webhookRoute:               s.postWebhook,
		"GET /openapi.json":        func(c call) { httpx.Reply(c.w, http.StatusOK, json.RawMessage(openAPI)) },
	}
}

func (s *Server) routes() http.Handler {
	mux, methods := http.NewServeMux(), map[string][]string{}
	for route, handle := range s.handlers() {
		method, path, _ := strings.Cut(route, " ")
		methods[path] = append(methods[path], method)
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			caller, known := s.bearer(r)
			if !known && route != webhookRoute {
				httpx.Refuse(w, http.StatusUnauthorized, errNoToken)
				return
			}
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Minute)) // the standard server has deadlines
			body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
			if _, large := errors.AsType[*http.MaxBytesError](err); large {
				httpx.Refuse(w, http.StatusRequestEntityTooLarge, errors.New("the body is over the limit of 1 MiB"))
			} else if err != nil {
				httpx.Refuse(w, http.StatusBadRequest, err)
			} else {
				handle(call{w, r, body, caller, s.catalog.Load()})
			}
		})
	}
	// The mux's own refusals would be plain text.
	for path, allowed := range methods {
		slices.Sort(allowed)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			httpx.Refuse(w, http.StatusMethodNotAllowed, errors.New("this route takes "+words.Or(allowed)))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		httpx.Refuse(w, http.StatusNotFound, errors.New("there is no such route; GET /openapi.json describes them"))
	})
	return mux
}

func decode[T any](c call) (body T, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(c.body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil && !errors.Is(err, io.EOF) {
		httpx.Refuse(c.w, http.StatusBadRequest, fmt.Errorf("the body is not as /openapi.json describes it: %w", err))
		return body, false
	}
	return body, true
}

func statusOf(w http.ResponseWriter, err error) int {
	_, untrusted := errors.AsType[*engine.TrustError](err)
	_, badInputs := errors.AsType[engine.InputsError](err)
	switch {
	case errors.Is(err, errFull):
		w.Header().Set("Retry-After", "1")
		return http.StatusTooManyRequests
	case errors.Is(err, errStopping):
		return http.StatusServiceUnavailable
	case untrusted || errors.Is(err, errForbidden):
		return http.StatusForbidden
	case badInputs:
		return http.StatusBadRequest
	}
	return http.StatusUnprocessableEntity
}

func (s *Server) listSkills(c call) {
	type listed struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Triggers    []triggers.Trigger `json:"triggers"`
		Problem     string             `json:"problem,omitempty"`
	}
	var skills []listed
	for _, entry := range c.served.snapshot.Entries() {
		if skill := c.served.serving(entry.Skill); skill.VisibleTo(c.caller.Archetype) {
			skills = append(skills, listed{skill.Name, skill.Description, triggers.Of(skill), c.served.problems[skill.Path]})
		}
	}
	httpx.Reply(c.w, http.StatusOK, map[string][]listed{"skills": skills})
}

func (s *Server) startRun(c call) {
	name := c.PathValue("name")
	if !slices.ContainsFunc(c.served.triggers, func(t triggers.Trigger) bool { return t.Skill == name && t.Kind == triggers.API }) {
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
	why := cause{Signal: triggers.Signal{Kind: triggers.API}, caller: c.caller, input: body.Input, inputs: body.Inputs.Texts()}
	if id, err := s.start(c.served, name, why); err != nil {
		httpx.Refuse(c.w, statusOf(c.w, err), err)
	} else {
		c.w.Header().Set("Location", "/runs/"+id)
		httpx.Reply(c.w, http.StatusAccepted, firing{Skill: name, ID: id})
	}
}

// answerFired is 202 unless every skill that matched was refused.
func (s *Server) answerFired(c call, among []triggers.Trigger, signal triggers.Signal) {
	fired, status := s.fire(c.served, among, cause{Signal: signal, caller: c.caller}), http.StatusAccepted
	if len(fired) > 0 && !slices.ContainsFunc(fired, func(f firing) bool { return f.err == nil }) {
		status = statusOf(c.w, fired[0].err)
	}
	httpx.Reply(c.w, status, map[string][]firing{"runs": fired})
}

func (s *Server) postEvent(c call) {
	if body, ok := decode[struct {
		Name string
		Data template.Scope
	}](c); ok && body.Name == "" {
		httpx.Refuse(c.w, http.StatusBadRequest, errors.New("an event needs a name"))
	} else if ok {
		s.answerFired(c, c.served.triggers, triggers.Signal{Kind: triggers.Event, Text: body.Name, Data: body.Data})
	}
}

func (s *Server) postMessage(c call) {
	if body, ok := decode[struct{ Text string }](c); ok && body.Text == "" {
		httpx.Refuse(c.w, http.StatusBadRequest, errors.New("a message needs a text"))
	} else if ok {
		s.answerFired(c, c.served.triggers, triggers.Signal{Kind: triggers.Mention, Text: body.Text})
	}
}

// postWebhook needs the signature where a trigger names a key, and otherwise a token.
func (s *Server) postWebhook(c call) {
	var found bool
	var admitted []triggers.Trigger
	for _, t := range c.served.triggers {
		if t.Kind == triggers.Webhook && slices.Contains(t.On, c.URL.Path) {
			found = true
			if t.Key == "" && c.caller.secret != "" || t.Key != "" && s.signed(t, c.Request, c.body) {
				admitted = append(admitted, t)
			}
		}
	}
	if !found && c.caller.secret != "" {
		httpx.Refuse(c.w, http.StatusNotFound, errors.New("no webhook has this path"))
		return
	} else if admitted == nil {
		httpx.Refuse(c.w, http.StatusUnauthorized, errNoToken)
		return
	}
	signal := triggers.Signal{Kind: triggers.Webhook, Text: c.URL.Path}
	if json.Unmarshal(c.body, &signal.Data) != nil {
		signal.Data = template.Scope{"body": template.Guess(string(c.body))}
	}
	signal.Topic = strings.Trim(cmp.Or(c.Header.Get("X-GitHub-Event"), template.Plain(signal.Data["event"]))+"."+template.Plain(signal.Data["action"]), ".")
	s.answerFired(c, admitted, signal)
}
