// Package check holds the commands that review a change and find faults.
package check

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	changesCommand,
	lintCommand,
}
