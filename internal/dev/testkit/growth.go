package testkit

import (
	"runtime"
	"testing"
)

// Allocated returns how many bytes were allocated while work ran. No parallel test may run meanwhile.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// GrowsInStep fails the test if 8 times the size allocates over 16 times the
// bytes. Prepare makes an input of a size, and returns the work that is measured.
func GrowsInStep(t testing.TB, size int, prepare func(size int) (work func())) {
	t.Helper()
	small := Allocated(prepare(size))
	large := Allocated(prepare(8 * size))
	if large > 16*small {
		t.Errorf("size %d allocates %d bytes, but size %d allocates %d", size, small, 8*size, large)
	}
}
