package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"
)

// Do makes a request and returns the reply's body. The policy also holds for each redirect,
// and no header follows one to another host.
func (p Policy) Do(request *http.Request) (string, error) {
	if err := p.Allow(request.URL); err != nil {
		return "", err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 {
			return errors.New("the request was stopped after 10 redirects")
		}
		if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			next.Header = http.Header{"Content-Type": next.Header["Content-Type"]}
		}
		return p.Allow(next.URL)
	}}
	place := request.Method + " " + request.URL.Host + request.URL.EscapedPath()
	response, err := client.Do(request)
	if err != nil {
		return "", fmt.Errorf("%s: %w", place, errors.Unwrap(err))
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxOutput+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", place, err)
	case len(data) > maxOutput:
		return "", fmt.Errorf("%s: %w", place, errTooMuch)
	case response.StatusCode >= 300:
		return "", fmt.Errorf("%s answered %s: %.300s", place, response.Status, strings.TrimSpace(string(data)))
	}
	return string(data), nil
}

// proxy serves a command's only way out, on a socket file, until ctx ends.
// It follows no redirect: the command must ask again, and is checked again.
func (p Policy) proxy(ctx context.Context, socket string) error {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           http.HandlerFunc(p.forward),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute,
	}
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return nil
}

// forward answers one request to the proxy.
func (p Policy) forward(w http.ResponseWriter, r *http.Request) {
	target := r.URL
	if r.Method == http.MethodConnect {
		target = &url.URL{Scheme: "https", Host: r.URL.Host}
	}
	if err := p.Allow(target); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if r.Method != http.MethodConnect {
		plain := httputil.ReverseProxy{
			Rewrite:      func(r *httputil.ProxyRequest) { r.Out.Host = "" },
			ErrorHandler: badGateway,
		}
		plain.ServeHTTP(w, r)
		return
	}
	far, err := new(net.Dialer).DialContext(r.Context(), "tcp", target.Host)
	if err != nil {
		badGateway(w, r, err)
		return
	}
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = far.Close()
		return
	}
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n") // A broken connection is found by join.
	join(near, buffered, far)
}

func badGateway(w http.ResponseWriter, _ *http.Request, err error) {
	http.Error(w, err.Error(), http.StatusBadGateway)
}

// join copies both ways until one side ends.
func join(near net.Conn, fromNear io.Reader, far net.Conn) {
	pass := func(to net.Conn, from io.Reader) {
		_, _ = io.Copy(to, from)
		_, _ = near.Close(), far.Close()
	}
	go pass(far, fromNear)
	pass(near, far)
}
