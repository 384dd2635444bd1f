package engine

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"

	"skillbench/internal/base/changeset"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/sandbox"
)

// Effects are all that a run does outside itself. Several goroutines may call them at once.
type Effects interface {
	// Model returns the model server of one of llm.Names. It is called while a run is prepared, and sends nothing.
	Model(runtime string) (Model, error)
	// Request makes an HTTP request within a policy, and returns the body of the reply.
	Request(policy sandbox.Policy, request *http.Request) (string, error)
	// Command runs a program in a box, and passes its standard output on as it comes.
	Command(ctx context.Context, box sandbox.Box, command sandbox.Command, output func(string)) error
	// Write applies all of the changes, or none.
	Write(changes *changeset.Set) error
	// Append adds a line to one of the user's private files.
	Append(path, line string) error
}

// Model is what a run needs of an llm.Client.
type Model interface {
	Ready() error
	URL() string
	JoinsSystem() bool
	Chat(ctx context.Context, conversation llm.Conversation, listener llm.Listener) (llm.Reply, error)
}

// Real performs each effect. To replace one, such as the model, embed Real and override that method.
type Real struct{ Getenv func(string) string }

// Model implements Effects.
func (r Real) Model(runtime string) (Model, error) { return llm.New(runtime, r.Getenv) }

// Request implements Effects.
func (Real) Request(policy sandbox.Policy, request *http.Request) (string, error) {
	return policy.Do(request)
}

// Command implements Effects.
func (Real) Command(ctx context.Context, box sandbox.Box, command sandbox.Command, output func(string)) error {
	return box.Run(ctx, command, output)
}

// Write implements Effects.
func (r Real) Write(changes *changeset.Set) error {
	changes.SkipsHistory = true // What a skill does is not a write of the user's.
	return changes.Apply(r.Getenv)
}

// Append writes the line in one piece, so that the lines of several runs do not mix.
func (Real) Append(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return cmp.Or(err, file.Close())
}

// dry performs nothing, and each of its results is empty.
type dry struct{ getenv func(string) string }

func (dry) Request(sandbox.Policy, *http.Request) (string, error)                     { return "", nil }
func (dry) Command(context.Context, sandbox.Box, sandbox.Command, func(string)) error { return nil }
func (dry) Write(*changeset.Set) error                                                { return nil }
func (dry) Append(_, _ string) error                                                  { return nil }

func (d dry) Model(runtime string) (Model, error) {
	client, err := llm.New(runtime, d.getenv)
	return dryModel{Client: client}, err
}

// dryModel tells of the bytes that its client would send.
type dryModel struct{ *llm.Client }

func (m dryModel) Chat(_ context.Context, conversation llm.Conversation, listener llm.Listener) (llm.Reply, error) {
	listener.Sent(string(m.Body(conversation)))
	return llm.Reply{}, nil
}

func effectsOf(order Order, getenv func(string) string) Effects {
	switch {
	case order.DryRun:
		return dry{getenv: getenv}
	case order.Effects != nil:
		return order.Effects
	}
	return Real{Getenv: getenv}
}
