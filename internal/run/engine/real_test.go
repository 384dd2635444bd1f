package engine_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
)

func (r *rig) command(env []string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = r.dir, env
	return cmd
}

func (r *rig) must(env []string, argv ...string) {
	if out, err := r.command(env, argv...).CombinedOutput(); err != nil {
		r.Fatalf("%v: %v\n%s", argv, err, out)
	}
}

// realOllama serves a tiny model under the names tiny and first, and returns a rig that leads to it, and its URL.
func realOllama(t *testing.T) (*rig, string) {
	address := testkit.Ollama(t, map[string]string{
		"tiny":  "TEMPLATE \"\"\"{{ range .Messages }}{{ .Content }}\n{{ end }}\"\"\"\nPARAMETER num_predict 8\n",
		"first": "RENDERER qwen3-coder\n", // This renderer keeps only the first system message.
	})
	r := newRig(t)
	maps.Copy(r.env, testkit.Env(address))
	return r, address
}

// Ollama is asked for the prompt that it makes of each request, since the tiny model's window is too small for it.
func TestARealOllamaGetsEverySkillAsPreviewed(t *testing.T) {
	r, address := realOllama(t)
	order := engine.Order{Text: "/blog | /caveman", Input: "notes", Runtime: "ollama", Model: "first", DryRun: true}
	stages := r.previewOfRealSkills(order)
	requests := slices.DeleteFunc(r.run(order).Events, func(e engine.Event) bool { return e.Kind != engine.Sent })
	if len(requests) != 2 {
		t.Fatalf("the run has %d requests", len(requests))
	}
	for i, request := range requests {
		body := `{"_debug_render_only":true,` + request.Body[1:]
		response, err := http.Post(address+"/api/chat", "application/json", strings.NewReader(body))
		testkit.Must(t, err)
		var rendered struct {
			Error string
			Info  struct {
				Prompt string `json:"rendered_template"`
			} `json:"_debug_info"`
		}
		testkit.Must(t, json.NewDecoder(response.Body).Decode(&rendered))
		testkit.Must(t, response.Body.Close())
		for _, text := range []string{strings.Join(stages[i].System, "\n\n"), stages[i].User} {
			if !strings.Contains(rendered.Info.Prompt, text) {
				t.Errorf("the prompt of stage %d lacks %.80q: %.300v", i+1, text, rendered)
			}
		}
	}
}

func TestARealOllama(t *testing.T) {
	r, _ := realOllama(t)
	r.skill("a", "Say something.")
	for _, name := range llm.Names() {
		if result := r.ends(engine.Failed, engine.Order{Text: "/a", Runtime: name, Model: "tiny", MaxTokens: 8}, "cut off"); result.Output == "" || result.In < 20 || result.Out != 8 {
			t.Errorf("%s: %+v", name, result.Outcome)
		}
		r.ends(engine.Failed, engine.Order{Text: "/a", Runtime: name, Model: "absent"}, "404", "not found")
	}
	long := engine.Order{Text: "/a", Runtime: "ollama", Model: "tiny", MaxTokens: 8, Input: strings.Repeat("z", 4500)}
	r.ends(engine.Failed, long, "raise context")
	if result := r.settings("context: 8192").ends(engine.Failed, long, "cut off"); result.In < 4500 {
		t.Errorf("only %d tokens were read", result.In)
	}
}

func TestARealPodman(t *testing.T) {
	podman, busybox, r := testkit.Program(t, "podman"), testkit.Program(t, "busybox"), newRig(t)
	store := t.TempDir()
	// These suit a machine that is itself a container.
	r.file("storage.conf", "[storage]\ndriver='vfs'\ngraphroot='"+store+"/g'\nrunroot='"+store+"/r'\n")
	r.file("containers.conf", "[containers]\ndefault_ulimits=['nofile=1024:1024','nproc=1024:1024']\n[engine]\nruntime='runc'\ncgroup_manager='cgroupfs'\nevents_logger='none'\ntmp_dir='"+store+"/t'\n")
	t.Setenv("CONTAINERS_STORAGE_CONF", filepath.Join(r.dir, "storage.conf"))
	t.Setenv("CONTAINERS_CONF", filepath.Join(r.dir, "containers.conf"))
	t.Setenv("https_proxy", "leaked")
	r.must(nil, "sh", "-c", `mkdir -p image/bin && cp "$0" image/bin && for p in sh cat ls touch sleep; do ln -s busybox image/bin/$p; done && tar -C image -cf image.tar .`, busybox)
	r.must(os.Environ(), podman, "import", "image.tar", "localhost/tiny")
	inContainer := func(script string) string {
		return "runtime: {type: docker, docker: {image: localhost/tiny, command: '" + script + "'}}"
	}
	r.skill("a", "", inContainer(`cat; echo {{input}} $https_proxy; ls /sys/class/net; cat home/notes; touch made || touch /made || echo sealed`))
	r.gives(engine.Order{Text: "/a", Input: "; id"}, "{\"input\":\"; id\"}; id\nlo\nsealed")
	r.skill("a", "", inContainer("sleep 86399 & echo begun; wait")).cancelsAtOutput(engine.Order{Text: "/a"})
	r.skill("a", "", "runtime: {type: docker, image: --privileged}").ends(engine.Failed, engine.Order{Text: "/a"}, "not the name of an image")
}
