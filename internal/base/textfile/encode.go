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
}

func (e *UnencodableError) Error() string {
	switch e.Char {
	case 0:
		return fmt.Sprintf("line %d holds a NUL byte, as UTF-16 without a byte order mark does; "+
			"convert the file to UTF-8, or remove the byte", e.Line)
	case utf8.RuneError:
		return fmt.Sprintf("the file mixes encodings or is damaged, and saving would lose the bytes shown as %c "+
			"on line %d; remove that character, or convert the file to UTF-8", e.Char, e.Line)
	}
	return fmt.Sprintf("the file is in %s, which cannot hold the %q on line %d; "+
		"leave that character out, or convert the file to UTF-8", Legacy, e.Char, e.Line)
}

// Encode returns the bytes to save, in the encoding that the document was found in. A character that the encoding
// cannot hold gives an UnencodableError, and so does an edit of a file that could not be read whole.
func (d Document) Encode() ([]byte, error) {
	text := d.text()
	if d.misread == nil {
		return encode(text, d.Format)
	}
	if opened, _ := decode(d.misread); opened == text {
		return bytes.Clone(d.misread), nil
	}
	if at := strings.IndexAny(text, "\x00\ufffd"); at >= 0 {
		return nil, unencodableAt(text, at)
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

// isMisread reports whether text, which was decoded from data, is not all that data says.
func isMisread(data []byte, text string, format Format) bool {
	if !format.BOM && strings.Contains(text, "\x00") {
		return true // New text would be saved in one encoding beside UTF-16.
	}
	saved, err := encode(text, format)
	return err != nil || !bytes.Equal(saved, data)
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
	if was := Open(original); was.Format.Encoding == Legacy || was.misread != nil {
		d.Format, d.misread = was.Format, was.misread
	}
}
