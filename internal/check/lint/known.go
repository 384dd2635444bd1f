package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/revision"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/check/changes"
	"skillbench/layers"
	"skillbench/model"
)

// sign tells that a known finding and a present one are the same. A finding that lacks the sign gets "".
type sign struct {
	known, found func(model.Diagnostic) string
}

// subtract lets each known finding account for one found, by the surest sign first. It returns what is left of both.
// A finding that has become graver is not accounted for.
func subtract(found, known []model.Diagnostic, signs ...sign) (fresh, gone []model.Diagnostic) {
	fresh, gone = slices.Clone(found), slices.Clone(known)
	for _, by := range signs {
		if len(fresh) == 0 || len(gone) == 0 {
			break
		}
		waiting := map[string][]int{}
		for i, d := range gone {
			if key := by.known(d); key != "" {
				waiting[key] = append(waiting[key], i)
			}
		}
		fresh = slices.DeleteFunc(fresh, func(d model.Diagnostic) bool {
			key := by.found(d)
			queue := waiting[key]
			if len(queue) == 0 || d.Severity.Outranks(gone[queue[0]].Severity) {
				return false
			}
			gone[queue[0]], waiting[key] = model.Diagnostic{}, queue[1:]
			return true
		})
		gone = slices.DeleteFunc(gone, func(d model.Diagnostic) bool { return d == model.Diagnostic{} })
	}
	return fresh, gone
}

// identity is a finding's fingerprint without its number among those that are alike.
func identity(d model.Diagnostic) string {
	hash, _, _ := strings.Cut(d.Fingerprint, ":")
	return hash
}

// NewAmong returns the present findings that were not among those of the revision, wherever their lines,
// files or skills have moved to.
func NewAmong(found, known []model.Diagnostic, sets ...*changes.Set) []model.Diagnostic {
	then := &side{lines: lineReader{view: sets[0].Revision.View()}}
	now := &side{lines: lineReader{view: sets[0].Revision.HeadView()}}
	// Of findings that are alike, the text of the line tells which one is new.
	alike := map[string]int{}
	for _, d := range found {
		alike[identity(d)]++
	}
	byLine := func(s *side) func(model.Diagnostic) string {
		return func(d model.Diagnostic) string {
			if alike[identity(d)] < 2 {
				return ""
			}
			return identity(d) + s.lines.at(d)
		}
	}
	fresh, gone := subtract(found, known,
		sign{known: byLine(then), found: byLine(now)},
		sign{known: identity, found: identity},
	)
	if len(fresh) == 0 || len(gone) == 0 {
		return fresh
	}
	// A fingerprint holds paths and names, so a move changes it.
	then.learnMoves(sets)
	now.paths, now.names = map[string]string{}, then.names
	for _, path := range then.paths {
		now.paths[path] = path
	}
	fresh, _ = subtract(fresh, gone,
		sign{known: then.movedMessage, found: now.movedMessage},
		sign{known: then.movedLine, found: now.movedLine},
	)
	return fresh
}

// side describes the findings of one time in the terms of the present.
type side struct {
	lines lineReader
	// paths leads to the present path of each file that has moved.
	paths map[string]string
	// names holds the old and new names of the skills that have moved.
	names map[string]bool
}

func (s *side) learnMoves(sets []*changes.Set) {
	s.paths, s.names = map[string]string{}, map[string]bool{}
	for from, to := range sets[0].Renames() {
		s.paths[from] = to
		s.paths[sets[0].AsKnown(from)] = sets[0].AsKnown(to)
	}
	var pairs []changes.Pair
	for _, set := range sets {
		pairs = append(pairs, set.Pairs()...)
	}
	for _, pair := range pairs {
		if pair.Then == nil || pair.Now == nil {
			continue
		}
		was, is := pair.Then.Skill, pair.Now.Skill
		if was.Path != is.Path || was.Name != is.Name {
			s.paths[was.Path] = is.Path
			for _, name := range []string{was.Name, was.OwnName(), was.Folder(), is.Name, is.OwnName(), is.Folder()} {
				s.names[name] = true
			}
		}
	}
}

// movedPlaces returns a finding's rule and files, or "" if none of them has moved. Which file of a pair
// has the finding depends on their names, so their order does not count.
func (s *side) movedPlaces(d model.Diagnostic) string {
	files, hasMoved := []string{d.Path}, false
	for _, place := range d.Related.All() {
		files = append(files, place.Path)
	}
	for i, file := range files {
		if present := s.paths[file]; present != "" {
			files[i], hasMoved = present, true
		}
	}
	if !hasMoved {
		return ""
	}
	slices.Sort(files)
	return d.Rule + "\x00" + strings.Join(files, "\x00") + "\x00"
}

func (s *side) movedMessage(d model.Diagnostic) string {
	key := s.movedPlaces(d)
	if key == "" || d.Related != (model.Ranges{}) {
		return key
	}
	for word := range strings.FieldsSeq(gist(d.Message)) {
		if !s.names[strings.Trim(word, `"',.;:?()`)] {
			key += word + " "
		}
	}
	return key
}

func (s *side) movedLine(d model.Diagnostic) string {
	if key := s.movedPlaces(d); key != "" && d.Line > 1 {
		return key + s.lines.at(d)
	}
	return ""
}

// lineReader reads the lines that findings point at. It keeps the last file, as findings come in order of path.
type lineReader struct {
	view  tree.Tree
	path  string
	lines []string
}

func (r *lineReader) at(d model.Diagnostic) string {
	if d.Path != r.path && filepath.IsAbs(d.Path) {
		data, _ := r.view.Read(d.Path) // A file that cannot be read has no lines.
		text, _ := textfile.Decode(data)
		r.path, r.lines = d.Path, strings.Split(text, "\n")
	}
	if d.Path != r.path || d.Line < 1 || d.Line > len(r.lines) {
		return ""
	}
	return strings.TrimSpace(r.lines[d.Line-1])
}

// Since returns those findings of Check which are new since a revision. The sets are of one revision.
// Both times are graded by the present manifest, so that a change of a rule's severity makes nothing new.
func Since(manifest *layers.Manifest, sets ...*changes.Set) []model.Diagnostic {
	now := &collection{manifest: manifest}
	for _, set := range sets {
		now.inspect(set.Now, manifest)
	}
	now.twins = findTwins(now.entries())
	found := now.everyFinding()
	if len(found) == 0 {
		return nil
	}
	then := &collection{manifest: manifest}
	for _, set := range sets {
		// A skill's tools are judged by the manifest of its own time.
		formerManifest := manifest
		if set.Now.Manifest() != nil {
			formerManifest = set.Then.Manifest()
		}
		then.inspect(set.Then, formerManifest)
	}
	then.twins = findTwins(then.entries())
	return sayOnce(NewAmong(found, then.everyFinding(), sets...))
}

// inspect reads every skill of a snapshot, and makes it a part of the collection.
func (c *collection) inspect(s *layers.Snapshot, manifest *layers.Manifest) {
	entries := make([]*checked, len(s.Entries()))
	checkMissing(entries, s, manifest)
	c.parts = append(c.parts, part{
		snapshot:  s,
		entries:   entries,
		documents: checkDocuments(s, manifest, everyEntry, nil),
		surprises: surprisesIn(s),
	})
}

// Unexamined returns a warning for each changed submodule whose new findings cannot be known.
func Unexamined(opened *revision.Revision) []model.Diagnostic {
	var found []model.Diagnostic
	for _, submodule := range opened.Unexamined {
		message := "this submodule has changed and was not examined, because " + submodule.Cause.Error()
		d := model.Range{Path: submodule.Path}.Finding(rule.FileUnreadable, message)
		found = append(found, d.WithSeverity(model.Warning).WithRemedy("run lint again once the submodule can be read"))
	}
	return found
}
