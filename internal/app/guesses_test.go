package app_test

import (
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/layers"
)

// BenchmarkGuessesBesideLoading shows what guessing adds to a list: compare the two results.
func BenchmarkGuessesBesideLoading(b *testing.B) {
	options := layers.Options{Dir: b.TempDir(), Projects: []string{"."}}
	testkit.Must(b, treegen.Write(options.Dir, 10_000))
	s, err := layers.Load(options)
	testkit.Must(b, err)
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			_, err := layers.Load(options)
			testkit.Must(b, err)
		}
	})
	b.Run("guess", func(b *testing.B) {
		for b.Loop() {
			app.GuessedDomains(s)
		}
	})
}
