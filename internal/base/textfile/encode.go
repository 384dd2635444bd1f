package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// UnencodableError refuses a character that cannot be saved in the file's encoding.
type UnencodableError struct {
	Char rune
	Line int
	// damaged is set if Char stands for bytes that could not be read.
	damaged bool
}

func (e *UnencodableError) Error() string {
	if e.damaged {
		return fmt.Sprintf("the file is damaged, and saving would lose the bytes shown as %c on line %d; "+
			"remove that character, or convert the file to UTF-8", e.Char, e.Line)
	}
	return fmt.Sprintf("the file is in %s, which cannot hold the %q on line %d; "+
		"leave that character out, or convert the file to UTF-8", Legacy, e.Char, e.Line)
}

// Encode returns the bytes to save, in the encoding that the document was found in. A character that the encoding
// cannot hold gives an UnencodableError, and so does an edit of a file that could not be read whole.
func (d Document) Encode() ([]byte, error) {
	text := d.text()
	if d.damaged == nil {
		return encode(text, d.Format)
	}
	if text == decode(d.damaged, d.Format.Encoding) {
		return bytes.Clone(d.damaged), nil
	}
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		refusal := unencodableAt(text, at)
		refusal.damaged = true
		return nil, refusal
	}
	return encode(text, d.Format)
}

func encode(text string, format Format) ([]byte, error) {
	if format.BOM {
		text = "\ufeff" + text
	}
	data, done, err := transform.Bytes(codecs[format.Encoding].NewEncoder(), []byte(text))
	if err != nil {
		return nil, unencodableAt(text, done)
	}
	return data, nil
}

func unencodableAt(text string, offset int) *UnencodableError {
	char, _ := utf8.DecodeRuneInString(text[offset:])
	return &UnencodableError{Char: char, Line: len(SplitLines(text[:offset]))}
}

// survives reports whether data comes back unchanged when it is decoded and encoded in a format.
func survives(data []byte, format Format) bool {
	saved, err := encode(decode(data, format.Encoding), format)
	return err == nil && bytes.Equal(saved, data)
}

// isWindows1252 reports whether new text belongs in that encoding, and not in UTF-8 beside a few stray bytes.
func isWindows1252(data []byte) bool {
	valid := bytes.ToValidUTF8(data, nil)
	stray, wide := len(data)-len(valid), 0
	for _, char := range string(valid) {
		if char >= utf8.RuneSelf {
			wide++
		}
	}
	return stray > wide && survives(data, Format{Encoding: Legacy})
}

// Bytes is Encode for a preview or a draft, which cannot refuse. Where Encode fails, all of it is in UTF-8.
func (d Document) Bytes() []byte {
	data, err := d.Encode()
	if err != nil {
		return []byte(Repair(d.text()))
	}
	return data
}

// KeepEncodingOf undoes the change to UTF-8 that Bytes may have made to an edit of the file original.
func (d *Document) KeepEncodingOf(original []byte) {
	if d.Format != (Format{Encoding: UTF8}) {
		return
	}
	if was := Open(original); was.Format.Encoding == Legacy || was.damaged != nil {
		d.Format, d.damaged = was.Format, was.damaged
	}
}
