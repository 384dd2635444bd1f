package claude

import (
	"cmp"

	"skillbench/internal/agents/launch"
)

var asking = &launch.Asking{
	// The flag --bare would keep out the sign-in too.
	Args: []string{
		"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--safe-mode", "--tools=",
		"--strict-mcp-config", "--disable-slash-commands", "--permission-mode=dontAsk",
		"--settings={dir}/settings.json", "--system-prompt-file={dir}/" + launch.InstructionsFile,
	},
	Config:  map[string]string{"settings.json": `{"disableAllHooks": true}`},
	Read:    readAnswer,
	SignIn:  `If you are not signed in, run "claude auth login".`,
	Remains: "What an administrator manages still applies, the hooks of managed plugins included.",
}

func readAnswer(line []byte) launch.Answer {
	var l struct {
		Type, Result, Subtype string
		IsError               bool `json:"is_error"`
		Usage                 struct {
			In      int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Out     int `json:"output_tokens"`
		}
	}
	launch.Decode(line, &l)
	switch {
	case l.Type != "result":
		return launch.Answer{}
	case l.IsError:
		return launch.Answer{Failure: cmp.Or(l.Result, l.Subtype, launch.Unexplained)}
	}
	return launch.Answer{Text: l.Result, TokensIn: l.Usage.In + l.Usage.Written + l.Usage.Read, TokensOut: l.Usage.Out}
}
