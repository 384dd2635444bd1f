// Package trial holds the commands that try whether skills trigger and help.
package trial

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	evalCommand,
	rankCommand,
	structureCommand,
}
