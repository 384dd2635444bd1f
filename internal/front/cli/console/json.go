package console

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"

	"skillbench/internal/base/encode"
)

// JSON prints a report. It is a function because a method cannot be generic.
func JSON[Report any](p *Printer, report Report) {
	p.used = true
	p.failure = cmp.Or(p.failure, encode.Indented(c1Escaper{w: p.w}, report))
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
