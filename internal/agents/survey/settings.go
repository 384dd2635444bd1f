package survey

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/textfile"
)

// ReadSettings decodes each file that exists over the last, into a struct of only the keys that bear on skills.
func ReadSettings[T any](v *View, into *T, decode func([]byte, *T) error, files ...string) {
	v.SettingsFiles = append(v.SettingsFiles, files...)
	for _, file := range files {
		data, err := v.Env.Files.ReadLimit(file, 16*textfile.MaxSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			text, _ := textfile.Decode(data)
			err = decode([]byte(text), into)
		}
		// The parser's own message is left out. It may quote the file, which can hold keys.
		if err != nil {
			v.Warn("the settings in " + file + " cannot be read, and are not taken into account")
		}
	}
}

// FromJSON decodes JSON that may have comments and trailing commas.
func FromJSON[T any](data []byte, into *T) error {
	if json.Valid(data) {
		return json.Unmarshal(data, into)
	}
	// hujson sets no limit on nesting, so millions of brackets would overflow the stack.
	const mostBrackets = 100_000
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostBrackets {
		return errors.New("the settings have too many lists and objects")
	}
	// hujson wants a line feed after a comment on the last line.
	standard, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}
