package action

// The scopes.
const (
	Fields     Scope = "Fields and dialogs"
	InSkills   Scope = "Skills"
	InCompose  Scope = "Compose"
	InEditor   Scope = "Editor"
	InAgents   Scope = "Agents"
	InProblems Scope = "Problems"
	InProtocol Scope = "Protocol"
	InRun      Scope = "Run"
	Reading    Scope = "Reading"
	Moving     Scope = "Moving"
	Everywhere Scope = "Everywhere"
)

// The actions, in the order that the footer shows them.
var (
	Complete = add(Fields, "Complete the word", "complete", "tab")
	Accept   = add(Fields, "Accept", "accept", "enter")
	Submit   = add(Fields, "Submit the form", "submit", "ctrl+s")
	Cancel   = add(Fields, "Cancel", "cancel", "esc")

	Save          = add(InEditor, "Save", "save", "ctrl+s")
	LeaveEditor   = add(InEditor, "Leave the editor", "leave", "esc")
	FixBuffer     = add(InEditor, "Apply the fixes to the text", "fix", "ctrl+r")
	NextPreview   = add(InEditor, "Next preview: exact, rendered, composition", "preview", "ctrl+t", "f2")
	Undo          = add(InEditor, "Undo", "undo", "ctrl+z")
	Redo          = add(InEditor, "Redo", "", "ctrl+y")
	Find          = add(InEditor, "Find", "find", "ctrl+f")
	FindNext      = add(InEditor, "Find the next match", "next", "ctrl+g", "f3")
	FindPrevious  = add(InEditor, "Find the previous match", "", "alt+g", "shift+f3")
	NextProblem   = add(InEditor, "Go to the next finding", "finding", "ctrl+n", "f8")
	Suggest       = add(InEditor, "Offer frontmatter keys or values", "", "ctrl+space")
	SelectAll     = add(InEditor, "Select all; shift with a motion selects part", "", "ctrl+a")
	CopySelection = add(InEditor, "Copy the selection", "copy", "ctrl+c")
	Cut           = add(InEditor, "Cut the selection", "", "ctrl+x")
	Paste         = add(InEditor, "Paste what was copied here", "", "ctrl+v")
	PreviewUp     = add(InEditor, "Scroll the preview up", "", "alt+up")
	PreviewDown   = add(InEditor, "Scroll the preview down", "", "alt+down")
	ZoomEditor    = add(InEditor, "Hide or show the preview", "", "alt+z")

	Filter      = add(InSkills, "Filter the list", "filter", "/")
	Mark        = add(InSkills, "Mark the skill for Compose", "mark", "space")
	SendLayered = add(InSkills, "Compose the marked skills as layers", "compose", "c", "+")
	SendPiped   = add(InSkills, "Compose the marked skills as a pipeline", "", "|")
	ShowLayers  = add(InSkills, "Show which layer won, with a diff of the copies", "why", "w")
	Resources   = add(InSkills, "Open a resource or a masked copy", "", "o")
	New         = add(InSkills, "New skill", "new", "n")
	Override    = add(InSkills, "Override: copy the skill into the project", "", "O")
	Move        = add(InSkills, "Move the skill to a pack", "", "m")
	Declare     = add(InSkills, "Declare the skill's domain", "", "D")
	TryTriggers = add(InSkills, "Try which skills an event, message, path or time would fire", "", "t")
	RunSkill    = add(InSkills, "Take the skill to the Run tab", "", "!")
	Delete      = add(InSkills, "Delete the skill", "", "d")
	Restore     = add(InSkills, "Undo the last deletion", "", "u")

	ReadPlan       = add(InCompose, "Leave the field and read the plan", "read the plan", "enter", "esc")
	Settle         = add(InCompose, "Settle a contested domain; again for the next rival", "settle", "s", "alt+s")
	Adopt          = add(InCompose, "Adopt the expression that the sentence means", "adopt", "a", "alt+a")
	TakeHandoff    = add(InCompose, "Take the next handoff in the dry run", "hand off", "H")
	EditExpression = add(InCompose, "Edit the composition", "type", "i", "/")
	NextStage      = add(InCompose, "Next stage", "stage", "]")
	PrevStage      = add(InCompose, "Previous stage", "", "[")
	NextBlock      = add(InCompose, "Next block of the text", "block", "}")
	PrevBlock      = add(InCompose, "Previous block of the text", "", "{")
	TryInput       = add(InCompose, "Try an input", "input", "t")
	ToggleProtocol = add(InCompose, "Send or leave out the protocol", "", "p")

	Explain       = add(InAgents, "Show the reason, and the exact text", "explain", "enter")
	TypeArguments = add(InAgents, "Type arguments for the skill", "arguments", "a")
	ByModel       = add(InAgents, "Switch between typed by the user and loaded by the model", "by model", "m")
	ShowCatalog   = add(InAgents, "Show the agent's catalog", "catalog", "c")

	GoToProblem = add(InProblems, "Edit at the finding", "go to line", "enter")
	Fix         = add(InProblems, "Preview and apply the file's fix", "fix", "f")
	FixAll      = add(InProblems, "Preview and apply every fix", "fix all", "A")
	ShowHints   = add(InProblems, "Show or hide hints", "hints", "i")

	AddIssue     = add(InProtocol, "Add an issue", "add", "a")
	EditIssue    = add(InProtocol, "Edit the issue", "edit", "e")
	NextStatus   = add(InProtocol, "Move the issue on: open, proposed, fixed", "move on", "s")
	PrevStatus   = add(InProtocol, "Move the issue back", "", "S")
	FilterStatus = add(InProtocol, "Show only one status", "filter", "f")
	FilterSkill  = add(InProtocol, "Show only one skill's issues", "skill", "/")
	GoToSkill    = add(InProtocol, "Go to the issue's skill", "its skill", "enter")
	ComposePair  = add(InProtocol, "Open the pair in Compose", "compose", "enter")

	CancelRun     = add(InRun, "Cancel the run", "cancel", "esc")
	StartRun      = add(InRun, "Run the composition", "run", "enter")
	DryRun        = add(InRun, "Show every request, command and action, and perform none", "dry run", "d")
	ChooseRuntime = add(InRun, "Choose the runtime and the model", "runtime", "m")

	ReportIssue = add(Reading, "Turn this contest or finding into a Section 10 issue", "report", "R")
	NextView    = add(Reading, "Next view", "view", "]", "v")
	PrevView    = add(Reading, "Previous view", "", "[")
	Edit        = add(Reading, "Edit here", "edit", "e")
	Search      = add(Reading, "Search the text", "search", "/")
	NextMatch   = add(Reading, "Next match", "next", "n")
	PrevMatch   = add(Reading, "Previous match", "", "N")
	SetInputs   = add(Reading, "Fill in the declared inputs", "inputs", "=")
	Export      = add(Reading, "Export, with a preview of each file", "", "x")
	Copy        = add(Reading, "Copy the exact text", "copy", "y")
	EditOutside = add(Reading, "Edit in $VISUAL or $EDITOR", "", "E")

	Up       = add(Moving, "Up", "", "up", "k")
	Down     = add(Moving, "Down", "", "down", "j")
	Left     = add(Moving, "Left, in a grid", "", "left", "h")
	Right    = add(Moving, "Right, in a grid", "", "right", "l")
	PageUp   = add(Moving, "Page up", "", "pgup", "ctrl+u")
	PageDown = add(Moving, "Page down", "", "pgdown", "ctrl+d")
	Top      = add(Moving, "To the top", "", "home", "g")
	Bottom   = add(Moving, "To the bottom", "", "end", "G")
	Open     = add(Moving, "Go in", "", "enter", "l", "right")
	Back     = add(Moving, "Step back", "back", "esc", "h", "left")
	NextPane = add(Moving, "Next pane", "", "tab")
	PrevPane = add(Moving, "Previous pane", "", "shift+tab")
	Zoom     = add(Moving, "Zoom the pane", "", "z")

	GoSkills   = add(Everywhere, "Go to Skills", "", "1", "alt+1")
	GoCompose  = add(Everywhere, "Go to Compose", "", "2", "alt+2")
	GoAgents   = add(Everywhere, "Go to Agents", "", "3", "alt+3")
	GoProblems = add(Everywhere, "Go to Problems", "", "4", "alt+4")
	GoProtocol = add(Everywhere, "Go to Protocol", "", "5", "alt+5")
	GoRun      = add(Everywhere, "Go to Run", "", "6", "alt+6")
	NextAgent  = add(Everywhere, "See Skills and the editor's preview as the next agent does", "", "V", "f4")
	Manifest   = add(Everywhere, "Edit the manifest, or write one (init)", "", "I")
	Folders    = add(Everywhere, "Show the folders that are read", "", "F")
	Reload     = add(Everywhere, "Look at every file again", "", "r")
	NextTheme  = add(Everywhere, "Next theme", "", "T")
	Mouse      = add(Everywhere, "Switch the mouse off or on, to select text", "", "M")
	Suspend    = add(Everywhere, "Suspend", "", "ctrl+z")
	Palette    = add(Everywhere, "Command palette", "commands", "ctrl+p", ":")
	Help       = add(Everywhere, "Help", "help", "?", "f1")
	Quit       = add(Everywhere, "Quit", "", "q", "ctrl+c")
)
