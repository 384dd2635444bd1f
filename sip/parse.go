package sip

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/rule"
)

// Parse reads an expression. Its error is an *Error.
func Parse(text string) (Expression, error) {
	p := parser{text: text}
	expression := Expression{nil}
	for count := 1; ; count++ {
		p.skipSpace()
		if count > maxSkills {
			message := fmt.Sprintf("the expression names more than the limit of %d skills", maxSkills)
			at := Span{Start: p.at, End: p.at + 1}
			return nil, &Error{Span: at, Rule: string(rule.Limit), Message: message, Remedy: "split it"}
		}
		call, err := p.call()
		if err != nil {
			return nil, err
		}
		last := len(expression) - 1
		expression[last] = append(expression[last], call)
		if p.at == len(text) {
			return expression, nil
		}
		operator := p.operator()
		p.at += len(operator)
		if operator != "+" {
			expression = append(expression, nil)
		}
	}
}

type parser struct {
	text string
	at   int
}

func syntaxError(start, end int, message, remedy string) *Error {
	return &Error{Span: Span{Start: start, End: end}, Rule: string(rule.Syntax), Message: message, Remedy: remedy}
}

func trimLeft(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

func (p *parser) skipSpace() { p.at = len(p.text) - len(trimLeft(p.text[p.at:])) }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// bareNameLength measures the unquoted name that text starts with.
func bareNameLength(text string) int {
	for i, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune("|!?/", r) {
			return i
		}
		if symbol := operatorSymbol(text[i:]); symbol != "" && !endsDoublePlus(text, i) {
			// Before a slash or at the end, it may be an operator; within a name it is not.
			if rest := text[i+len(symbol):]; rest == "" || strings.HasPrefix(trimLeft(rest), "/") {
				return i
			}
		}
	}
	return len(text)
}

// endsDoublePlus recognises the second plus of C++.
func endsDoublePlus(text string, i int) bool { return i > 0 && text[i-1:i+1] == "++" }

func operatorSymbol(text string) string {
	for _, symbol := range [...]string{"+", "->", "→"} {
		if strings.HasPrefix(text, symbol) {
			return symbol
		}
	}
	return ""
}

// startsCall tells "/name" from a path such as "/tmp/notes.md". A bare slash
// at the end is a name that is still to be typed.
func startsCall(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	if !ok || trimLeft(name) == "" || isQuote(name[0]) {
		return ok
	}
	n := bareNameLength(name)
	return n > 0 && !strings.HasPrefix(name[n:], "/")
}

// operator returns the operator at the cursor, or "".
func (p *parser) operator() string {
	rest := p.text[p.at:]
	if rest[0] == '|' {
		return "|"
	}
	symbol := operatorSymbol(rest)
	if symbol == "" || endsDoublePlus(p.text, p.at) || !startsCall(trimLeft(rest[len(symbol):])) {
		return ""
	}
	return symbol
}

func (p *parser) call() (Call, *Error) {
	start := p.at
	if !strings.HasPrefix(p.text[start:], "/") {
		return Call{}, p.missingCall()
	}
	p.at++
	var call Call
	if p.at < len(p.text) && isQuote(p.text[p.at]) {
		quoted, err := p.quoted()
		if err != nil {
			return call, err
		}
		call.Name = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quoted[1 : len(quoted)-1])
	} else {
		call.Name = p.text[p.at : p.at+bareNameLength(p.text[p.at:])]
		p.at += len(call.Name)
	}
	call.Span = Span{Start: start, End: p.at}
	if call.Name == "" {
		return call, syntaxError(start, p.at, "a skill's name must follow the slash", "")
	}
	if strings.HasPrefix(p.text[p.at:], "/") {
		return call, syntaxError(p.at, p.at+1, "a skill's name cannot contain a slash", "put | or + between two skills")
	}
	for ; p.at < len(p.text) && (p.text[p.at] == '?' || p.text[p.at] == '!'); p.at++ {
		if call.Advisory || call.Explicit {
			const remedy = "write ? to make the skill an adviser, or ! to make it win its domain"
			return call, syntaxError(p.at, p.at+1, "a skill takes only one mark, either ? or !", remedy)
		}
		call.Advisory = p.text[p.at] == '?'
		call.Explicit = p.text[p.at] == '!'
	}
	var err *Error
	call.Args, err = p.arguments()
	return call, err
}

func (p *parser) missingCall() *Error {
	word := p.text[p.at : p.at+bareNameLength(p.text[p.at:])]
	if word == "" {
		return syntaxError(p.at, p.at+1, "this stage has no /name", "name a skill here, or remove the operator")
	}
	remedy := fmt.Sprintf("write /%s, or put the | in quotes if it is part of the text", word)
	return syntaxError(p.at, p.at+len(word), "this stage has no /name", remedy)
}

func (p *parser) arguments() (string, *Error) {
	start, wordStart := p.at, true
	for p.at < len(p.text) && p.operator() == "" {
		if wordStart && isQuote(p.text[p.at]) {
			if _, err := p.quoted(); err != nil {
				return "", err
			}
			wordStart = false
			continue
		}
		r, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
		wordStart = unicode.IsSpace(r)
	}
	return strings.TrimSpace(p.text[start:p.at]), nil
}

// quoted passes over a quotation and returns it with its quotes. The
// apostrophe of "it's" does not close one.
func (p *parser) quoted() (string, *Error) {
	start, quote := p.at, p.text[p.at]
	for i := start + 1; i < len(p.text); i++ {
		if p.text[i] == '\\' && quote == '"' {
			i++
			continue
		}
		next, _ := utf8.DecodeRuneInString(p.text[i+1:])
		if p.text[i] == quote && (quote == '"' || !unicode.IsLetter(next)) {
			p.at = i + 1
			return p.text[start:p.at], nil
		}
	}
	remedy := fmt.Sprintf("add the closing %c, or put the word in the other kind of quotes", quote)
	return "", syntaxError(start, start+1, "this quote is never closed", remedy)
}
