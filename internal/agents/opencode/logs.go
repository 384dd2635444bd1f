package opencode

import "skillbench/internal/agents/logs"

// logFormat says that OpenCode's sessions are not read.
var logFormat = &logs.Format{
	Caveat: "OpenCode keeps its sessions in a database, which is not read, so use in it is unknown.",
}
