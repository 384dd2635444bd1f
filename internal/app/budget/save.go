package budget

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/switches"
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
			if err := planPolicy(set, t.Agent.Policy(path, survey.ManualOnly)); err != nil {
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
		return switches.MakeManual(data)
	}
	return data, nil
}

func planPolicy(set *changeset.Set, policy survey.Setting) error {
	before, err := textfile.Read(policy.File)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	after, err := switches.Set(before, policy)
	if err != nil {
		return fmt.Errorf("%s: %w", policy.File, err)
	}
	set.Edit(changeset.Edit{Path: policy.File, Before: before, After: after, IsNew: isNew})
	return nil
}
