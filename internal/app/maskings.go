package app

import (
	"log/slog"

	"skillbench/layers"
)

// MaskingLog logs each masking once, however many snapshots hold it.
type MaskingLog struct {
	logger *slog.Logger
	logged map[masking]bool
}

// masking holds the paths of a copy that wins and of one that it masks.
type masking struct{ winner, loser string }

// NewMaskingLog returns a log that writes to logger, or nowhere if that is nil.
func NewMaskingLog(logger *slog.Logger) *MaskingLog {
	return &MaskingLog{logger: logger, logged: map[masking]bool{}}
}

// Note logs the maskings of s that are new. A nil log notes nothing.
func (l *MaskingLog) Note(s *layers.Snapshot) {
	if l == nil || l.logger == nil {
		return
	}
	for _, entry := range s.Entries() {
		for _, loser := range entry.Masked {
			pair := masking{winner: entry.Skill.Path, loser: loser.Skill.Path}
			if l.logged[pair] {
				continue
			}
			l.logged[pair] = true
			l.logger.Info("skill masked", "skill", entry.Skill.Name, "layer", entry.Layer, "path", pair.winner,
				"masked_layer", loser.Layer, "masked_path", pair.loser)
		}
	}
}
