package rank

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// randomText has a few common words and many rare ones.
func randomText(random *rand.Rand, length int) string {
	var words []string
	for range 1 + random.IntN(length) {
		words = append(words, fmt.Sprint("w", random.IntN(1+random.IntN(1+random.IntN(900)))))
	}
	return strings.Join(words, " ")
}

func randomEntries(random *rand.Rand, count int) []Entry {
	entries := make([]Entry, count)
	for i := range entries {
		description := "Handles " + randomText(random, 12) + ". Not for " + randomText(random, 2) + "."
		entries[i] = Entry{Name: randomText(random, 2), Description: description, Path: fmt.Sprint(i)}
	}
	return entries
}

func TestTheShortCutsAgreeWithTheWholeRanking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 20, 600} {
		index := NewIndex(randomEntries(random, count))
		for i := range 600 {
			request, path := strings.Repeat("handles ", i%2)+randomText(random, 6), fmt.Sprint(random.IntN(count+1))
			ranking := index.Rank(request)
			first, isFound := index.First(request)
			if best := ranking.Best(1); isFound != (len(best) > 0) || isFound && first.Path != best[0].Path {
				t.Fatalf("%q: first is %v, want %v", request, first, best)
			}
			if got, want := index.StandingOf(request, path), ranking.StandingOf(path); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q: got %v, want %v", request, got, want)
			}
		}
	}
}

func BenchmarkFirst(b *testing.B) {
	for _, count := range []int{200, 2000} {
		entries := randomEntries(rand.New(rand.NewPCG(1, 2)), count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				index := NewIndex(entries)
				for _, entry := range entries {
					index.First(entry.Description)
				}
			}
		})
	}
}
