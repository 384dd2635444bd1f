// Package rename gives a skill another name, and changes everything that would otherwise still lead to the old one.
// Making a Plan only reads. Applying it is one changeset, which a History can take back.
package rename

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/switches"
	"skillbench/layers"
	"skillbench/model"
)

// Request asks for a rename.
type Request struct {
	Entry *layers.Entry
	// Old is needed only if the skill's file has the new name already, and the rest is to follow.
	Old string
	New string
	// Mentions also changes the name where it stands bare in prose, which may mean something else.
	Mentions bool
	// Unsaved holds the texts that an editor has in place of files, by real path. Only that editor can apply the plan.
	Unsaved map[string][]byte
}

// Plan is all that a rename changes. Its paths are real, and as they are before any move.
type Plan struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Path is the skill's file afterwards.
	Path  string   `json:"path"`
	Edits []Edit   `json:"edits"`
	Links []Relink `json:"links"`
	// Moves are in the order in which they are made, the deepest first.
	Moves []Move `json:"moves"`
	// Left are the lines that keep the old name, as they may mean something else or lie out of reach.
	Left  []Line   `json:"left"`
	Notes []string `json:"notes"`
	// Outside are the paths that change although they lie outside the project or in a submodule. The user has to
	// agree to that.
	Outside []string `json:"outside"`
	// oldPath is the skill's file until now, and top is the folder by which the rename is found again.
	oldPath, top string
}

// Edit is the change of one file.
type Edit struct {
	Path string `json:"path"`
	// Count is the number of names that change.
	Count    int    `json:"count"`
	Was, Now []byte `json:"-"`

	// isSettings is set if the rest of the file may hold credentials, and so is neither shown nor recorded.
	isSettings bool
}

// Relink points a symbolic link at the new place of its target.
type Relink struct {
	Path string `json:"path"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// Move renames a folder, a file or a link where it lies.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Line is a line of a file.
type Line struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// IsMention is set if Request.Mentions would change it.
	IsMention bool `json:"mention"`
}

// planner holds what the steps of planning share.
type planner struct {
	Plan
	request  Request
	snapshot *layers.Snapshot
	skill    *model.Skill
	resolver *calls.Resolver
	// oldNames are the skill's name and its folder's, the longer first.
	oldNames []string
	// ownFiles holds the real paths of the skill's file and of its copies.
	ownFiles map[string]bool
	// moved leads from each path that moves to its new last name.
	moved map[string]string
	reach reach
	// settings are the agents' settings, by their real paths.
	settings map[string]settingsFile
	// isServed is set if the project has an HTTP route of an old name.
	isServed bool
	// spellings matches the old names in any letter case, and with any sign between their words.
	spellings *regexp.Regexp
}

// Make plans a rename.
func Make(s *layers.Snapshot, request Request) (*Plan, error) {
	skill := request.Entry.Skill
	p := &planner{request: request, snapshot: s, skill: skill, ownFiles: map[string]bool{}, moved: map[string]string{}}
	p.Old, p.New = cmp.Or(request.Old, skill.OwnName()), request.New
	if skill.FileKind().NamedByPlace { // The folders of a command are its group, which stays.
		p.Old = p.Old[strings.LastIndexByte(p.Old, ':')+1:]
	}
	if err := p.checkRequest(); err != nil {
		return nil, err
	}
	p.oldNames = slices.DeleteFunc([]string{p.Old, p.folderName()}, func(name string) bool {
		// The skill may be a copy of another, whose name it had until it was edited.
		isOwn := name == skill.OwnName() || strings.HasSuffix(skill.OwnName(), ":"+name)
		isAnothers := !isOwn && slices.ContainsFunc(s.Namesakes(name), func(other *layers.Entry) bool {
			return other.Skill.Plugin == skill.Plugin && !other.Skill.Bundled()
		})
		return name == p.New || name == "" || isAnothers
	})
	slices.SortFunc(p.oldNames, func(a, b string) int { return len(b) - len(a) })
	p.oldNames = slices.Compact(p.oldNames)
	if len(p.oldNames) == 0 {
		return nil, fmt.Errorf("%s has that name already", skill.Name)
	}
	if !slices.Contains(p.oldNames, p.Old) { // The name was edited by hand, and the folder still has the old one.
		p.Old = p.oldNames[0]
	}
	if err := p.planMoves(); err != nil {
		return nil, err
	}
	p.resolver = calls.NewResolver(s, calls.Surroundings(s)...).Knowing(p.Old, skill)
	p.reach = reachOf(s, request.Entry)
	p.top, p.oldPath, p.Path = p.reach.top, skill.Path, p.afterMoves(skill.Path)
	if err := p.planContents(); err != nil {
		return nil, err
	}
	p.findOutside()
	p.addNotes()
	return &p.Plan, nil
}

func (p *planner) checkRequest() error {
	skill := p.skill
	switch {
	case skill.Bundled():
		return fmt.Errorf("%s is bundled and cannot be renamed; first copy it into the project with "+
			"skillbench override", skill.Name)
	case !skill.Writable():
		return fmt.Errorf("%s belongs to an installed plugin and cannot be renamed; "+
			"first copy it into the project with skillbench override",
			skill.FullName())
	case skill.IsProtocol():
		return fmt.Errorf("%s is the protocol, which is found only by that name", skill.Name)
	}
	for _, entry := range p.snapshot.Namesakes(p.New) {
		for _, c := range entry.Copies() {
			if c.Skill.Path != skill.Path && c.Layer == p.request.Entry.Layer && c.Skill.Plugin == skill.Plugin {
				const format = "there is a skill named %s already, at %s; nothing was changed"
				return fmt.Errorf(format, p.New, p.short(c.Skill.Path))
			}
		}
	}
	return nil
}

func (p *planner) place() paths.Place { return query.Place(p.snapshot) }

func (p *planner) short(path string) string { return p.place().Short(path) }

// findOutside lists what changes outside the project. The skill of a pack is left out, since the user has named it,
// unless it is only a link there.
func (p *planner) findOutside() {
	named := ""
	if !authoring.PassesForProjects(p.snapshot, p.request.Entry.Copy) {
		named = located(p.skill.Path)
		if p.skill.OwnsFolder() {
			named = located(filepath.Dir(p.skill.Path))
		}
	}
	var changed []string
	for _, move := range p.Moves {
		changed = append(changed, move.From)
	}
	for _, link := range p.Links {
		changed = append(changed, link.Path)
	}
	for _, edit := range p.Edits {
		changed = append(changed, edit.Path)
	}
	slices.Sort(changed)
	for _, path := range slices.Compact(changed) {
		if _, isNamed := paths.Within(named, path); !isNamed && !p.reach.mayChange(path) {
			p.Outside = append(p.Outside, path)
		}
	}
}

// folderName returns the name that the skill's place gives it, or "" if that place is not the skill's to rename.
func (p *planner) folderName() string {
	skill := p.skill
	if skill.FileKind().NamedByPlace {
		return p.Old
	}
	dir := filepath.Dir(skill.Path)
	isWholeRoot := skill.AtRoot && skill.Folder() != p.Old || paths.Exists(filepath.Join(dir, ".git"))
	if isNamedByFolder(skill.Path, skill.Folder()) && isWholeRoot {
		return ""
	}
	return skill.Folder()
}

func isNamedByFolder(path, name string) bool {
	return filepath.Base(filepath.Dir(path)) == name && !strings.HasPrefix(filepath.Base(path), name+".")
}

func (p *planner) addNotes() {
	for _, path := range p.Outside {
		p.Notes = append(p.Notes, p.short(path)+" changes too, and lies outside the project or in a submodule")
	}
	for _, masked := range p.request.Entry.Masked {
		if masked.Skill.OwnName() != p.New {
			const format = "the %s copy, %s, keeps the name %s and is no longer masked"
			p.Notes = append(p.Notes, fmt.Sprintf(format, query.OriginOf(p.snapshot, masked), p.short(masked.Skill.Path), p.Old))
		}
	}
	for _, entry := range p.snapshot.Namesakes(p.New) {
		if entry.Skill.Path != p.skill.Path {
			const format = "%s, at %s, has the new name too"
			p.Notes = append(p.Notes, fmt.Sprintf(format, entry.Skill.FullName(), p.short(entry.Skill.Path)))
		}
	}
	if calls.IsBuiltIn(p.New) {
		p.Notes = append(p.Notes, "some agents have a built-in command /"+p.New+", which may hide the skill")
	}
	if p.skill.Plugin == p.Old {
		p.Notes = append(p.Notes, "the plugin keeps the name "+p.Old+", by which its users have installed it")
	}
	if p.folderName() == "" {
		p.Notes = append(p.Notes,
			"the skill's folder keeps its name, because it is the top folder of a repository or a layer")
	}
}

// After returns where one of the plan's paths lies once the plan is applied.
func (p *Plan) After(path string) string { return movedPath(path, p.Moves) }

// Diff returns the plan as a unified diff, after the moves, the links and the keys of settings that change.
// Short spells a path for the user.
func (p *Plan) Diff(short func(string) string) string {
	var out strings.Builder
	for _, move := range p.Moves {
		fmt.Fprintf(&out, "move %s to %s\n", short(move.From), short(move.To))
	}
	for _, link := range p.Links {
		fmt.Fprintf(&out, "point %s at %s\n", short(p.After(link.Path)), link.Now)
	}
	for _, edit := range p.Edits {
		if edit.isSettings {
			out.WriteString(switches.ChangedKeys(short(p.After(edit.Path)), edit.Was, edit.Now))
		}
	}
	for _, edit := range p.Edits {
		if edit.isSettings {
			continue
		}
		was, _ := textfile.Decode(edit.Was)
		now, _ := textfile.Decode(edit.Now)
		out.WriteString(diff.Unified(short(edit.Path), short(p.After(edit.Path)), was, now))
	}
	return out.String()
}

// Summary counts what the plan changes, as in "the name in 7 places in 3 files, and 1 path".
func (p *Plan) Summary() string {
	names := 0
	for _, edit := range p.Edits {
		names += edit.Count
	}
	parts := []string{"the name in " + words.Count(names, "place") + " in " + words.Count(len(p.Edits), "file")}
	if len(p.Moves) > 0 {
		parts = append(parts, words.Count(len(p.Moves), "path"))
	}
	if len(p.Links) > 0 {
		parts = append(parts, "the target of "+words.Count(len(p.Links), "link"))
	}
	return strings.Join(parts, ", and ")
}
