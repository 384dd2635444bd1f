package model

import (
	"fmt"

	"skillbench/internal/base/textfile"
)

// Contents is the text of a skill's file.
type Contents struct {
	// Data is the file, byte for byte.
	Data []byte
	// Text is the whole file in UTF-8 with LF line ends.
	Text string
	// Body is what follows the frontmatter, less leading blank lines and
	// trailing white space. It starts on line BodyLine.
	Body     string
	BodyLine int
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

func (s Source) read() ([]byte, error) {
	view, file := s.files()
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
