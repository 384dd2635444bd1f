// Package tokens counts what a text costs a model.
package tokens

import (
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Tokenizer names the vocabulary that Count uses. For models with another one,
// a count is an estimate.
const Tokenizer = "o200k_base"

// The vocabulary takes about 45 ms to load, so only work that counts pays for it.
var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Count returns the number of tokens in text.
func Count(text string) int {
	n, err := vocabulary().Count(strings.ToValidUTF8(text, "\ufffd"))
	if err != nil {
		return Estimate(len(text))
	}
	return n
}

// Estimate guesses tokens from a size in bytes, for work over whole collections.
func Estimate(bytes int) int { return (bytes + 3) / 4 }
