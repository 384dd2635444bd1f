package survey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/textfile"
)

// Facts are what is known of an agent, apart from how it loads and sends skills.
type Facts struct {
	// ProjectMark is the path that makes a folder one in which the agent would be started.
	ProjectMark string
	// Commands are the slash commands and skills that the agent brings.
	Commands []string
	Settings Settings
	// PolicyFile is the file beside a skill that makes it manual-only, for an agent that ignores ManualKey.
	PolicyFile string
	// Keys says what the agent does with each key of the frontmatter, and under OtherKeys with any other.
	Keys map[string]KeyFact
}

// Settings says where an agent keeps the switches that name a skill.
type Settings struct {
	// Variable may name a folder in place of Home, which is below the user's home folder. The Own files lie there.
	Variable, Home string
	Own            []string
	// InProject are the files below any folder of a project.
	InProject []string
	// Switches are the places in a JSON file. A TOML file has the tables skills.config instead.
	Switches []Switch
	IsTOML   bool
}

// Switch is a place in the settings at which skills are named: as the keys of an object, or the items of a list.
type Switch struct {
	// At is the path of keys, joined by slashes. A star stands for any key.
	At        string
	Spelling  Spelling
	FoldsCase bool
}

// Spelling is how a setting names a skill.
type Spelling int

// A setting gives the name itself, a rule such as Skill(name), or a path with a sign before it.
const (
	AsName Spelling = iota
	AsRule
	AsPath
)

// Evidence says how a fact about an agent is known.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Measured   Evidence = "measured"
	FromSource Evidence = "read in the agent's source code, not measured"
	FromDocs   Evidence = "from the agent's documentation, not measured"
	Unmeasured Evidence = "not measured"
)

// KeyFact is what one agent does with one key of the frontmatter.
type KeyFact struct {
	Text     string
	Evidence Evidence
}

// OtherKeys stands for every key that an agent's facts do not list.
const OtherKeys = "*"

// Seen returns a fact that was measured.
func Seen(text string) KeyFact { return KeyFact{Text: text, Evidence: Measured} }

// InSource returns a fact that was read in the agent's source code.
func InSource(text string) KeyFact { return KeyFact{Text: text, Evidence: FromSource} }

// InDocs returns a fact from the agent's documentation.
func InDocs(text string) KeyFact { return KeyFact{Text: text, Evidence: FromDocs} }

// These facts hold for several agents.
var (
	NotRead      = InSource("does not read it")
	StillOffered = Seen("ignores it, and still offers the skill to the model")
)

// FactOf says what the agent does with a key of the frontmatter.
func (f Facts) FactOf(key string) KeyFact {
	return cmp.Or(f.Keys[key], f.Keys[OtherKeys], KeyFact{Text: "has no known use for it", Evidence: Unmeasured})
}

// ReadSettings decodes each file that exists over the last, into a struct of only the keys that bear on skills.
func ReadSettings[T any](v *View, into *T, decode func([]byte, *T) error, files ...string) {
	v.SettingsFiles = append(v.SettingsFiles, files...)
	for _, file := range files {
		data, err := v.Env.Files.ReadLimit(file, 16*textfile.MaxSize)
		if planned, isPlanned := v.Env.Planned[file]; isPlanned {
			data, err = planned, nil
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			text, _ := textfile.Decode(data)
			err = decode([]byte(text), into)
		}
		// The parser's own message is left out. It may quote the file, which can hold keys.
		if err != nil {
			v.Warn(unreadableSettings(file))
		}
	}
}

func unreadableSettings(file string) string {
	return "the settings in " + file + " cannot be read, and are not taken into account"
}

// FromJSON decodes JSON that may have comments and trailing commas.
func FromJSON[T any](data []byte, into *T) error {
	if json.Valid(data) {
		return json.Unmarshal(data, into)
	}
	// hujson sets no limit on nesting, so millions of brackets would overflow the stack.
	const mostBrackets = 100_000
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostBrackets {
		return errors.New("the settings have too many lists and objects")
	}
	// hujson wants a line feed after a comment on the last line.
	standard, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}
