package testkit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Said is a scripted reply: a text, or a call of a tool.
type Said struct {
	Text, Tool, Arguments string
	// CutOff ends the reply at the token limit, and Broken with an error in mid-stream.
	CutOff, Broken bool
	// Stop, if set, is why the reply ends. Refusal is what an OpenAI model says when it declines.
	Stop, Refusal string
	// Status, if set, refuses the request with Text.
	Status int
	// Hang keeps the stream open after Text, until the client leaves.
	Hang bool
}

// Model is a loopback server that speaks all three model protocols.
type Model struct {
	URL    string
	mutex  sync.Mutex
	bodies []string
}

// NewModel answers with each of script in turn, and then with the last again.
func NewModel(t testing.TB, script ...Said) *Model {
	return NewModelThat(t, func(number int, _ string) Said { return script[min(number, len(script)-1)] })
}

// NewModelThat answers each request by its number, from 0, and its body. Answer is called for one at a time.
func NewModelThat(t testing.TB, answer func(number int, body string) Said) *Model {
	m := &Model{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mutex.Lock()
		said := answer(len(m.bodies), string(body))
		m.bodies = append(m.bodies, string(body))
		m.mutex.Unlock()
		if said.Status != 0 {
			w.Header().Set("Retry-After-Ms", "1")
			http.Error(w, `{"error":{"message":`+quote(said.Text)+`}}`, said.Status)
			return
		}
		text, end := streams[r.URL.Path](said)
		if said.Broken {
			end = []string{`{"error":"out of memory"}`}
		}
		for i, event := range slices.Concat(text, end) {
			if i == len(text) && said.Hang {
				<-r.Context().Done()
				return
			}
			if r.URL.Path != "/api/chat" {
				event = "event: x\ndata: " + event + "\n"
			}
			_, _ = io.WriteString(w, event+"\n")
			_ = http.NewResponseController(w).Flush()
		}
	}))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Bodies returns the requests so far.
func (m *Model) Bodies() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.bodies)
}

// Env returns the variables that lead each runtime to a server.
func Env(url string) map[string]string {
	return map[string]string{"OLLAMA_HOST": url, "ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": url + "/v1"}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// halves puts each half of a text into an event, since a client must join them.
func halves(text, event string) []string {
	middle := len(text) / 2
	return []string{
		strings.Replace(event, "TEXT", quote(text[:middle]), 1),
		strings.Replace(event, "TEXT", quote(text[middle:]), 1),
	}
}

// streams holds, by the path of each protocol, the events that carry a reply and those that end it.
var streams = map[string]func(Said) (text, end []string){
	"/api/chat":            ollamaStream,
	"/v1/chat/completions": openAIStream,
	"/v1/messages":         anthropicStream,
}

func ollamaStream(s Said) (text, end []string) {
	text = halves(s.Text, `{"message":{"content":TEXT}}`)
	if s.Tool != "" {
		const call = `{"message":{"tool_calls":[{"function":{"name":%q,"arguments":%s}}]}}`
		text = append(text, fmt.Sprintf(call, s.Tool, s.Arguments))
	}
	reason := s.ending("stop", "length")
	return text, []string{`{"done":true,"prompt_eval_count":10,"eval_count":3,"done_reason":"` + reason + `"}`}
}

func openAIStream(s Said) (text, end []string) {
	text = halves(s.Text, `{"choices":[{"delta":{"content":TEXT}}]}`)
	if s.Refusal != "" {
		text = halves(s.Refusal, `{"choices":[{"delta":{"content":null,"refusal":TEXT}}]}`)
	}
	if s.Tool != "" {
		const call = `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":%q}}]}}]}`
		const arguments = `{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":TEXT}}]}}]}`
		text = append(text, fmt.Sprintf(call, s.Tool))
		text = append(text, halves(s.Arguments, arguments)...)
	}
	return text, []string{
		`{"choices":[{"finish_reason":"` + s.ending("stop", "length") + `"}]}`,
		`{"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":3}}`,
		"[DONE]",
	}
}

func anthropicStream(s Said) (text, end []string) {
	text = []string{
		`{"type":"message_start","message":{"usage":{"input_tokens":4,"cache_read_input_tokens":6}}}`,
		`{"type":"ping"}`,
		`{"index":0,"content_block":{"type":"thinking","thinking":"hm"}}`,
		`{"index":0,"delta":{"signature":"signed"}}`,
		`{"index":1,"content_block":{"type":"text","text":""}}`,
	}
	text = append(text, halves(s.Text, `{"index":1,"delta":{"text":TEXT}}`)...)
	if s.Tool != "" {
		const call = `{"index":2,"content_block":{"type":"tool_use","id":"c1","name":%q,"input":{}}}`
		text = append(text, fmt.Sprintf(call, s.Tool))
		text = append(text, halves(s.Arguments, `{"index":2,"delta":{"partial_json":TEXT}}`)...)
	}
	return text, []string{
		`{"usage":{"output_tokens":3},"delta":{"stop_reason":"` + s.ending("end_turn", "max_tokens") + `"}}`,
		`{"type":"message_stop"}`,
	}
}

// ending picks a protocol's word for why the reply stops.
func (s Said) ending(whole, cutOff string) string {
	if s.CutOff {
		return cutOff
	}
	return cmp.Or(s.Stop, whole)
}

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
