package buffer

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/base/textfile"
)

func text(b *Buffer) string { return string(b.Document().Bytes()) }

// exercise edits by a script of bytes, and checks that undo and redo lose nothing.
func exercise(data, script []byte) (problem string) {
	b := New(data)
	if text(b) != string(data) {
		return "opening changed a byte"
	}
	for _, op := range script {
		switch at, extend := b.Cursor(), op&0x80 != 0; op % 11 {
		case 0:
			b.Move(b.Left(at), extend)
		case 1:
			b.Move(b.Right(at), extend)
		case 2:
			b.Move(b.WordRight(at), extend)
		case 3:
			b.Erase(b.WordLeft(at))
		case 4:
			b.Erase(b.Left(at))
		case 5:
			b.Erase(b.Right(at))
		case 6:
			b.Insert("é")
		case 7:
			b.Insert(b.Selected() + "\r\n")
		case 8:
			b.Undo()
		case 9:
			b.Redo()
		default:
			b.Replace([]byte("\xef\xbb\xbfother\n"))
		}
	}
	edited, steps := text(b), 0
	for ; b.Undo(); steps++ {
	}
	if text(b) != string(data) || b.Version() != 0 {
		return "undoing everything gave " + text(b)
	}
	for range steps {
		b.Redo()
	}
	if text(b) != edited {
		return "redoing everything gave " + text(b)
	}
	return ""
}

func TestNoByteIsLost(t *testing.T) {
	piece := rapid.SampledFrom([]string{"ab", " ", "\n", "\r\n", "\r", "\t", "é", "e\u0301", "👩‍💻", "\xff", "\x00", "\xd8", "\xc3"})
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SampledFrom([]string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark") + strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")
		if problem := exercise([]byte(data), rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "script")); problem != "" {
			t.Fatal(problem)
		}
	})
}

func FuzzEdits(f *testing.F) {
	f.Add([]byte("a\r\n\tb\xff"), []byte{1, 130, 7, 4, 8, 6, 6, 3})
	f.Fuzz(func(t *testing.T, data, script []byte) {
		if problem := exercise(data, script[:min(len(script), 60)]); problem != "" {
			t.Fatal(problem)
		}
	})
}

func TestAnEditChangesOnlyItsBytes(t *testing.T) {
	b := New([]byte("\xef\xbb\xbfa\r\n\tb\xff\nc"))
	b.Move(Pos{0, 1}, false)
	b.Insert("1\n2")
	b.Move(b.End(), false)
	b.Insert("\n")
	if want := "\xef\xbb\xbfa1\r\n2\r\n\tb\xff\nc\n"; text(b) != want {
		t.Errorf("got %q, want %q", text(b), want)
	}
	b = New([]byte("\xff\xfea\x00"))
	b.Insert("😀")
	if !bytes.Equal(b.Document().Bytes(), []byte("\xff\xfe\x3d\xd8\x00\xdea\x00")) || b.Format().Encoding != textfile.UTF16LE {
		t.Errorf("got %q", text(b))
	}
}

func TestUndoGoesAWordAtATime(t *testing.T) {
	b := New(nil)
	for _, r := range "one two" {
		b.Insert(string(r))
	}
	b.Undo()
	if text(b) != "one " {
		t.Errorf("got %q", text(b))
	}
}

func TestErasingTakesWholeCharacters(t *testing.T) {
	b := New([]byte("a👩‍💻e\u0301"))
	b.Move(b.End(), false)
	for _, want := range []string{"a👩‍💻", "a", ""} {
		b.Erase(b.Left(b.Cursor()))
		if text(b) != want {
			t.Fatalf("got %q, want %q", text(b), want)
		}
	}
}

func TestFindGoesRound(t *testing.T) {
	b, x := New([]byte("x x\nx")), regexp.MustCompile("x")
	for _, c := range []struct {
		from, want Pos
		backwards  bool
	}{{Pos{0, 1}, Pos{0, 2}, false}, {Pos{1, 1}, Pos{0, 0}, false}, {Pos{0, 0}, Pos{1, 0}, true}, {Pos{1, 0}, Pos{0, 2}, true}} {
		b.Find(x, c.from, c.backwards)
		if got, _ := b.Selection(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
