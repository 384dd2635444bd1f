package lsp

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOrderOfRequests(t *testing.T) {
	c := connect(t, t.TempDir())
	for _, step := range []struct {
		method string
		code   int
	}{
		{"textDocument/hover", -32002}, {"initialize", 0}, {"initialize", -32600}, {"made/up", -32601},
		{"textDocument/hover", -32602}, {"shutdown", 0}, {"textDocument/hover", -32600},
	} {
		if got := c.try(step.method, object{}).Error.Code; got != step.code {
			t.Errorf("%s gives %d, want %d", step.method, got, step.code)
		}
	}
	c.notify("exit", nil)
	if err := <-c.ended; err != nil {
		t.Error(err)
	}
}

func TestEndWithoutShutdown(t *testing.T) {
	for _, input := range []string{"", "Content-Length: 99\r\n\r\n{", framed(`{"jsonrpc":"2.0","method":"exit"}`)} {
		if err := Serve(t.Context(), strings.NewReader(input), io.Discard, Options{}); !errors.Is(err, ErrNoShutdown) {
			t.Errorf("%q ends with %v", input, err)
		}
	}
}

func TestMalformedMessagesGetErrors(t *testing.T) {
	c := start(t, nil)
	const hover = `{"jsonrpc":"2.0","id":7,"method":"textDocument/hover"`
	for _, bad := range []struct {
		raw, id string
		code    int
	}{
		{framed(`{"jsonrpc":`), "null", -32700},
		{framed(""), "null", -32700},
		{framed("[1]"), "null", -32600},
		{framed("42"), "null", -32600},
		{framed(`{"jsonrpc":"2.0","id":"x"}`), `"x"`, -32600},
		{framed(`{"id":7,"method":"shutdown"}`), "7", -32600},
		{framed(hover + "}"), "7", -32602},
		{framed(hover + `,"params":{"position":{"line":-1}}}`), "7", -32602},
		{framed(hover + `,"params":{"textDocument":3}}`), "7", -32602},
		{"Content-Length: many\r\n\r\n" + hover + "}", "null", -32700},
		{"Content-Length: 99999999999999999999\r\n\r\n", "null", -32700},
		{"Content-Type: text\r\n\r\n{}", "null", -32700},
		{"nonsense\r\n\r\n", "null", -32700},
	} {
		c.write(bad.raw)
		if got := c.reply(); got.Error.Code != bad.code || string(got.ID) != bad.id {
			t.Errorf("%q gives the id %s and %+v", bad.raw, got.ID, got.Error)
		}
		if got := c.try("made/up", nil); got.Error.Code != -32601 {
			t.Fatalf("after %q the server answers %+v", bad.raw, got)
		}
	}
	c.notify("textDocument/didOpen", object{"textDocument": 3})
	c.settle()
	if len(c.heard) != 1 || c.heard[0].Method != "window/logMessage" {
		t.Errorf("a malformed notification gives %+v", c.heard)
	}
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte(framed(`{"jsonrpc":"2.0","id":1,"method":"shutdown"}`) + "Content-Length: x\n\n" + framed("[")))
	f.Fuzz(func(t *testing.T, data []byte) {
		inbox := make(chan received, len(data))
		receive(bytes.NewReader(data), inbox, nil)
		for next := range inbox {
			if (next.message == nil) == (next.fault == nil) {
				t.Errorf("got %+v", next)
			}
		}
	})
}

func TestEditsLeadToTheNewTextAndKeepLineEnds(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b-c", " ", "😀", "é", "\n"}), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		was, now := "\n"+strings.Join(pieces.Draw(t, "was"), ""), strings.Join(pieces.Draw(t, "now"), "")
		saved := strings.NewReplacer("\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")).Replace
		if got := applied(saved(was), textOf(saved(was)).editsTo(textOf(now))); got != saved(now) {
			t.Errorf("got %q, want %q", got, saved(now))
		}
	})
}
