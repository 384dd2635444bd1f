package export

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/encode"
)

// asJSON returns the file that fill makes of a template.
func asJSON(path, template string, values ...any) File {
	var out bytes.Buffer
	if err := json.Indent(&out, fill(template, values...), "", "  "); err != nil {
		panic(fmt.Sprint("a template for ", path, " is wrong: ", err))
	}
	return File{Path: path, Data: append(out.Bytes(), '\n')}
}

// fill puts a value in place of each %s of a JSON template. It encodes the values, so that no text can break out.
func fill(template string, values ...any) json.RawMessage {
	var out []byte
	for i, piece := range strings.Split(template, "%s") {
		out = append(out, piece...)
		if i < len(values) {
			out = append(out, encode.JSON(values[i])...)
		}
	}
	return out
}

// object is a JSON object. Its keys are written in order.
type object = map[string]json.RawMessage

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// zipped has no time, owner or order that could vary.
func zipped(path string, files []File) File {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: earliest}
		header.SetMode(f.mode())
		w, _ := archive.CreateHeader(header) // Writing to memory cannot fail.
		_, _ = w.Write(f.Data)
	}
	_ = archive.Close()
	return File{Path: path, Data: out.Bytes(), Inside: files}
}
