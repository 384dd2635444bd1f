package switches

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
)

// history is the record of the turns that were made in one project, the oldest first.
type history struct {
	Turns []turnRecord `json:"turns"`
}

type turnRecord struct {
	Agent string  `json:"agent"`
	Title string  `json:"title"`
	Files []*file `json:"files"`
}

func historyOf(env survey.Env) (folder store.Folder[history], name string) {
	project := paths.Real(env.Dir)
	if root, inRepository := paths.GitRoot(project); inRepository {
		project = root
	}
	return store.Of[history](env.Getenv, "turns"), textfile.Hash([]byte(project))[:32]
}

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

// Apply writes all files or none, with the record that an undo needs.
func (p *Plan) Apply() error {
	if len(p.files) == 0 && p.undone == nil {
		return nil
	}
	set := changeset.Set{Title: p.title}
	for _, f := range p.files {
		switch {
		case f.isGone:
			set.Replace(f.Path, f.before, nil) // This fails if the file has changed since it was read.
			set.Remove(f.Path)
			set.Prune(filepath.Dir(f.Path), f.MadeBelow)
		case f.MadeBelow != "" && p.undone == nil:
			set.Create(f.Path, f.after, 0o644)
		default:
			set.Replace(f.Path, f.before, f.after)
		}
		f.Hash = textfile.Hash(f.after)
	}
	folder, name := historyOf(p.env)
	past, _ := folder.Get(name)
	if p.undone != nil {
		past.Turns = slices.Clone(p.remaining)
	} else {
		const mostKept = 50
		past.Turns = append(past.Turns, turnRecord{Agent: p.Agent, Title: p.title, Files: p.files})
		past.Turns = past.Turns[max(0, len(past.Turns)-mostKept):]
	}
	record, err := folder.Prepare(name, past)
	if err != nil {
		return fmt.Errorf("nothing was changed, because the record for an undo cannot be kept: %w", err)
	}
	set.Write(folder.Path(name), record, 0o600)
	return set.Apply(p.env.Getenv)
}

// PlanUndo takes back the last turn that was made in a project, for one agent or, with no ID, for any.
// What was edited since then stays, even if that is the very setting.
func PlanUndo(env survey.Env, agentID string) (*Plan, error) {
	folder, name := historyOf(env)
	past, _ := folder.Get(name)
	at := len(past.Turns) - 1
	for at >= 0 && agentID != "" && past.Turns[at].Agent != agentID {
		at--
	}
	if at < 0 {
		return nil, errors.New("there is no turn to undo in this project")
	}
	last := past.Turns[at]
	p := &Plan{Agent: last.Agent, env: env, title: "the undo of " + last.Title, undone: &last}
	p.remaining = slices.Delete(past.Turns, at, at+1)
	for _, f := range last.Files {
		if err := p.takeBack(f); err != nil {
			const format = "nothing was undone, because %s cannot be edited: %w"
			return nil, fmt.Errorf(format, env.Short(f.Path), textfile.Cause(err))
		}
		if !bytes.Equal(f.before, f.after) {
			p.files, p.Files = append(p.files, f), append(p.Files, f.Path)
		}
	}
	p.Message = "undid " + last.Title + "; " + p.whatIsWritten()
	if p.files == nil {
		p.Message = "nothing is left to undo of " + last.Title
	}
	return p, nil
}

// takeBack restores a file byte for byte if it is as the turn left it, and else sets back one setting at a time.
func (p *Plan) takeBack(f *file) (err error) {
	if f.before, err = textfile.Read(f.Path); errors.Is(err, fs.ErrNotExist) {
		p.note(p.env.Short(f.Path) + " was deleted after the turn")
		return nil
	} else if err != nil {
		return err
	}
	f.after = f.before
	isUntouched := textfile.Hash(f.before) == f.Hash
	f.isGone = isUntouched && f.MadeBelow != ""
	for _, e := range slices.Backward(f.Edits) {
		if isUntouched && 0 <= e.Start && e.Start <= e.End && e.End <= len(f.after) {
			f.after = slices.Concat(f.after[:e.Start], e.Old, f.after[e.End:])
			continue
		}
		now, err := valueOf(f.after, e.Setting)
		if err != nil {
			return err
		}
		if now != e.Setting.Value {
			const format = "%s in %s was edited after the turn, and stays as it is"
			p.note(fmt.Sprintf(format, strings.Join(e.Setting.Keys, "."), p.env.Short(f.Path)))
			continue
		}
		e.Setting.Value = e.Was
		if f.after, err = Set(f.after, e.Setting); err != nil {
			return err
		}
	}
	return nil
}
