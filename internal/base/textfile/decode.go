// Package textfile reads and writes text files as people really save them: in
// any common encoding, with any line ends, and behind links.
package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding says how a file's characters are stored.
type Encoding string

// The encodings that are read.
const (
	UTF8    Encoding = "UTF-8"
	UTF16LE Encoding = "UTF-16LE"
	UTF16BE Encoding = "UTF-16BE"
	// Legacy is the encoding of any other file that is not valid UTF-8.
	Legacy Encoding = "Windows-1252"
)

// Format is an encoding and whether a byte order mark announces it.
type Format struct {
	Encoding Encoding
	BOM      bool
}

const utf8BOM = "\xef\xbb\xbf"

var codecs = map[Encoding]encoding.Encoding{
	UTF8:    encoding.Nop,
	UTF16LE: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	UTF16BE: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	Legacy:  charmap.Windows1252,
}

// Decode returns data as valid UTF-8 with LF line ends and no byte order mark.
func Decode(data []byte) (string, Format) {
	format := FormatOf(data)
	if format == (Format{Encoding: UTF8}) {
		return ToLF(string(data)), format
	}
	if format.Encoding == Legacy {
		// Only the invalid bytes are read as Windows-1252, so that one stray byte does not garble a UTF-8 file.
		return ToLF(Repair(decode(data, UTF8))), format
	}
	return ToLF(decode(data, format.Encoding)), format
}

// decode reads data in the encoding of its byte order mark, or else in unmarked. Invalid UTF-8 is passed on.
func decode(data []byte, unmarked Encoding) string {
	// The decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(codecs[unmarked].NewDecoder()), data)
	return string(text)
}

// FormatOf names the format of data, for messages and for saving in the same format.
func FormatOf(data []byte) Format {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return Format{Encoding: UTF16LE, BOM: true}
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return Format{Encoding: UTF16BE, BOM: true}
	// The library knows UTF-16 only by its mark. Without one, two ASCII characters at the start give it away.
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return Format{Encoding: UTF16LE}
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return Format{Encoding: UTF16BE}
	}
	format := Format{Encoding: UTF8, BOM: bytes.HasPrefix(data, []byte(utf8BOM))}
	if !utf8.Valid(data) {
		format.Encoding = Legacy
	}
	return format
}

// ToLF replaces CRLF and CR line ends with LF.
func ToLF(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Repair reads each invalid byte of text as Windows-1252, and keeps the rest.
func Repair(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for i, char := range text {
		if char == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			char = charmap.Windows1252.DecodeByte(text[i])
		}
		out.WriteRune(char)
	}
	return out.String()
}

// AsText decodes the bytes of any file, or returns false if they are not text. Like Git, it goes by a zero byte.
func AsText(data []byte) (string, bool) {
	format := FormatOf(data)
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
