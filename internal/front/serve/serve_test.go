package serve

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"skillbench/internal/app/session"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/front/httpx"
	"skillbench/internal/run/dispatch"
	"skillbench/internal/run/engine"
	"skillbench/layers"
)

type rig struct {
	*testing.T
	dir, url string
	client   *http.Client
	stop     func()
}

func skill(name string, keys ...string) map[string]string {
	return map[string]string{"skills/" + name + "/SKILL.md": testkit.Skill(name, "", keys...)}
}

func says(text string) string { return `actions: [{type: message, template: "` + text + `"}]` }

func newRig(t *testing.T, options dispatch.Options, files ...map[string]string) *rig {
	r := rigOf(t, files...)
	r.start(options)
	return r
}

// rigOf returns a rig that does not serve yet.
func rigOf(t *testing.T, files ...map[string]string) *rig {
	const settings = "keys: {hook: {env: HOOK}}\ntokens: [{env: CLERK, archetype: clerk, groups: [night]}]"
	r := &rig{T: t, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 50}}}
	r.dir = testkit.Dir(t, map[string]string{
		".git/HEAD": "", "skills/.keep": "", "home/.config/skillbench/settings.yaml": settings,
	})
	for _, more := range files {
		testkit.Write(t, r.dir, more)
	}
	return r
}

// start serves the rig's folder on loopback. It may be called again after stop.
func (r *rig) start(options dispatch.Options) {
	listener, err := httpx.Listen("0")
	testkit.Must(r, err)
	r.url = "http://" + listener.Addr().String()
	env := testkit.Env(testkit.NewModel(r.T, testkit.Said{Text: "begun", Hang: true}).URL)
	r.follow(options, env, 0, func(ctx context.Context, server *dispatch.Dispatcher) {
		_ = Serve(ctx, listener, server, []string{"MyBox"})
	})
}

// startInMemory serves without sockets or file events, so that a synctest bubble can move the clock.
func (r *rig) startInMemory() {
	r.url = "http://localhost"
	server := r.follow(dispatch.Options{}, map[string]string{}, 10*time.Millisecond,
		func(ctx context.Context, server *dispatch.Dispatcher) {
			defer server.Start(ctx)()
			<-ctx.Done()
		})
	r.client.Transport = inMemory{handler: newMux(server)}
}

type inMemory struct{ handler http.Handler }

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.handler.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

// follow makes a dispatcher that follows the rig's folder, and runs serve with it until the rig stops.
func (r *rig) follow(
	options dispatch.Options, env map[string]string, poll time.Duration,
	serve func(context.Context, *dispatch.Dispatcher),
) *dispatch.Dispatcher {
	env["HOME"] = filepath.Join(r.dir, "home")
	env[dispatch.TokenVariable], env["CLERK"], env["HOOK"] = "the-token", "clerks-token", "hooks-key"
	options.Getenv = func(name string) string { return env[name] }
	options.Logger = slog.New(slog.DiscardHandler)
	files := layers.Options{Dir: r.dir, Home: env["HOME"]}
	session := session.New(session.Options{Layers: files, Poll: poll, Settle: true})
	s, err := session.Load()
	testkit.Must(r, err)
	server, err := dispatch.New(s, options)
	testkit.Must(r, err)
	ctx, cancel := context.WithCancel(r.Context())
	var running sync.WaitGroup
	running.Go(func() { serve(ctx, server) })
	running.Go(func() {
		for update := range session.Watch(ctx) {
			server.Update(update.Snapshot)
		}
	})
	r.stop = func() {
		r.client.CloseIdleConnections()
		cancel()
		running.Wait()
	}
	r.Cleanup(r.stop)
	return server
}

// ask returns the status and the body, as one text.
func (r *rig) ask(route, body string, headers ...string) string {
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequest(method, r.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer the-token")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(data))
}

func (r *rig) want(status int, route, body string, headers ...string) (id string) {
	r.Helper()
	got := r.ask(route, body, headers...)
	if !strings.HasPrefix(got, fmt.Sprint(status, " ")) {
		r.Errorf("%s %v gave %.300s, want %d", route, headers, got, status)
	}
	return idIn(got)
}

func idIn(reply string) string {
	_, rest, _ := strings.Cut(reply, `"id":"`)
	id, _, _ := strings.Cut(rest, `"`)
	return id
}

func (r *rig) until(want string, get func() string) {
	r.Helper()
	testkit.Eventually(r, func() string {
		if got := get(); !strings.Contains(got, want) {
			return fmt.Sprintf("%q is not in %.2000s", want, got)
		}
		return ""
	})
}

func (r *rig) shows(route, want string) {
	r.Helper()
	r.until(want, func() string { return r.ask(route, "") })
}

func (r *rig) state(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.dir, "home/.local/state/skillbench", path))
	return string(data)
}

func (r *rig) outbox() string { return r.state("outbox/outbox.jsonl") }

func TestANameWithASpaceRunsThatSkill(t *testing.T) {
	r := newRig(t, dispatch.Options{}, skill("invoice", says("the wrong one")), skill("invoice helper", "triggers: [{type: api}]", says("the right one")))
	r.shows("GET /runs/"+r.want(202, "POST /skills/invoice%20helper/runs", ""), `"output":"the right one"`)
}

func TestEveryRefusalIsJSON(t *testing.T) {
	r := newRig(t, dispatch.Options{})
	for route, status := range map[string]int{"GET /nope": 404, "PUT /runs/1": 405, "GET /events": 405, "POST /messages": 400, "POST /events": 400} {
		if got := r.ask(route, "{}", "Host", "mybox"); !strings.HasPrefix(got, fmt.Sprint(status, ` {"error":"`)) {
			t.Errorf("%s gave %s", route, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	const api = "triggers: [{type: api}]"
	r := newRig(t, dispatch.Options{}, skill("a", api, "inputs: [{name: n, type: number}]", says("n is {{n}}")), skill("closed", says("x")), skill("bold", api, "security: {sandbox: standard}", says("x")),
		skill("desk", api, "ir: {archetypes: [clerk]}", says("x")), skill("via", api, "actions: [{type: compose, skills: [desk]}]"),
		skill("mfa", api, "ir: {rbac: {require_mfa_in_session: true}}", says("x")), skill("day", api, "ir: {rbac: {blocklist_groups: [night]}}", says("x")))
	const route = "POST /skills/a/runs"
	id := r.want(202, route, `{"inputs":{"n":2}}`)
	r.shows("GET /runs/"+id, `"status":"succeeded","output":"n is 2"`)
	r.want(404, "GET /runs/"+id, "", "Authorization", "Bearer clerks-token")
	r.want(401, route, "", "Authorization", "Bearer ")
	r.want(403, route, "", "Host", "evil.example")
	r.want(403, route, "", "Origin", "http://evil.example")
	r.want(403, route, "", "Origin", "null")
	r.want(400, route, `{"inputs":{"n":"x"}}`)
	r.want(400, route, `{"trust":"privileged"}`)
	r.want(413, route, strings.Repeat(" ", maxBody+1))
	r.want(404, "POST /skills/closed/runs", "")
	for name, asClerk := range map[string]int{"bold": 403, "desk": 202, "via": 202, "mfa": 403, "day": 403} {
		r.want(403, "POST /skills/"+name+"/runs", "")
		r.want(asClerk, "POST /skills/"+name+"/runs", "", "Authorization", "Bearer clerks-token")
	}
}

func TestWebhooksEventsAndMentions(t *testing.T) {
	r := newRig(t, dispatch.Options{}, skill("hook", "triggers: [{type: webhook, secret: hook, event: pr.opened}]", "actions: [{type: summon, template: go, steps: [{kind: review, code: '{{title}}'}, {kind: other}]}]"),
		skill("own-key", "triggers: [{type: webhook, secret: hooks-key}]", says("x")),
		skill("review", "triggers: [{type: event, event: coc.step.assign, filter: {kind: review}}]", "inputs: [{name: code, required: true}]", says("@ping saw {{code}}")),
		skill("ping", "triggers: [{type: mention, pattern: '@ping'}]", says("@pong @ping")), skill("pong", "triggers: [{type: mention, config: {pattern: '@pong'}}]", says("@ping")))
	const body = `{"event":"pr","action":"opened","title":"T"}`
	mac := hmac.New(sha256.New, []byte("hooks-key"))
	mac.Write([]byte(body))
	signed := []string{"Authorization", "", "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil))}
	r.want(401, "POST /webhooks/hook", body)
	r.want(401, "POST /webhooks/hook", body+" ", signed...)
	r.want(401, "POST /webhooks/own-key", body, signed...)
	if r.want(202, "POST /messages", `{"text":"@pingu"}`)+r.want(202, "POST /events", `{"name":"coc.step.assign"}`) != "" {
		t.Error("something fired")
	}
	r.want(202, "POST /webhooks/hook", body, signed...)
	r.until(fmt.Sprint(dispatch.MaxDepth), func() string { return fmt.Sprint(strings.Count(r.outbox(), "\n")) })
	r.stop()
	if strings.Count(r.outbox(), "\n") != dispatch.MaxDepth || !strings.Contains(r.outbox(), "saw T") {
		t.Error(r.outbox())
	}
}

func TestReloadKeepsTheLastGoodVersion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := rigOf(t)
		r.startInMemory()
		for text, listed := range map[string]string{"---\nname: [\n": "line", testkit.Skill("a", "", "triggers: [{type: cron, cron: never}]"): "the schedule"} {
			testkit.Write(t, r.dir, skill("a", "triggers: [{type: api}]", says("good")))
			r.shows("GET /skills", `"on":["/skills/a/runs"]}]}`)
			testkit.Write(t, r.dir, map[string]string{"skills/a/SKILL.md": text})
			r.shows("GET /skills", listed)
			r.shows("GET /runs/"+r.want(202, "POST /skills/a/runs", ""), `"output":"good"`)
		}
		testkit.Must(t, os.RemoveAll(filepath.Join(r.dir, "skills/a")))
		r.shows("POST /skills/a/runs", "404")
	})
}

func TestQueueCancelAndStop(t *testing.T) {
	r := newRig(t, dispatch.Options{Queue: 1, Order: engine.Order{Runtime: "ollama", Model: "m"}}, map[string]string{"skills/a/SKILL.md": testkit.Skill("a", "Never ends.", "triggers: [{type: api}]")})
	var ids []string
	for i := range dispatch.Workers + 1 {
		ids = append(ids, r.want(202, "POST /skills/a/runs", ""))
		if i < dispatch.Workers {
			r.shows("GET /runs/"+ids[i], "running")
		} else {
			r.shows("GET /runs/"+ids[i], "queued")
		}
	}
	r.want(429, "POST /skills/a/runs", "")
	r.want(200, "DELETE /runs/"+ids[0], "")
	r.shows("GET /runs/"+ids[0], "cancelled")
	r.stop()
	for _, id := range ids {
		if record := r.state("runs/" + id + ".jsonl"); !strings.Contains(record, `"ended"`) || !strings.Contains(record, "cancelled") {
			t.Errorf("%s has the record %s", id, record)
		}
	}
}

func TestEveryRouteIsDescribed(t *testing.T) {
	var description struct {
		Paths map[string]map[string]json.RawMessage
	}
	testkit.Must(t, json.Unmarshal(openAPI, &description))
	routes := maps.Clone(routes)
	for path, methods := range description.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + strings.Replace(path, "{path}", "{path...}", 1)
			if routes[route] == nil {
				t.Errorf("%s is not served", route)
			}
			delete(routes, route)
		}
	}
	for route := range routes {
		t.Errorf("%s is not described", route)
	}
}

func TestLoadWhileFilesAreRewritten(t *testing.T) {
	const clients, each = 50, 100
	version := func(n int) map[string]string {
		return skill("a", fmt.Sprintf("triggers: [{type: api}, {type: webhook, path: v%d}]\ninputs: [{name: v, default: %[1]d}]", n), says(fmt.Sprintf("{{v}}=%d", n)))
	}
	r := newRig(t, dispatch.Options{Queue: clients * each}, version(0))
	held := func() (goroutines, descriptors int) {
		open, _ := os.ReadDir("/dev/fd")
		return runtime.NumGoroutine(), len(open)
	}
	r.shows("GET /skills", `"a"`)
	goroutines, descriptors := held()
	var asking sync.WaitGroup
	ids := make([]string, clients*each)
	for c := range clients {
		asking.Go(func() {
			for i := range each {
				ids[c*each+i] = r.want(202, "POST /skills/a/runs", "")
				if c == 0 && i%4 == 0 {
					testkit.Write(t, r.dir, version(i+1))
					r.shows("GET /skills", fmt.Sprintf(`"/webhooks/v%d"`, i+1))
				}
			}
		})
	}
	asking.Wait()
	for _, id := range ids {
		r.until(`"ended"`, func() string { return r.state("runs/" + id + ".jsonl") })
		if record := r.state("runs/" + id + ".jsonl"); strings.Count(record, "\n") != 3 || strings.Count(record, `"success":true`) != 2 {
			t.Fatalf("%s has the record %s", id, record)
		}
	}
	runs, versions := map[string]int{}, map[string]bool{}
	for line := range strings.Lines(r.outbox()) {
		var entry engine.Entry
		testkit.Must(t, json.Unmarshal([]byte(line), &entry))
		if a, b, _ := strings.Cut(entry.Text, "="); a != b {
			t.Fatalf("a run mixed two versions: %s", line)
		}
		runs[entry.Run]++
		versions[entry.Text] = true
	}
	if slices.ContainsFunc(ids, func(id string) bool { return runs[id] != 1 }) || len(versions) < 2 {
		t.Errorf("%d runs of %d versions are in the outbox", len(runs), len(versions))
	}
	r.client.CloseIdleConnections()
	testkit.Eventually(t, func() string {
		if g, d := held(); g > goroutines || d > descriptors {
			return fmt.Sprintf("%d goroutines and %d descriptors, from %d and %d", g, d, goroutines, descriptors)
		}
		return ""
	})
}
