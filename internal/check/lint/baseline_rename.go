package lint

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// A fingerprint is a hash of paths and names, so it cannot be carried through a rename, and does not fit in a copy
// that lacks the .git folder. This file recognises such findings by other means.

// Renaming is what a baseline needs to know of the rename of a skill.
type Renaming struct {
	// Names are the old names and the new one.
	Names []string
	// After returns where a file lies afterwards, and IsEdited whether its text changes.
	After    func(path string) string
	IsEdited func(path string) bool
}

// Follow returns the baseline after a rename, and counts the entries that the rename bears on.
func (b Baseline) Follow(r Renaming) (followed Baseline, count int) {
	followed = slices.Clone(b)
	for i, d := range b {
		if r.After(d.Path) == d.Path && !r.IsEdited(d.Path) && nameless(d.Message, r.Names) == d.Message {
			continue
		}
		names := slices.Concat(namesOf(d), r.Names)
		slices.Sort(names)
		followed[i] = withNames(d, slices.Compact(names))
		followed[i].Path = r.After(d.Path)
		count++
	}
	return followed, count
}

// withNames keeps, behind an entry's fingerprint, the names that a skill has had since the entry was written.
func withNames(entry model.Diagnostic, names []string) model.Diagnostic {
	entry.Fingerprint = strings.Join(append([]string{identity(entry) + ":"}, names...), "\x00")
	return entry
}

func namesOf(entry model.Diagnostic) []string { return strings.Split(entry.Fingerprint, "\x00")[1:] }

// nameless blanks each of the names in a text. The longest goes first, since one name may hold another.
func nameless(text string, names []string) string {
	for _, name := range slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ReplaceAll(text, name, "\x00")
	}
	return text
}

// subtractAlike takes from the findings those that an entry describes, though its fingerprint does not fit.
func subtractAlike(found []model.Diagnostic, entries Baseline, mayDiffer func(model.Diagnostic) bool) (
	fresh []model.Diagnostic, gone Baseline,
) {
	waiting := map[string][]int{}
	for i, entry := range entries {
		if mayDiffer(entry) {
			waiting[entry.Rule+entry.Path] = append(waiting[entry.Rule+entry.Path], i)
		}
	}
	isMatched := make([]bool, len(entries))
	for _, d := range found {
		// A finding about two skills is given to one of them by their order, which a rename may turn round.
		candidates := waiting[d.Rule+d.Path]
		for _, place := range d.Related.All() {
			candidates = slices.Concat(candidates, waiting[d.Rule+place.Path])
		}
		at := slices.IndexFunc(candidates, func(i int) bool { return !isMatched[i] && describes(entries[i], d) })
		if at < 0 {
			fresh = append(fresh, d)
		} else {
			isMatched[candidates[at]] = true
		}
	}
	for i, entry := range entries {
		if !isMatched[i] {
			gone = append(gone, entry)
		}
	}
	return fresh, gone
}

// describes compares an entry with a finding of the same rule. Where the message does not tell one dangerous
// text from another, that very text must yield the entry's fingerprint, under a name that the file may have had.
func describes(entry, d model.Diagnostic) bool {
	names := namesOf(entry)
	if d.Severity.Outranks(entry.Severity) {
		return false
	}
	if entry.Path != d.Path {
		names = append(names, (&model.Source{Path: entry.Path}).Folder(), (&model.Source{Path: d.Path}).Folder())
	}
	text, isKnownByText := dangerousText(d)
	if !isKnownByText {
		return nameless(gist(entry.Message), names) == nameless(gist(d.Message), names)
	}
	source := model.Source{Path: d.Path}
	files := []string{source.Folder() + "/" + source.FileName()}
	for rest, more := filepath.ToSlash(d.Path), true; more; _, rest, more = strings.Cut(rest, "/") {
		files = append(files, rest)
	}
	return slices.ContainsFunc(files, func(file string) bool {
		return slices.ContainsFunc(formerPaths(file, names), func(former string) bool {
			return hashOf(d.Rule+"\x00"+former+"\x00"+text) == identity(entry)
		})
	})
}

// formerPaths returns a path with forward slashes, and each form that it has with one of the names for another.
func formerPaths(path string, names []string) []string {
	formers := []string{path}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		stem, _, _ := strings.Cut(part, ".")
		if !slices.Contains(names, stem) {
			continue
		}
		for _, name := range names {
			former := slices.Clone(parts)
			former[i] = name + part[len(stem):]
			formers = append(formers, strings.Join(former, "/"))
		}
	}
	return formers
}

// dangerousText reads the text that a finding of one of the rules about trust is known by.
func dangerousText(d model.Diagnostic) (text string, isKnownByText bool) {
	isOfLine := rule.HiddenCharacter.Is(d.Rule)
	if !isOfLine && !rule.Secret.Is(d.Rule) && !rule.HiddenComment.Is(d.Rule) && !rule.PipeToShell.Is(d.Rule) {
		return "", false
	}
	data, _ := textfile.Read(d.Path) // A file that cannot be read yields no fingerprint.
	whole, _ := textfile.Decode(data)
	lines := bytes.Split([]byte(whole), []byte("\n"))
	if d.Line < 1 || d.EndLine < d.Line || d.EndLine > len(lines) {
		return "", true
	}
	if isOfLine {
		return strings.TrimSpace(string(lines[d.Line-1])), true
	}
	covered := bytes.Runes(bytes.Join(lines[d.Line-1:d.EndLine], []byte("\n")))
	end := len(covered) - max(0, len(bytes.Runes(lines[d.EndLine-1]))-(d.EndColumn-1))
	return string(covered[min(d.Column-1, end):end]), true
}
