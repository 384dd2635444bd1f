package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/frontmatter"
	"skillbench/internal/sandbox"
	"skillbench/internal/template"
	"skillbench/internal/textfile"
	"skillbench/model"
)

// effect is a prepared request or command. Its templates see scope, and payload is its body or standard input.
type effect func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error)

// fillValue fills in each text of a value, whose shape stays.
func fillValue(scope template.Scope, value *model.Value) (json.RawMessage, error) {
	var first error
	fill := func(inner *model.Value) json.RawMessage {
		filled, err := fillValue(scope, inner)
		first = cmp.Or(first, err)
		return filled
	}
	switch {
	case value.IsString():
		return scope.Value(value.Text)
	case value.IsList():
		items := []json.RawMessage{}
		for _, item := range value.Items {
			items = append(items, fill(item))
		}
		return template.JSON(items), first
	case value.IsMap():
		object := template.Scope{}
		for _, field := range value.Pairs() {
			object[field.Key] = fill(field.Value)
		}
		return template.JSON(object), first
	}
	return value.MarshalJSON()
}

func checkTemplates(value *model.Value) error {
	if value == nil {
		return nil
	}
	err := template.Check(value.Text)
	if err != nil {
		return fmt.Errorf("line %d: %w", value.Line, err)
	}
	for _, item := range value.Items {
		err = cmp.Or(err, checkTemplates(item))
	}
	for _, field := range value.Pairs() {
		err = cmp.Or(err, checkTemplates(field.Value))
	}
	return err
}

// pathArgument is the IR's {name}, beside the engine's {{name}}.
var pathArgument = regexp.MustCompile(`\{\{.*?\}\}|\{[\w-]+\}`)

func (p *preparation) request(m *member, fields *model.Value, usualMethod string) effect {
	var inURL []string
	address := pathArgument.ReplaceAllStringFunc(model.Option(fields, "url", "endpoint").String(), func(written string) string {
		name := strings.Trim(written, "{ }")
		inURL = append(inURL, name)
		return "{{" + name + "}}"
	})
	method, keyName := strings.ToUpper(cmp.Or(model.Option(fields, "method").String(), usualMethod)), model.Option(fields, "auth").String()
	_, err := duration(model.Option(fields, "timeout"))
	p.refuse(m.skill, cmp.Or(err, m.implyHost(address), checkTemplates(model.Option(fields, "body")), template.Check(address)))
	if _, _, err := bodyOf(nil, model.Option(fields, "body"), nil); errors.Is(err, errBodyShape) {
		p.refuse(m.skill, err)
	}
	if keyName != "" && keyName != "none" {
		_, _, err := p.key(keyName, nil)
		p.lacks(m.skill, err)
	}
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		target, urlErr := scope.URL(address)
		body, kind, bodyErr := bodyOf(scope, model.Option(fields, "body"), payload)
		if method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete {
			target, body = withQuery(target, payload, inURL), nil
		}
		if err := t.known(cmp.Or(urlErr, bodyErr)); err != nil {
			return "", err
		}
		if t.emit(Event{Kind: Sent, Stage: t.index, Text: method + " " + target, Body: string(body)}); t.order.DryRun {
			return "", nil
		}
		ctx, cancel := t.limit(ctx, model.Option(fields, "timeout"), commandTimeout)
		defer cancel()
		request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
		if err != nil {
			return "", err
		}
		if body != nil {
			request.Header.Set("Content-Type", kind)
		}
		for _, header := range model.Option(fields, "headers").Pairs() {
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
	return address + map[bool]string{true: "&", false: "?"}[strings.Contains(address, "?")] + query.Encode()
}

// command prepares fields' command: a list is the program and its arguments, and a text is for the shell.
func (p *preparation) command(m *member, fields *model.Value, base sandbox.Command) effect {
	written, extra := model.Option(fields, "command", "cmd", "run"), model.Option(fields, "args")
	if written == nil && base.Image == "" && base.Argv == nil {
		p.refuse(m.skill, errors.New("a command is missing; add the key command"))
	}
	_, err := duration(model.Option(fields, "timeout"))
	p.refuse(m.skill, cmp.Or(err, checkTemplates(written), checkTemplates(extra)))
	p.lacks(m.skill, m.box.Ready(base))
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		c, words := base, slices.Concat(written.List(), extra.List())
		c.Argv, c.Stdin = slices.Clone(c.Argv), string(payload)
		var err error
		if written.IsScalar() {
			var script string
			if script, c.Env, err = scope.Shell(written.String()); extra != nil {
				script += ` "$@"`
			}
			c.Argv, words = []string{"sh", "-c", script, "sh"}, extra.List()
		}
		for _, word := range words {
			text, failure := scope.Text(word.Text)
			c.Argv, err = append(c.Argv, text), cmp.Or(err, failure)
		}
		if err := t.known(err); err != nil {
			return "", err
		}
		if t.emit(Event{Kind: Sent, Stage: t.index, Text: describe(c), Body: c.Stdin}); t.order.DryRun {
			return "", nil
		}
		for _, name := range slices.Sorted(maps.Keys(t.inputs)) {
			if value := template.Plain(t.inputs[name]); len(value) <= longestVariable && !strings.Contains(value, "\x00") {
				c.Env = append(c.Env, "INPUT_"+strings.ToUpper(strings.ReplaceAll(model.ToolName(name), "-", "_"))+"="+value)
			}
		}
		ctx, cancel := t.limit(ctx, model.Option(fields, "timeout"), commandTimeout)
		defer cancel()
		var output strings.Builder
		err = m.box.Run(ctx, c, func(text string) { output.WriteString(text); t.stream(text) })
		return strings.TrimRight(textfile.Repair(output.String()), "\n"), err
	}
}

// A longer input is only on standard input, since the environment has little room.
const longestVariable = 16 << 10

func describe(c sandbox.Command) string {
	words := []string{"$"}
	if c.Image != "" {
		words = []string{"in " + c.Image + ": $"}
	}
	for _, word := range slices.Concat(c.Env, strings.Fields(c.Program), c.Argv) {
		if word == "" || strings.ContainsAny(word, " \t\n\"'$;&|<>") {
			word = strconv.Quote(word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
