package switches

import (
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
)

// Diff returns the changes in the format of diff -u.
func (p *Plan) Diff() string {
	var out strings.Builder
	for _, f := range p.files {
		before, _ := textfile.Decode(f.before)
		after, _ := textfile.Decode(f.after)
		name := p.env.Short(f.Path)
		out.WriteString(diff.Unified(name, name, before, after))
	}
	return out.String()
}

// Apply writes all files or none.
func (p *Plan) Apply() error {
	if len(p.files) == 0 {
		return nil
	}
	set := changeset.Set{Title: p.title}
	for _, f := range p.files {
		if f.isNew {
			set.Create(f.Path, f.after, 0o644)
		} else {
			set.Replace(f.Path, f.before, f.after)
		}
	}
	return set.Apply(p.env.Getenv)
}
