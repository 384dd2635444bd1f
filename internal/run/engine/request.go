package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
)

var methodsWithoutBody = []string{http.MethodGet, http.MethodHead, http.MethodDelete}

// request also asks of the sandbox what the request implies. A host that a value decides must be listed by the skill.
func (p *preparation) request(m *member, declared *runspec.Request, timeout runspec.Timeout) callFunc {
	if declared.NeedsNetwork {
		m.box.Level = max(m.box.Level, runspec.Standard)
	}
	if declared.Fixed != nil {
		m.addHost(declared.Fixed)
	}
	if declared.Key != "" {
		_, _, err := p.run.key(declared.Key, nil)
		p.lacks(m.skill, err)
	}
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		target, urlErr := scope.URL(declared.URL)
		body, contentType, bodyErr := declared.Body(scope, payload)
		if slices.Contains(methodsWithoutBody, declared.Method) {
			target = withQuery(target, payload, declared.InURL)
			body = nil
		}
		if err := t.unlessDry(cmp.Or(urlErr, bodyErr)); err != nil {
			return "", err
		}
		t.emit(Event{Kind: Sent, Text: declared.Method + " " + target, Body: string(body)})
		ctx, cancel := t.run.limit(ctx, timeout, commandTimeout)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, declared.Method, target, bytes.NewReader(body))
		if err != nil {
			return "", t.unlessDry(err)
		}
		if body != nil {
			request.Header.Set("Content-Type", contentType)
		}
		if err := t.run.setHeaders(request, declared, scope); err != nil {
			return "", t.unlessDry(err)
		}
		return t.run.effects.Request(m.box.Policy, request)
	}
}

func (r *Run) setHeaders(request *http.Request, declared *runspec.Request, scope template.Scope) error {
	for _, header := range declared.Headers {
		value, err := scope.Text(header.Value)
		if err != nil {
			return err
		}
		request.Header.Set(header.Name, value) // Package http refuses a line break in a value.
	}
	if declared.Key != "" {
		header, value, err := r.key(declared.Key, request.URL)
		if err != nil {
			return err
		}
		request.Header.Set(header, value)
	}
	return nil
}

func withQuery(address string, payload json.RawMessage, skip []string) string {
	query := url.Values{}
	for name, value := range objectIn(string(payload)) {
		if !slices.Contains(skip, name) {
			query.Set(name, template.Plain(value))
		}
	}
	if len(query) == 0 {
		return address
	}
	if strings.Contains(address, "?") {
		return address + "&" + query.Encode()
	}
	return address + "?" + query.Encode()
}
