package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/core/toolset"
	"skillbench/model"
)

// Step is a step of a workflow. Later templates know its result by Name.
type Step struct {
	Name, Condition string
	// ToolName names a tool, or else a skill. Tool is nil if no tool has that name.
	ToolName string
	Tool     *Tool
	Input    Shape
	Problems Problems

	line int
}

var stepKeys = []string{"step", "name", "id", "tool", "input", "condition", "if", "when", "description"}

func (s *Spec) readStep(declared model.Step, catalog *toolset.Catalog) Step {
	step := Step{
		Name:      declared.Name,
		Condition: declared.Condition,
		ToolName:  declared.Tool,
		Tool:      s.Tool(declared.Tool, catalog),
		Input:     Shape{value: declared.Input},
		line:      declared.Fields.Line,
	}
	step.Problems.checkKeys(declared.Fields, stepKeys)
	step.Problems.checkTemplates(declared.Input)
	step.Problems.checkCondition(declared.Fields, declared.Condition)
	return step
}

// Action is something that a skill does once it has its output.
// One of Call, Export, Post and Compose is set, unless the type is unknown.
type Action struct {
	Type string
	// Name, if set, is what later templates call the result.
	Name      string
	Condition string
	Call      *Call
	// SendsInputs is set if the call gets the inputs and the output.
	SendsInputs bool
	Export      *Export
	Post        *Post
	Compose     *Compose
	Problems    Problems
}

// Export writes a file: at Path in the workspace, or without one among the user's state. Both fields are templates.
type Export struct{ Path, Content string }

// Post is a message, a notice or a summons. Its fields are templates.
type Post struct {
	Text, Target string
	Steps        []Shape
}

// Pattern is the way in which a compose action runs its parts.
type Pattern string

// The patterns.
const (
	Sequential  Pattern = "sequential"
	Parallel    Pattern = "parallel"
	Conditional Pattern = "conditional"
)

// Compose runs other skills. A conditional one has two parts, of which either may be "".
type Compose struct {
	Pattern Pattern
	Parts   []string
}

var (
	actionTypes = []string{"execute", "http", "export", "message", "notify", "summon", "compose"}
	// actionKeys are those that every type of action takes.
	actionKeys = []string{"type", "config", "condition", "if", "when", "id", "as", "name", "description"}

	exportPathKeys    = []string{"path", "file"}
	exportContentKeys = []string{"content", "template"}
	postTextKeys      = []string{"template", "message", "text", "goal"}
	postTargetKeys    = []string{"target", "room", "channel", "to"}
	// composeKeys are read by model.Skill.Actions.
	composeKeys = []string{"pattern", "mode", "skills", "ifTrue", "if_true", "then", "ifFalse", "if_false", "else"}
)

func (s *Spec) readAction(declared model.Action) Action {
	fields := declared.Fields
	a := Action{Type: declared.Type, Name: option(fields, "id", "as").String(), Condition: declared.Condition}
	takes := func(own ...string) {
		a.Problems.checkKeys(fields, slices.Concat(actionKeys, own, []string{a.Type}))
	}
	a.Problems.checkCondition(fields, a.Condition)
	switch a.Type {
	case "execute":
		takes(commandKeys...)
		a.SendsInputs = true
		if option(fields, "script") != nil {
			a.Call = s.readScript(fields)
		} else {
			a.Call = readCommand(fields)
		}
	case "http":
		takes(requestKeys...)
		usualMethod := "GET"
		if option(fields, "body") != nil {
			usualMethod = "POST"
		}
		a.Call = s.readRequest(fields, usualMethod)
		a.SendsInputs = a.Call.Request.Method != "GET" && a.Call.Request.Method != "DELETE"
	case "export":
		takes(slices.Concat(exportPathKeys, exportContentKeys)...)
		a.Export = s.readExport(fields, &a.Problems)
	case "message", "notify", "summon":
		takes(slices.Concat(postTextKeys, postTargetKeys, []string{"steps"})...)
		a.Post = readPost(fields, &a.Problems)
	case "compose":
		takes(composeKeys...)
		a.Compose = readCompose(declared, &a.Problems)
	default:
		const types = "execute, http, export, notify, message, summon or compose"
		a.Problems.cite(fields, fmt.Sprintf("the action %q cannot be run; use %s", a.Type, types))
	}
	return a
}

func (s *Spec) readExport(fields *model.Value, problems *Problems) *Export {
	path := option(fields, exportPathKeys...)
	problems.checkTemplates(fields)
	if path.String() != "" && !s.Security.Writes {
		problems.add(path, "it exports to "+path.String()+", but its sandbox is read-only; "+
			"set security.sandbox: standard, or leave the path out")
	}
	return &Export{Path: path.String(), Content: textOrOutput(option(fields, exportContentKeys...))}
}

func readPost(fields *model.Value, problems *Problems) *Post {
	problems.checkTemplates(fields)
	post := &Post{
		Text:   textOrOutput(option(fields, postTextKeys...)),
		Target: option(fields, postTargetKeys...).String(),
	}
	for _, step := range option(fields, "steps").List() {
		post.Steps = append(post.Steps, Shape{value: step})
	}
	return post
}

func textOrOutput(declared *model.Value) string {
	if declared == nil {
		return "{{output}}"
	}
	return declared.Text
}

func readCompose(declared model.Action, problems *Problems) *Compose {
	compose := &Compose{Pattern: Pattern(declared.Pattern), Parts: declared.Skills}
	if strings.Join(compose.Parts, "") == "" {
		problems.cite(declared.Fields, "its compose action names no skills")
	}
	switch compose.Pattern {
	case Sequential, Parallel:
	case Conditional:
		if declared.Condition == "" {
			problems.cite(declared.Fields, "its conditional composition has no condition")
		}
	default:
		cause := fmt.Sprintf("the pattern %q is not sequential, parallel or conditional", compose.Pattern)
		problems.cite(declared.Fields, cause)
	}
	return compose
}
