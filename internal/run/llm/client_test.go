package llm_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/llm"
	"skillbench/preview"
)

// answer is what the server says to one request: a refusal if it has a status, and otherwise a stream.
type answer struct {
	status     int
	retryAfter string
	body       string
}

func stream(events ...string) answer {
	return answer{body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func refuse(status int, message string) answer {
	return answer{status: status, body: fmt.Sprintf(`{"error":{"message":%q}}`, message)}
}

var (
	ends = map[string]string{"ollama": `{"done":true}`, "openai": "[DONE]", "claude": `{"type":"message_stop"}`}
	// withTool is a conversation in which the model may call a tool.
	withTool = llm.Conversation{Model: "m", Request: preview.Request{Tools: []preview.Tool{{Name: "t", InputSchema: []byte("{}")}}}}
	deaf     = llm.Listener{Sent: func(string) {}, Text: func(string) {}, Warn: func(string) {}}
)

type server struct {
	client *llm.Client

	mutex  sync.Mutex
	bodies []string
	header http.Header
}

// serve gives each answer in turn, and then the last again.
func serve(t testing.TB, name string, answers ...answer) *server {
	s := &server{}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mutex.Lock()
		next := answers[min(len(s.bodies), len(answers)-1)]
		s.bodies, s.header = append(s.bodies, string(body)), r.Header
		s.mutex.Unlock()
		if next.status != 0 {
			w.Header().Set("Retry-After", next.retryAfter)
			w.WriteHeader(next.status)
		}
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(web.Close)
	env := testkit.Env(web.URL)
	env["OLLAMA_API_KEY"] = " key-of-ollama\n"
	var err error
	s.client, err = llm.New(name, func(variable string) string { return env[variable] })
	testkit.Must(t, err)
	return s
}

func (s *server) chat(t testing.TB, conversation llm.Conversation) llm.Reply {
	t.Helper()
	reply, err := s.client.Chat(t.Context(), conversation, deaf)
	testkit.Must(t, err)
	return reply
}

func TestTheNextRoundCarriesTheReasoning(t *testing.T) {
	const signature = `"extra_content":{"google":{"thought_signature":"S"}}`
	for name, test := range map[string]struct {
		runtime string
		events  []string
		want    string
	}{
		"Ollama": {"ollama", []string{`{"message":{"thinking":"a"}}`, `{"message":{"thinking":"b"}}`}, `"thinking":"ab"`},
		"reasoning_content": {"openai", []string{delta(`"reasoning_content":"a"`), delta(`"reasoning_content":"b"`),
			delta(`"reasoning_content":null,"reasoning":{},"refusal":null`)}, `"content":"","reasoning_content":"ab"}`},
		"reasoning": {"openai", []string{delta(`"reasoning":"a"`), delta(`"reasoning":"b"`)}, `"reasoning":"ab"`},
		"reasoning_details": {"openai", []string{
			delta(`"reasoning_details":[{"type":"reasoning.text","text":"a","signature":null}]`),
			delta(`"reasoning_details":[{"type":"reasoning.text","text":"b","signature":"S"},{"type":"x","data":"D"}]`),
		}, `[{"signature":"S","text":"ab","type":"reasoning.text"},{"data":"D","type":"x"}]`},
		"Gemini's calls, which have no index": {"openai", []string{
			delta(`"tool_calls":[{"id":"1","function":{"name":"t","arguments":"{}"},` + signature + `}]`),
			delta(`"tool_calls":[{"id":"2","function":{"name":"t","arguments":"{}"}}]`),
		}, `"arguments":"{}"},` + signature + `},{"id":"2"`},
		"Anthropic, less its blank text": {"claude", []string{
			`{"index":0,"content_block":{"type":"thinking","thinking":""}}`, `{"index":0,"delta":{"thinking":"a"}}`,
			`{"index":0,"delta":{"signature":"S"}}`, `{"index":1,"content_block":{"type":"redacted_thinking","data":"D"}}`,
			`{"index":2,"content_block":{"type":"text","text":""}}`, `{"index":2,"delta":{"text":" \n\n"}}`,
			`{"index":3,"content_block":{"type":"tool_use","input":{}}}`, `{"index":3,"delta":{"partial_json":"[]"}}`,
		}, `[{"signature":"S","thinking":"a","type":"thinking"},{"data":"D","type":"redacted_thinking"},{"input":{},"type":"tool_use"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, test.runtime, stream(append(test.events, ends[test.runtime])...))
			next := withTool
			next.Turns = []llm.Turn{{Reply: s.chat(t, withTool)}}
			if body := string(s.client.Body(next)); !strings.Contains(body, test.want) {
				t.Errorf("want %s in %s", test.want, body)
			}
		})
	}
}

func TestAnOverloadIsRetriedOnlyBeforeAnyText(t *testing.T) {
	const overloaded = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
	const text = `{"index":0,"content_block":{"type":"text","text":"hi"}}`
	whole := stream(text, ends["claude"])
	if reply := serve(t, "claude", stream(`{"type":"ping"}`, overloaded), whole).chat(t, withTool); reply.Text != "hi" {
		t.Errorf("got %q", reply.Text)
	}
	for _, first := range []answer{stream(text, overloaded), stream(`{"error":{"type":"invalid_request_error"}}`)} {
		if _, err := serve(t, "claude", first, whole).client.Chat(t.Context(), withTool, deaf); err == nil {
			t.Errorf("%s was retried", first.body)
		}
	}
}

func TestALongWaitIsNamed(t *testing.T) {
	for after, want := range map[string]string{"3600": "a wait of 1h0m0s", "1e30": "a wait of", "Fri, 31 Dec 2100 00:00:00 GMT": "a wait of"} {
		s := serve(t, "openai", answer{status: 429, retryAfter: after})
		if _, err := s.client.Chat(t.Context(), withTool, deaf); !strings.Contains(fmt.Sprint(err), want) || len(s.bodies) != 1 {
			t.Errorf("Retry-After: %s gave %v after %d requests", after, err, len(s.bodies))
		}
	}
}

func TestAConcessionIsMadeOnceForEachModel(t *testing.T) {
	for _, test := range []struct {
		runtime string
		refusal answer
		want    string
	}{
		{"openai", refuse(400, "tools need reasoning_effort none"), `"reasoning_effort":"none"`},
		{"openai", refuse(400, "max_tokens is too large: 64000. This model supports at most 16384"), `"max_completion_tokens":16384`},
		{"openai", refuse(402, "use fewer max_tokens; you can only afford 900"), `"max_completion_tokens":900`},
		{"openai", refuse(400, "This model's maximum context length is 32768 tokens"), `}}],"stream_options"`},
		{"openai", refuse(429, "Request too large for m on tokens per min"), `}}],"stream_options"`},
		{"claude", refuse(400, "max_tokens: 64000 > 8192, which is the maximum for m-20241022"), `"max_tokens":8192`},
		{"claude", refuse(400, "input length and `max_tokens` exceed context limit"), `"max_tokens":16000`},
		{"ollama", refuse(400, "max_tokens (16384) exceeds model's maximum output tokens (8000)"), `"num_predict":8000`},
	} {
		s := serve(t, test.runtime, test.refusal, stream(ends[test.runtime]))
		other := withTool
		other.Model = "other"
		for _, conversation := range []llm.Conversation{withTool, withTool, other} {
			s.chat(t, conversation)
		}
		for i, body := range s.bodies {
			if conceded := i == 1 || i == 2; len(s.bodies) != 4 || strings.Contains(body, test.want) != conceded {
				t.Errorf("after %s, request %d is %s", test.refusal.body, i+1, body)
			}
		}
	}
}

func TestTheCapOnAReply(t *testing.T) {
	for name, want := range map[string]string{
		"claude": `"max_tokens":64000`, "openai": `"max_completion_tokens":64000`, "ollama": `"num_ctx":16384,"num_predict":16384`,
	} {
		s := serve(t, name, refuse(400, "max_tokens may be at most 10"))
		if body := string(s.client.Body(withTool)); !strings.Contains(body, want) {
			t.Errorf("want %s in %s", want, body)
		}
		_, err := s.client.Chat(t.Context(), llm.Conversation{MaxTokens: 500}, deaf)
		if !strings.Contains(fmt.Sprint(err), "lower max_tokens") || len(s.bodies) != 1 {
			t.Errorf("%s: a cap that was asked for gave %v after %d requests", name, err, len(s.bodies))
		}
	}
}

func TestCachedTokensAreCounted(t *testing.T) {
	for name, usage := range map[string]string{
		"claude": `{"usage":{"input_tokens":1,"cache_read_input_tokens":6,"cache_creation_input_tokens":3}}`,
		"openai": `{"usage":{"prompt_tokens":10,"prompt_tokens_details":{"cached_tokens":6,"cache_write_tokens":3}}}`,
	} {
		reply := serve(t, name, stream(usage, ends[name])).chat(t, withTool)
		if reply.Usage.In != 10 || reply.Cached != (llm.Cached{Read: 6, Written: 3}) {
			t.Errorf("%s: %+v", name, reply)
		}
	}
}

// No request is made here.
func TestOllamaHostIsReadAsOllamaReadsIt(t *testing.T) {
	for value, want := range map[string]string{
		"": "http://127.0.0.1:11434", ":8": "http://127.0.0.1:8", "0.0.0.0": "http://127.0.0.1:11434",
		"::": "http://[::1]:11434", "[::1]": "http://[::1]:11434", ` "box:8" `: "http://box:8", "'box'": "http://box:11434",
		"box/": "http://box:11434", "box:8/in/": "http://box:8/in", "box:66000": "http://box:11434",
		"http://box": "http://box:80", "https://box/in": "https://box:443/in", "ollama.com": "https://ollama.com:443",
		"https://me:word@box:8": "https://me:xxxxx@box:8",
	} {
		client, err := llm.New("ollama", func(name string) string { return map[string]string{"OLLAMA_HOST": value}[name] })
		testkit.Must(t, err)
		if client.URL() != want+"/api/chat" || (client.Ready() != nil) != (value == "ollama.com") {
			t.Errorf("%q leads to %s (%v), want %s", value, client.URL(), client.Ready(), want)
		}
	}
}

func TestOllamasKeyGoesToOllamaAlone(t *testing.T) {
	for name, want := range map[string]string{"ollama": "Bearer key-of-ollama", "openai": "", "claude": ""} {
		s := serve(t, name, stream(ends[name]))
		s.chat(t, withTool)
		if got := s.header.Get("Authorization") + s.header.Get("X-Api-Key"); got != want {
			t.Errorf("%s got the key %q", name, got)
		}
	}
}

func TestAnEventMaySpanLines(t *testing.T) {
	body := ": comment\r\nevent: x\r\ndata: {\"choices\":\r\ndata:\r\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\r\n\r\ndata: [DONE]"
	if reply := serve(t, "openai", answer{body: body}).chat(t, withTool); reply.Text != "hi" {
		t.Errorf("got %q", reply.Text)
	}
}

func TestMemoryGrowsInStepWithAStream(t *testing.T) {
	piece, _ := json.Marshal(strings.Repeat("word ", 20))
	for name, event := range map[string]string{
		"ollama": `{"message":{"content":X,"thinking":X}}`,
		"claude": `{"index":0,"delta":{"text":X,"thinking":X,"partial_json":X}}`,
		"openai": delta(`"content":X,"refusal":X,"reasoning":X,"reasoning_content":X,` +
			`"reasoning_details":[{"type":"reasoning.text","text":X}],"tool_calls":[{"function":{"arguments":X}}]`),
	} {
		allocated := func(count int) uint64 {
			events := []string{`{"index":0,"content_block":{"type":"text"}}`}
			for range count {
				events = append(events, strings.ReplaceAll(event, "X", string(piece)))
			}
			s := serve(t, name, stream(append(events, ends[name])...))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			reply := s.chat(t, withTool)
			runtime.ReadMemStats(&after)
			if len(reply.Text) != 100*count {
				t.Errorf("%s: %d pieces gave %d bytes", name, count, len(reply.Text))
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(250), allocated(2000); many > 16*few {
			t.Errorf("%s: 8 times the pieces took %d times the memory", name, many/few)
		}
	}
}

func stopsFor(reason string) string { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }

func TestOnlyAKnownReasonForStoppingIsASuccess(t *testing.T) {
	for reason, isWhole := range map[string]bool{
		"stop": true, "STOP": true, "eos": true, "tool_calls": true,
		"error": false, "insufficient_system_resource": false, "model_length": false, "abort": false,
	} {
		reply := serve(t, "openai", stream(delta(`"content":"Half a"`), stopsFor(reason))).chat(t, withTool)
		if err := reply.Unfinished(); (err == nil) != isWhole || err != nil && !strings.Contains(err.Error(), reason) {
			t.Errorf("%s gives %v", reason, err)
		}
	}
}

func TestThoughtsAreNoPartOfTheAnswer(t *testing.T) {
	for text, want := range map[string]string{
		"\n<think>a\nb</think>\n\nYes": "Yes",
		"<think>never ends":            "",
		"<think>a</think>":             "",
		"End with `</think>`.":         "End with `</think>`.",
		"<thin":                        "<thin",
		" Use <think>a\n</think> tags": " Use <think>a\n</think> tags",
	} {
		for _, size := range []int{1, 3, len(text)} {
			var events []string
			for piece := range slices.Chunk([]byte(text), size) {
				events = append(events, delta(fmt.Sprintf(`"content":%q`, piece)))
			}
			listener, heard := deaf, ""
			listener.Text = func(more string) { heard += more }
			s := serve(t, "openai", stream(append(events, "[DONE]")...))
			reply, err := s.client.Chat(t.Context(), withTool, listener)
			if err != nil || reply.Text != want || heard != want {
				t.Errorf("%q in pieces of %d gives %q, streamed as %q, and %v", text, size, reply.Text, heard, err)
			}
		}
	}
	for content, want := range map[string]string{
		`"hm\n</think>\nYes"`: "Yes",
		`[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"Yes"}]`: "Yes",
	} {
		if got := serve(t, "openai", stream(delta(`"content":`+content), "[DONE]")).chat(t, withTool).Text; got != want {
			t.Errorf("%s gives %q", content, got)
		}
	}
}

func TestACompatibleServerGetsTheCapUnderAKeyThatItTakes(t *testing.T) {
	const newKey, oldKey = `"max_completion_tokens":8`, `"max_tokens":8`
	for refusal, want := range map[string]string{
		"Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.": newKey,
		"max_completion_tokens and max_tokens cannot both be set":                                    newKey,
		"body.max_completion_tokens: Extra inputs are not permitted":                                 oldKey,
	} {
		s := serve(t, "openai", refuse(400, refusal), stream("[DONE]"))
		s.chat(t, llm.Conversation{Model: "m", MaxTokens: 8})
		first, second := s.bodies[0], s.bodies[1]
		hasBoth := strings.Contains(first, newKey+","+oldKey)
		if !hasBoth || !strings.Contains(second, want) || strings.Count(second, "max_") != 1 {
			t.Errorf("%s: sent %q", refusal, s.bodies)
		}
	}
	vendor, err := llm.New("openai", func(string) string { return "" })
	testkit.Must(t, err)
	if body := string(vendor.Body(llm.Conversation{MaxTokens: 8})); strings.Contains(body, oldKey) {
		t.Errorf("OpenAI itself would get %s", body)
	}
}

func TestAPromptThatTheServerCutFails(t *testing.T) {
	counting := map[string]string{
		"openai": `{"usage":{"prompt_tokens":%d}}`,
		"claude": `{"message":{"usage":{"input_tokens":99999}},"usage":{"input_tokens":%d}}`,
		"ollama": `{"done":true,"prompt_eval_count":%d}`,
	}
	for _, c := range []struct {
		words int
		// counts are the tokens that the server reads of each request.
		counts []int
		isCut  bool
	}{
		{words: 20000, counts: []int{4096}, isCut: true},
		{words: 4200, counts: []int{4096, 4096}, isCut: true},
		{words: 1500, counts: []int{4096, 4096}, isCut: true},
		{words: 7000, counts: []int{5000, 5000}, isCut: true},
		{words: 4000, counts: []int{4096, 4111}},
		{words: 7000, counts: []int{5000, 5015}},
		{words: 4000, counts: []int{4010}},
		{words: 4000, counts: []int{0}},
	} {
		for runtime, format := range counting {
			var answers []answer
			for _, count := range c.counts {
				answers = append(answers, stream(fmt.Sprintf(format, count), ends[runtime]))
			}
			s := serve(t, runtime, answers...)
			user := []preview.Part{{Text: preview.Text{{Text: strings.Repeat(" word", c.words)}}}}
			_, err := s.client.Chat(t.Context(), llm.Conversation{Request: preview.Request{User: user}}, deaf)
			isCut := err != nil && strings.Contains(err.Error(), "cut the prompt")
			if isCut != c.isCut || len(s.bodies) != len(c.counts) {
				t.Errorf("%s, %+v: got %v after %d requests", runtime, c, err, len(s.bodies))
			}
		}
	}
}

func TestTokensAndAccountsAreSent(t *testing.T) {
	for _, c := range []struct{ runtime, variable, header, want string }{
		{runtime: "claude", variable: "ANTHROPIC_AUTH_TOKEN", header: "Authorization", want: "Bearer dummy"},
		{runtime: "openai", variable: "OPENAI_ORG_ID", header: "OpenAI-Organization", want: "dummy"},
		{runtime: "openai", variable: "OPENAI_PROJECT_ID", header: "OpenAI-Project", want: "dummy"},
	} {
		s := serve(t, c.runtime, stream(ends[c.runtime]))
		env := testkit.Env(strings.Split(s.client.URL(), "/v1")[0])
		env[c.variable] = "dummy"
		var err error
		s.client, err = llm.New(c.runtime, func(name string) string { return env[name] })
		testkit.Must(t, err)
		if s.chat(t, withTool); s.header.Get(c.header) != c.want {
			t.Errorf("with %s, the headers are %v", c.variable, s.header)
		}
	}
}
