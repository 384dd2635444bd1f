package work

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles a pattern at its first use, and not at start-up, where every command would pay for it.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
