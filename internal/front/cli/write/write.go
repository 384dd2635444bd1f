// Package write holds the commands that make, rename and delete skills, and that serve an editor.
package write

import "skillbench/internal/front/cli/command"

// Commands are the commands of this group.
var Commands = []command.Maker{
	deleteCommand,
	initCommand,
	lspCommand,
	newCommand,
	renameCommand,
	restoreCommand,
	schemaCommand,
}
