package textfile

import (
	"bytes"
	"strings"
	"unsafe"
)

// AsText decodes the bytes of any file, or returns false if they are not text. Like Git, it goes by a zero byte.
func AsText(data []byte) (string, bool) {
	format := formatOf(data)
	isWide := format.Encoding == UTF16LE || format.Encoding == UTF16BE
	switch {
	case !isWide && bytes.IndexByte(data, 0) >= 0:
		return "", false
	case format == Format{Encoding: UTF8}:
		return ToLF(string(data)), true
	}
	text, _ := Decode(data)
	if strings.IndexByte(text, 0) >= 0 {
		return "", false
	}
	return text, true
}

// InPlace returns data as a string without a copy. The string, and every part of it, is valid until data changes.
func InPlace(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
