// Package run holds the commands that run skills, or serve them to other programs.
package run

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	mcpCommand,
	runCommand,
	serveCommand,
	triggersCommand,
}
