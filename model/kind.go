package model

// FileKind says what one kind of file does. Code asks a kind what it does, and never which kind it is.
type FileKind struct {
	// Name is the kind's word in reports, and Noun is what a sentence calls a file of the kind.
	Name, Noun string
	// Invoked is set if a user can call the file by its name.
	Invoked bool
	// Started is set if the model can start the file in a request of its own, with the skills that the file lists.
	Started bool
	// Listed is set if the file claims its name in the layers, and so is listed, wins and masks.
	Listed bool
	// Specified is set if the file follows the Agent Skills specification: the model picks it by its description,
	// every agent can load it, and all of lint's rules apply. Of any other file, lint checks only the text.
	Specified bool
	// OwnsFolder is set if the file can have a folder of its own, from which its paths start.
	OwnsFolder bool
	// NamedByPlace is set if the file is read only where it lies, and takes its name from there.
	NamedByPlace bool
	// Counted says what of the file a model gets before the first prompt.
	Counted Counted
}

// Counted is the part of a file that is paid for in every conversation.
type Counted int

// These are the parts that a kind can have counted.
const (
	// ItsDescription is counted even if the file has none, since an agent then takes the start of the body.
	ItsDescription Counted = iota
	// ItsOwnDescription is counted, in a plugin, only if the file declares one.
	ItsOwnDescription
	// ItsText is counted whole.
	ItsText
)

// The kinds of file.
var (
	SkillKind = &FileKind{
		Name: "skill", Noun: "skill",
		Invoked: true, Listed: true, Specified: true, OwnsFolder: true, Counted: ItsDescription,
	}
	CommandKind = &FileKind{
		Name: "command", Noun: "slash command",
		Invoked: true, Listed: true, NamedByPlace: true, Counted: ItsOwnDescription,
	}
	InstructionsKind = &FileKind{Name: "instructions", Noun: "instruction file", NamedByPlace: true, Counted: ItsText}
	SubagentKind     = &FileKind{Name: "subagent", Noun: "subagent", Started: true, Counted: ItsDescription}
)

// FileKind returns the kind of file that the skill is.
func (s *Skill) FileKind() *FileKind {
	switch s.Dialect {
	case Command:
		return CommandKind
	case Instructions:
		return InstructionsKind
	case Subagent:
		return SubagentKind
	}
	return SkillKind
}
