package lint

import (
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
)

// Live gives the findings of Check for one snapshot after another, and reads
// only what has changed. The zero value is ready. It is for one goroutine at a time.
type Live struct {
	// tools is the JSON of those that the manifest declared at the last check.
	tools []byte
	// known holds the entries of the last snapshot, in its order.
	known []*checked
	twins []twin
	// documents, surprises and the standing instruction files are those of the last snapshot.
	documents []*checked
	surprises []model.Diagnostic
	standing  []*model.Skill
	// resolver is kept for as long as the skills keep their names.
	resolver *calls.Resolver
}

// Check lints a snapshot that follows changes to the given paths. Without paths, anything may have changed.
func (l *Live) Check(s *layers.Snapshot, changed []string) []model.Diagnostic {
	manifest, before := s.Manifest(), l.known
	tools, _ := manifest.Setting("tools").MarshalJSON() // Every value has a JSON form.
	if len(changed) == 0 || !slices.Equal(tools, l.tools) {
		before = nil
	}
	known := carryOver(before, s.Entries(), foldersAround(changed))
	forgetAskers(known, changed)
	fresh := checkMissing(known, s, manifest)
	work.Each(len(fresh), func(_ *struct{}, n int) {
		c := known[fresh[n]]
		c.reach = reachOf(c.entry)
	})
	if !slices.EqualFunc(known, l.known, (*checked).describedAs) {
		l.twins = twinsAmong(known)
	}
	documents := checkDocuments(s, manifest, everyEntry, l.documents)
	keepsNames := slices.EqualFunc(known, l.known, (*checked).calledAs) &&
		slices.EqualFunc(documents, l.documents, (*checked).calledAs)
	if before == nil || !keepsNames || mayChangeNames(changed) {
		l.resolver = nil
	}
	if before == nil || !keepsNames || !slices.Equal(documents, l.documents) || !l.onlyRewords(known, fresh, changed) {
		l.surprises, l.standing = surprisesIn(s), standingIn(s)
	}
	opposeAll(known, l.standing, everyEntry)
	l.tools, l.known, l.documents = tools, known, documents
	whole := part{snapshot: s, entries: known, documents: documents, surprises: l.surprises}
	c := collection{manifest: manifest, parts: []part{whole}, twins: l.twins}
	c.resolver = l.resolver
	found := c.conclude()
	l.resolver = c.resolver
	return found
}

// onlyRewords reports whether each changed path is a skill's own file in which no key but the description differs.
// Such a save holds no surprise. Known has the same names as the last snapshot, and fresh are its new places.
func (l *Live) onlyRewords(known []*checked, fresh []int, changed []string) bool {
	isSameKey := func(a, b model.Field) bool {
		was, _ := a.Value.MarshalJSON() // Every value has a JSON form.
		is, _ := b.Value.MarshalJSON()
		return a.Key == b.Key && a.Line == b.Line && (a.Key == "description" || slices.Equal(was, is))
	}
	isReworded := map[string]bool{}
	for _, i := range fresh {
		was, is := l.known[i].entry.Skill, known[i].entry.Skill
		if was.Invalid() == is.Invalid() && slices.EqualFunc(was.Fields.Pairs(), is.Fields.Pairs(), isSameKey) {
			isReworded[is.Path], isReworded[is.Real] = true, true
		}
	}
	return !slices.ContainsFunc(changed, func(path string) bool { return !isReworded[path] })
}

// reach says where a change may touch an entry's resources.
type reach struct {
	// folder is the hash of the last name of its copies' folders.
	folder uint64
	// anywhere is set if those folders have several names, or if a copy has no folder of its own.
	anywhere bool
}

func reachOf(entry *layers.Entry) reach {
	r := reach{folder: folderHash(filepath.Dir(entry.Skill.Path))}
	for _, each := range entry.EveryCopy() {
		if !isUsers(each) {
			continue
		}
		skill := each.Skill
		isElsewhere := folderHash(filepath.Dir(skill.Path)) != r.folder || folderHash(skill.Dir()) != r.folder
		if skill.AtRoot || !skill.FileKind().OwnsFolder || isElsewhere {
			r.anywhere = true
		}
	}
	return r
}

var folderSeed = maphash.MakeSeed()

// folderHash spares a look at thousands of scattered strings on each save. It
// goes by the last name, since a skill may be known through a link.
func folderHash(dir string) uint64 { return maphash.String(folderSeed, filepath.Base(dir)) }

func foldersAround(changed []string) map[uint64]bool {
	folders := map[uint64]bool{}
	for _, path := range changed {
		for _, dir := range paths.Ancestors(path) {
			folders[folderHash(dir)] = true
		}
	}
	return folders
}

// carryOver returns for each entry what is still known of it, or nil.
func carryOver(before []*checked, entries []*layers.Entry, touched map[uint64]bool) []*checked {
	known := make([]*checked, len(entries))
	for i, entry := range entries {
		for len(before) > 0 && before[0].entry != entry && before[0].entry.Skill.Name < entry.Skill.Name {
			before = before[1:]
		}
		if len(before) == 0 {
			break
		}
		if old := before[0]; sameCopies(old.entry, entry) && !old.reach.anywhere && !touched[old.reach.folder] {
			known[i] = old
			before = before[1:]
		}
	}
	return known
}

// forgetAskers drops what is known of each entry that looked for a file at, above or below a changed path.
func forgetAskers(known []*checked, changed []string) {
	isChanged, holdsChange := map[string]bool{}, map[string]bool{}
	for _, path := range changed {
		isChanged[path] = true
		for _, dir := range paths.Ancestors(path) {
			holdsChange[dir] = true
		}
	}
	isTouched := func(asked string) bool {
		for end := len(asked); end > 0; end = strings.LastIndexByte(asked[:end], filepath.Separator) {
			if isChanged[asked[:end]] {
				return true
			}
		}
		return holdsChange[asked]
	}
	for i, c := range known {
		if c != nil && slices.ContainsFunc(c.asked, isTouched) {
			known[i] = nil
		}
	}
}

func sameCopies(a, b *layers.Entry) bool {
	sameSkill := func(a, b layers.Copy) bool { return a.Skill == b.Skill && a.Layer == b.Layer }
	return a == b || slices.EqualFunc(a.EveryCopy(), b.EveryCopy(), sameSkill)
}

func (c *checked) describedAs(other *checked) bool {
	if c == other {
		return true
	}
	a, b := c.entry.Skill, other.entry.Skill
	isNamedAlike := a.Name == b.Name && a.FullName() == b.FullName()
	return isNamedAlike && a.Description == b.Description && (c.sketch == nil) == (other.sketch == nil)
}
