package composing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/app"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/core/ruling"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// RulingRequest is the user's decision between two lines.
type RulingRequest struct {
	// Line wins over Over, if the verdict is ruling.Wins. Of each, only Path and Line are needed, and Path may be a
	// skill's name. A Text, as a pair has it, narrows the line to the sentences that hold that text.
	Line, Over tension.Line
	Verdict    ruling.Verdict
	// Say is what to do, if the verdict is ruling.Instead.
	Say string
}

// PlanRuling works out how to keep a ruling in the manifest. It writes nothing: app.Author.Apply takes the result.
func PlanRuling(s *layers.Snapshot, request RulingRequest) (authoring.RulingChange, error) {
	r := ruling.Ruling{Verdict: request.Verdict, Say: words.OneLine(request.Say)}
	if strings.ContainsFunc(r.Say, unicode.IsControl) {
		return authoring.RulingChange{}, app.BadRequest("the text to say has a control character; write it as plain text")
	}
	if secrets.Redact(r.Say) != r.Say {
		const refusal = "the text to say holds a credential, and the manifest is shared; name its variable instead"
		return authoring.RulingChange{}, app.BadRequest(refusal)
	}
	asked := []tension.Line{request.Line, request.Over}
	var files []*model.Skill
	for _, line := range asked {
		file, err := ruledFile(s, line.Path)
		if err != nil {
			return authoring.RulingChange{}, err
		}
		files = append(files, file)
	}
	for i, line := range narrowed(files, asked) {
		picked, err := pickLine(s, files[i], line)
		if err != nil {
			return authoring.RulingChange{}, err
		}
		r.Lines = append(r.Lines, picked)
	}
	if err := r.Check(); err != nil {
		return authoring.RulingChange{}, fmt.Errorf("this ruling cannot be made, since %w", err)
	}
	change, err := authoring.PlanRuling(s, r)
	for _, line := range r.Lines {
		if entry, _, _ := query.CopyAt(s, line.Path); entry != nil && entry.Skill.Path != line.Path {
			const format = "%s lacks that line, so the ruling holds only where %s is loaded"
			short := query.Place(s).Short
			change.Outcome.Notes = append(change.Outcome.Notes, fmt.Sprintf(format, short(entry.Skill.Path), short(line.Path)))
		}
	}
	return change, err
}

// ruledFile returns the copy of a skill, or the instruction file, that a path or a name means.
func ruledFile(s *layers.Snapshot, named string) (*model.Skill, error) {
	path := query.Place(s).Abs(named)
	real := paths.Real(path)
	var file *model.Skill
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			if c.Skill.Path == named || c.Skill.Path == path || file == nil && c.Skill.Real == real {
				file = c.Skill
			}
		}
	}
	if document, isDocument := query.FindDocument(s, named); file == nil && isDocument {
		file = document.Skill
	}
	if file == nil && (!paths.Exists(path) || paths.IsDir(path)) {
		file, _ = s.Lookup(named)
	}
	switch {
	case file == nil && !paths.Exists(path):
		return nil, fmt.Errorf("there is no file or skill %s; give the path as skillbench compose prints it", named)
	case file == nil || file.FileKind().Started || file.IsProtocol():
		return nil, fmt.Errorf("%s is neither the main file of a skill in use nor an instruction file, "+
			"and a ruling is only about those; skillbench list shows the skills", named)
	}
	return file, nil
}

// narrowed gives two lines the sentences of their tension, if they have exactly one and no text was asked for.
// A line may be a whole paragraph, whose other sentences the ruling should not depend on.
func narrowed(files []*model.Skill, lines []tension.Line) []tension.Line {
	if lines[0].Text != "" || lines[1].Text != "" {
		return lines
	}
	var found [][]tension.Line
	for _, clash := range new(tension.Library).Clashes(files[0], files[1]) {
		pair := tension.PairOf(files[0], files[1], clash).Lines
		isKnown := slices.ContainsFunc(found, func(other []tension.Line) bool { return slices.Equal(other, pair) })
		if pair[0].Line == lines[0].Line && pair[1].Line == lines[1].Line && !isKnown {
			found = append(found, pair)
		}
	}
	if len(found) != 1 {
		return lines
	}
	return found[0]
}

func pickLine(s *layers.Snapshot, file *model.Skill, asked tension.Line) (ruling.Line, error) {
	contents, err := file.Contents()
	if err != nil {
		return ruling.Line{}, err
	}
	short := query.Place(s).Short
	place := fmt.Sprintf("%s:%d", short(file.Path), asked.Line)
	count := strings.Count(strings.TrimSuffix(contents.Text, "\n"), "\n") + 1
	line := ruling.Read(file).Pick(asked.Line, asked.Text)
	switch {
	case !line.IsGone():
	case asked.Text != "":
		return line, fmt.Errorf("%s no longer says “%s”; pick the line again", short(file.Path), asked.Text)
	case asked.Line < 1 || asked.Line > count:
		return line, fmt.Errorf("there is no line %s; the file has %s", place, words.Count(count, "line"))
	case strings.Contains(textBeforeBody(contents, asked.Line), "---"):
		const format = "%s is in the frontmatter, which gives no orders; the body starts on line %d"
		return line, fmt.Errorf(format, place, contents.BodyLine)
	default:
		return line, fmt.Errorf("%s is blank, or has no words; name a line that gives an order", place)
	}
	// A ruling names a skill, and so holds for each copy that has the line.
	if winner, _ := s.Lookup(file.FullName()); winner != nil && !line.IsInstructions {
		if found := ruling.Read(winner).Find(line.Kept); !found.IsGone() {
			line = found
		}
	}
	holdsSecret := secrets.Redact(contents.Body) != contents.Body || secrets.RedactTyped(line.Text) != line.Text
	if holdsSecret || isPrivate(s, file) {
		line.Kept = line.Kept.Private()
	}
	return line, nil
}

// textBeforeBody returns what stands from a line to the start of the body, which is "" for a line of the body.
func textBeforeBody(contents model.Contents, line int) string {
	lines := strings.Split(contents.Text, "\n")
	end := max(0, min(contents.BodyLine-1, len(lines)))
	return strings.Join(lines[min(line-1, end):end], "\n")
}

// isPrivate reports whether a file is the user's alone, while the manifest and the protocol may be shared.
func isPrivate(s *layers.Snapshot, file *model.Skill) bool {
	if file.Bundled() {
		return false
	}
	held, isListed := s.Document(file.Path)
	if !isListed {
		_, held, isListed = query.CopyAt(s, file.Path)
	}
	return isListed && held.Layer != layers.Project || !query.InProject(s, file.Path) ||
		strings.Contains(file.FileName(), ".local.") ||
		gitignore.IgnoresFile(file.Path) || gitignore.IgnoresFile(paths.Real(file.Path))
}

// RulingsReport lists the manifest's rulings.
type RulingsReport struct {
	Rulings []ruling.Ruling `json:"rulings"`
}

// FindRuling returns the ruling with an ID.
func FindRuling(s *layers.Snapshot, id string) (ruling.Ruling, error) {
	for _, r := range s.Rulings() {
		if r.ID == id {
			return r, nil
		}
	}
	return ruling.Ruling{}, authoring.NoRulingError{ID: id}
}

// IssueOfRuling drafts the Section 10 issue that records a ruling, and proposes it as the fix.
func IssueOfRuling(r ruling.Ruling) protocol.Issue {
	var lines []tension.Line
	r.Lines = slices.Clone(r.Lines)
	for i, l := range r.Lines {
		line := tension.Line{Skill: l.Skill, Path: l.Path, Line: l.Line, Text: l.Text, IsInstructions: l.IsInstructions}
		if line.IsPrivate = l.Kept.Digest != ""; line.IsPrivate {
			r.Lines[i].Text = ""
		}
		lines = append(lines, line)
	}
	issue := issueOn("Opposite orders", lines)
	issue.Fix, issue.Status = secrets.RedactTyped(r.PlainOrder()), protocol.Proposed
	if r.Verdict == ruling.NoConflict {
		issue = issueOn("Orders that only seem opposite", lines)
		issue.Fix, issue.Status = "Both orders hold.", protocol.Proposed
	}
	return issue
}

// SettleReport is the JSON of a change to a ruling.
type SettleReport struct {
	authoring.Outcome
	Ruling  ruling.Ruling `json:"ruling"`
	Diff    string        `json:"diff"`
	Written bool          `json:"written"`
}
