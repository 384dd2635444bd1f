package console

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/secrets"
)

// JSON prints a report. It is a function because a method cannot be generic.
func JSON[Report any](p *Printer, report Report) {
	p.used = true
	var w io.Writer = c1Escaper{w: p.w}
	if !p.Verbatim {
		w = stringRedactor{w: w}
	}
	p.failure = cmp.Or(p.failure, encode.Indented(w, report))
}

// stringRedactor hides the credentials in each string of a JSON text. The encoder writes only whole strings.
type stringRedactor struct{ w io.Writer }

func (r stringRedactor) Write(data []byte) (int, error) {
	text, hidden := string(data), bytes.Clone(data)
	start := -1
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] != '"':
		case start < 0:
			start = i + 1
		default:
			copy(hidden[start:], secrets.Redact(text[start:i]))
			start = -1
		}
	}
	return r.w.Write(hidden)
}

// c1Escaper escapes U+0080 to U+009F, which JSON allows and terminals obey. The encoder writes only whole strings.
type c1Escaper struct{ w *bufio.Writer }

func (e c1Escaper) Write(data []byte) (int, error) {
	for rest := data; ; {
		i := bytes.IndexByte(rest, 0xc2)
		if i < 0 || i+1 == len(rest) {
			_, err := e.w.Write(rest)
			return len(data), err
		}
		if rest[i+1] < 0xa0 {
			fmt.Fprintf(e.w, `%s\u%04x`, rest[:i], rest[i+1])
		} else {
			_, _ = e.w.Write(rest[:i+2]) // The buffer keeps the error for the last write.
		}
		rest = rest[i+2:]
	}
}
