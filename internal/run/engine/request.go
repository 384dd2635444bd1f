package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// effect is a prepared request or command. Its templates see scope, and payload is its body or standard input.
type effect func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error)

// pathArgument is the IR's {name}, beside the engine's {{name}}.
var pathArgument = regexp.MustCompile(`\{\{.*?\}\}|\{[\w-]+\}`)

func (p *preparation) request(m *member, fields *model.Value, usualMethod string) effect {
	var inURL []string
	address := pathArgument.ReplaceAllStringFunc(frontmatter.Option(fields, "url", "endpoint").String(), func(written string) string {
		name := strings.Trim(written, "{ }")
		inURL = append(inURL, name)
		return "{{" + name + "}}"
	})
	method, keyName := strings.ToUpper(cmp.Or(frontmatter.Option(fields, "method").String(), usualMethod)), frontmatter.Option(fields, "auth").String()
	p.checkTimeout(m.skill, fields)
	p.refuse(m.skill, cmp.Or(m.implyHost(address), checkTemplates(frontmatter.Option(fields, "body")), template.Check(address)))
	if _, _, err := bodyOf(nil, frontmatter.Option(fields, "body"), nil); errors.Is(err, errBodyShape) {
		p.refuse(m.skill, err)
	}
	if keyName != "" && keyName != "none" {
		_, _, err := p.key(keyName, nil)
		p.lacks(m.skill, err)
	}
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		target, urlErr := scope.URL(address)
		body, kind, bodyErr := bodyOf(scope, frontmatter.Option(fields, "body"), payload)
		if method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete {
			target, body = withQuery(target, payload, inURL), nil
		}
		if err := t.unlessDryRun(cmp.Or(urlErr, bodyErr)); err != nil {
			return "", err
		}
		t.emit(Event{Kind: Sent, Stage: t.number, Text: method + " " + target, Body: string(body)})
		if t.order.DryRun {
			return "", nil
		}
		ctx, cancel := t.limit(ctx, frontmatter.Option(fields, "timeout"), commandTimeout)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
		if err != nil {
			return "", err
		}
		if body != nil {
			request.Header.Set("Content-Type", kind)
		}
		for _, header := range frontmatter.Option(fields, "headers").Pairs() {
			value, err := scope.Text(header.Value.String())
			if err != nil {
				return "", err
			}
			request.Header.Set(header.Key, value) // net/http refuses a line break in it
		}
		if keyName != "" && keyName != "none" {
			header, value, err := t.key(keyName, request.URL)
			if err != nil {
				return "", err
			}
			request.Header.Set(header, value)
		}
		return m.box.Do(request)
	}
}

// bodyOf fills in a declared body. One written as JSON text is filled value by value, so that quotes in a value stay text.
func bodyOf(scope template.Scope, declared *model.Value, payload json.RawMessage) (body []byte, contentType string, err error) {
	if declared.IsString() {
		written, syntax := frontmatter.ParseJSON(declared.Text)
		if syntax != nil && !looksLikeJSON.MatchString(declared.Text) {
			text, err := scope.Text(declared.Text)
			return []byte(text), "text/plain; charset=utf-8", err
		} else if syntax != nil {
			return nil, "", fmt.Errorf("line %d: %w", declared.Line, errBodyShape)
		}
		declared = written
	}
	if declared != nil {
		payload, err = fillValue(scope, declared)
	}
	return payload, "application/json", err
}

var errBodyShape = errors.New(`the body is not valid JSON; put each placeholder in quotes, as in "id": "{{id}}", where a number stays a number`)

var looksLikeJSON = regexp.MustCompile(`^\s*\{\s*"`)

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
