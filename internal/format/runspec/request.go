package runspec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/work"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// Request is an HTTP request. Its URL, headers and body are templates.
type Request struct {
	Method, URL string
	// InURL are the names of the values that the URL takes.
	InURL   []string
	Headers []Header
	// Key is the name of one of the user's keys, or "".
	Key string
	// NeedsNetwork is set unless the request is refused for having no URL or for a network that is off.
	NeedsNetwork bool
	// Fixed is the start of the URL. It is nil if a value decides the host, which the skill must then list.
	Fixed *url.URL

	// textBody or jsonBody is set if the request declares a body.
	textBody, jsonBody *model.Value
}

// Header is one header of a Request.
type Header struct{ Name, Value string }

var requestKeys = []string{"url", "endpoint", "method", "headers", "body", "auth", "timeout"}

var (
	// pathArgument is the IR's {name}, beside the engine's {{name}}.
	pathArgument  = work.LazyRegexp(`\{\{.*?\}\}|\{[\w-]+\}`)
	looksLikeJSON = work.LazyRegexp(`^\s*\{\s*"`)
)

func (s *Spec) readRequest(fields *model.Value, usualMethod string) *Call {
	request := &Request{Method: strings.ToUpper(cmp.Or(option(fields, "method").String(), usualMethod))}
	address := option(fields, "url", "endpoint")
	request.URL = pathArgument().ReplaceAllStringFunc(address.String(), func(written string) string {
		name := strings.Trim(written, "{ }")
		request.InURL = append(request.InURL, name)
		return "{{" + name + "}}"
	})
	for _, header := range option(fields, "headers").Pairs() {
		request.Headers = append(request.Headers, Header{Name: header.Key, Value: header.Value.String()})
	}
	if key := option(fields, "auth").String(); key != "none" {
		request.Key = key
	}

	call := &Call{Request: request}
	call.Timeout = readTimeout(fields, &call.Problems)
	body := option(fields, "body")
	if fault := request.findHost(s.Security); fault != "" {
		call.Problems.add(cmp.Or(address, fields), fault)
	} else if call.Problems.checkTemplates(body) {
		if err := template.Check(request.URL); err != nil {
			call.Problems.add(address, err.Error())
		}
	}
	request.readBody(body, &call.Problems)
	return call
}

// findHost sets NeedsNetwork and Fixed, and returns what is wrong with the URL, or "".
func (r *Request) findHost(security Security) (fault string) {
	if r.URL == "" {
		return "an HTTP request has no url; add one"
	}
	if security.Offline {
		return "it calls " + r.URL + ", but its security.network is off; remove one of the two"
	}
	r.NeedsNetwork = true
	start, _, varies := strings.Cut(r.URL, "{")
	fixed, err := url.Parse(start)
	hasHost := err == nil && fixed.Host != ""
	if varies && (!hasHost || fixed.Path == "" && !strings.Contains(start, "?")) {
		return ""
	}
	if !hasHost || fixed.Scheme != "http" && fixed.Scheme != "https" {
		return fmt.Sprintf("%q is not an http or https URL", r.URL)
	}
	r.Fixed = fixed
	return ""
}

// readBody parses a body that is written as JSON text, so that it is filled value by value and quotes stay text.
func (r *Request) readBody(declared *model.Value, problems *Problems) {
	if !declared.IsString() {
		r.jsonBody = declared
		return
	}
	parsed, syntax := frontmatter.ParseJSON(declared.Text)
	switch {
	case syntax == nil:
		r.jsonBody = parsed
	case looksLikeJSON().MatchString(declared.Text):
		problems.cite(declared, `the body is not valid JSON; put each placeholder in quotes, as in "id": "{{id}}", `+
			"where a number stays a number")
	default:
		r.textBody = declared
	}
}

// Body fills in the declared body. A request that declares none sends the payload.
func (r *Request) Body(scope template.Scope, payload json.RawMessage) (body []byte, contentType string, err error) {
	if r.textBody != nil {
		text, err := scope.Text(r.textBody.Text)
		return []byte(text), "text/plain; charset=utf-8", err
	}
	if r.jsonBody != nil {
		payload, err = Shape{value: r.jsonBody}.Fill(scope)
	}
	return payload, "application/json", err
}
