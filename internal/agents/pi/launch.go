package pi

import (
	"skillbench/internal/agents/launch"
)

var launcher = launch.Launcher{
	Program: "pi",
	Recording: launch.Recording{
		Args:      []string{"--provider", "recorder", "--model", "m", "--no-session", "-p", launch.Greeting},
		Variables: []string{"PI_OFFLINE=1", "PI_TELEMETRY=0"},
		Settings:  []string{"skills"},
		Config:    map[string]string{"models.json": piModels, "settings.json": `{"defaultProjectTrust": "always"}`},
		Layout:    launch.XMLLayout,
	},
}

const piModels = `{"providers": {"recorder": {
	"baseUrl": "{url}/v1", "api": "openai-completions", "apiKey": "` + launch.DummyKey + `", "models": [{"id": "m"}]
}}}`
