// Package textfile reads and writes text files as people really save them: in
// any common encoding, with any line ends, and behind links.
package textfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Encoding says how a file's characters are stored.
type Encoding string

// The encodings that are recognised.
const (
	UTF8    Encoding = "UTF-8"
	UTF16LE Encoding = "UTF-16LE"
	UTF16BE Encoding = "UTF-16BE"
	// Legacy is UTF-8 with invalid bytes, which are read as Windows-1252.
	Legacy Encoding = "Windows-1252"
)

// Format is an encoding and whether a byte order mark announces it.
type Format struct {
	Encoding Encoding
	BOM      bool
}

const utf8BOM = "\xef\xbb\xbf"

// Decode returns data as valid UTF-8 with LF line ends and no byte order mark.
func Decode(data []byte) (string, Format) {
	raw, _, format := unwrap(data)
	if format.Encoding != UTF8 {
		raw = Repair(raw)
	}
	return ToLF(raw), format
}

// IsPlain reports whether Decode would return data unchanged.
func IsPlain(data []byte) bool {
	format, _ := sniff(data)
	return format == Format{Encoding: UTF8} && bytes.IndexByte(data, '\r') < 0
}

// ToLF replaces CRLF and CR line ends with LF.
func ToLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Repair reads each invalid byte of text as Windows-1252, the usual culprit.
func Repair(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isSurrogate(text):
			size = 3
		case r == utf8.RuneError && size == 1:
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

func sniff(data []byte) (format Format, markLength int) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return Format{UTF16LE, true}, 2
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return Format{UTF16BE, true}, 2
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return Format{UTF16LE, false}, 0
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return Format{UTF16BE, false}, 0
	}
	format.Encoding = UTF8
	if bytes.HasPrefix(data, []byte(utf8BOM)) {
		format.BOM, markLength = true, len(utf8BOM)
	}
	if !utf8.Valid(data) {
		format.Encoding = Legacy
	}
	return format, markLength
}

func (e Encoding) byteOrder() interface {
	binary.ByteOrder
	binary.AppendByteOrder
} {
	switch e {
	case UTF16LE:
		return binary.LittleEndian
	case UTF16BE:
		return binary.BigEndian
	}
	return nil
}

// unwrap turns data into a string without losing anything: invalid bytes stay,
// lone surrogates become WTF-8, and half a UTF-16 unit is returned as odd.
func unwrap(data []byte) (raw string, odd []byte, format Format) {
	format, markLength := sniff(data)
	data = data[markLength:]
	order := format.Encoding.byteOrder()
	if order == nil {
		return string(data), nil, format
	}
	out := make([]byte, 0, len(data))
	for len(data) >= 2 {
		r := rune(order.Uint16(data))
		data = data[2:]
		if utf16.IsSurrogate(r) && len(data) >= 2 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		if utf16.IsSurrogate(r) {
			out = append(out, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out), bytes.Clone(data), format
}

// wrap is the inverse of unwrap.
func wrap(raw string, odd []byte, format Format) []byte {
	order := format.Encoding.byteOrder()
	if order == nil {
		if format.BOM {
			raw = utf8BOM + raw
		}
		return []byte(raw)
	}
	out := make([]byte, 0, 2*len(raw)+3)
	if format.BOM {
		out = order.AppendUint16(out, 0xfeff)
	}
	for len(raw) > 0 {
		r, size := utf8.DecodeRuneInString(raw)
		switch {
		case isSurrogate(raw):
			out, size = order.AppendUint16(out, 0xd000|uint16(raw[1]&0x3f)<<6|uint16(raw[2]&0x3f)), 3
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			out = order.AppendUint16(order.AppendUint16(out, uint16(high)), uint16(low))
		default:
			out = order.AppendUint16(out, uint16(r))
		}
		raw = raw[size:]
	}
	return append(out, odd...)
}

func isSurrogate(s string) bool {
	return len(s) >= 3 && s[0] == 0xed && s[1]&0xe0 == 0xa0 && s[2]&0xc0 == 0x80
}
