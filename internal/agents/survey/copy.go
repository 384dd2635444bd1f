package survey

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"unique"

	"skillbench/internal/base/tree"
	"skillbench/model"
	"skillbench/preview"
)

// State is how a file fares in an agent.
type State string

// These are the states, the gravest last.
const (
	Loads     State = "loads"
	Altered   State = "altered"
	Cut       State = "cut"
	Ambiguous State = "ambiguous"
	Masked    State = "masked"
	Dropped   State = "dropped"
	// Unread is a file in a folder that the agent does not look at.
	Unread State = "unread"
)

// States returns every state, the gravest last.
func States() []State { return []State{Loads, Altered, Cut, Ambiguous, Masked, Dropped, Unread} }

// Note is something that an agent does to a file. Its Text goes on from the agent's name.
type Note struct {
	State State  `json:"state"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"message"`
	// finding, if it is set, words the note for lint. Baselines know such a finding by its wording, so that must stay.
	finding string
	// InCatalog is set if it is the catalog that cuts or loses the description.
	InCatalog bool `json:"-"`
}

// Scope is an agent's word for where a folder of skills lies.
type Scope string

// These scopes are shared by several agents. An agent's package may declare others.
const (
	BuiltIn Scope = "built-in"
	Home    Scope = "home"
	// User is the word that some agents have for Home.
	User      Scope = "user"
	Project   Scope = "project"
	Added     Scope = "added"
	Extension Scope = "extension"
)

// Kind is what an agent takes a file for.
type Kind int

// A file is a skill, unless it is one of the older command files.
const (
	Skill Kind = iota
	Command
)

// Origin says where a copy comes from, and as what.
type Origin struct {
	Scope Scope
	Kind  Kind
}

// String returns the origin as users see it, such as "project" or "home command".
func (o Origin) String() string {
	if o.Scope == User {
		o.Scope = Home
	}
	return o.inAgentsWords()
}

func (o Origin) inAgentsWords() string {
	if o.Kind == Command {
		return string(o.Scope) + " command"
	}
	return string(o.Scope)
}

// Copy is a skill's file as an agent sees it.
type Copy struct {
	// Path is the file as the agent shows it, and Real is the same file with no links.
	Path, Real string
	// InstalledAt is where the file would lie, if it is only shown as if it were installed in the agent's folder.
	InstalledAt string
	// Inline is the text of a command that stands in a manifest, which Path then names.
	Inline string
	// Root is the searched folder in which the file lies.
	Root   string
	Origin Origin
	// Scope is Origin as text, for display only.
	Scope string
	// Plugin is nil for a skill that belongs to no plugin.
	Plugin            *Plugin
	Name, Description string
	// Alias is a second name by which the skill can be called.
	Alias string
	// Fields is the frontmatter as the agent reads it, and BodyOffset is where the body starts.
	Fields     *model.Value
	BodyOffset int
	// Size is that of the file, in bytes.
	Size int
	// Manual is set if only the user can invoke the skill.
	Manual bool
	// IsUncallable is set if typing the name loads nothing, because another copy has that name too.
	IsUncallable bool
	// IsNameOnly is set if a setting keeps the description out of the catalog.
	IsNameOnly bool
	// BarredBy names the setting for which the agent refuses the skill to the model, if there is one.
	BarredBy string
	// BuiltinSize is the size of the description of one of the agent's own skills.
	BuiltinSize int
	// Domain is read by skillbench, and by no agent.
	Domain model.Domain
	// Entry is the skill's line in the catalog. It is empty if the model is not offered the skill.
	Entry preview.Text
	Notes []Note

	// namesakes are all copies of this name, this one among them.
	namesakes  []*Copy
	rivalCount int
	// isRegular is set if a listing showed a regular file at Real.
	isRegular     bool
	isSwitchedOff bool
	// planned is that of the Env.
	planned  map[string][]byte
	maskedBy *Copy
	// maskedFor is the rule by which maskedBy wins.
	maskedFor string
	files     tree.Tree
	reading   *reading
}

// NewCopy returns the copy of a file that has been found, and not yet read.
func NewCopy(origin Origin, root, path, realPath string) *Copy {
	return &Copy{Path: path, Real: realPath, Root: root, Origin: origin, Scope: origin.inAgentsWords()}
}

// Builtin returns one of an agent's own skills, of which only the name and a size are known.
func Builtin(name string, size int) *Copy {
	c := NewCopy(Origin{Scope: BuiltIn}, "", "", "")
	c.Name = name
	c.BuiltinSize = size
	return c
}

// IsBuiltin reports whether the copy is one of the agent's own skills.
func (c *Copy) IsBuiltin() bool { return c.Origin.Scope == BuiltIn }

// IsDropped reports whether the agent comes across the file and does not load it.
func (c *Copy) IsDropped() bool { return c.State() == Dropped }

// Location returns the path by which the agent knows the file.
func (c *Copy) Location() string { return cmp.Or(c.InstalledAt, c.Path) }

// Declares reports whether the frontmatter gives the skill this name.
func (c *Copy) Declares(name string) bool { return c.Fields.Get("name").String() == name }

// read returns what the agent reads for the copy.
func (c *Copy) read(files tree.Tree) ([]byte, error) {
	if c.Inline != "" {
		return []byte(c.Inline), nil
	}
	return files.Read(c.Path)
}

// Skill reads the copy's file as skillbench does, under the name that the agent gives it.
func (c *Copy) Skill() *model.Skill {
	source := model.Source{Path: c.Path, AtRoot: filepath.Dir(c.Location()) == c.Root}
	if c.Origin.Kind == Command {
		source.Command = c.Name
	}
	var skill *model.Skill
	if data, err := c.read(c.files); err != nil {
		skill = model.Unreadable(source, err)
	} else {
		skill = model.Parse(source, data)
	}
	skill.Name = c.Name
	return skill
}

// ReadBeside returns a file in the folder of the copy's own, from where that was read.
func (c *Copy) ReadBeside(relative string) ([]byte, error) {
	path := filepath.Join(filepath.Dir(c.Path), relative)
	if data, isPlanned := c.planned[path]; isPlanned {
		return data, nil
	}
	return c.files.Read(path)
}

// Folder returns the name that the file's place gives to the skill.
func (c *Copy) Folder() string { return model.Source{Path: c.Path}.Folder() }

// LineOf returns the line of a key in the frontmatter, or 1.
func (c *Copy) LineOf(key string) int { return LineOf(c.Fields, key) }

// LineOf returns the line of a key among some fields, or 1.
func LineOf(fields *model.Value, key string) int {
	if field := fields.Field(key); field != nil {
		return field.Line
	}
	return 1
}

// Notef records something that the agent does to the file.
func (c *Copy) Notef(state State, line int, format string, args ...any) {
	c.Notes = append(c.Notes, Note{State: state, Line: line, Text: fmt.Sprintf(format, args...)})
}

// Shortenf records that the catalog cuts or loses the description.
func (c *Copy) Shortenf(line int, format string, args ...any) {
	text := unique.Make(fmt.Sprintf(format, args...)).Value() // Thousands of skills may get the same note.
	c.Notes = append(c.Notes, Note{State: Cut, Line: line, Text: text, InCatalog: true})
}

// Drop records why the agent does not load the file.
func (c *Copy) Drop(line int, cause string) { c.Notef(Dropped, line, "drops this skill: %s", cause) }

// ManualKey is the frontmatter key that keeps a skill from the model.
const ManualKey = "disable-model-invocation"

// MakeManual records that a key or a file keeps the skill from the model.
func (c *Copy) MakeManual(line int, cause string) {
	c.Manual = true
	c.Notef(Loads, line, "does not offer the skill to the model, because it is manual only (%s)", cause)
}

// Bar records that a setting keeps the skill out of the catalog, and refuses it to the model. The user can type it.
func (c *Copy) Bar(setting string) {
	c.BarredBy, c.Manual = setting, true
	c.Notef(Loads, 0, "keeps the skill from the model, because of %s; you can still type it", setting)
}

// State returns the gravest state among the notes.
func (c *Copy) State() State { return c.gravest().State }

// Reason returns the gravest note's text.
func (c *Copy) Reason() string { return c.gravest().Text }

func (c *Copy) gravest() Note {
	gravest := Note{State: Loads, Text: "loads it"}
	for _, n := range c.Notes {
		if slices.Index(States(), n.State) > slices.Index(States(), gravest.State) {
			gravest = n
		}
	}
	return gravest
}
