package textfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"skillbench/internal/dev/testkit"

	"pgregory.net/rapid"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		data, want string
		format     Format
	}{
		{"a\r\nb\rc\n", "a\nb\nc\n", Format{UTF8, false}},
		{"\xef\xbb\xbfé", "é", Format{UTF8, true}},
		{"\xff\xfe\xe9\x00\r\x00\n\x00\x3d\xd8\x00\xde", "é\n😀", Format{UTF16LE, true}},
		{"\xfe\xff\x00a", "a", Format{UTF16BE, true}},
		{"-\x00-\x00", "--", Format{UTF16LE, false}},
		{"\x00-\x00-", "--", Format{UTF16BE, false}},
		{"caf\xe9 \x93\xe9\x94", "café “é”", Format{Legacy, false}},
		{"caf\xe9 \x93é\x94", "café “é”", Format{Legacy, false}},
		{utf8BOM + "caf\xe9 é", "café é", Format{Legacy, true}},
		{strings.Repeat("a", 2000) + "é", strings.Repeat("a", 2000) + "é", Format{UTF8, false}},
		{strings.Repeat("a", 2000) + "\xe9", strings.Repeat("a", 2000) + "é", Format{Legacy, false}},
		{"\xff\xfe\x3d\xd8a\x00", "\ufffda", Format{UTF16LE, true}},
	} {
		if got, format := Decode([]byte(c.data)); got != c.want || format != c.format {
			t.Errorf("Decode(%q) = %q, %v; want %q, %v", c.data, got, format, c.want, c.format)
		}
	}
}

func TestOpeningLosesNoByte(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"a", "\n", "\r", "\r\n", "\t", "é", "\xff", "\xfe", "\x00", "\xd8", "\xdc", "\x81", "\xed\xa0\x80", utf8BOM,
	})
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{"", utf8BOM, "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		data := []byte(mark + strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		doc := Open(data)
		if !bytes.Equal(doc.Bytes(), data) {
			t.Fatalf("got %q, want %q", doc.Bytes(), data)
		}
		text, _ := Decode(data)
		if !utf8.ValidString(text) || strings.Count(text, "\n")+1 != len(doc.Lines) {
			t.Fatalf("decoded %q does not match %d lines", text, len(doc.Lines))
		}
	})
}

func TestSpliceKeepsLineEnds(t *testing.T) {
	for _, c := range []struct {
		data     string
		from, to int
		texts    []string
		want     string
	}{
		{"a\r\nb\nc", 1, 2, []string{"x", "y"}, "a\r\nx\ny\nc"},
		{"a\r\nb", 2, 2, []string{"c"}, "a\r\nb\r\nc"},
		{"a\r\nb\r\n", 0, 1, nil, "b\r\n"},
		{"a", 0, 1, nil, ""},
	} {
		doc := Open([]byte(c.data))
		doc.Splice(c.from, c.to, c.texts...)
		if got := string(doc.Bytes()); got != c.want {
			t.Errorf("%q spliced = %q, want %q", c.data, got, c.want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteKeepsModeAndLinks(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"symbolic": os.Symlink, "hard": os.Link} {
		if name == "symbolic" && !testkit.HasLinks() {
			continue
		}
		dir := t.TempDir()
		file, alias := filepath.Join(dir, "file"), filepath.Join(dir, "alias")
		must(t, os.WriteFile(file, []byte("old"), 0o700))
		must(t, link(file, alias))
		must(t, Write(alias, []byte("new"), 0o644))
		data, _ := os.ReadFile(file)
		info, _ := os.Stat(file)
		entries, _ := os.ReadDir(dir)
		keepsMode := info.Mode().Perm() == 0o700 || !testkit.HasModes
		if string(data) != "new" || !keepsMode || len(entries) != 2 {
			t.Errorf("%s link: text %q, mode %v, %d entries", name, data, info.Mode(), len(entries))
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	must(t, os.WriteFile(file, []byte("theirs"), 0o644))
	if _, err := Read(dir); !errors.Is(err, ErrNotRegular) {
		t.Errorf("Read of a folder: %v", err)
	}
	must(t, os.Truncate(file, MaxSize+1))
	if _, err := Read(file); err == nil || !strings.Contains(err.Error(), "4 MiB") {
		t.Errorf("Read of a large file: %v", err)
	}
	must(t, os.Chmod(file, 0o444))
	if err := Write(file, nil, 0o644); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("Write to a read-only file: %v", err)
	}
}

func TestScannerEqualsPackageOS(t *testing.T) {
	dir := t.TempDir()
	var scanner Scanner
	for _, size := range []int{0, 1, 70000, 511, 512, 200} {
		path := filepath.Join(dir, strings.Repeat("n", size%199+1))
		want := bytes.Repeat([]byte{byte(size)}, size)
		must(t, os.WriteFile(path, want, 0o644))
		got, stamp, err := scanner.Read(path)
		plain, _ := StampOf(path)
		if err != nil || !bytes.Equal(got, want) || stamp != plain {
			t.Errorf("size %d: read %d bytes, stamp %v against %v, %v", size, len(got), stamp, plain, err)
		}
	}
}

func TestListSortsAndFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o755))
	testkit.Symlink(t, "sub", filepath.Join(dir, "link"))
	must(t, os.WriteFile(filepath.Join(dir, "Z"), nil, 0o644))
	got, err := List(dir)
	want := []Entry{{Name: "Z"}, {Name: "link", Type: os.ModeSymlink}, {Name: "sub", Type: os.ModeDir}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("List = %v, %v; want %v", got, err, want)
	}
}
