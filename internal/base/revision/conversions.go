package revision

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/work"
)

// conversion is what git does to a file between its store and the disk.
type conversion struct {
	// mayConvertLineEnds is set if git would store the file with LF, whichever line ends it has on disk.
	mayConvertLineEnds bool
	// wantsCRLF is set if git wrote the file on disk with CRLF, as it would have written the former version.
	wantsCRLF bool
	// expandsID is set if git writes the file's hash into each "$Id$".
	expandsID bool
	// filter names a program or an encoding that converts the file. It is never run.
	filter string
}

// conversionsOf reads the attributes of the files, which runs nothing.
func (r *repository) conversionsOf(names []string) map[string]conversion {
	if len(names) == 0 {
		return nil
	}
	attributes := []string{"check-attr", "-z", "--stdin", "ident", "filter", "working-tree-encoding", "eol", "text"}
	out, _ := r.gitWithInput(strings.Join(names, "\x00"), attributes...) // A converted file then counts as changed.
	setting, _ := r.git("config", "--type=bool-or-str", "core.autocrlf") // Git fails if it is not set, which means false.
	convertsAll := slices.Contains([]string{"true", "input"}, strings.TrimSpace(setting))
	found := map[string]conversion{}
	for _, name := range names {
		found[name] = conversion{mayConvertLineEnds: convertsAll}
	}
	for record := range slices.Chunk(records(out), 3) {
		if len(record) < 3 || record[2] == "unspecified" {
			continue
		}
		name, attribute, value := record[0], record[1], record[2]
		known := found[name]
		switch {
		case attribute == "text":
			known.mayConvertLineEnds = value != "unset"
		case value == "unset":
		case attribute == "eol":
			known.mayConvertLineEnds = true
		case attribute == "ident":
			known.expandsID = true
		default:
			known.filter = value
		}
		found[name] = known
	}
	return found
}

var (
	crlf, lf   = []byte("\r\n"), []byte("\n")
	expandedID = work.LazyRegexp(`\$Id: [0-9a-f]+ \$`)
)

// largeFiles is the filter of Git LFS, whose result is known without running it.
const largeFiles = "lfs"

// asStored returns what git would store of a file on disk, as far as that can be known.
func (c conversion) asStored(data []byte) []byte {
	if c.filter == largeFiles {
		const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
		return fmt.Appendf(nil, pointer, sha256.Sum256(data), len(data))
	}
	if c.expandsID {
		data = expandedID().ReplaceAllLiteral(data, []byte("$Id$"))
	}
	if c.wantsCRLF {
		data = bytes.ReplaceAll(data, crlf, lf)
	}
	return data
}

func (f *formerFile) asOnDisk(stored string) []byte {
	if f.wantsCRLF && !strings.ContainsAny(stored, "\r\x00") {
		stored = strings.ReplaceAll(stored, "\n", "\r\n")
	}
	if f.expandsID {
		stored = strings.ReplaceAll(stored, "$Id$", "$Id: "+f.hash+" $")
	}
	return append([]byte{}, stored...)
}
