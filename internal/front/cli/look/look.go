// Package look holds the commands that show skills, and what a model or an agent gets of them.
package look

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	agentsCommand,
	catalogCommand,
	costCommand,
	listCommand,
	pluginsCommand,
	refsCommand,
	renderCommand,
	showCommand,
}
