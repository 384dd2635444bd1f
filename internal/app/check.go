package app

import (
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/structure"
)

// CheckReport names the structure that a stage was given and did not keep.
type CheckReport struct {
	Lost []structure.Loss `json:"lost"`
}

// Check compares the files of a stage's input and output.
func Check(before, after []byte) CheckReport {
	beforeText, _ := textfile.Decode(before)
	afterText, _ := textfile.Decode(after)
	return CheckReport{Lost: structure.Check(beforeText, afterText)}
}
