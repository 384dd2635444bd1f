package engine_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/sandbox"
	"skillbench/layers"
)

func TestMain(m *testing.M) {
	sandbox.Bridge()
	m.Run()
}

type said = testkit.Said

// rig is a workspace with a HOME inside it, and variables of its own.
type rig struct {
	*testing.T
	dir    string
	env    map[string]string
	ctx    context.Context
	listen func(engine.Event)
}

func newRig(t *testing.T) *rig {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "home/notes": "private", "data.txt": "one\nneedle two\n", ".env": "needle"})
	return &rig{T: t, dir: dir, ctx: t.Context(), env: map[string]string{"HOME": filepath.Join(dir, "home"), "PATH": os.Getenv("PATH")}}
}

func (r *rig) file(path, text string) *rig {
	testkit.Write(r, r.dir, map[string]string{path: text})
	return r
}

func (r *rig) skill(name, body string, keys ...string) *rig {
	return r.file("skillbench.skills/"+name+"/SKILL.md", testkit.Skill(name, body, keys...))
}

func (r *rig) settings(text string) *rig {
	return r.file("home/.config/skillbench/settings.yaml", text)
}

func (r *rig) model(script ...said) *testkit.Model {
	m := testkit.NewModel(r, script...)
	maps.Copy(r.env, testkit.Env(m.URL))
	r.settings("runtime: ollama\nmodel: m")
	return m
}

func (r *rig) snapshot() *layers.Snapshot {
	s, err := layers.Load(layers.Options{Dir: r.dir, Home: r.env["HOME"]})
	testkit.Must(r, err)
	return s
}

// run returns a refusal as a result with no status.
func (r *rig) run(order engine.Order) engine.Result {
	run, err := engine.Prepare(r.snapshot(), order, func(name string) string { return r.env[name] })
	if err != nil {
		return engine.Result{Outcome: engine.Outcome{Error: err.Error()}}
	}
	return run.Execute(r.ctx, r.listen)
}

func (r *rig) gives(order engine.Order, want string) engine.Result {
	r.Helper()
	result := r.run(order)
	if result.Status != engine.Succeeded || result.Output != want {
		r.Errorf("%s gave %q (%s %s), want %q", order.Text, result.Output, result.Status, result.Error, want)
	}
	return result
}

func (r *rig) ends(status engine.Status, order engine.Order, words ...string) engine.Result {
	r.Helper()
	result := r.run(order)
	if result.Status != status {
		r.Errorf("%s ended as %q (%s %s), want %q", order.Text, result.Status, result.Output, result.Error, status)
	}
	r.has(result.Error, words...)
	return result
}

const refused engine.Status = ""

func (r *rig) has(text string, words ...string) {
	r.Helper()
	for _, word := range words {
		if absent, negated := strings.CutPrefix(word, "!"); strings.Contains(text, absent) == negated {
			r.Errorf("want %q in %.2000s", word, text)
		}
	}
}

func (r *rig) state(pattern string) (all string) {
	files, _ := filepath.Glob(filepath.Join(r.dir, "home/.local/state/skillbench", pattern))
	for _, file := range files {
		all += testkit.Read(r, file)
	}
	return all
}

// site answers "ok", or redirects to its query's "to". It returns its URL, and what it has been asked.
func (r *rig) site() (string, func() string) {
	var mutex sync.Mutex
	var log string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		body, _ := io.ReadAll(q.Body)
		mutex.Lock()
		defer mutex.Unlock()
		log += strings.Join([]string{q.Method, q.RequestURI, q.Header.Get("X-Key"), string(body)}, " ") + "\n"
		if to := q.URL.Query().Get("to"); to != "" {
			http.Redirect(w, q, to, http.StatusFound)
		} else {
			_, _ = io.WriteString(w, "ok")
		}
	}))
	r.Cleanup(server.Close)
	return server.URL, func() string { mutex.Lock(); defer mutex.Unlock(); return log }
}

func events(result engine.Result) (all string) {
	for _, e := range result.Events {
		all += e.Text + " " + e.Body + "\n"
	}
	return all
}
