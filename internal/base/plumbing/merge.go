package plumbing

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Piece is a run of lines in a merged text. A conflict has Yours and Theirs, and any other piece has Text.
type Piece struct {
	Text, Yours, Theirs string
	IsConflict          bool
}

// Merge merges two texts that come from one base. Each text is empty or ends in a line feed. No piece holds a marker
// of git's.
func Merge(base, yours, theirs string) ([]Piece, error) {
	dir, err := os.MkdirTemp("", "skillbench-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"base": base, "yours": yours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	size := markerSize(base + yours + theirs)
	args := []string{"merge-file", "--stdout", "--diff3", "--marker-size=" + strconv.Itoa(size), "yours", "base", "theirs"}
	out, err := Git{Top: dir}.command(args...).Output()
	const mostConflicts = 127 // Up to this number, the exit code counts the conflicts.
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("merging needs the program git, which is not on the PATH; install it")
	case hasExited && (exit.ExitCode() < 0 || exit.ExitCode() > mostConflicts || len(out) == 0):
		return nil, fmt.Errorf("git cannot merge: %s", strings.TrimSpace(string(exit.Stderr)))
	case err != nil && !hasExited:
		return nil, err
	}
	return splitAtMarkers(string(out), size), nil
}

// markerSize returns a length at which no line of the text looks like a marker.
func markerSize(text string) int {
	size := 7
	for line := range strings.Lines(text) {
		size = max(size, len(line)-len(strings.TrimLeft(line, "<|=>"))+1)
	}
	return size
}

func splitAtMarkers(merged string, size int) (pieces []Piece) {
	var lines strings.Builder
	var yours string
	for line := range strings.Lines(merged) {
		if len(line)-len(strings.TrimLeft(line, "<|=>")) < size {
			lines.WriteString(line)
			continue
		}
		switch line[0] {
		case '<':
			pieces = append(pieces, Piece{Text: lines.String()})
		case '|':
			yours = lines.String()
		case '>':
			pieces = append(pieces, Piece{Yours: yours, Theirs: lines.String(), IsConflict: true})
		}
		lines.Reset()
	}
	return append(pieces, Piece{Text: lines.String()})
}
