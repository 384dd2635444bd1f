package words_test

import (
	"strings"
	"testing"

	"skillbench/internal/base/words"
	"skillbench/internal/dev/testkit"
)

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	for text := range testkit.Mixtures(60, "sub", "agent_type", "_", "_ty", " and so on ", "é", "\n") {
		for _, part := range []string{"subagent_type", "__", "é\n", "_tysub_", "\n", "", text, text + "_"} {
			if got, want := words.Index(text, part), strings.Index(text, part); got != want {
				t.Fatalf("Index(%q, %q) = %d, want %d", text, part, got, want)
			}
		}
	}
}
