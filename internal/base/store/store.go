// Package store keeps records among the user's state, which no checkout can supply. A record is a JSON file that says
// its format's version. One that is damaged or of another version is as good as none, and stays where it is.
package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// version is that of every kind of record so far.
const version = 1

const largestRecord = 1 << 30

// Folder holds records of one type, each under a name that may have slashes. The zero value keeps nothing.
type Folder[Record any] struct{ Dir string }

// Of returns the folder for one kind of record.
func Of[Record any](getenv func(string) string, kind string) Folder[Record] {
	dir, _ := paths.StateDir(getenv, kind) // Without a home folder, Prepare says so.
	return Folder[Record]{Dir: dir}
}

// Path returns the file of a record.
func (f Folder[Record]) Path(name string) string { return filepath.Join(f.Dir, name+".json") }

// Get returns a record.
func (f Folder[Record]) Get(name string) (record Record, isKept bool) {
	if f.Dir == "" {
		return record, false
	}
	var header struct{ Version int }
	data, err := textfile.ReadLimit(f.Path(name), largestRecord)
	err = cmp.Or(err, json.Unmarshal(data, &header), json.Unmarshal(data, &record))
	return record, err == nil && header.Version == version
}

// Prepare makes the folder of a record, which only the user may read, and returns the bytes of its file.
func (f Folder[Record]) Prepare(name string, record Record) ([]byte, error) {
	if f.Dir == "" {
		return nil, errors.New("there is no folder for skillbench's records; set HOME or XDG_STATE_HOME")
	}
	data := fmt.Appendf(nil, `{"version":%d,%s`+"\n", version, encode.JSON(record)[1:])
	return data, os.MkdirAll(filepath.Dir(f.Path(name)), 0o700)
}

// Put keeps a record, whole or not at all.
func (f Folder[Record]) Put(name string, record Record) error {
	data, err := f.Prepare(name, record)
	if err != nil {
		return err
	}
	return textfile.Write(f.Path(name), data, 0o600)
}

// Listed is the name of a record, with the time of its last change and the size of its file.
type Listed struct {
	Name     string
	Modified time.Time
	Size     int64
}

// List returns the records directly below a name, or at the top for "", in order of name.
func (f Folder[Record]) List(below string) []Listed {
	if f.Dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(f.Dir, below)) // A missing folder holds no records.
	var listed []Listed
	for _, entry := range entries {
		name, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if info, err := entry.Info(); err == nil && isRecord {
			listed = append(listed, Listed{Name: filepath.Join(below, name), Modified: info.ModTime(), Size: info.Size()})
		}
	}
	return listed
}

// NameAt returns a name that sorts by time.
func NameAt(now time.Time) string { return now.UTC().Format("20060102T150405.000000000") }
