package textfile

import (
	"errors"
	"testing"
)

func TestASpliceIsWrittenInTheFilesEncoding(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"Windows-1252", "caf\xe9\r\n", "caf\xe9\r\n\xe9 \x80\r\n"},
		{"bytes without a character", "\x81\x9d\n", "\x81\x9d\n\xe9 \x80\n"},
		{"two bytes that happen to be UTF-8", "\x93CAF\xc9\x94 \xe0\n", "\x93CAF\xc9\x94 \xe0\n\xe9 \x80\n"},
		{"UTF-8 with a stray byte", "é é \xff\n", "é é \xff\né €\n"},
		{"a byte order mark", utf8BOM + "\xff\n", utf8BOM + "\xff\né €\n"},
		{"ASCII", "a\n", "a\né €\n"},
	} {
		doc := Open([]byte(c.data))
		doc.Splice(1, 1, "é €")
		if got, err := doc.Encode(); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestACharacterThatDoesNotFitIsNeitherLostNorMixed(t *testing.T) {
	original := []byte("caf\xe9\n")
	doc := Open(original)
	doc.Splice(1, 1, "→")
	draft := Open(doc.Bytes())
	if got := string(draft.Bytes()); got != "café\n→\n" {
		t.Errorf("the draft holds %q", got)
	}
	draft.KeepEncodingOf(original)
	for _, doc := range []Document{doc, draft} {
		_, err := doc.Encode()
		if refusal, ok := errors.AsType[*UnencodableError](err); !ok || refusal.Char != '→' || refusal.Line != 2 {
			t.Errorf("Encode gave %v", err)
		}
	}
}
