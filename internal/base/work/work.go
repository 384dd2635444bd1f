// Package work says when and where computing is done: a loop on all cores, a pattern at its first use.
package work

import (
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every index below n, and returns when all are done. Each
// worker has a State of its own, for buffers that it reuses.
func Each[State any](n int, work func(state *State, i int)) {
	const batch = 16
	var next atomic.Int64
	worker := func() {
		var state State
		for start := int(next.Add(batch)) - batch; start < n; start = int(next.Add(batch)) - batch {
			for i := start; i < min(start+batch, n); i++ {
				work(&state, i)
			}
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+batch-1)/batch) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
}

// LazyRegexp compiles a pattern at its first use, and not at start-up, where every command would pay for it.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
