package session

import (
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/plumbing"
)

// Merged returns a text with both an editor's changes and those made on disk since their common base.
// It returns nil if they touch the same lines, or cannot be merged for another reason.
func Merged(base, edited, onDisk []byte) []byte {
	if !utf8.Valid(base) || !utf8.Valid(onDisk) {
		return nil
	}
	pieces, err := plumbing.Merge(string(base)+"\n", string(edited)+"\n", string(onDisk)+"\n")
	if err != nil {
		return nil
	}
	var merged strings.Builder
	for _, piece := range pieces {
		if piece.IsConflict {
			return nil
		}
		merged.WriteString(piece.Text)
	}
	return []byte(strings.TrimSuffix(merged.String(), "\n"))
}
