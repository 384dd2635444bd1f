package textfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestASpliceIsWrittenInTheFilesEncoding(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"Windows-1252", "caf\xe9\r\n", "caf\xe9\r\n\xe9 \x80\r\n"},
		{"UTF-16", "\xfe\xff\x00\n", "\xfe\xff\x00\n\x00\xe9\x00 \x20\xac\x00\n"},
		{"two bytes that happen to be UTF-8", "\x93CAF\xc9\x94 \xe0\n", "\x93CAF\xc9\x94 \xe0\n\xe9 \x80\n"},
		{"UTF-8 with a stray byte", "é é \xff\n", "é é \xff\né €\n"},
		{"bytes that Windows-1252 lacks", "\x81\x9d\n", "\x81\x9d\né €\n"},
		{"UTF-16 without a mark", "a\x00\n\x00", "a\x00\n\x00\xe9\x00 \x00\xac\x20\n\x00"},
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

func TestAnEditOfADamagedFileIsRefused(t *testing.T) {
	for data, cause := range map[string]string{
		"\xff\xfe\x3d\xd8a\x00\n\x00": "lose the bytes shown as \ufffd on line 1",
		"\xff\xfea\x00\n\x00b":        "lose the bytes shown as \ufffd on line 2",
	} {
		doc := Open([]byte(data))
		doc.Lines[0].Text += "new"
		draft := Open(doc.Bytes())
		draft.KeepEncodingOf([]byte(data))
		for _, doc := range []Document{doc, draft} {
			if _, err := doc.Encode(); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: Encode gave %v, want %q", data, err, cause)
			}
		}
	}
}

func TestADamagedFileIsSavedOnceItIsMended(t *testing.T) {
	doc := Open([]byte("\xff\xfe\n\x00\x3d\xd8\n\x00"))
	doc.Splice(1, 2, "é")
	if got, err := doc.Encode(); err != nil || string(got) != "\xff\xfe\n\x00\xe9\x00\n\x00" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\né", "caf\xe9\x81", utf8BOM + "\xff", "\xff\xfe\x3d\xd8a", "\xfe\xff", "-\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc := Open(data)
		if saved, err := doc.Encode(); err != nil || !bytes.Equal(saved, data) {
			t.Fatalf("%q is saved as %q, %v", data, saved, err)
		}
		text, _ := Decode(data)
		if !utf8.ValidString(text) || strings.Count(text, "\n")+1 != len(doc.Lines) {
			t.Fatalf("%q decodes to %q, and opens with %d lines", data, text, len(doc.Lines))
		}
	})
}
