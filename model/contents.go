package model

import (
	"fmt"
	"hash/maphash"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
)

// Contents is the text of a skill's file.
type Contents struct {
	// Data is the file, byte for byte. It must not be changed.
	Data []byte
	// Text is the whole file in UTF-8 with LF line ends.
	Text string
	// Body is what follows the frontmatter, less leading blank lines and
	// trailing white space. It starts on line BodyLine.
	Body     string
	BodyLine int
}

// textPlace is a byte of a text, and the line that it is on.
type textPlace struct{ offset, line int32 }

func (p textPlace) bodyIn(text string) Contents {
	body, blankLines := frontmatter.TrimBody(text[p.offset:])
	return Contents{Body: body, BodyLine: int(p.line) + blankLines}
}

// Load returns the skill with its text in memory, so that header and body are
// of one version and stay so, whatever then happens to the file. With an error,
// it returns the skill as it was.
func (s *Skill) Load() (*Skill, error) {
	if s.content != nil || s.unreadable != nil {
		return s, s.unreadable
	}
	data, err := s.read()
	if err != nil {
		return s, fmt.Errorf("cannot read %s: %w", s.Path, textfile.Cause(err))
	}
	if s.afterHeader.line > 0 && len(data) == s.Size && maphash.Bytes(fingerprintSeed, data) == s.fingerprint {
		return s.withUnchanged(data), nil
	}
	loaded := Parse(s.Source, data)
	if loaded.SameText(s) {
		loaded.Diagnostics = s.Diagnostics
	}
	if s.SIP.FromManifest {
		loaded.SIP = s.SIP
	}
	if s.qualified {
		loaded = loaded.Qualified()
	}
	return loaded, nil
}

// withUnchanged returns the skill loaded with the bytes that its header was read from, and parses nothing again.
func (s *Skill) withUnchanged(data []byte) *Skill {
	text, _ := textfile.Decode(data)
	contents := s.afterHeader.bodyIn(text)
	contents.Data, contents.Text = data, text
	loaded := *s
	loaded.content = &contents
	return &loaded
}

func (s Source) read() ([]byte, error) {
	view, file := s.files()
	if s.Real == file {
		data, _, err := view.Scan(new(textfile.Scanner), file)
		return data, err
	}
	return view.Read(file)
}

// Contents returns the skill's text, reading the file unless it is loaded.
func (s *Skill) Contents() (Contents, error) {
	loaded, err := s.Load()
	if err != nil {
		return Contents{}, err
	}
	return *loaded.content, nil
}

// Hashes holds the SHA-256 of each of a skill's texts, in hexadecimal.
type Hashes struct {
	File        string            `json:"file"`
	Description string            `json:"description"`
	Body        string            `json:"body"`
	Resources   map[string]string `json:"resources"`
}

// Hashes reads the skill and each resource that can be read.
func (s *Skill) Hashes() (Hashes, error) {
	s, err := s.Load()
	if err != nil {
		return Hashes{}, err
	}
	hashes := Hashes{
		File:        textfile.Hash(s.content.Data),
		Description: textfile.Hash([]byte(s.Description)),
		Body:        textfile.Hash([]byte(s.content.Body)),
		Resources:   map[string]string{},
	}
	resources, err := s.Resources()
	for _, resource := range resources {
		if data, err := resource.Read(); err == nil {
			hashes.Resources[resource.Path] = textfile.Hash(data)
		}
	}
	return hashes, err
}
