package survey

import (
	"fmt"
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/tokens"
	"skillbench/model"
	"skillbench/preview"
)

// Ask says which request of an agent is wanted.
type Ask struct {
	// Prompt is what the user types. It may name skills and attach files.
	Prompt string
	// Subagent, if set, asks for the first request of that subagent, whose task the prompt then is.
	Subagent string
	// Read are the absolute paths of files that the model has read, which bring further instructions.
	Read []string
}

// PartKind says what a part of a request is.
type PartKind string

// The kinds of part.
const (
	Instructions PartKind = "instructions"
	Rule         PartKind = "rule"
	Import       PartKind = "import"
	// SubagentEntry is one subagent in the list of them, and SubagentBody the text of the one that is asked for.
	SubagentEntry PartKind = "subagent"
	SubagentBody  PartKind = "subagent-body"
	SkillCatalog  PartKind = "catalog"
	LoadedSkill   PartKind = "skill"
	Prompt        PartKind = "prompt"
	// Memory is what the agent has noted for itself, and Attachment a file that the prompt names.
	Memory      PartKind = "memory"
	Attachment  PartKind = "attachment"
	OutputStyle PartKind = "output-style"
	// OwnWording is text of the agent's own, of which only the size is shown.
	OwnWording PartKind = "agent"
)

// RequestPart is a stretch of a request that has one source. Parts that share a string of the request follow each
// other with nothing between them, so each holds the frame and the separators that the agent puts around it.
type RequestPart struct {
	Kind PartKind
	// Path is the absolute path of the user's file, as the agent names it, or "".
	Path string
	Text preview.Text
}

// LeftOut is a file, or a part of one, that the agent does not send.
type LeftOut struct {
	Path string `json:"path"`
	// Reason is a whole sentence without its full stop.
	Reason string `json:"reason"`
}

// Uncounted is something that adds to a request in a way that only a run would show, such as a hook or an MCP server.
type Uncounted struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
}

// Request is all that the user's own files put into one request of an agent.
type Request struct {
	// Parts are in the order sent: system text, then tools, then messages.
	Parts     []RequestPart
	LeftOut   []LeftOut
	Uncounted []Uncounted
	// Subagents are the names of the user's subagents that the agent offers.
	Subagents []string
	// Surprises are findings for what an author would not expect. Not all that is left out is one.
	Surprises []model.Diagnostic
	// Sources are the files and folders whose change can alter the request. They need not exist.
	Sources []string
}

// Add appends a part.
func (r *Request) Add(kind PartKind, path string, text ...preview.Segment) {
	r.Parts = append(r.Parts, RequestPart{Kind: kind, Path: path, Text: text})
}

// Leave notes that a file, or a part of it, is not sent.
func (r *Request) Leave(path, reason string) {
	r.LeftOut = append(r.LeftOut, LeftOut{Path: path, Reason: reason})
}

// Surprise adds a finding at a line of a file. An empty remedy keeps the rule's own.
func (r *Request) Surprise(id rule.ID, path string, line int, message, remedy string) {
	d := model.Range{Path: path, Line: max(1, line), Column: 1}.Finding(id, message)
	if remedy != "" {
		d = d.WithRemedy(remedy)
	}
	r.Surprises = append(r.Surprises, d)
}

// FirstRequest returns what the agent would send. It reads files only through the view's Env.Files, and runs nothing.
func (v *View) FirstRequest(ask Ask) (*Request, error) {
	if ask.Subagent != "" && !v.Profile.ShowsSubagents {
		const format = "skillbench does not know what %s sends to a subagent; ask for the main request"
		return &Request{}, fmt.Errorf(format, v.Profile.Name)
	}
	own := *v
	own.SettingsFiles, own.Warnings, own.faults = nil, nil, nil
	d := &Draft{Request: &Request{}, View: &own, noted: map[string]bool{}}
	err := v.Profile.Steps.Request(d, ask)
	d.reportSettings()
	d.Follow(own.SettingsFiles...)
	slices.Sort(d.Sources)
	d.Sources = slices.Compact(d.Sources)
	return d.Request, err
}

// Tokens estimates what the part costs. The agent's own wording counts with the size that it stands for.
func (p RequestPart) Tokens() int { return tokens.Estimate(SizeOf(p.Text)) }

// Files returns the part's own file, and then those whose text the agent puts inside the part, as it may an import's.
func (p RequestPart) Files() []string {
	files := []string{p.Path}
	for _, segment := range p.Text {
		if segment.Origin == preview.FromFile && !slices.Contains(files, segment.Path) {
			files = append(files, segment.Path)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}
