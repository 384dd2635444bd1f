package command

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/console"
	"skillbench/sip"
)

// The exit codes.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// errReported ends a command whose findings are already printed.
var errReported = errors.New("findings")

// FailIf returns what a command returns once it has printed its findings: an error that adds no message, or nil.
func FailIf(failed bool) error {
	if failed {
		return errReported
	}
	return nil
}

// Finish reports the error with which a command ended, and returns the exit code.
func (c *Call) Finish(cmd *cobra.Command, err error) int {
	defer c.Err.Flush()
	if err != nil && !c.Out.Used() && wantsJSON(cmd) {
		console.JSON(c.Out, app.FailureReport{Error: err.Error()})
	}
	if failure := c.Out.Failure(); failure != nil && (err == nil || errors.Is(err, errReported)) {
		err = failure
	}
	if err == nil {
		return exitOK
	}
	c.printError(err)
	if _, isUsage := errors.AsType[app.RequestError](err); isUsage || !c.started {
		c.Err.Aside(fmt.Sprintf("Run '%s --help' for usage.", cmd.CommandPath()))
		return exitUsage
	}
	return exitFailed
}

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json") // A command without the flag wants no JSON.
	format, _ := cmd.Flags().GetString("format")
	return asJSON || format == "json"
}

func (c *Call) printError(err error) {
	if failure, ok := errors.AsType[app.PlanError](err); ok {
		c.printPlanError(failure.Text, failure.Cause)
	} else if !errors.Is(err, errReported) {
		c.Err.Paragraph(console.Bad("skillbench: "), err.Error())
	}
}

// printPlanError puts carets under the word of an expression that is at fault.
func (c *Call) printPlanError(text string, failure *sip.Error) {
	d := failure.Diagnostic(text)
	line := strings.Split(text, "\n")[d.Line-1]
	word := text[min(failure.Span.Start, len(text)):min(failure.Span.End, len(text))]
	c.Err.Line(console.Label(d.Severity), console.Plain(": "+d.Message))
	c.Err.Caret(d, "  ", line, utf8.RuneCountInString(word))
	c.Err.Remedy(d)
}
