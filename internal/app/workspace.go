// Package app answers the questions that both the screen and the
// commands ask of a snapshot, in types that also are the commands' JSON.
package app

import (
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// MaskingLog logs each masking once, however many snapshots hold it.
type MaskingLog struct {
	logger *slog.Logger
	logged map[[2]string]bool
}

// NewMaskingLog returns a log that writes to logger, or nowhere if that is nil.
func NewMaskingLog(logger *slog.Logger) *MaskingLog {
	return &MaskingLog{logger, map[[2]string]bool{}}
}

// Note logs the maskings of s that are new.
func (l *MaskingLog) Note(s *layers.Snapshot) {
	if l.logger == nil {
		return
	}
	for _, entry := range s.Entries() {
		for _, loser := range entry.Masked {
			if pair := [2]string{entry.Skill.Path, loser.Skill.Path}; !l.logged[pair] {
				l.logged[pair] = true
				l.logger.Info("skill masked", "skill", entry.Skill.Name, "layer", entry.Layer, "path", entry.Skill.Path,
					"masked_layer", loser.Layer, "masked_path", loser.Skill.Path)
			}
		}
	}
}

// Compare returns the unified diff from one copy's text and resources to another's, or "" if they read the same.
func Compare(s *layers.Snapshot, from, to layers.Copy) (string, error) {
	before, err := from.Skill.Contents()
	if err != nil {
		return "", err
	}
	after, err := to.Skill.Contents()
	if err != nil {
		return "", err
	}
	fromName, toName := query.Place(s).Short(from.Skill.Path), query.Place(s).Short(to.Skill.Path)
	unified := diff.Unified(fromName, toName, before.Text, after.Text)
	was, is := resourceTexts(from.Skill), resourceTexts(to.Skill)
	all := maps.Clone(was)
	maps.Copy(all, is)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		unified += diff.Unified(filepath.Join(filepath.Dir(fromName), path), filepath.Join(filepath.Dir(toName), path), was[path], is[path])
	}
	return unified, nil
}

// resourceTexts gives a file that is empty, binary or unreadable a line that says so.
func resourceTexts(skill *model.Skill) map[string]string {
	resources, _ := skill.Resources() // a folder that cannot be listed has nothing to compare
	texts := map[string]string{}
	for _, r := range resources {
		data, err := r.Read()
		texts[r.Path] = textfile.ToLF(string(data))
		if err != nil {
			texts[r.Path] = "(not read)\n"
		} else if len(data) == 0 || len(data) > textfile.MaxSize || !utf8.Valid(data) {
			texts[r.Path] = fmt.Sprintf("(%d bytes, SHA-256 %s)\n", len(data), textfile.Hash(data))
		}
	}
	return texts
}
