package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// UnencodableError refuses a character that a Windows-1252 file cannot hold.
type UnencodableError struct {
	Char rune
	Line int
}

func (e *UnencodableError) Error() string {
	return fmt.Sprintf("the file is in %s, which cannot hold the %q on line %d; "+
		"leave that character out, or convert the file to UTF-8", Legacy, e.Char, e.Line)
}

// isWindows1252 tells such a file from UTF-8 with a few stray bytes, to which new text is added as UTF-8.
func isWindows1252(raw string) bool {
	strayOverValid := 0
	for len(raw) > 0 {
		r, size := utf8.DecodeRuneInString(raw)
		if size > 1 {
			strayOverValid--
		} else if r == utf8.RuneError {
			strayOverValid++
		}
		raw = raw[size:]
	}
	return strayOverValid > 0
}

// fromWindows1252 leaves the five bytes that have no character as they are, so that they are saved again.
func fromWindows1252(raw string) string {
	var text strings.Builder
	for i := range len(raw) {
		if r := charmap.Windows1252.DecodeByte(raw[i]); r != utf8.RuneError {
			text.WriteRune(r)
		} else {
			text.WriteByte(raw[i])
		}
	}
	return text.String()
}

// toWindows1252 is the inverse of fromWindows1252.
func toWindows1252(lines []Line) ([]byte, error) {
	var data []byte
	for i, line := range lines {
		for text := line.Text; len(text) > 0; {
			r, size := utf8.DecodeRuneInString(text)
			encoded, fits := text[0], true
			if size > 1 {
				encoded, fits = charmap.Windows1252.EncodeRune(r)
			}
			if !fits {
				return nil, &UnencodableError{Char: r, Line: i + 1}
			}
			data = append(data, encoded)
			text = text[size:]
		}
		data = append(data, line.End...)
	}
	return data, nil
}
