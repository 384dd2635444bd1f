package live

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// DefaultTimeout is how long one start of an agent may take.
const DefaultTimeout = 2 * time.Minute

// UntilHangup returns a context that also ends when the terminal is closed, unless the program runs under nohup.
// An agent has no terminal, so it would outlive a program that the hangup ends at once.
func UntilHangup(ctx context.Context) (context.Context, context.CancelFunc) {
	if signal.Ignored(syscall.SIGHUP) {
		return context.WithCancel(ctx)
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

// start is one start of an agent.
type start struct {
	dir             string
	args, variables []string
	input           string
	// timeout is 0 if only the context limits the agent.
	timeout time.Duration
	// onLine gets each line of standard output, and ends the agent by returning true.
	onLine func(line []byte) (isEnough bool)
}

var errEnough = errors.New("the agent has shown what was needed")

// run waits for the agent to end, and leaves none of its processes behind. If the context ends first, it returns the
// context's cause, unless that is errEnough.
func (p *Program) run(ctx context.Context, s start) error {
	if s.timeout > 0 {
		tooLong := fmt.Errorf("%s was stopped after %s; --timeout gives it longer", p.Profile.Name, s.timeout)
		limited, release := context.WithTimeoutCause(ctx, s.timeout, tooLong)
		defer release()
		ctx = limited
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	cmd := exec.CommandContext(ctx, p.Path, s.args...)
	cmd.Dir = s.dir
	cmd.Env = slices.Concat(s.variables, p.Profile.Launcher.Quiet, []string{"PATH=" + p.searchPath, "PWD=" + s.dir})
	cmd.Stdin = strings.NewReader(s.input)
	var complaints opening
	cmd.Stderr = &complaints
	output, into := io.Pipe()
	cmd.Stdout = into
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = time.Second // A child that outlives the agent may hold its output open.
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%s cannot be started: %w", p.Profile.Name, err)
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		killLeftovers(cmd.Process)
		_ = into.Close() // Closing a pipe cannot fail.
		ended <- err
	}()
	if readLines(output, s.onLine) {
		stop(errEnough)
	}
	_, _ = io.Copy(io.Discard, output)
	err := <-ended
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errEnough):
		return nil
	case cause != nil:
		return cause
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%s ended with %w%s", p.Profile.Name, err, complaints.summary())
	}
	return nil
}

func readLines(output io.Reader, onLine func([]byte) bool) (isEnough bool) {
	const longestLine = 64 << 20
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, longestLine)
	for onLine != nil && lines.Scan() {
		if onLine(lines.Bytes()) {
			return true
		}
	}
	return false
}

// opening keeps the start of what is written to it.
type opening struct{ text []byte }

func (o *opening) Write(data []byte) (int, error) {
	const most = 4096
	o.text = append(o.text, data[:min(len(data), most-len(o.text))]...)
	return len(data), nil
}

var colourCode = work.LazyRegexp(`\x1b\[[\d;]*m`)

// summary returns the text as the end of a message, or "".
func (o *opening) summary() string {
	text := words.OneLine(colourCode().ReplaceAllString(string(o.text), ""))
	if text == "" {
		return ""
	}
	return ": " + words.Shorten(text, 400)
}
