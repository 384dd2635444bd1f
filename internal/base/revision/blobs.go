package revision

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/plumbing"
)

// Starting git for each file would be slow, so small files are read at once, as far as memory allows.
const (
	largestReadAhead = 256 << 10
	mostReadAhead    = 64 << 20
)

// readBlobs fills in the size of each of the revision's files that this repository stores, and the contents of the
// small ones.
func (r *repository) readBlobs(differing map[string]*formerFile) error {
	var stored, small []*formerFile
	for name, file := range differing {
		if file.kind != Added {
			file.name, file.store = name, r
			stored = append(stored, file)
		}
	}
	// The files that are sure to be read come first, in case memory does not allow for all.
	isNeeded := (*formerFile).mayShapeSkills
	others := slices.DeleteFunc(slices.Clone(stored), isNeeded)
	stored = append(slices.DeleteFunc(stored, func(file *formerFile) bool { return !isNeeded(file) }), others...)
	sizes, err := r.catFiles("--batch-check=%(objectsize)", stored)
	if err != nil {
		return err
	}
	var total int64
	for _, file := range stored {
		var size string
		size, sizes, _ = strings.Cut(sizes, "\n")
		file.size, err = strconv.ParseInt(size, 10, 64)
		isMissing := err != nil
		if isMissing && file.mayShapeSkills() {
			return plumbing.ErrPartial
		}
		if !isMissing && file.size <= largestReadAhead && total <= mostReadAhead {
			small, total = append(small, file), total+file.size
		}
	}
	contents, err := r.catFiles("--batch=", small)
	for _, file := range small {
		// Each file stands between an empty line of heading and a line end.
		if int64(len(contents)) < file.size+2 {
			return err
		}
		file.data, contents = file.asOnDisk(contents[1:1+file.size]), contents[file.size+2:]
		file.size = int64(len(file.data))
	}
	return err
}

// mayShapeSkills is false for a file such as an image, which a clone may lack for its size. Reading that one fails.
func (f *formerFile) mayShapeSkills() bool {
	extension := strings.ToLower(path.Ext(f.name))
	return f.mode == modeLink || slices.Contains([]string{".md", ".json", ".yaml", ".yml", ".gitignore"}, extension)
}

func (r *repository) catFiles(option string, files []*formerFile) (string, error) {
	if len(files) == 0 {
		return "", nil
	}
	var hashes strings.Builder
	for _, file := range files {
		hashes.WriteString(file.hash + "\n")
	}
	return r.gitWithInput(hashes.String(), "cat-file", "--buffer", option)
}

// read returns the contents of the file, which the caller may change.
func (f *formerFile) read() ([]byte, error) {
	if f.data != nil {
		return bytes.Clone(f.data), nil
	}
	stored, err := f.store.git("cat-file", "blob", f.hash)
	return f.asOnDisk(stored), err
}
