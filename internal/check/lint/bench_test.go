package lint_test

import (
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/layers"
)

func BenchmarkCheck(b *testing.B) {
	dir := testkit.Dir(b, nil)
	testkit.Must(b, treegen.Write(dir, 2000))
	s, err := layers.Load(layers.Options{Projects: []string{dir}, Home: dir})
	testkit.Must(b, err)
	for b.Loop() {
		lint.Check(nil, s)
	}
}
