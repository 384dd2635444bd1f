package runspec

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"skillbench/internal/core/toolset"
	"skillbench/model"
)

// Call is a request or a command, whether an action, a tool or a runtime declares it.
// One of the two is set, unless a problem says that neither is declared.
type Call struct {
	Request  *Request
	Command  *Command
	Timeout  Timeout
	Problems Problems
}

// Command is a program to run. Shell and Words are templates.
type Command struct {
	// Shell is the command if it is written as one text, and nil if it is a list.
	Shell *string
	// Words are the program and its arguments, or the arguments of Shell, Script or Image.
	Words []string
	// HasArgs is set if the key args is given, even with no words.
	HasArgs bool
	// Script is the path of one of the skill's own files, and Image the name of a container's image.
	Script, Image string

	scriptLine int
}

// Timeout is a declared limit of time. Its Duration is 0 if none is declared.
type Timeout struct {
	Duration time.Duration
	Line     int
}

// readTimeout reads milliseconds, or a text such as 30s.
func readTimeout(fields *model.Value, problems *Problems) Timeout {
	declared := option(fields, "timeout")
	text := cmp.Or(declared.String(), "0")
	if strings.Trim(text, "0123456789") == "" {
		text += "ms"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		const cause = "the timeout %q is neither milliseconds nor a time such as 30s"
		problems.cite(declared, fmt.Sprintf(cause, declared.String()))
		return Timeout{}
	}
	return Timeout{Duration: duration, Line: lineOf(declared)}
}

var commandKeys = []string{"command", "cmd", "run", "args", "script", "timeout"}

// readCommand reads a command that must name its own program.
func readCommand(fields *model.Value) *Call {
	call := readArguments(fields)
	if len(option(fields, "command", "cmd", "run").Strings()) == 0 {
		missing := Problem{Line: lineOf(fields), Cause: "a command is missing; add the key command"}
		call.Problems = slices.Insert(call.Problems, 0, missing)
	}
	return call
}

// readArguments reads a command whose program may be a script or an image.
func readArguments(fields *model.Value) *Call {
	written := option(fields, "command", "cmd", "run")
	args := option(fields, "args")
	call := &Call{Command: &Command{HasArgs: args != nil}}
	words := slices.Concat(written.List(), args.List())
	if written.IsScalar() {
		call.Command.Shell = new(written.String())
		words = args.List()
	}
	for _, word := range words {
		call.Command.Words = append(call.Command.Words, word.Text)
	}
	call.Timeout = readTimeout(fields, &call.Problems)
	call.Problems.checkTemplates(written, args)
	return call
}

var usualScripts = []string{"index.ts", "main.ts", "run.ts", "index.js", "main.js", "run.js", "run.sh", "main.py"}

// readScript reads the call of a skill's own script, or else of the command that the fields name.
func (s *Spec) readScript(fields *model.Value) *Call {
	named := cmp.Or(option(fields, "entry", "entrypoint", "script", "main", "file"), s.Skill.Lookup("entry"))
	script := named.String()
	if script == "" && option(fields, "command") != nil {
		return readCommand(fields)
	}
	if script == "" {
		script = s.usualScript()
	}
	call := readArguments(fields)
	if script == "" {
		call.Problems.add(fields, "the runtime local needs a script; name one of the skill's files as runtime.entry")
		return call
	}
	call.Command.Script = path.Clean(script)
	call.Command.scriptLine = lineOf(cmp.Or(named, fields))
	return call
}

func (s *Spec) usualScript() string {
	for _, name := range usualScripts {
		if _, err := s.Skill.ReadResource(name); err == nil {
			return name
		}
	}
	return ""
}

// CodeRuntimes are the runtimes that run a program or a request in place of a model.
var CodeRuntimes = []string{"http", "docker", "local"}

// IsCode reports whether a runtime is one of CodeRuntimes.
func IsCode(runtime string) bool { return slices.Contains(CodeRuntimes, runtime) }

// Code reads the skill's runtime as one of CodeRuntimes, which the user may have chosen in the skill's place.
func (s *Spec) Code(runtime string) *Call {
	fields := s.Runtime.fields
	switch runtime {
	case "http":
		return s.readRequest(fields, "POST")
	case "local":
		return s.readScript(fields)
	}
	image := option(fields, "image").String()
	if image == "" {
		call := readCommand(fields)
		missing := Problem{Line: lineOf(fields), Cause: "the runtime docker needs an image; add runtime.docker.image"}
		call.Problems = slices.Insert(call.Problems, 0, missing)
		return call
	}
	call := readArguments(fields)
	call.Command.Image = image
	return call
}

// Tool is one that a model or a step can call, within the security of the skill that names it.
type Tool struct {
	toolset.Tool
	// Call is nil for a tool that is built in.
	Call *Call
}

// Tool reads the tool that the skill knows by a name. It returns nil if nothing is bound to the name.
func (s *Spec) Tool(name string, catalog *toolset.Catalog) *Tool {
	definition, found := catalog.Find(s.Skill, name)
	if !found {
		return nil
	}
	tool := &Tool{Tool: definition}
	fields := cmp.Or(definition.Declared.Get("implementation"), definition.Declared)
	switch {
	case definition.Declared == nil:
	case option(fields, "command") != nil:
		tool.Call = readCommand(fields)
	case option(fields, "url", "endpoint") != nil:
		tool.Call = s.readRequest(fields, "POST")
	default:
		tool.Call = &Call{}
		tool.Call.Problems.add(fields, "its tool "+name+" has neither a url nor a command, so it cannot be run")
	}
	return tool
}
