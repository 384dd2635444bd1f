package agents

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

// settings decodes each file that exists over the last, into a struct of only the keys that bear on skills.
func settings[T any](v *View, into *T, decode func([]byte, *T) error, files ...string) {
	for _, file := range files {
		data, err := textfile.ReadLimit(file, 16*textfile.MaxSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// A parser's own message may quote the file, which can hold keys.
		if text, _ := textfile.Decode(data); err != nil || decode([]byte(text), into) != nil {
			v.Warnings = append(v.Warnings, fmt.Sprintf("the settings in %s cannot be read, and are not taken into account", file))
		}
	}
}

var (
	stringOrComment = work.LazyRegexp(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)`)
	stringOrComma   = work.LazyRegexp(`"(?:[^"\\]|\\.)*"|,\s*[}\]]`)
)

// fromJSON allows the comments and trailing commas of JSONC.
func fromJSON[T any](data []byte, into *T) error {
	if json.Valid(data) {
		return json.Unmarshal(data, into)
	}
	data = stringOrComment().ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return nil
	})
	return json.Unmarshal(stringOrComma().ReplaceAllFunc(data, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return match[1:]
	}), into)
}

// switchedOn reads a variable such as X_DISABLE_Y.
func (v *View) switchedOn(variable string) bool {
	value := v.Env.Getenv(variable)
	return value == "1" || value == "true"
}

// pluginName returns the name in a folder's plugin manifest, or "".
func pluginName(dir string) string {
	var manifest struct{ Name string }
	data, _ := textfile.Read(dir + "/.claude-plugin/plugin.json")
	_ = json.Unmarshal(data, &manifest) // without a valid manifest it is no plugin
	return manifest.Name
}
