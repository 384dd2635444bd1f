package launch

import (
	"cmp"
	"encoding/json"
	"errors"
)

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

// Asking returns nil for an agent that cannot be asked in this way.
func (l Launcher) Asking() *Asking { return askingByProgram[l.Program] }

var askingByProgram = map[string]*Asking{
	"claude": {
		// The flag --bare would keep out the sign-in too.
		Args: []string{
			"-p", "--output-format=stream-json", "--verbose", "--no-session-persistence", "--safe-mode", "--tools=",
			"--strict-mcp-config", "--disable-slash-commands", "--permission-mode=dontAsk",
			"--settings={dir}/settings.json", "--system-prompt-file={dir}/" + InstructionsFile,
		},
		Config:  map[string]string{"settings.json": `{"disableAllHooks": true}`},
		Read:    readClaudeAnswer,
		SignIn:  `If you are not signed in, run "claude auth login".`,
		Remains: "What an administrator manages still applies, the hooks of managed plugins included.",
	},
	"codex": {
		Args: []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only"},
		Apart: &Apart{
			AccountFile:  "auth.json",
			SettingsFile: "config.toml",
			Settings:     codexSettings,
			Kept: []string{
				"model", "model_reasoning_effort", "model_provider", "model_providers", "openai_base_url",
				"chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id",
			},
			ModelsArgs:   []string{"debug", "models", "--bundled"},
			WithoutTools: codexModelsWithoutTools,
		},
		Read: readCodexAnswer,
		SignIn: `If you are not signed in, run "codex login". A sign-in in the system's keyring cannot be used; ` +
			`cli_auth_credentials_store = "file" in Codex's settings keeps it in a file.`,
		Remains: "What an administrator has set for the whole machine still applies.",
	},
}

// Codex reads the paths in its settings from the folder of that file.
const codexSettings = `model_instructions_file = "../` + InstructionsFile + `"
model_catalog_json = "` + ModelsFile + `"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
web_search = "disabled"
project_doc_max_bytes = 0
include_environment_context = false
include_permissions_instructions = false
include_collaboration_mode_instructions = false
skills = { include_instructions = false, bundled = { enabled = false } }
agents.enabled = false
tools = { experimental_request_user_input = { enabled = false }, update_plan = { enabled = false } }

[features]
apps = false
browser_use = false
computer_use = false
daemon_auto_start = false
goals = false
hooks = false
image_generation = false
memories = false
multi_agent = false
plugins = false
shell_snapshot = false
shell_tool = false
sleep_tool = false
tool_suggest = false
unbounded_connection_retries = false
unified_exec = false
view_image = false
`

// codexModelsWithoutTools removes the tools that come with a model, which no setting switches off.
func codexModelsWithoutTools(listed []byte) ([]byte, error) {
	var catalog struct {
		Models []map[string]json.RawMessage `json:"models"`
	}
	if json.Unmarshal(listed, &catalog) != nil || len(catalog.Models) == 0 {
		return nil, errors.New("its list of models cannot be read")
	}
	for _, model := range catalog.Models {
		if model == nil {
			return nil, errors.New("its list of models has an empty entry")
		}
		model["apply_patch_tool_type"] = json.RawMessage("null")
		model["tool_mode"] = json.RawMessage("null")
		model["multi_agent_version"] = json.RawMessage("null")
		model["experimental_supported_tools"] = json.RawMessage("[]")
		model["supports_search_tool"] = json.RawMessage("false")
	}
	return json.Marshal(catalog)
}

func readClaudeAnswer(line []byte) Answer {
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
	Decode(line, &l)
	switch {
	case l.Type != "result":
		return Answer{}
	case l.IsError:
		return Answer{Failure: cmp.Or(l.Result, l.Subtype, Unexplained)}
	}
	return Answer{Text: l.Result, TokensIn: l.Usage.In + l.Usage.Written + l.Usage.Read, TokensOut: l.Usage.Out}
}

func readCodexAnswer(line []byte) Answer {
	var l struct {
		Type  string
		Item  struct{ Type, Text string }
		Error struct{ Message string }
		Usage struct {
			In  int `json:"input_tokens"`
			Out int `json:"output_tokens"`
		}
	}
	Decode(line, &l)
	switch {
	case l.Type == "turn.failed":
		return Answer{Failure: cmp.Or(l.Error.Message, Unexplained)}
	case l.Type == "item.completed" && l.Item.Type == "agent_message":
		return Answer{Text: l.Item.Text}
	}
	return Answer{TokensIn: l.Usage.In, TokensOut: l.Usage.Out}
}
