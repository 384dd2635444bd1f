package cli

import (
	"bufio"
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/base/encode"
)

// failureReport is the JSON of a command that failed before it had a report of its own.
type failureReport struct {
	Error string `json:"error"`
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json") // a command without the flag does not
	format, _ := cmd.Flags().GetString("format")
	return asJSON || format == "json"
}

// printJSON is a function because methods cannot be generic.
func printJSON[Report any](p *printer, report Report) error {
	p.used = true
	return encode.Indented(c1Escaper{p.w}, report)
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
			_, _ = e.w.Write(rest[:i+2])
		}
		rest = rest[i+2:]
	}
}
