package evals

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/run/llm"
)

// formatVersion is that of a Record. A file of any other version is not used.
const formatVersion = 1

// Record is the result of one step, as it is kept. It has one of Answer, Output and Verdict.
// The last result of a whole case is kept likewise, as a Tally or as Outputs.
type Record struct {
	Version int    `json:"version"`
	Key     string `json:"key"`

	Answer  *Answer  `json:"answer,omitempty"`
	Output  *Written `json:"output,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
	Tally   *Tally   `json:"tally,omitempty"`
	Outputs *Outputs `json:"outputs,omitempty"`

	// Checks is set if a credential in the Output has been hidden. It has each criterion's result on the whole text.
	Checks map[string]Verdict `json:"checks,omitempty"`

	Usage llm.Usage `json:"usage"`
}

// Store keeps results in a folder of the user's, by the hash of all that decides them. The zero Store keeps nothing.
type Store struct{ Dir string }

// UserStore returns the store among the user's state, which no checkout can supply.
func UserStore(getenv func(string) string) Store {
	dir, _ := paths.StateDir(getenv, "evals") // Without a home folder, Put says so.
	return Store{Dir: dir}
}

func (s Store) path(key string) string { return filepath.Join(s.Dir, key[:2], key+".json") }

// Get returns a kept result. A file that cannot be read is as good as none, so its step is run again.
func (s Store) Get(key string) (Record, bool) {
	if s.Dir == "" {
		return Record{}, false
	}
	var record Record
	data, err := textfile.Read(s.path(key))
	if err != nil || json.Unmarshal(data, &record) != nil {
		return Record{}, false
	}
	return record, record.Version == formatVersion && record.Key == key
}

// Put keeps a result, whole or not at all.
func (s Store) Put(key string, record Record) error {
	if s.Dir == "" {
		return errors.New("there is no home folder; set HOME or XDG_STATE_HOME")
	}
	record.Version, record.Key = formatVersion, key
	return textfile.WritePrivate(s.path(key), append(encode.JSON(record), '\n'))
}

// keyOf hashes all that decides a result. Each part has its length before it, so no two lists give one text.
func keyOf(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(strconv.Itoa(len(part)) + ":" + part)
	}
	return textfile.Hash([]byte(text.String()))
}
