package calls

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Reference is a call in one of a skill's files, with where it leads.
type Reference struct {
	Call
	From *model.Skill
	// Path is the file that holds the call.
	Path string
	// Text is the line around the call. Resolve, which has no text, leaves it empty.
	Text string
	// To is the skill that is called, or nil if there is none of that name.
	To *model.Skill
	// Meant is set for a stale call, to the skill that was probably meant, if one stands out.
	Meant *model.Skill
	// OldPrefix is set if Meant has the name that was called, and only the prefix is wrong.
	OldPrefix bool
}

// Resolver resolves calls against one snapshot. Any goroutine may use it.
type Resolver struct {
	snapshot *layers.Snapshot
	names    func() *nameIndex
	unsaved  []unsavedSkill
}

// NewResolver is cheap: what the resolver needs to know of all skills is gathered at its first use.
// Calls may also lead to the skills of the other snapshots.
func NewResolver(s *layers.Snapshot, others ...*layers.Snapshot) *Resolver {
	all := append([]*layers.Snapshot{s}, others...)
	return &Resolver{snapshot: s, names: sync.OnceValue(func() *nameIndex { return indexNames(all) })}
}

// Knowing makes a name lead to a skill, such as one that had it until now. It is for a resolver that is not yet in use.
func (r *Resolver) Knowing(name string, skill *model.Skill) *Resolver {
	r.names().add(name, skill)
	if skill.Plugin != "" {
		r.names().add(skill.Plugin+":"+name, skill)
	}
	return r
}

// Lookup returns the skill that a name means in the files of another, or nil. Of the skills that share a name,
// it is the one of the caller's own plugin, else the plain one, else the one that lies nearest.
func (r *Resolver) Lookup(from *model.Skill, name string) *model.Skill {
	candidates := r.called(name)
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return slices.MaxFunc(candidates, func(a, b *model.Skill) int {
		return cmp.Or(
			compareBools(a.Plugin == from.Plugin, b.Plugin == from.Plugin),
			compareBools(a.OwnName() == name, b.OwnName() == name),
			compareBools(a.Plugin == "", b.Plugin == ""),
			sharedLength(a.Path, from.Path)-sharedLength(b.Path, from.Path),
		)
	})
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func sharedLength(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// Resolve returns those calls of one file that lead to a skill or are stale. The rest are routes, labels,
// agents' own commands and the like. The calls are all that Find gave for the file.
func (r *Resolver) Resolve(from *model.Skill, path string, found []Call) []Reference {
	references := make([]Reference, len(found))
	for i, call := range found {
		references[i] = Reference{Call: call, From: from, Path: path, To: r.target(from, path, call)}
	}
	habits := habitsOf(references)
	kept := references[:0]
	for _, reference := range references {
		if reference.To != nil && habits.confirm(reference) || reference.To == nil && r.isStale(&reference, habits) {
			kept = append(kept, reference)
		}
	}
	return kept
}

func (r *Resolver) target(from *model.Skill, path string, call Call) *model.Skill {
	switch call.Form {
	case Link:
		return r.linked(from, path, call)
	case Subagent:
		return r.subagent(from, call.Name)
	}
	return r.Lookup(from, call.Name)
}

// linked returns the skill into whose folder a link leads. A path to a skill's file may also start higher up.
func (r *Resolver) linked(from *model.Skill, path string, call Call) *model.Skill {
	relative := filepath.FromSlash(call.Target)
	target := filepath.Join(filepath.Dir(path), relative)
	for _, skill := range r.called(call.Name) {
		_, inside := paths.Within(filepath.Dir(skill.Path), target)
		startsHigher := strings.HasSuffix(skill.Path, string(filepath.Separator)+relative)
		if skill.Folder() == call.Name && (inside || startsHigher) && skill.Path != from.Path {
			return skill
		}
	}
	return nil
}

// habits say how a file uses the forms that other things share, by how many of its names in that form are skills.
type habits struct{ known, unknown map[Form]int }

func habitsOf(references []Reference) habits {
	h := habits{known: map[Form]int{}, unknown: map[Form]int{}}
	seen := map[Call]bool{}
	for _, reference := range references {
		key := Call{Name: reference.Name, Form: reference.Form}
		switch {
		case seen[key]:
		case reference.To != nil:
			h.known[reference.Form]++
		case !builtIn[reference.Name] && !systemFolders[reference.Name]:
			h.unknown[reference.Form]++
		}
		seen[key] = true
	}
	return h
}

// namesSkills reports whether at least half of the file's names in a form are skills.
func (h habits) namesSkills(form Form) bool {
	return h.known[form] > 0 && h.known[form] >= h.unknown[form]
}

// confirm tells /pricing among a site's routes from /pricing among calls.
func (h habits) confirm(reference Reference) bool {
	isDoubtful := reference.Form == Slash && reference.Certainty < Sure && reference.To.Path != reference.From.Path
	return !isDoubtful || h.namesSkills(Slash) || IsCompound(reference.Name) && h.unknown[Slash] <= 2*h.known[Slash]
}

// Surroundings loads the collections of which the snapshots show only a part, as when one skill's path was named.
// A call to a neighbour is not stale only because the neighbour was not asked about.
func Surroundings(snapshots ...*layers.Snapshot) []*layers.Snapshot {
	var loaded []*layers.Snapshot
	var seen []string
	for _, s := range snapshots {
		options, isPart := around(s)
		if key := options.Dir + options.Path; isPart && !slices.Contains(seen, key) {
			seen = append(seen, key)
			if whole, err := layers.Load(options); err == nil {
				loaded = append(loaded, whole)
			}
		}
	}
	return loaded
}

// around returns the options that load the repository around a snapshot, or else the folder around its only skill.
func around(s *layers.Snapshot) (options layers.Options, isPart bool) {
	options = s.Options()
	if options.Path == "" || s.Manifest().NamesLayers() {
		return options, false
	}
	dir := query.Place(s).Abs(options.Path)
	if !paths.IsDir(dir) {
		dir = filepath.Dir(dir)
	}
	options.Path = ""
	if dirs, inRepository := paths.UpToGitRoot(dir); inRepository {
		options.Dir = dirs[len(dirs)-1]
		if manifest := layers.FindManifest(layers.Options{Dir: dir, Home: options.Home}); manifest.NamesLayers() {
			options.Dir = filepath.Dir(manifest.Path)
		}
		return options, len(dirs) > 1 || len(query.Skills(s)) == 1
	}
	skills := query.Skills(s)
	if len(skills) != 1 || filepath.Dir(skills[0].Path) != dir {
		return options, false
	}
	options.Dir = dir
	if skills[0].Folder() == filepath.Base(dir) {
		options.Dir = filepath.Dir(dir)
	}
	return options, true
}
