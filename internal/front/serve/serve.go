// Package serve is the engine as one local process: it runs skills when their
// triggers fire, and follows their files.
package serve

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"skillbench/internal/front/httpx"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/settings"
	"skillbench/layers"
)

// The limits.
const (
	MaxBody      = 1 << 20
	DefaultQueue = 256
	// MaxDepth is how many runs long a chain of skills that trigger each other may get.
	MaxDepth = 8
	workers  = 8
	keptRuns = 1000
	tick     = 250 * time.Millisecond
)

// Options configure a Server.
type Options struct {
	// Order holds what every run shares: runtime, model, trust and caps.
	Order  engine.Order
	Getenv func(string) string
	Logger *slog.Logger
	// Hosts are further names by which it may be called.
	Hosts []string
	Queue int
	// Grace is how long runs get to finish once it is told to stop.
	Grace time.Duration
}

// Server is the engine.
type Server struct {
	Options
	settings settings.Settings
	callers  []caller
	catalog  atomic.Pointer[catalog]
	files    fileWatch

	queue chan *job
	// mutex guards what follows, and each job's state.
	mutex    sync.Mutex
	jobs     map[string]*job
	finished []string
	active   map[string]int
	closed   bool
}

// New returns a server of a snapshot.
func New(s *layers.Snapshot, options Options) (*Server, error) {
	options.Queue = cmp.Or(options.Queue, DefaultQueue)
	server := &Server{Options: options, queue: make(chan *job, options.Queue), jobs: map[string]*job{}, active: map[string]int{}}
	var err error
	if server.settings, err = settings.Load(options.Getenv); err != nil {
		return nil, err
	}
	server.Update(s)
	return server, server.readTokens()
}

// Serve answers and fires triggers until ctx ends. It returns once every accepted run has ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var working sync.WaitGroup
	for range workers {
		working.Go(s.work)
	}
	working.Go(func() { s.keepTime(ctx) })
	err := httpx.Serve(ctx, listener, httpx.Check(s.Hosts, s.routes()))
	stop()
	s.mutex.Lock()
	s.closed = true
	close(s.queue)
	s.mutex.Unlock()
	defer time.AfterFunc(s.Grace, s.cancelAll).Stop()
	working.Wait()
	return err
}
