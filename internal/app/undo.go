package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/layers"
)

// InProject returns a getenv under which writes belong to the history of the project that the options name.
func InProject(getenv Getenv, options layers.Options) Getenv {
	named := slices.Concat([]string{options.Path, options.Manifest}, options.Projects)
	if at := slices.IndexFunc(named, func(path string) bool { return path != "" }); at >= 0 {
		return changeset.InProject(getenv, paths.Place{Dir: options.Dir, Home: options.Home}.Abs(named[at]))
	}
	return changeset.InProject(getenv, options.Dir)
}

// PastWrite is a write of the project's history. The Time of one that was undone is that of its undo.
type PastWrite struct {
	Title  string    `json:"title"`
	Time   time.Time `json:"time"`
	Undone bool      `json:"undone"`
}

func pastWrite(past changeset.Past, place paths.Place) PastWrite {
	return PastWrite{Title: secrets.Redact(place.ShortIn(past.Title)), Time: past.Time, Undone: past.IsUndo}
}

// When is the time of the write, for people.
func (w PastWrite) When() string { return w.Time.Local().Format("2006-01-02 15:04") }

// HistoryReport lists the project's writes, the newest first.
type HistoryReport struct {
	Writes []PastWrite `json:"writes"`
}

// History returns what can be undone and redone in the project.
func History(place paths.Place, getenv Getenv) (report HistoryReport) {
	for past := range changeset.History(getenv) {
		report.Writes = append(report.Writes, pastWrite(past, place))
	}
	return report
}

// Undoing is the planned undo of a write, or the redo of one that was undone.
type Undoing struct {
	PastWrite
	// Effects say what happens to the files, and Files are their paths.
	Effects []string `json:"effects"`
	Files   []string `json:"files"`
	Diff    string   `json:"diff"`
	// Obstacle says why it cannot be done, or is "".
	Obstacle string `json:"-"`
	Message  string `json:"message"`
	Written  bool   `json:"written"`

	past changeset.Past
}

// PlanUndo finds the project's last write that was not undone or, for a redo, the last one that was.
func PlanUndo(isRedo bool, place paths.Place, getenv Getenv) (Undoing, error) {
	for past := range changeset.History(getenv) {
		if past.IsUndo != isRedo {
			continue
		}
		u := Undoing{PastWrite: pastWrite(past, place), Obstacle: place.ShortIn(past.Obstacle()), past: past}
		if u.Obstacle != "" && past.Remedy() != "" {
			u.Obstacle += "; " + past.Remedy()
		}
		u.describe(past.Effects(), place)
		return u, nil
	}
	if isRedo {
		return Undoing{}, errors.New("there is no undo to redo in this project")
	}
	return Undoing{}, errors.New("there is no write to undo in this project")
}

func (u *Undoing) describe(effects []changeset.Effect, place paths.Place) {
	var returning, removed, changed, moves []string
	for _, effect := range effects {
		from, to := place.Short(effect.From), place.Short(effect.To)
		files := []string{effect.From}
		switch {
		case effect.From == "":
			returning, files = append(returning, to), []string{effect.To}
		case effect.To == "":
			removed = append(removed, from)
		case effect.From != effect.To:
			moves, files = append(moves, from+" to "+to), append(files, effect.To)
		default:
			changed = append(changed, from)
			now, isText := textfile.AsText(effect.Now)
			then, wasText := textfile.AsText(effect.Then)
			if isText && wasText {
				// A diff may show a key's lines without the first one, by which the redactor knows a key.
				u.Diff += diff.Unified(from, to, secrets.Redact(now), secrets.Redact(then))
			}
		}
		u.Files = append(u.Files, files...)
	}
	if moves != nil {
		u.Effects = append(u.Effects, "moves "+words.And(moves))
	}
	const mostChanged = 3 // The diff names the others.
	u.addEffect("changes", changed, mostChanged)
	// A write that changes a run bit, or renews a whole folder, puts one file in the place of another.
	var replaced []string
	returning = slices.DeleteFunc(returning, func(file string) bool {
		at := slices.Index(removed, file)
		if at >= 0 {
			removed, replaced = slices.Delete(removed, at, at+1), append(replaced, file)
		}
		return at >= 0
	})
	u.addEffect("changes the content or the run bit of", replaced, len(replaced))
	u.addEffect("removes", removed, len(removed))
	u.addEffect("brings back", returning, len(returning))
}

// addEffect names the files of one verb, and their common folder only once.
func (u *Undoing) addEffect(verb string, files []string, mostNamed int) {
	slices.Sort(files)
	if files = slices.Compact(files); len(files) == 0 {
		return
	}
	folder, last := "", files[len(files)-1]
	for i, r := range files[0] {
		if len(files) > 1 && r == filepath.Separator && strings.HasPrefix(last, files[0][:i+1]) {
			folder = files[0][:i+1]
		}
	}
	for i, file := range files {
		files[i] = strings.TrimPrefix(file, folder)
	}
	effect := verb + " " + words.Some(files, mostNamed, "other file")
	if folder != "" {
		effect += " in " + folder
	}
	u.Effects = append(u.Effects, effect)
}

// Refusal says why the plan cannot be carried out, or is nil.
func (u Undoing) Refusal() error {
	if u.Obstacle == "" {
		return nil
	}
	return u.failure(errors.New(u.Obstacle))
}

func (u Undoing) failure(cause error) error {
	if u.Undone {
		return fmt.Errorf("%s cannot be redone: %w", u.Title, cause)
	}
	return fmt.Errorf("%s cannot be undone: %w", u.Title, cause)
}

// Apply changes every file or none. It fails if one of them was changed since the write.
func (u Undoing) Apply() (Undoing, error) {
	if err := u.past.TakeBack(); err != nil {
		return u, u.failure(err)
	}
	u.Written, u.Message = true, "undid "+u.Title
	if u.Undone {
		u.Message = "redid " + u.Title
	}
	u.Undone = !u.Undone
	return u, nil
}

// Forget drops the write from the history, so that the one before it is next. No file of the user's changes.
func (u Undoing) Forget() (Undoing, error) {
	return Undoing{PastWrite: u.PastWrite, Message: "forgot " + u.Title + "; its files stay as they are"}, u.past.Forget()
}

// Touches reports whether the plan would change, move or remove a file.
func (u Undoing) Touches(file string) bool {
	return slices.ContainsFunc(u.Files, func(path string) bool {
		_, isNamed := paths.Within(path, file)
		_, isBehindLink := paths.Within(path, paths.Real(file))
		return isNamed || isBehindLink
	})
}
