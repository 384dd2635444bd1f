package textfile

import (
	"bytes"
	"strings"
)

// AsText decodes the bytes of any file, or returns false if they are not text. Like Git, it goes by a zero byte.
func AsText(data []byte) (string, bool) {
	format := formatOf(data)
	isWide := format.Encoding == UTF16LE || format.Encoding == UTF16BE
	switch {
	case !isWide && bytes.IndexByte(data, 0) >= 0:
		return "", false
	case format == Format{Encoding: UTF8} && bytes.IndexByte(data, '\r') < 0:
		return string(data), true
	}
	text, _ := Decode(data)
	if strings.IndexByte(text, 0) >= 0 {
		return "", false
	}
	return text, true
}
