package revision

import (
	"io/fs"
	"strconv"
	"strings"
	"time"
)

// version is what git stores of a file. The zero value means that there is no such file.
type version struct{ mode, hash string }

// The modes that git writes.
const (
	modeAbsent    = "000000"
	modeProgram   = "100755"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// tracked is a file in git's index, with the size and time that it had on disk when git last looked.
type tracked struct {
	version
	name     string
	size     uint32
	modified time.Time
	// leftOut is set for a file that a sparse checkout keeps off the disk.
	leftOut bool
}

// readIndex lists the tracked files.
func (r *repository) readIndex() ([]tracked, error) {
	out, err := r.git("ls-files", "-z", "-t", "--stage", "--debug")
	return parseIndex(out), err
}

// parseIndex reads records of the form "TAG MODE HASH STAGE\tNAME\x00", each followed by indented lines of figures.
// If git ever words those otherwise, no file looks untouched, which is slower but as right.
func parseIndex(out string) []tracked {
	files := make([]tracked, 0, strings.Count(out, "\x00"))
	for out != "" {
		var record string
		record, out, _ = strings.Cut(out, "\x00")
		var file tracked
		tag, record, _ := strings.Cut(record, " ")
		file.leftOut = tag == "S"
		record, file.name, _ = strings.Cut(record, "\t")
		file.mode, record, _ = strings.Cut(record, " ")
		file.hash, _, _ = strings.Cut(record, " ")
		for strings.HasPrefix(out, "  ") {
			var line string
			line, out, _ = strings.Cut(out, "\n")
			file.readFigure(line)
		}
		files = append(files, file)
	}
	return files
}

func (t *tracked) readFigure(line string) {
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64) // A figure of 0 matches no file.
		return n
	}
	if stamp, found := strings.CutPrefix(line, "  mtime: "); found {
		seconds, nanoseconds, _ := strings.Cut(stamp, ":")
		t.modified = time.Unix(number(seconds), number(nanoseconds))
	} else if rest, found := strings.CutPrefix(line, "  size: "); found {
		size, _, _ := strings.Cut(rest, "\t")
		t.size = uint32(number(size))
	}
}

// looksUntouched reports whether a file has the size and time that git noted. As for git itself, that proves nothing
// of a file that was written in the same instant as the index.
func (t *tracked) looksUntouched(info fs.FileInfo, indexWritten time.Time) bool {
	return uint32(info.Size()) == t.size && info.ModTime().Equal(t.modified) && t.modified.Before(indexWritten)
}
