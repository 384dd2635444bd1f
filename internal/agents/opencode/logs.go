package opencode

import "skillbench/internal/agents/logs"

// Logs says that OpenCode's sessions are not read.
var Logs = &logs.Format{Caveat: "OpenCode keeps its sessions in a database, which is not read, so use in it is unknown."}
