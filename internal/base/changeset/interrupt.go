package changeset

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// ErrInterrupted is why an operation was undone when a signal asked the process to end.
var ErrInterrupted = errors.New("was interrupted")

// holdInterrupts keeps the signals that would end the process from doing so, until release is called.
func holdInterrupts() (hasArrived func() bool, release func()) {
	arrived := make(chan os.Signal, 1)
	for _, each := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(each) {
			signal.Notify(arrived, each)
		}
	}
	return func() bool { return len(arrived) > 0 }, func() { signal.Stop(arrived) }
}
