// Package launch describes how a real agent is started, and how its requests and its output are read.
package launch

import "encoding/json"

// Launcher is how one agent is started. In its texts, {url} stands for the recorder's address, {value} for an option's
// value, and {dir} for the temporary folder.
type Launcher struct {
	Program string
	// Quiet switches off the checks for updates.
	Quiet []string
	// PluginFlag loads a folder as a plugin, in an agent whose profile models plugins.
	PluginFlag string
	Recording  Recording
	// Driving is nil if the agent has no tool for skills, so that its events cannot show a trigger.
	Driving *Driving
	// Asking is nil if the agent cannot be made to answer a question with no tools.
	Asking *Asking
}

// Recording is how an agent is made to send one request to the recorder, with no account and no telemetry.
type Recording struct {
	Args, Variables []string
	// Config has files for the agent's own folder.
	Config map[string]string
	// Options gives the arguments for the agent options that the real program can follow, by KEY or by KEY=VALUE.
	Options map[string][]string
	// Settings are the dotted keys copied from the user's settings, and RoleKeys those from a subagent in TOML.
	// No key may hold a hook, a server or a credential.
	Settings, RoleKeys []string
	// Approvals is the file, below the agent's own folder, that lists the subagents which the user has accepted.
	Approvals string
	// ExtensionFile makes the folder above a skills folder an extension.
	ExtensionFile string

	Layout Layout
	// IsUnordered is set if the order of entries varies from run to run, and Races if the winner of a name does.
	IsUnordered, Races bool
}

// Driving is how an agent is made to answer a request from standard input, with tools that only read.
type Driving struct {
	Args, Variables []string
	// Folder is the project's folder for the agent, and config has files for the temporary folder.
	Folder string
	Config map[string]string
	Read   func(line []byte) Event
	// PluginSettings is the file in the agent's own folder that turns plugins on. In config, {plugins} turns them off.
	PluginSettings string
	// LeftOn says what the agent may still run of the user's own, or is "".
	LeftOn string
}

// These values stand in the launchers' texts.
const (
	// Greeting is the prompt of a recorded request.
	Greeting = "hello"
	DummyKey = "dummy"
	// AnyKey stands for every key in one step of a dotted key.
	AnyKey = "?"
	// ProjectFolder is the agent's working folder, below the temporary one.
	ProjectFolder = "project"
)

// ModelOption passes the option model on to an agent.
var ModelOption = []string{"--model={value}"}

// Event is what one line of an agent's output says. Most lines say nothing, and some are not even JSON.
type Event struct {
	// Skills are those that the model asks for, and ToolCalls counts its calls of any tool.
	Skills []string
	// Files are those that the model reads, which is another way to load a skill.
	Files     []string
	ToolCalls int
	// IsAnswered is set once the model has given its last word, and Failure if the agent could not get it.
	IsAnswered bool
	Failure    string
}

// Unexplained is the Failure of an agent that gives no cause.
const Unexplained = "the agent reports a failure, but gives no cause"

// Decode fills in what fits. The fields of other kinds of line may have other types.
func Decode[T any](line []byte, into *T) { _ = json.Unmarshal(line, into) }

// Use counts a call of a tool. The agent has its own names for the tools that load a skill and that read a file.
func (e Event) Use(isLoad bool, skill string, isRead bool, file string) Event {
	e.ToolCalls++
	if isLoad {
		e.Skills = append(e.Skills, skill)
	} else if isRead {
		e.Files = append(e.Files, file)
	}
	return e
}
