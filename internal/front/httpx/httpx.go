// Package httpx keeps web pages and strangers away from skillbench's HTTP servers.
package httpx

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/encode"
)

// withHost puts an address that is only a port on loopback.
func withHost(address string) string {
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") && !strings.Contains(port, ".") {
		return "127.0.0.1:" + port
	}
	return address
}

// Listen opens an address. One without a host is on loopback.
func Listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", withHost(address))
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a free HOST:PORT", err)
	}
	return listener, nil
}

// IsLoopback reports whether only this machine could reach an address for Listen.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: withHost(address)}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// Bears reports whether a request has this token, which may not be empty.
func Bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	matches := subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
	return token != "" && strings.EqualFold(scheme, "Bearer") && matches
}

// RequireToken refuses a request that does not bear a token.
func RequireToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if Bears(r, token) {
			next.ServeHTTP(w, r)
		} else {
			Refuse(w, http.StatusUnauthorized, errors.New("this needs Authorization: Bearer TOKEN"))
		}
	})
}

// Check refuses another site's page, and a Host that is not an address, localhost or one of names: a page
// can point a name of its own at this machine.
func Check(names []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		isNamed := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		case net.ParseIP(host) == nil && host != "localhost" && !isNamed:
			Refuse(w, http.StatusForbidden, errors.New("this Host is not allowed; name it with --allow-host"))
		case err != nil || origin.String() != "" && origin.Host != r.Host:
			Refuse(w, http.StatusForbidden, errors.New("requests from another origin are not allowed"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Reply writes a JSON body.
func Reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = encode.Line(w, body) // A write fails only if the client has gone.
}

// Refuse writes an error as JSON.
func Refuse(w http.ResponseWriter, status int, err error) {
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	Reply(w, status, map[string]string{"error": err.Error()})
}

// Serve answers until ctx ends, and then gives open requests a moment.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	moment, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = server.Shutdown(moment) // Close ends the requests that are left.
	return server.Close()
}
