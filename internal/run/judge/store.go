package judge

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

// record is a model's answer as it is stored. Its claims are checked each time that it is read.
type record struct {
	ask.Choice
	// Texts is the hash of the skills' names and files.
	Texts string `json:"texts"`
	llm.Usage
	Claims []claim `json:"tensions"`
}

// answers keeps each answer as TEXTS/MODEL, named by hashes. A copy of the last answer about some files is
// last/PATHS, where it is still found after they are edited.
type answers struct{ store.Folder[record] }

func nameOf(textsHash string, choice ask.Choice) string {
	return textsHash + "/" + textfile.Hash(encode.JSON(choice))
}

func (a answers) keep(r record, pathsHash string) error {
	if err := cmp.Or(a.Put(nameOf(r.Texts, r.Choice), r), a.Put("last/"+pathsHash, r)); err != nil {
		return fmt.Errorf("the model's answer could not be saved, so the model will be asked again next time: %w", err)
	}
	return nil
}

func (a answers) from(textsHash string, choice ask.Choice) (record, bool) {
	return a.Get(nameOf(textsHash, choice))
}

func (a answers) newest(textsHash, pathsHash string) (record, bool) {
	listed := a.List(textsHash)
	slices.SortStableFunc(listed, func(x, y store.Listed) int { return y.Modified.Compare(x.Modified) })
	for _, each := range listed {
		if r, isKept := a.Get(each.Name); isKept {
			return r, true
		}
	}
	return a.Get("last/" + pathsHash)
}
