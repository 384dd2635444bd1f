// Package lsp is skillbench's language server. It translates between the Language Server Protocol and package assist,
// and handles one message at a time, in order.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"go.lsp.dev/jsonrpc2"

	"skillbench/internal/app/assist"
	"skillbench/internal/app/session"
)

// Options say which skills the server reads, and what it calls itself.
type Options struct {
	Session session.Options
	Version string
}

// phase is how far the conversation has come.
type phase int

const (
	beforeInitialize phase = iota
	running
	afterShutdown
)

type server struct {
	sender
	ctx     context.Context
	options Options
	phase   phase
	client  abilities

	editor  *assist.Editor
	folders []folder
	// open holds the editor's files by path.
	open    map[string]*openFile
	scratch scratch
}

// ErrNoShutdown ends a conversation that the client did not end in order. The protocol asks for exit code 1 then.
var ErrNoShutdown = errors.New("the editor went away without a shutdown request")

// Serve talks to one editor, until that says exit, its stream ends, or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		sender:  sender{out: out},
		ctx:     ctx,
		options: options,
		editor:  assist.NewEditor(ctx, options.Session),
		open:    map[string]*openFile{},
	}
	defer s.scratch.remove()

	const mostWaiting = 256
	inbox := make(chan received, mostWaiting)
	go receive(in, inbox, ctx.Done())
	for s.failure == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-s.editor.Changed():
			s.diskChanged()
		case next, isOpen := <-inbox:
			if !isOpen || methodOf(next.message) == protocol.MethodExit {
				return s.end()
			}
			s.take(next)
		}
		// A burst of changes is checked once, after the last of them.
		if len(inbox) == 0 {
			s.publish()
		}
	}
	return s.failure
}

func (s *server) end() error {
	if s.phase != afterShutdown {
		s.publish()
		return ErrNoShutdown
	}
	return nil
}

func methodOf(message jsonrpc2.Message) string {
	if request, ok := message.(interface{ Method() string }); ok {
		return request.Method()
	}
	return ""
}

func (s *server) take(next received) {
	if methodOf(next.message) != protocol.MethodTextDocumentDidChange {
		s.publish() // Findings come before the answer to whatever was sent after their change.
	}
	switch message := next.message.(type) {
	case nil:
		s.reply(next.id, nil, next.fault)
	case *jsonrpc2.Call:
		result, err := s.answer(message)
		s.reply(message.ID(), result, err)
	case *jsonrpc2.Notification:
		// A notification has no answer, so its fault goes to the editor's log.
		if handle := notifications[message.Method()]; handle != nil && s.phase == running {
			if _, err := s.guarded(handle, message.Params()); err != nil {
				s.log(message.Method() + ": " + err.Error())
			}
		}
	}
}

func (s *server) answer(call *jsonrpc2.Call) (any, error) {
	handle, isInitialize := requests[call.Method()], call.Method() == protocol.MethodInitialize
	switch {
	case s.phase == beforeInitialize && !isInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == afterShutdown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down, and only waits for exit")
	case s.phase == running && isInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case handle == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "the server has no method %q", call.Method())
	}
	return s.guarded(handle, call.Params())
}

// guarded keeps a bug in one handler from taking the server away from the editor.
func (s *server) guarded(handle handler, params []byte) (result any, err error) {
	defer catchBug(&err)
	return handle(s, params)
}

// catchBug turns a panic into an error. It must be deferred.
func catchBug(err *error) {
	if bug := recover(); bug != nil {
		*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "this is a bug in skillbench: %v", bug)
	}
}

func (s *server) log(message string) {
	s.notify(protocol.ServerWindowLogMessage, protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}

func (s *server) tell(kind protocol.MessageType, message string) {
	s.notify(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: "skillbench: " + message})
}

// handler takes the params of a message, and returns the result.
type handler func(s *server, params []byte) (any, error)

var requests = map[string]handler{
	protocol.MethodInitialize:                request((*server).initialize),
	protocol.MethodShutdown:                  (*server).shutdown,
	protocol.MethodTextDocumentCompletion:    atPosition((*server).completion),
	protocol.MethodTextDocumentHover:         atPosition((*server).hover),
	protocol.MethodTextDocumentDefinition:    atPosition((*server).definition),
	protocol.MethodTextDocumentReferences:    atPosition((*server).references),
	protocol.MethodTextDocumentPrepareRename: atPosition((*server).prepareRename),
	protocol.MethodTextDocumentRename:        request((*server).rename),
	protocol.MethodTextDocumentCodeAction:    request((*server).codeActions),
	protocol.MethodTextDocumentCodeLens:      request((*server).codeLenses),
	protocol.MethodWorkspaceExecuteCommand:   request((*server).executeCommand),
}

var notifications = map[string]handler{
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodTextDocumentDidSave:                notification((*server).didSave),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     notification((*server).didChangeFiles),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
}

func request[Params, Result any](handle func(*server, Params) (Result, error)) handler {
	return func(s *server, written []byte) (any, error) {
		var params Params
		if err := json.Unmarshal(written, &params); err != nil {
			return nil, badParams(strings.TrimPrefix(err.Error(), "json: "))
		}
		return handle(s, params)
	}
}

func notification[Params any](handle func(*server, Params) error) handler {
	return request(func(s *server, params Params) (struct{}, error) { return struct{}{}, handle(s, params) })
}

func badParams(cause string) error {
	return jsonrpc2.NewError(jsonrpc2.InvalidParams, "the params are wrong: "+cause)
}
