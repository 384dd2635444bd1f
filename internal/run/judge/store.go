package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

const recordVersion = 1

// record is a model's answer as it is stored. Its claims are checked each time that it is read.
type record struct {
	Version int `json:"version"`
	ask.Choice
	// Texts is the hash of the skills' names and files.
	Texts string `json:"texts"`
	llm.Usage
	Claims []claim `json:"tensions"`
}

// store keeps each answer as TEXTS/MODEL.json, named by hashes. A copy of the last answer about some files is
// last/PATHS.json, where it is still found after they are edited.
type store struct{ getenv func(string) string }

func (s store) path(elements ...string) (string, error) {
	dir, err := paths.StateDir(s.getenv, "judgements")
	return filepath.Join(dir, filepath.Join(elements...)), err
}

func fileOf(choice ask.Choice) string { return textfile.Hash(encode.JSON(choice)) + ".json" }

func (s store) keep(r record, pathsHash string) error {
	for _, name := range []string{filepath.Join(r.Texts, fileOf(r.Choice)), filepath.Join("last", pathsHash+".json")} {
		if err := s.write(name, encode.JSON(r)); err != nil {
			return fmt.Errorf("the model's answer could not be saved, so the model will be asked again next time: %w",
				err)
		}
	}
	return nil
}

func (s store) write(name string, data []byte) error {
	path, err := s.path(name)
	if err != nil {
		return err
	}
	return textfile.WritePrivate(path, data)
}

// read takes a file that is missing, damaged or of another version for no answer, as the model can be asked again.
func (s store) read(elements ...string) (r record, found bool) {
	path, err := s.path(elements...)
	if err != nil {
		return r, false
	}
	data, err := textfile.Read(path)
	found = err == nil && json.Unmarshal(data, &r) == nil && r.Version == recordVersion
	return r, found
}

func (s store) from(textsHash string, choice ask.Choice) (record, bool) {
	return s.read(textsHash, fileOf(choice))
}

func (s store) newest(textsHash, pathsHash string) (newest record, found bool) {
	dir, err := s.path(textsHash)
	if err != nil {
		return newest, false
	}
	entries, _ := os.ReadDir(dir) // There is no folder until a model has been asked.
	var latest time.Time
	for _, entry := range entries {
		info, err := entry.Info()
		if r, isRecord := s.read(textsHash, entry.Name()); isRecord && err == nil && info.ModTime().After(latest) {
			newest, latest, found = r, info.ModTime(), true
		}
	}
	if found {
		return newest, true
	}
	return s.read("last", pathsHash+".json")
}
