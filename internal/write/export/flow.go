package export

import (
	"fmt"
	"net/url"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/ir"
)

// literal keeps text from being read as an expression of a flow.
func literal(text string) string {
	text = strings.ReplaceAll(text, "@{", "@@{")
	if strings.HasPrefix(text, "@") && !strings.HasPrefix(text, "@@{") {
		return "@" + text
	}
	return text
}

// triggerKey keys the arguments text, text_1 and so on, as real exports key them.
func triggerKey(index int) string {
	if index == 0 {
		return "text"
	}
	return fmt.Sprint("text_", index)
}

// triggerValue is the expression for an argument. It is null or empty if the argument is absent.
func triggerValue(index int) string { return "triggerBody()?['" + triggerKey(index) + "']" }

func encodedValue(index int) string {
	return "encodeUriComponent(coalesce(" + triggerValue(index) + ", ''))"
}

// callActions returns the actions of a flow that call a tool. An optional argument that is absent is not sent.
func callActions(t tool) object {
	call := object{"method": encode.JSON(t.method), "uri": encode.JSON(flowURI(t))}
	body := object{}
	var members []string
	hasOptional := false
	for i, a := range t.arguments {
		if a.in != "body" {
			continue
		}
		value := triggerValue(i)
		if types, _ := typesOf(a.schema); len(types) == 0 || types[0] == "string" {
			body[literal(a.name)] = encode.JSON("@" + value)
		} else {
			body[literal(a.name)] = encode.JSON(fmt.Sprintf("@json(if(empty(%s), 'null', %s))", value, value))
		}
		name := "'" + strings.ReplaceAll(a.name, "'", "''") + "'"
		member := fmt.Sprintf("setProperty(json('{}'), %s, outputs('Arguments')?[%s])", name, name)
		if !a.required {
			hasOptional = true
			member = fmt.Sprintf("if(empty(%s), json('{}'), %s)", value, member)
		}
		members = append(members, member)
	}
	if hasOptional {
		call["body"] = encode.JSON("@union(json('{}'), " + strings.Join(members, ", ") + ")")
		return object{
			"Arguments": fill(`{"type":"Compose","runAfter":{},"inputs":%s}`, body),
			"Call":      fill(`{"type":"Http","runAfter":{"Arguments":["SUCCEEDED"]},"inputs":%s}`, call),
		}
	}
	if len(body) > 0 {
		call["body"] = encode.JSON(body)
	}
	return object{"Call": fill(`{"type":"Http","runAfter":{},"inputs":%s}`, call)}
}

func flowURI(t tool) string {
	inPath := map[string]string{}
	var always, optional []string
	if t.query != "" {
		always = append(always, strings.ReplaceAll(t.query, "@", "%40"))
	}
	for i, a := range t.arguments {
		key := url.QueryEscape(a.key)
		switch {
		case a.in == "path":
			inPath["{"+a.name+"}"] = "@{" + encodedValue(i) + "}"
		case a.in == "query" && a.required:
			always = append(always, key+"=@{"+encodedValue(i)+"}")
		case a.in == "query":
			pair := fmt.Sprintf("if(empty(%s), '', concat('&%s=', %s))", triggerValue(i), key, encodedValue(i))
			optional = append(optional, pair)
		}
	}
	uri := strings.ReplaceAll(t.server+t.path, "@", "%40")
	uri = ir.URLPlace().ReplaceAllStringFunc(uri, func(place string) string {
		return inPath[strings.ReplaceAll(place, "%40", "@")]
	})
	switch {
	case len(always) > 0:
		uri += "?" + strings.Join(always, "&")
		if len(optional) > 0 {
			uri += "@{" + strings.Join(optional, "}@{") + "}"
		}
	case len(optional) > 0:
		// Whichever pair comes first loses its ampersand.
		uri += "@{replace(concat('?', " + strings.Join(optional, ", ") + "), '?&', '?')}"
	}
	return uri
}
