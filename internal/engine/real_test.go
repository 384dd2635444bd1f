package engine_test

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skillbench/internal/engine"
	"skillbench/internal/llm"
	"skillbench/internal/testkit"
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

// The model's words are random and never end, so this proves the protocols alone.
func TestARealOllama(t *testing.T) {
	ollama, python, r := testkit.Program(t, "ollama"), testkit.Program(t, "python3"), newRig(t)
	r.must(nil, python, testkit.Fixture(t, "bin/tiny-gguf"), "tiny.gguf")
	r.file("Modelfile", "FROM ./tiny.gguf\nTEMPLATE \"\"\"{{ range .Messages }}{{ .Content }}\n{{ end }}\"\"\"\nPARAMETER num_predict 8\n")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	testkit.Must(t, free.Close())
	env := []string{"HOME=" + t.TempDir(), "OLLAMA_NO_CLOUD=1", "OLLAMA_HOST=" + free.Addr().String()}
	server := r.command(env, ollama, "serve")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it ends its runner
	testkit.Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	testkit.Eventually(t, func() string {
		if out, err := r.command(env, ollama, "create", "tiny", "-f", "Modelfile").CombinedOutput(); err != nil {
			return string(out)
		}
		return ""
	})
	maps.Copy(r.env, testkit.Env("http://"+free.Addr().String()))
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
