// Package check holds the commands that find faults in skills and in what they produce.
package check

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	changesCommand,
	issuesCommand,
	lintCommand,
	matrixCommand,
	rankCommand,
	structureCommand,
}
