package testkit

import (
	"iter"
	"math/rand/v2"
	"strings"
	"testing"
)

// Mixtures yields many texts that each join up to so many of the pieces, the same in every run.
func Mixtures(longest int, pieces ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 20_000 {
			var text strings.Builder
			for range random.IntN(longest + 1) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			if !yield(text.String()) {
				return
			}
		}
	}
}

// Sifts fails the test if a quick sieve rules out a text that a slow pattern matches, or if few of the texts match.
func Sifts(t testing.TB, texts iter.Seq[string], sieve, matches func(text string) bool) {
	t.Helper()
	const fewestMatches = 20
	matched := 0
	for text := range texts {
		if !matches(text) {
			continue
		}
		matched++
		if !sieve(text) {
			t.Fatalf("%q matches, but is ruled out", text)
		}
	}
	if matched < fewestMatches {
		t.Fatalf("only %d texts match, which proves little", matched)
	}
}
