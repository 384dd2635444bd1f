package survey

import "cmp"

// Facts are what is known of an agent, apart from how it loads and sends skills.
type Facts struct {
	// ProjectMark is the path that makes a folder one in which the agent would be started.
	ProjectMark string
	// Signs are the files and folders that show that a project is set up for the agent.
	Signs []string
	// Commands are the slash commands and skills that the agent brings.
	Commands []string
	// SkillsHideCommands is set if it was measured that a skill is called in place of a command of its name.
	SkillsHideCommands bool
	// ReadsCommandFiles is set if the agent loads the older files of slash commands.
	ReadsCommandFiles bool
	// ShowsSubagents is set if it was measured what the agent sends to a subagent.
	ShowsSubagents bool
	Settings       Settings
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
	// IsStrict is set if a comment or a trailing comma makes the agent refuse a whole file of JSON.
	// It still takes a blank file.
	IsStrict bool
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
