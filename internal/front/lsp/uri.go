package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// pathOf returns the absolute path that a URI names, or "" if it names no file on this machine.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if parsed.Host != "" && parsed.Host != "localhost" {
		// Only on Windows does a path name a share, which is then its volume.
		if share := filepath.FromSlash("//" + parsed.Host + parsed.Path); filepath.VolumeName(share) != "" {
			return filepath.Clean(share)
		}
		return ""
	}
	path := filepath.FromSlash(parsed.Path)
	if onDrive := filepath.FromSlash(strings.TrimPrefix(parsed.Path, "/")); filepath.VolumeName(onDrive) != "" {
		path = strings.ToUpper(onDrive[:1]) + onDrive[1:]
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

// uriFor is the inverse of pathOf.
func uriFor(path string) string {
	if onShare, isShared := strings.CutPrefix(filepath.ToSlash(path), "//"); isShared {
		host, rest, _ := strings.Cut(onShare, "/")
		return (&url.URL{Scheme: "file", Host: host, Path: "/" + rest}).String()
	}
	return paths.FileURI(path)
}

// openAt returns the editor's file that a path leads to, through whichever links, or nil.
func (s *server) openAt(path string) *openFile {
	real := paths.Real(path)
	for _, file := range s.open {
		if file.real == real {
			return file
		}
	}
	return nil
}

// uriOf spells a path as the editor does, since it would take another spelling for another file.
func (s *server) uriOf(path string) string {
	if file := s.openAt(path); file != nil {
		return file.uri
	}
	return s.uriInFolder(path)
}

func (s *server) uriInFolder(path string) string {
	for _, f := range s.folders {
		if relative, inside := paths.Within(f.real, path); inside {
			return uriFor(filepath.Join(f.path, relative))
		}
	}
	return uriFor(path)
}

// textAt returns a file as the editor holds it, or would if it opened it.
func (s *server) textAt(path string) text {
	if file := s.openAt(path); file != nil {
		return textOf(file.text)
	}
	data, _ := textfile.Read(path) // Every place in a file that cannot be read is its start.
	whole, _ := textfile.Decode(data)
	return textOf(whole)
}

// locations converts places, of which those in one file follow each other.
func (s *server) locations(places ...model.Range) []protocol.Location {
	locations := []protocol.Location{}
	var uri string
	var lines text
	for i, place := range places {
		if i == 0 || place.Path != places[i-1].Path {
			uri, lines = s.uriOf(place.Path), s.textAt(place.Path)
		}
		locations = append(locations, protocol.Location{URI: uri, Range: lines.rangeOf(place)})
	}
	return locations
}

// scratch is a temporary folder for texts that have no file, since an editor shows only files.
type scratch struct{ dir string }

// write returns the path of a new file that holds a text.
func (s *scratch) write(name, content string) (path string, err error) {
	if s.dir == "" {
		if s.dir, err = os.MkdirTemp("", "skillbench-lsp-"); err != nil {
			return "", err
		}
	}
	// Each text has a folder of its own, or the editor would show the one that it has read before.
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	return path, os.WriteFile(path, []byte(content), 0o400)
}

func (s *scratch) remove() {
	_ = os.RemoveAll(s.dir) // The system clears what is left in its temporary folder.
}
