package serve

import (
	"context"
	"log/slog"
	"net"
	"time"

	"skillbench/internal/run/dispatch"
	"skillbench/internal/run/engine"
	"skillbench/layers"
)

// These constants are those of package dispatch.
const (
	TokenVariable = dispatch.TokenVariable
	DefaultQueue  = dispatch.DefaultQueue
)

// Options are a dispatcher's options, and further names by which the server may be called.
type Options struct {
	Order  engine.Order
	Getenv func(string) string
	Logger *slog.Logger
	Hosts  []string
	Queue  int
	Grace  time.Duration
}

// Server is a dispatcher with its host names.
type Server struct {
	*dispatch.Dispatcher
	hosts []string
}

// New returns a server of a snapshot.
func New(snapshot *layers.Snapshot, o Options) (*Server, error) {
	options := dispatch.Options{Order: o.Order, Getenv: o.Getenv, Logger: o.Logger, Queue: o.Queue, Grace: o.Grace}
	dispatcher, err := dispatch.New(snapshot, options)
	return &Server{Dispatcher: dispatcher, hosts: o.Hosts}, err
}

// Serve calls the function Serve with the server's dispatcher and hosts.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	return Serve(ctx, listener, s.Dispatcher, s.hosts)
}
