package changeset

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

// Patch leads from a changed file back to what it was. It holds only the words that the change took away, so that a
// record of the change does not become a second place where the file's credentials lie.
type Patch struct {
	// Hash is that of the changed file.
	Hash  string `json:"hash"`
	Hunks []hunk `json:"hunks"`
}

// hunk says that Old stood in the place of some bytes of the changed file.
type hunk struct {
	At     int    `json:"at"`
	Length int    `json:"length"`
	Old    []byte `json:"old,omitempty"`
}

var wordOrSign = work.LazyRegexp(`(?s)[\w-]+|\s+|.`)

// PatchOf compares two texts word by word.
func PatchOf(old, now []byte) *Patch {
	patch := &Patch{Hash: textfile.Hash(now)}
	was, is := wordOrSign().FindAllString(string(old), -1), wordOrSign().FindAllString(string(now), -1)
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	at, doneWas, doneIs := 0, 0, 0
	for _, same := range append(commonRuns(was, is), commonRun{was: len(was), is: len(is)}) {
		gone, added := strings.Join(was[doneWas:same.was], ""), strings.Join(is[doneIs:same.is], "")
		if gone != "" || added != "" {
			patch.Hunks = append(patch.Hunks, hunk{At: at, Length: len(added), Old: []byte(gone)})
		}
		doneWas, doneIs = same.was+same.length, same.is+same.length
		at += len(added) + len(strings.Join(is[same.is:doneIs], ""))
	}
	return patch
}

// commonRun is a run of words that two texts share, with the index at which it starts in each.
type commonRun struct {
	was, is, length int
	before          *commonRun
}

// commonRuns is Myers' search for the fewest edits. The library of the diffs gives up after a hundred of them, and
// then takes all that lies between for changed.
func commonRuns(was, is []string) (runs []commonRun) {
	const mostEdits = 3000
	// furthest holds the last run of the best path on each diagonal.
	furthest := make([]*commonRun, 2*mostEdits+3)
	for edits := range mostEdits {
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			slot := diagonal + mostEdits + 1
			below, above := furthest[slot-1], furthest[slot+1]
			run := &commonRun{}
			switch {
			case edits == 0:
			case below == nil || above != nil && below.was+below.length < above.was+above.length:
				run.was, run.before = above.was+above.length, above
			default:
				run.was, run.before = below.was+below.length+1, below
			}
			run.is = run.was - diagonal
			x, y := run.was, run.is
			for x < len(was) && y < len(is) && was[x] == is[y] {
				x, y = x+1, y+1
			}
			run.length, furthest[slot] = x-run.was, run
			if x != len(was) || y != len(is) {
				continue
			}
			for ; run != nil; run = run.before {
				if run.length > 0 {
					runs = append(runs, *run)
				}
			}
			slices.Reverse(runs)
			return runs
		}
	}
	return nil // The text was written anew.
}

// Revert returns what the file held, if it still holds what the change left.
func (p *Patch) Revert(now []byte) (old []byte, err error) {
	if textfile.Hash(now) != p.Hash {
		return nil, errChangedSince
	}
	done := 0
	for _, h := range p.Hunks {
		if h.At < done || h.Length < 0 || h.Length > len(now)-h.At {
			return nil, errChangedSince
		}
		old = append(append(old, now[done:h.At]...), h.Old...)
		done = h.At + h.Length
	}
	return append(old, now[done:]...), nil
}

var errChangedSince = fmt.Errorf("it %w", textfile.ErrChanged)
