// Package wins holds the commands that explain which copy of a skill wins, and change that.
package wins

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	diffCommand,
	moveCommand,
	overrideCommand,
	syncCommand,
	whyCommand,
}
