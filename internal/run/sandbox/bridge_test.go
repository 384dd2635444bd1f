package sandbox

import (
	"errors"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/runspec"
)

// This test program has not called Bridge, like a program that embeds the screen.
func TestAProgramThatCannotBridgeIsNotStartedAgain(t *testing.T) {
	testkit.Program(t, "bwrap")
	box := Box{Policy: Policy{Level: runspec.Standard}, Workspace: t.TempDir()}
	command := Command{Argv: []string{"true"}}
	testkit.Must(t, box.Ready(command))
	box.Hosts = []string{"localhost"}
	if err := box.Run(t.Context(), command, func(string) {}); !errors.Is(err, errNoBridge) {
		t.Errorf("a command with a list of hosts gave %v", err)
	}
}
