package budget

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
)

// Consent is what the user has agreed to.
type Consent struct {
	// Foreign allows files outside the project, and Newer those that have changed since the table was made.
	Foreign, Newer bool
}

// UnaskedError refuses a save that needs the user's consent. It has the paths of each kind.
type UnaskedError struct{ Foreign, Newer []string }

func (e UnaskedError) Error() string {
	return "nothing was saved, because " + words.Count(len(e.Foreign)+len(e.Newer), "file") + " may not be changed unasked"
}

// Save writes every changed row and its identical copies, or nothing.
func (t *Table) Save(consent Consent, getenv func(string) string) error {
	set := changeset.Set{Title: "the change of descriptions for " + t.Agent.Name}
	var unasked UnaskedError
	planned := map[string]bool{}
	for _, row := range t.Changed() {
		now, err := textfile.Read(row.Path)
		if err != nil {
			return err
		}
		if !consent.Foreign && !row.IsOurs {
			unasked.Foreign = append(unasked.Foreign, row.Path)
		}
		if !consent.Newer && !bytes.Equal(now, row.held) {
			unasked.Newer = append(unasked.Newer, row.Path)
		}
		planned[row.Path] = true
	}
	if unasked.Foreign != nil || unasked.Newer != nil {
		return unasked
	}
	for _, row := range t.Changed() {
		if err := t.plan(&set, row, consent, planned); err != nil {
			return fmt.Errorf("nothing was saved, because %s cannot be changed: %w", row.Name, err)
		}
	}
	return set.Apply(getenv)
}

// plan adds the steps for a row. An identical copy that is planned already keeps its own change.
func (t *Table) plan(set *changeset.Set, row Row, consent Consent, planned map[string]bool) (err error) {
	before := row.held
	if consent.Newer {
		if before, err = textfile.Read(row.Path); err != nil {
			return err
		}
	}
	after, err := t.edit(before, row)
	if err != nil {
		return err
	}
	for _, path := range append([]string{row.Path}, query.Twins(t.snapshot, row.Path, before)...) {
		if path != row.Path && planned[path] {
			continue
		}
		planned[path] = true
		if !bytes.Equal(before, after) {
			set.Replace(path, before, after)
		}
		if row.IsManual && t.Agent.PolicyFile != "" {
			if err := planPolicy(set, filepath.Join(filepath.Dir(path), t.Agent.PolicyFile)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Table) edit(data []byte, row Row) (edited []byte, err error) {
	if row.Description != row.listed.Description {
		if strings.TrimSpace(row.Description) == "" {
			return nil, errors.New("its description is empty; type one, or make the skill manual-only")
		}
		text, _ := textfile.Decode(data)
		file := textfile.Open(data)
		if err := frontmatter.Parse(text).Set(&file, row.Description, "description"); err != nil {
			return nil, err
		}
		if data, err = file.Encode(); err != nil {
			return nil, err
		}
	}
	if row.IsManual && t.Agent.PolicyFile == "" {
		parse := func(text string) (*frontmatter.Document, error) { return frontmatter.Parse(text), nil }
		return setBool(data, parse, "true", survey.ManualKey)
	}
	return data, nil
}

// setBool writes true or false without quotes, since some agents ignore a quoted one, or drop its skill.
func setBool(
	data []byte, parse func(text string) (*frontmatter.Document, error), value string, path ...string,
) ([]byte, error) {
	text, _ := textfile.Decode(data)
	document, err := parse(text)
	if err != nil {
		return nil, err
	}
	// Set quotes what would not be read as text, so a word that the file lacks marks the place of the value.
	mark := "mark"
	for strings.Contains(text, mark) {
		mark += "x"
	}
	file := textfile.Open(data)
	if err := document.Set(&file, mark, path...); err != nil {
		return nil, err
	}
	fill := strings.NewReplacer(`"`+mark+`"`, value, "'"+mark+"'", value, mark, value)
	for i, line := range file.Lines {
		file.Lines[i].Text = fill.Replace(line.Text)
	}
	return file.Encode()
}

func planPolicy(set *changeset.Set, path string) error {
	before, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		set.Create(path, []byte("policy:\n  allow_implicit_invocation: false\n"), 0o644)
		return nil
	}
	if err != nil {
		return err
	}
	after, err := setBool(before, frontmatter.AsDocument, "false", "policy", "allow_implicit_invocation")
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	set.Replace(path, before, after)
	return nil
}
