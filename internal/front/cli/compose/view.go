package compose

import (
	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/layers"
)

// viewOf returns the view of the agent that was asked for, or else skillbench's own.
func viewOf(c *command.Call, s *layers.Snapshot) (*app.View, error) {
	if c.Agent.ID == "" {
		return &app.View{}, nil
	}
	if err := c.PlaceAgent(); err != nil {
		return nil, err
	}
	return c.Agent.ViewOf(s)
}
