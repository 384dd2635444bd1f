package codex

import (
	"cmp"
	"encoding/json"
	"errors"

	"skillbench/internal/agents/launch"
)

var asking = &launch.Asking{
	Args: []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only",
	},
	Apart: &launch.Apart{
		AccountFile:  "auth.json",
		SettingsFile: "config.toml",
		Settings:     askingSettings,
		Kept: []string{
			"model", "model_reasoning_effort", "model_provider", "model_providers", "openai_base_url",
			"chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id",
		},
		ModelsArgs:   []string{"debug", "models", "--bundled"},
		WithoutTools: modelsWithoutTools,
	},
	Read: readAnswer,
	SignIn: `If you are not signed in, run "codex login". A sign-in in the system's keyring cannot be used; ` +
		`cli_auth_credentials_store = "file" in Codex's settings keeps it in a file.`,
	Remains: "What an administrator has set for the whole machine still applies.",
}

// Codex reads the paths in its settings from the folder of that file.
const askingSettings = `model_instructions_file = "../` + launch.InstructionsFile + `"
model_catalog_json = "` + launch.ModelsFile + `"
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

// modelsWithoutTools removes the tools that come with a model, which no setting switches off.
func modelsWithoutTools(listed []byte) ([]byte, error) {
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

func readAnswer(line []byte) launch.Answer {
	var l struct {
		Type  string
		Item  struct{ Type, Text string }
		Error struct{ Message string }
		Usage struct {
			In  int `json:"input_tokens"`
			Out int `json:"output_tokens"`
		}
	}
	launch.Decode(line, &l)
	switch {
	case l.Type == "turn.failed":
		return launch.Answer{Failure: cmp.Or(l.Error.Message, launch.Unexplained)}
	case l.Type == "item.completed" && l.Item.Type == "agent_message":
		return launch.Answer{Text: l.Item.Text}
	}
	return launch.Answer{TokensIn: l.Usage.In, TokensOut: l.Usage.Out}
}
