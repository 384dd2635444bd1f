// Package ship holds the commands that take skills to other formats and platforms.
package ship

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	exportCommand,
	irCommand,
}
