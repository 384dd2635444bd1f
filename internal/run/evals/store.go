package evals

import (
	"strconv"
	"strings"

	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
	"skillbench/internal/run/llm"
)

// Record is the result of one step, as it is kept. It has one of Answer, Output and Verdict.
// The last result of a whole case is kept likewise, as a Tally or as Outputs.
type Record struct {
	Key string `json:"key"`

	Answer  *Answer  `json:"answer,omitempty"`
	Output  *Written `json:"output,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
	Tally   *Tally   `json:"tally,omitempty"`
	Outputs *Outputs `json:"outputs,omitempty"`

	// Checks is set if a credential in the Output has been hidden. It has each criterion's result on the whole text.
	Checks map[string]Verdict `json:"checks,omitempty"`

	Usage llm.Usage `json:"usage"`
}

// Store keeps results among the user's state, by the hash of all that decides them. The zero Store keeps nothing.
type Store struct{ store.Folder[Record] }

// UserStore returns the user's store.
func UserStore(getenv func(string) string) Store {
	return Store{Folder: store.Of[Record](getenv, "evals")}
}

func nameOf(key string) string { return key[:2] + "/" + key }

// Get returns a kept result. Without one, its step is run again.
func (s Store) Get(key string) (Record, bool) {
	record, isKept := s.Folder.Get(nameOf(key))
	return record, isKept && record.Key == key
}

// Put keeps a result.
func (s Store) Put(key string, record Record) error {
	record.Key = key
	return s.Folder.Put(nameOf(key), record)
}

// keyOf hashes all that decides a result. Each part has its length before it, so no two lists give one text.
func keyOf(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(strconv.Itoa(len(part)) + ":" + part)
	}
	return textfile.Hash([]byte(text.String()))
}
