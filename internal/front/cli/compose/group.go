// Package compose holds the commands that combine skills, and keep the protocol that governs that.
package compose

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	bakeCommand,
	composeCommand,
	domainCommand,
	issuesCommand,
	matrixCommand,
}
