package export

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/ir"
	"skillbench/model"
)

// tool is an HTTP tool of the IR.
type tool struct {
	name, description, method string
	// server and path make up its URL, in which {name} is an argument; query is what follows "?".
	server, path, query string
	arguments           []argument
}

type argument struct {
	name, in string // in is "path", "query" or "body"
	// key is its name in the query, if that differs.
	key      string
	required bool
	schema   *model.Value
}

var (
	toolURL    = regexp.MustCompile(`^(https?://[^/?#{}@]+)([^?#]*)\??([^#]*)$`)
	credential = regexp.MustCompile(`(?i)(key|token|secret|password|sig)\w*=[^{&]`)
	queryPlace = regexp.MustCompile(`^([^=]+)=\{([^{}]*)\}$`)
	notWord    = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

func (e *exporter) tools() []tool {
	var tools []tool
	named := map[string]bool{}
	for _, declared := range e.IR.Get("tools").List() {
		implementation, name := declared.Get("implementation"), declared.Get("name").String()
		m := toolURL.FindStringSubmatch(implementation.Get("url").String())
		switch {
		case implementation.Get("type").String() != "http_endpoint":
			e.lose("the tool %s, which is not an HTTP endpoint", name)
			continue
		case m == nil || credential.MatchString(m[3]):
			e.fail("the URL of the tool %s is not plain, or holds a credential; "+
				"keep a fixed host, and use auth for keys", name)
			continue
		}
		t := tool{
			name:        notWord.ReplaceAllString(name, "_"),
			description: declared.Get("description").String(),
			method:      strings.ToUpper(implementation.Get("method").String()),
			server:      m[1],
			path:        "/" + strings.TrimPrefix(m[2], "/"),
			query:       m[3],
		}
		if named[t.name] {
			e.fail("two tools would both be named %s", t.name)
		}
		named[t.name] = true
		if auth := implementation.Get("auth"); !auth.IsNull() && auth.String() != "none" {
			e.lose("the authentication of the tool %s: set it up on the platform", name)
		}
		e.placeArguments(&t, declared.Get("input_schema"))
		tools = append(tools, t)
	}
	return tools
}

// placeArguments says where each property of a tool's schema goes, and leaves only the fixed pairs in its query.
func (e *exporter) placeArguments(t *tool, schema *model.Value) {
	required, inPath, queryKeys := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, name := range schema.Get("required").Strings() {
		required[name] = true
	}
	for _, place := range ir.URLPlace().FindAllStringSubmatch(t.path, -1) {
		inPath[place[1]] = true
	}
	var fixed []string
	for pair := range strings.SplitSeq(t.query, "&") {
		place := queryPlace.FindStringSubmatch(pair)
		if place != nil && !inPath[place[2]] && queryKeys[place[2]] == "" {
			key, _ := url.QueryUnescape(place[1]) // A key that cannot be read stays as it is written.
			queryKeys[place[2]] = cmp.Or(key, place[1])
		} else if pair != "" {
			fixed = append(fixed, pair)
		}
	}
	inURL := ir.URLPlace().FindAllStringSubmatch(t.path+"?"+t.query, -1)
	t.query = strings.Join(fixed, "&")
	placed := map[string]bool{}
	for _, property := range schema.Get("properties").Pairs() {
		a := argument{name: property.Key, in: "body", key: property.Key, required: required[property.Key]}
		switch {
		case inPath[a.name]:
			a.in, a.required = "path", true
		case queryKeys[a.name] != "":
			a.in, a.key = "query", queryKeys[a.name]
		case t.method == "GET" || t.method == "DELETE":
			a.in = "query"
		}
		placed[a.name] = inPath[a.name] || queryKeys[a.name] != ""
		writer := schemaWriter{root: schema, as30: e.target == "m365", lose: func(what string) {
			e.lose("%s in the argument %s of the tool %s, which the target's schemas cannot express",
				what, a.name, t.name)
		}}
		a.schema = writer.write(property.Value)
		t.arguments = append(t.arguments, a)
	}
	for _, place := range inURL {
		if !placed[place[1]] || strings.Contains(t.query, place[0]) {
			e.fail("the URL of the tool %s has %s, which is not one of the tool's arguments", t.name, place[0])
		}
	}
}

// openAPI describes the tools, which share one server.
func (e *exporter) openAPI(tools []tool) File {
	paths := map[string]object{}
	for _, t := range tools {
		if t.server != tools[0].server {
			e.fail("the tools use both %s and %s, but an OpenAPI description can name only one server",
				tools[0].server, t.server)
		}
		operation := e.operation(t)
		if paths[t.path] == nil {
			paths[t.path] = object{}
		} else if paths[t.path][strings.ToLower(t.method)] != nil {
			e.fail("two tools use %s %s", t.method, t.path)
		}
		paths[t.path][strings.ToLower(t.method)] = encode.JSON(operation)
	}
	version := "3.1.0"
	if e.target == "m365" {
		version = "3.0.3"
	}
	return asJSON("openapi.json", `{"openapi":%s,"info":{"title":%s,"version":%s},"servers":[{"url":%s}],"paths":%s}`,
		version, e.IR.Text("title"), e.neededVersion(), tools[0].server, paths)
}

func (e *exporter) operation(t tool) object {
	parameters, properties := []json.RawMessage{}, object{}
	var required []string
	fixed, _ := url.ParseQuery(t.query) // A pair that cannot be read is not sent.
	for _, key := range slices.Sorted(maps.Keys(fixed)) {
		const constant = `{"name":%s,"in":"query","required":true,"schema":{"type":"string","enum":[%s]}}`
		parameters = append(parameters, fill(constant, key, fixed.Get(key)))
	}
	for _, a := range t.arguments {
		isChoice := cmp.Or(a.schema.Get("oneOf"), a.schema.Get("anyOf"), a.schema.Get("allOf")) != nil
		if e.target == "m365" && (isChoice || a.schema.Get("type").String() == "object") {
			e.fail("the argument %s of the tool %s is a nested object or a choice of schemas, "+
				"which the target does not take", a.name, t.name)
		}
		if a.in != "body" {
			parameter := fill(`{"name":%s,"in":%s,"required":%s,"schema":%s}`, a.key, a.in, a.required, a.schema)
			parameters = append(parameters, parameter)
			continue
		}
		properties[a.name] = encode.JSON(a.schema)
		if a.required {
			required = append(required, a.name)
		}
	}
	operation := object{
		"operationId": encode.JSON(t.name),
		"summary":     encode.JSON(e.short("the description of "+t.name, t.description, 300)),
		"parameters":  encode.JSON(parameters),
		"responses":   fill(`{"200":{"description":"The result"}}`),
	}
	if len(properties) > 0 {
		schema := object{"type": encode.JSON("object"), "properties": encode.JSON(properties)}
		if len(required) > 0 {
			schema["required"] = encode.JSON(required)
		}
		operation["requestBody"] = fill(`{"required":true,"content":{"application/json":{"schema":%s}}}`, schema)
	}
	return operation
}
