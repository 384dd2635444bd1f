package launch

// Asking is how an agent is made to answer one question from standard input, on the user's account, with no tools and
// none of the user's additions.
type Asking struct {
	Args []string
	// Config has files for the temporary folder, which also gets InstructionsFile.
	Config map[string]string
	// Apart is set for an agent that cannot be told to pass over the files in its own folder.
	Apart *Apart
	Read  func(line []byte) Answer
	// SignIn says how to sign in, and Remains what cannot be kept out. Both are sentences.
	SignIn, Remains string
}

// Apart describes a temporary stand-in for the agent's own folder, which has only what the account needs.
type Apart struct {
	// AccountFile is linked and not copied, so that a token which the agent renews reaches the user's own file.
	AccountFile string
	// SettingsFile is in TOML. It gets Settings, and those of the user's keys that Kept names.
	SettingsFile, Settings string
	Kept                   []string
	// ModelsArgs make the agent print its models. WithoutTools turns that list into ModelsFile.
	ModelsArgs   []string
	WithoutTools func(models []byte) ([]byte, error)
}

// These files lie in the temporary folder, or in the stand-in for the agent's own.
const (
	InstructionsFile = "instructions.md"
	ModelsFile       = "models.json"
)

// Answer is what one line of an agent's output says of its answer.
type Answer struct {
	Text, Failure       string
	TokensIn, TokensOut int
}
