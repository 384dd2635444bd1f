package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// growingCalls joins the pieces of OpenAI's tool calls.
type growingCalls struct {
	all     []*growingCall
	byIndex map[int]*growingCall
}

type growingCall struct {
	Call
	arguments strings.Builder
}

func (g *growingCalls) add(piece toolCall) {
	if g.byIndex == nil {
		g.byIndex = map[int]*growingCall{}
	}
	call := g.byIndex[piece.Index]
	// Some servers give no index. Their next call is known by its new id and its name.
	if call == nil || piece.Function.Name != "" && piece.ID != "" && call.ID != "" && piece.ID != call.ID {
		call = &growingCall{}
		g.all, g.byIndex[piece.Index] = append(g.all, call), call
	}
	call.ID, call.Name = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name)
	if isSet(piece.Extra) {
		call.extra = piece.Extra
	}
	if arguments := piece.Function.Arguments; bytes.HasPrefix(arguments, []byte("{")) { // some servers send an object
		call.arguments.Write(arguments)
	} else {
		call.arguments.WriteString(stringIn(arguments))
	}
}

func (g *growingCalls) finish() []Call {
	var calls []Call
	for _, call := range g.all {
		call.Arguments = call.arguments.String()
		calls = append(calls, call.Call)
	}
	return calls
}

// growingReasoning joins the pieces of a reply's reasoning.
type growingReasoning struct {
	thinking, content, reasoning strings.Builder
	details                      []growingObject
	extra                        json.RawMessage
}

func (g *growingReasoning) add(piece reasoning) {
	g.thinking.WriteString(string(piece.Thinking))
	g.content.WriteString(string(piece.ReasoningContent))
	g.reasoning.WriteString(string(piece.Reasoning))
	if isSet(piece.Extra) {
		g.extra = piece.Extra
	}
	for _, detail := range piece.Details {
		if detail != nil {
			g.addDetail(detail)
		}
	}
}

// addDetail joins a piece to the detail before it, if both are of one text. A signature is of the whole text.
func (g *growingReasoning) addDetail(piece map[string]json.RawMessage) {
	textKey := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[stringIn(piece["type"])]
	var last growingObject
	if len(g.details) > 0 {
		last = g.details[len(g.details)-1]
	}
	same := func(key string) bool { return bytes.Equal(last.keys[key], piece[key]) }
	if textKey == "" || !same("type") || !same("index") {
		g.details = append(g.details, newGrowingObject(piece))
		return
	}
	for key, value := range piece {
		if key == textKey {
			last.add(key, stringIn(value))
		} else if stringIn(value) != "" {
			last.keys[key] = value
		}
	}
}

func (g *growingReasoning) finish() reasoning {
	whole := reasoning{
		Thinking:         looseString(g.thinking.String()),
		ReasoningContent: looseString(g.content.String()),
		Reasoning:        looseString(g.reasoning.String()),
		Extra:            g.extra,
	}
	for _, detail := range g.details {
		whole.Details = append(whole.Details, detail.finish())
	}
	return whole
}
