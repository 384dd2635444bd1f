// Package lazy puts work off from start-up, where every command would pay for it.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern at its first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
