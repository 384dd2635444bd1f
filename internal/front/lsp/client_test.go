package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/session"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

type object = map[string]any

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  struct {
		Code    int
		Message string
	}
}

type diagnostic struct {
	Range protocol.Range
	Code  string
}

// client is an editor that talks to a server of its own.
type client struct {
	t       testing.TB
	dir     string
	toward  *io.PipeWriter
	replies chan message
	ended   chan error
	calls   int
	// published holds the last findings by URI, and heard each other message that the server began.
	published map[string][]diagnostic
	heard     []message
}

// connect starts a server. Paths in the client's methods start at dir.
func connect(t testing.TB, dir string) *client {
	in, toward := io.Pipe()
	from, out := io.Pipe()
	c := &client{
		t: t, dir: dir, toward: toward,
		replies: make(chan message, 1000), ended: make(chan error, 1), published: map[string][]diagnostic{},
	}
	session := session.Options{Layers: layers.Options{Home: t.TempDir()}, Getenv: func(string) string { return "" }}
	go func() {
		c.ended <- Serve(t.Context(), in, out, Options{Session: session})
		out.Close()
	}()
	go func() {
		for reader := bufio.NewReader(from); ; {
			var m message
			if body, err := readFrame(reader); err != nil || json.Unmarshal(body, &m) != nil {
				close(c.replies)
				return
			}
			c.replies <- m
		}
	}()
	t.Cleanup(func() { toward.Close() })
	return c
}

var movesFiles = object{
	"textDocument": object{"codeLens": object{}, "hover": object{"contentFormat": []string{"markdown"}}},
	"workspace":    object{"workspaceEdit": object{"resourceOperations": []string{"rename"}}}}

// start makes a repository with the files, and initializes a server on it.
func start(t testing.TB, files map[string]string) *client {
	dir := testkit.Dir(t, files)
	testkit.Write(t, dir, map[string]string{".git/HEAD": ""})
	c := connect(t, dir)
	c.call("initialize", object{"rootUri": paths.FileURI(dir), "capabilities": movesFiles}, nil)
	return c
}

func (c *client) uri(path string) string { return paths.FileURI(filepath.Join(c.dir, path)) }

func (c *client) write(raw string) {
	_, err := io.WriteString(c.toward, raw)
	testkit.Must(c.t, err)
}

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (c *client) notify(method string, params object) {
	c.write(framed(string(encoded(object{"jsonrpc": "2.0", "method": method, "params": params}))))
}

// reply returns the next response, and notes what comes before it.
func (c *client) reply() message {
	c.t.Helper()
	for {
		select {
		case m, isOpen := <-c.replies:
			switch {
			case !isOpen:
				c.t.Fatal("the server ended, or wrote something that is no message")
			case m.Method == "":
				return m
			case m.Method == protocol.ServerTextDocumentPublishDiagnostics:
				var params struct {
					URI         string
					Diagnostics []diagnostic
				}
				testkit.Must(c.t, json.Unmarshal(m.Params, &params))
				c.published[params.URI] = params.Diagnostics
			default:
				c.heard = append(c.heard, m)
			}
		case <-time.After(5 * time.Minute):
			c.t.Fatal("the server does not answer")
		}
	}
}

func (c *client) try(method string, params any) message {
	c.t.Helper()
	c.calls++
	c.write(framed(string(encoded(object{"jsonrpc": "2.0", "id": c.calls, "method": method, "params": params}))))
	return c.reply()
}

func (c *client) call(method string, params object, result any) {
	c.t.Helper()
	reply := c.try(method, params)
	if reply.Error.Code != 0 {
		c.t.Fatalf("%s: %s", method, reply.Error.Message)
	}
	if result != nil {
		testkit.Must(c.t, json.Unmarshal(reply.Result, result))
	}
}

// settle waits for all that the server has to say about the messages so far.
func (c *client) settle() { c.try("$/nothing", nil) }

func (c *client) open(path, text string) {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(path), "version": 1, "text": text}})
}

func (c *client) openSaved(path string) { c.open(path, testkit.Read(c.t, c.dir, path)) }

func (c *client) change(path string, changes ...object) {
	document := object{"uri": c.uri(path), "version": 2}
	c.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": changes})
}

func (c *client) about(path string) object { return object{"textDocument": object{"uri": c.uri(path)}} }

func (c *client) at(path string, line, character int) object {
	params := c.about(path)
	params["position"] = object{"line": line, "character": character}
	return params
}

func (c *client) rules(path string) []string {
	c.settle()
	var rules []string
	for _, d := range c.published[c.uri(path)] {
		rules = append(rules, d.Code)
	}
	return rules
}

func (c *client) wantRules(path string, want ...string) {
	c.t.Helper()
	if got := c.rules(path); !slices.Equal(got, want) {
		c.t.Fatalf("%s has the findings %v, want %v", path, got, want)
	}
}

func span(line, from, to protocol.UInteger) protocol.Range {
	return protocol.Range{
		Start: protocol.Position{Line: line, Character: from},
		End:   protocol.Position{Line: line, Character: to},
	}
}

func applied(whole string, edits []protocol.TextEdit) string {
	for _, edit := range slices.Backward(edits) {
		whole = changed(whole, protocol.TextDocumentContentChangeEvent{Range: &edit.Range, Text: edit.NewText})
	}
	return whole
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}
