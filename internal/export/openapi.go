package export

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/encode"
	"skillbench/internal/ir"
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
	notWord    = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

func (e *exporter) tools() []tool {
	var tools []tool
	for _, declared := range e.IR.Get("tools").List() {
		implementation, name := declared.Get("implementation"), declared.Get("name").String()
		m := toolURL.FindStringSubmatch(implementation.Get("url").String())
		switch {
		case implementation.Get("type").String() != "http_endpoint":
			e.lose("the tool %s, which is no HTTP endpoint", name)
			continue
		case m == nil || credential.MatchString(m[3]):
			e.fail("the URL of the tool %s is not plain, or holds a credential; keep a fixed host, and use auth for keys", name)
			continue
		}
		t := tool{notWord.ReplaceAllString(name, "_"), declared.Get("description").String(), strings.ToUpper(implementation.Get("method").String()), m[1], "/" + strings.TrimPrefix(m[2], "/"), m[3], nil}
		if slices.ContainsFunc(tools, func(o tool) bool { return o.name == t.name }) {
			e.fail("two tools would both be named %s", t.name)
		}
		if auth := implementation.Get("auth"); !auth.IsNull() && auth.String() != "none" {
			e.lose("the authentication of the tool %s: set it up on the platform", name)
		}
		for _, property := range declared.Get("input_schema", "properties").Pairs() {
			a := argument{property.Key, "body", property.Key, slices.Contains(declared.Get("input_schema", "required").Strings(), property.Key), property.Value}
			inQuery := regexp.MustCompile(`(?:^|&)([^=&]+)=` + regexp.QuoteMeta("{"+a.name+"}") + `(?:&|$)`).FindStringSubmatch(t.query)
			switch {
			case strings.Contains(t.path, "{"+a.name+"}"):
				a.in, a.required = "path", true
			case inQuery != nil:
				a.in, a.key, t.query = "query", inQuery[1], strings.Trim(strings.Replace(t.query, inQuery[0], "&", 1), "&")
			case t.method == "GET" || t.method == "DELETE":
				a.in = "query"
			}
			t.arguments = append(t.arguments, a)
		}
		for _, place := range ir.URLPlace().FindAllStringSubmatch(t.path+"?"+t.query, -1) {
			if !slices.ContainsFunc(t.arguments, func(a argument) bool { return a.name == place[1] && a.in == "path" }) {
				e.fail("the URL of the tool %s has %s, which is no argument of its own", name, place[0])
			}
		}
		tools = append(tools, t)
	}
	return tools
}

// openAPI describes the tools, which share one server.
func (e *exporter) openAPI(tools []tool) File {
	paths := map[string]object{}
	for _, t := range tools {
		if t.server != tools[0].server {
			e.fail("the tools use both %s and %s, and one OpenAPI description has one server", tools[0].server, t.server)
		}
		parameters, properties, required := []json.RawMessage{}, object{}, []string{}
		fixed, _ := url.ParseQuery(t.query) // what cannot be read is not sent
		for _, key := range slices.Sorted(maps.Keys(fixed)) {
			parameters = append(parameters, fill(`{"name":%s,"in":"query","required":true,"schema":{"type":"string","enum":[%s]}}`, encode.JSON(key), encode.JSON(fixed.Get(key))))
		}
		for _, a := range t.arguments {
			if e.target == "m365" && (a.schema.Get("type").String() == "object" || a.schema.Get("oneOf") != nil || a.schema.Get("anyOf") != nil || a.schema.Get("allOf") != nil) {
				e.fail("the argument %s of the tool %s is a nested object or a choice of schemas, which the target does not take", a.name, t.name)
			}
			if a.in != "body" {
				parameters = append(parameters, fill(`{"name":%s,"in":%s,"required":%s,"schema":%s}`, encode.JSON(a.key), encode.JSON(a.in), encode.JSON(a.required), encode.JSON(a.schema)))
			} else if properties[a.name] = encode.JSON(a.schema); a.required {
				required = append(required, a.name)
			}
		}
		operation := object{"operationId": encode.JSON(t.name), "summary": encode.JSON(e.short("the description of "+t.name, t.description, 300)), "parameters": encode.JSON(parameters),
			"responses": fill(`{"200":{"description":"The result"}}`)}
		if len(properties) > 0 {
			schema := object{"type": encode.JSON("object"), "properties": encode.JSON(properties)}
			if len(required) > 0 {
				schema["required"] = encode.JSON(required)
			}
			operation["requestBody"] = fill(`{"required":true,"content":{"application/json":{"schema":%s}}}`, encode.JSON(schema))
		}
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
		encode.JSON(version), encode.JSON(e.IR.Text("title")), encode.JSON(e.IR.Text("skill_version")), encode.JSON(tools[0].server), encode.JSON(paths))
}
