// Package serve is the HTTP interface of a dispatch.Dispatcher.
package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/words"
	"skillbench/internal/front/httpx"
	"skillbench/internal/run/dispatch"
	"skillbench/internal/run/engine"
)

const maxBody = 1 << 20

var errNoToken = errors.New("this needs Authorization: Bearer TOKEN, or a webhook's signature")

// Serve answers requests and fires triggers until ctx ends. It returns once every accepted run has ended.
// Hosts are further names by which the server may be called.
func Serve(ctx context.Context, listener net.Listener, dispatcher *dispatch.Dispatcher, hosts []string) error {
	stop := dispatcher.Start(ctx)
	defer stop()
	return httpx.Serve(ctx, listener, httpx.Check(hosts, newMux(dispatcher)))
}

func newMux(dispatcher *dispatch.Dispatcher) *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for route, answer := range routes {
		method, path, _ := strings.Cut(route, " ")
		methods[path] = append(methods[path], method)
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			caller := dispatcher.Identify(func(secret string) bool { return httpx.Bears(r, secret) })
			if !caller.HasToken() && route != webhookRoute {
				httpx.Refuse(w, http.StatusUnauthorized, errNoToken)
				return
			}
			if body, ok := readBody(w, r); ok {
				answer(call{w: w, request: r, body: body, caller: caller, dispatcher: dispatcher})
			}
		})
	}
	// The mux's own refusals would be plain text.
	for path, allowed := range methods {
		slices.Sort(allowed)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			httpx.Refuse(w, http.StatusMethodNotAllowed, errors.New("this route takes "+words.Or(allowed)))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		httpx.Refuse(w, http.StatusNotFound, errors.New("there is no such route; GET /openapi.json describes them"))
	})
	return mux
}

// call is a request whose body has been read.
type call struct {
	w          http.ResponseWriter
	request    *http.Request
	body       []byte
	caller     dispatch.Caller
	dispatcher *dispatch.Dispatcher
}

// readBody returns a request's body, or else refuses the request.
func readBody(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	// This cannot fail, because the standard server supports deadlines.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Minute))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		httpx.Refuse(w, http.StatusRequestEntityTooLarge, errors.New("the body is over the limit of 1 MiB"))
	} else if err != nil {
		httpx.Refuse(w, http.StatusBadRequest, err)
	}
	return body, err == nil
}

// decode returns the JSON body of a call, or else refuses the call.
func decode[T any](c call) (body T, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(c.body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil && !errors.Is(err, io.EOF) {
		httpx.Refuse(c.w, http.StatusBadRequest, fmt.Errorf("the body is not as /openapi.json describes it: %w", err))
		return body, false
	}
	return body, true
}

// statusOf returns the status for a run that was refused. It also tells the client when a full queue is worth a retry.
func statusOf(w http.ResponseWriter, err error) int {
	_, untrusted := errors.AsType[*engine.TrustError](err)
	_, badInputs := errors.AsType[engine.InputsError](err)
	switch {
	case errors.Is(err, dispatch.ErrNoAPI):
		return http.StatusNotFound
	case errors.Is(err, dispatch.ErrFull):
		w.Header().Set("Retry-After", "1")
		return http.StatusTooManyRequests
	case errors.Is(err, dispatch.ErrStopping):
		return http.StatusServiceUnavailable
	case untrusted || errors.Is(err, dispatch.ErrForbidden):
		return http.StatusForbidden
	case badInputs:
		return http.StatusBadRequest
	}
	return http.StatusUnprocessableEntity
}
