package testkit

import (
	"net"
	"os/exec"
	"syscall"
	"testing"
)

// Ollama starts a real Ollama on loopback, and returns its URL. It serves one tiny model under each name of modelfiles,
// whose texts follow the line FROM. The model's words are random and never end, so it proves the protocols alone.
func Ollama(t testing.TB, modelfiles map[string]string) string {
	ollama, python, dir := Program(t, "ollama"), Program(t, "python3"), t.TempDir()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, free.Close())
	env := []string{"HOME=" + t.TempDir(), "OLLAMA_NO_CLOUD=1", "OLLAMA_HOST=" + free.Addr().String()}
	command := func(argv ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, env
		return cmd
	}
	writer := command(python, Fixture(t, "bin/tiny-gguf"), "tiny.gguf")
	writer.Env = nil // Python finds its packages through the user's variables.
	if out, err := writer.CombinedOutput(); err != nil {
		t.Fatalf("tiny-gguf: %v\n%s", err, out)
	}
	server := command(ollama, "serve")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) } // so that it ends its runner
	Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for name, text := range modelfiles {
		Write(t, dir, map[string]string{"Modelfile": "FROM ./tiny.gguf\n" + text})
		Eventually(t, func() string {
			if out, err := command(ollama, "create", name, "-f", "Modelfile").CombinedOutput(); err != nil {
				return string(out)
			}
			return ""
		})
	}
	return "http://" + free.Addr().String()
}
