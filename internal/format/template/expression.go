package template

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/work"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
)

// The expression library works on untyped values, which do not leave this file.
type dynamic = any

const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	// A path may have hyphens and the library's keywords in it, so it is read here.
	token          = work.LazyRegexp(quoted + `|===|!==|\d[\d.]*(?:[eE][-+]?\d+)?|\.?[\pL_][\pL\d_]*(?:-\pL[\pL\d_]*)*`)
	conditionPiece = work.LazyRegexp(`(?s)\{\{.+?\}\}|` + quoted)
	words          = map[string]string{
		"===": "==", "!==": "!=", "null": "nil", "undefined": "nil",
		"true": "true", "false": "false", "and": "and", "or": "or", "not": "not", "in": "in",
	}
)

// members makes each a.b and a[b] a call of member, which has length and forgives what is missing.
type members struct{}

func (members) Visit(node *ast.Node) {
	call := func(name string, arguments ...ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
	}
	switch n := (*node).(type) {
	case *ast.MemberNode:
		ast.Patch(node, call("member", n.Node, n.Property))
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			n.Node = call("truthy", n.Node)
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "==", "!=":
			n.Left, n.Right = call("equal", n.Left, n.Right), &ast.BoolNode{Value: true}
		case "&&", "and":
			n.Left, n.Right = call("truthy", n.Left), call("truthy", n.Right)
		case "||", "or": // a || b is a value, as in a default
			ast.Patch(node, call("either", n.Left, n.Right))
		}
	}
}

func member(of, key dynamic) dynamic {
	switch of := of.(type) {
	case map[string]dynamic:
		return of[fmt.Sprint(key)]
	case string:
		if key == "length" {
			return utf8.RuneCountInString(of)
		}
	case []dynamic:
		if i, ok := key.(int); ok && i >= 0 && i < len(of) {
			return of[i]
		} else if key == "length" {
			return len(of)
		}
	}
	return nil
}

// equal compares values as they are written, since a command's output has no type: 3 is '3'.
func equal(a, b dynamic) bool {
	return (a == nil) == (b == nil) && Plain(encode.JSON(a)) == Plain(encode.JSON(b))
}

func truthy(value dynamic) bool {
	return value != nil && value != false && value != "" && value != 0 && value != 0.0
}

func compile(source string) (*vm.Program, error) {
	translated := token().ReplaceAllStringFunc(source, func(word string) string {
		switch first := word[0]; {
		case words[word] != "":
			return words[word]
		case first == '\'' || first == '"' || first >= '0' && first <= '9':
			return word
		case first == '.':
			return "[" + strconv.Quote(word[1:]) + "]"
		}
		return "scope[" + strconv.Quote(word) + "]"
	})
	program, err := expr.Compile(translated, expr.DisableAllBuiltins(), expr.Patch(members{}),
		expr.Function("member", func(p ...dynamic) (dynamic, error) { return member(p[0], p[1]), nil }),
		expr.Function("equal", func(p ...dynamic) (dynamic, error) { return equal(p[0], p[1]), nil }),
		expr.Function("truthy", func(p ...dynamic) (dynamic, error) { return truthy(p[0]), nil }),
		expr.Function("either", func(p ...dynamic) (dynamic, error) {
			if truthy(p[0]) {
				return p[0], nil
			}
			return p[1], nil
		}))
	if err != nil {
		return nil, fmt.Errorf("%q is not an expression: %s", strings.TrimSpace(source), firstLine(err))
	}
	return program, nil
}

var position = work.LazyRegexp(`(?s)( \(\d+:\d+\))?(\n.*)?$`)

// firstLine drops the library's excerpt, which is of the translated text.
func firstLine(err error) string { return position().ReplaceAllString(err.Error(), "") }

// exactNumbers keeps long ids whole, which floats would round.
func exactNumbers(value dynamic) dynamic {
	switch v := value.(type) {
	case json.Number:
		if whole, err := strconv.Atoi(string(v)); err == nil {
			return whole
		}
		if fraction, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") {
			return fraction
		}
	case []dynamic:
		for i := range v {
			v[i] = exactNumbers(v[i])
		}
	case map[string]dynamic:
		for key := range v {
			v[key] = exactNumbers(v[key])
		}
	}
	return value
}

func (s Scope) evaluate(source string) (dynamic, error) {
	program, err := compile(source)
	if err != nil {
		return nil, err
	}
	var values dynamic
	decoder := json.NewDecoder(bytes.NewReader(encode.JSON(s)))
	decoder.UseNumber()
	if err = decoder.Decode(&values); err == nil {
		values, err = expr.Run(program, map[string]dynamic{"scope": exactNumbers(values)})
	}
	if err != nil {
		return nil, fmt.Errorf("%q cannot be worked out: %s", strings.TrimSpace(source), firstLine(err))
	}
	return values, nil
}

func (s Scope) value(source string) (json.RawMessage, error) {
	value, err := s.evaluate(source)
	if err == nil && value == nil {
		const cause = "{{%s}} has no value; check its spelling, or give a default as in {{%[1]s ?? ''}}"
		err = fmt.Errorf(cause, strings.TrimSpace(source))
	}
	return encode.JSON(value), err
}

// Holds tests a condition, in which a placeholder stands for its value. What is missing is null.
func (s Scope) Holds(condition string) (bool, error) {
	value, err := s.evaluate(unwrap(condition))
	return truthy(value), err
}

// CheckCondition reports a condition that could never be tested.
func CheckCondition(condition string) error {
	_, err := compile(unwrap(condition))
	return err
}

// unwrap turns placeholders into plain expressions. One that is alone in quotes is the same as one without.
func unwrap(condition string) string {
	return conditionPiece().ReplaceAllStringFunc(condition, func(piece string) string {
		inner := piece[1 : len(piece)-1]
		isQuoted := piece[0] != '{'
		if isQuoted && inner != "" && placeholder().FindString(inner) == inner {
			piece = inner
		} else if isQuoted {
			return placeholder().ReplaceAllString(piece, piece[:1]+" + ($1) + "+piece[:1])
		}
		return "(" + piece[2:len(piece)-2] + ")"
	})
}
