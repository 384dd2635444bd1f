package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// baselineVersion is that of the file's format.
const baselineVersion = 1

// Baseline is the findings that a project has accepted for now. They have no lines, and only the gist of a message.
type Baseline []model.Diagnostic

// baselineEntry is one line of the file. It holds nothing that changes when a finding moves within its file.
type baselineEntry struct {
	// Path is from the folder of the baseline, with forward slashes.
	Path        string         `json:"path"`
	Rule        string         `json:"rule"`
	Severity    model.Severity `json:"severity"`
	About       string         `json:"about"`
	Fingerprint string         `json:"fingerprint"`
	// Renamed has the names of the skills whose rename may have changed the fingerprint since.
	Renamed []string `json:"renamed,omitempty"`
}

// ParseBaseline reads the bytes of a baseline that lies in the folder dir.
func ParseBaseline(data []byte, dir string) (Baseline, error) {
	text, _ := textfile.Decode(data)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	file, fault := frontmatter.ParseJSON(text)
	switch version := file.Get("version").String(); {
	case strings.Contains(text, "\n<<<<<<< "):
		return nil, errors.New("the file holds the marks of a merge conflict; delete it and write it again with " +
			"--update-baseline")
	case fault != nil:
		return nil, fmt.Errorf("line %d is not valid JSON: %s", fault.Line, fault.Message)
	case version == "" || !file.Get("findings").IsList():
		return nil, errors.New(`it lacks the keys "version" and "findings", so it is some other file`)
	case strings.TrimSuffix(version, ".0") != fmt.Sprint(baselineVersion):
		return nil, fmt.Errorf("its format has version %s, and this skillbench reads version %d; update skillbench",
			version, baselineVersion)
	}
	var baseline Baseline
	for _, entry := range file.Get("findings").List() {
		for _, key := range []string{"path", "rule", "severity", "fingerprint"} {
			if entry.Get(key).String() == "" {
				return nil, fmt.Errorf("the finding on line %d lacks the key %q", entry.Line, key)
			}
		}
		var names []string
		for _, name := range entry.Get("renamed").List() {
			names = append(names, name.String())
		}
		baseline = append(baseline, withNames(model.Diagnostic{
			Path:        filepath.Join(dir, filepath.FromSlash(entry.Get("path").String())),
			Rule:        entry.Get("rule").String(),
			Severity:    model.Severity(entry.Get("severity").String()),
			Message:     entry.Get("about").String(),
			Fingerprint: entry.Get("fingerprint").String(),
		}, slices.DeleteFunc(names, func(name string) bool { return name == "" })))
	}
	return withOneEntryPerCatalog(baseline), nil
}

// Format returns the file for the folder dir: JSON with one finding on a line, in an order that no edit disturbs.
func (b Baseline) Format(dir string) []byte {
	entries := make([]baselineEntry, len(b))
	for i, d := range b {
		relative, err := filepath.Rel(dir, d.Path)
		if err != nil {
			relative = d.Path
		}
		entries[i] = baselineEntry{
			Path:        filepath.ToSlash(relative),
			Rule:        d.Rule,
			Severity:    d.Severity,
			About:       strings.TrimSpace(gist(d.Message)),
			Fingerprint: identity(d),
			Renamed:     namesOf(d),
		}
	}
	slices.SortFunc(entries, func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.About, b.About))
	})
	file := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", baselineVersion)
	for i, entry := range entries {
		if i > 0 {
			file = append(file, ',')
		}
		line, _ := json.Marshal(entry) // Strings always have a JSON form.
		file = append(append(file, "\n    "...), line...)
	}
	return append(file, "\n  ]\n}\n"...)
}

// Subtract returns the findings that the baseline does not hold, and those of its own that were not found.
func (b Baseline) Subtract(found []model.Diagnostic) (fresh []model.Diagnostic, gone Baseline) {
	fresh, gone = subtract(found, b, sign{known: identity, found: identity})
	// A fingerprint names its file from the top of the repository, so none fits in a copy that lacks the .git folder.
	fitsNone := len(gone) == len(b)
	return subtractAlike(fresh, gone, func(entry model.Diagnostic) bool { return fitsNone || len(namesOf(entry)) > 0 })
}
