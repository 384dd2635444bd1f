package action

// The scopes.
const (
	Fields     Scope = "Fields and dialogs"
	InSkills   Scope = "Skills"
	InCompose  Scope = "Compose"
	Reading    Scope = "Reading"
	Moving     Scope = "Moving"
	Everywhere Scope = "Everywhere"
)

// The actions, in the order that the footer shows them.
var (
	Complete = add(Fields, "Complete the word", "complete", "tab")
	Accept   = add(Fields, "Accept", "accept", "enter")
	Cancel   = add(Fields, "Cancel", "cancel", "esc")

	Filter      = add(InSkills, "Filter the list", "filter", "/")
	NextView    = add(InSkills, "Next view", "view", "]", "v")
	PrevView    = add(InSkills, "Previous view", "", "[")
	Mark        = add(InSkills, "Mark the skill for Compose", "mark", "space")
	SendLayered = add(InSkills, "Compose the marked skills as layers", "compose", "c", "+")
	SendPiped   = add(InSkills, "Compose the marked skills as a pipeline", "", "|")
	ShowLayers  = add(InSkills, "Show which layer won", "why", "w")
	Resources   = add(InSkills, "Open a resource", "", "o")

	ReadPlan       = add(InCompose, "Leave the field and read the plan", "read the plan", "enter", "esc")
	Settle         = add(InCompose, "Settle a contested domain; again for the next rival", "settle", "s", "alt+s")
	EditExpression = add(InCompose, "Edit the composition", "type", "i", "/")
	NextStage      = add(InCompose, "Next stage", "stage", "]")
	PrevStage      = add(InCompose, "Previous stage", "", "[")
	NextBlock      = add(InCompose, "Next block of the text", "block", "}")
	PrevBlock      = add(InCompose, "Previous block of the text", "", "{")
	TryInput       = add(InCompose, "Try an input", "input", "t")
	ToggleProtocol = add(InCompose, "Send or leave out the protocol", "", "p")

	Search      = add(Reading, "Search the text", "search", "/")
	NextMatch   = add(Reading, "Next match", "next", "n")
	PrevMatch   = add(Reading, "Previous match", "", "N")
	Copy        = add(Reading, "Copy the exact text", "copy", "y")
	EditOutside = add(Reading, "Edit in $VISUAL or $EDITOR", "", "E")

	Up       = add(Moving, "Up", "", "up", "k")
	Down     = add(Moving, "Down", "", "down", "j")
	PageUp   = add(Moving, "Page up", "", "pgup", "ctrl+u")
	PageDown = add(Moving, "Page down", "", "pgdown", "ctrl+d")
	Top      = add(Moving, "To the top", "", "home", "g")
	Bottom   = add(Moving, "To the bottom", "", "end", "G")
	Open     = add(Moving, "Go in", "", "enter", "l", "right")
	Back     = add(Moving, "Step back", "back", "esc", "h", "left")
	NextPane = add(Moving, "Next pane", "", "tab")
	PrevPane = add(Moving, "Previous pane", "", "shift+tab")
	Zoom     = add(Moving, "Zoom the pane", "", "z")

	GoSkills  = add(Everywhere, "Go to Skills", "", "1", "alt+1")
	GoCompose = add(Everywhere, "Go to Compose", "", "2", "alt+2")
	Folders   = add(Everywhere, "Show the folders that are read", "", "F")
	Reload    = add(Everywhere, "Look at every file again", "", "r")
	NextTheme = add(Everywhere, "Next theme", "", "T")
	Mouse     = add(Everywhere, "Switch the mouse off or on, to select text", "", "M")
	Suspend   = add(Everywhere, "Suspend", "", "ctrl+z")
	Palette   = add(Everywhere, "Command palette", "commands", "ctrl+p", ":")
	Help      = add(Everywhere, "Help", "help", "?", "f1")
	Quit      = add(Everywhere, "Quit", "", "q", "ctrl+c")
)
