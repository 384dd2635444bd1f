package codex

import (
	"skillbench/internal/agents/launch"
	"skillbench/internal/base/work"
)

var launcher = launch.Launcher{
	Program: "codex",
	Asking:  asking,
	Recording: launch.Recording{
		Args:      []string{"exec", "--skip-git-repo-check", launch.Greeting},
		Variables: []string{"RECORDER_KEY=" + launch.DummyKey},
		Settings: []string{
			"skills.config", "skills.include_instructions", "skills.max_context_tokens", "skills.bundled.enabled",
			"features.omit_skill_descriptions", "projects.?.trust_level", "project_doc_max_bytes",
			"project_doc_fallback_filenames", "developer_instructions", "model_instructions_file",
			"agents.?.description",
		},
		RoleKeys: []string{"name", "description", "developer_instructions", "model", "model_reasoning_effort"},
		Config:   map[string]string{"config.toml": codexConfig},
		Options: map[string][]string{
			"model":           launch.ModelOption,
			"descriptions=on": {"--disable", "omit_skill_descriptions"},
		},
		Layout: catalogLayout,
	},
}

var catalogLayout = launch.Layout{
	Listing: work.LazyRegexp(`### Available skills\n((?:- .*\n)+)`),
	Entry:   work.LazyRegexp(`(?m)^- (.+?): .*`),
}

const codexConfig = `model_provider = "recorder"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.recorder]
name = "recorder"
base_url = "{url}/v1"
env_key = "RECORDER_KEY"
wire_api = "responses"
`
