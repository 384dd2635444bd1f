//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/dev/treegen"
)

// measureUsage times usage against grep, on 300 sessions of a megabyte each.
func measureUsage(bin string, runs int) error {
	const sessions, skillCount = 300, 50
	project := filepath.Join(bin, "usage")
	logs := filepath.Join(homeOf(project), ".claude", "projects", "-project")
	if err := treegen.Write(filepath.Join(project, skills), skillCount); err != nil {
		return err
	}
	if err := os.MkdirAll(logs, 0o755); err != nil {
		return err
	}
	for session := range sessions {
		path := filepath.Join(logs, fmt.Sprint(session, ".jsonl"))
		if err := os.WriteFile(path, sessionLog(session, skillCount), 0o644); err != nil {
			return err
		}
	}
	commands := []*command{
		// The pipe keeps grep from stopping at its first match, as it does when its output is thrown away.
		{name: "grep -c", args: []string{"sh", "-c", `grep -rc '"name":"Skill"' "$HOME" | cat`}},
		{name: "usage", args: []string{filepath.Join(bin, "skillbench"), "usage"}, against: []string{"grep -c"}},
	}
	return measureSeries([]trial{{title: "300 MB of logs", project: project, commands: commands}}, runs)
}

// sessionLog returns a log of Claude Code in which, as in real ones, most bytes are the results of tools.
func sessionLog(session, skillCount int) []byte {
	var log bytes.Buffer
	row := func(kind, fields string) {
		const format = `{"type":%q,%s,"uuid":"%d-%d","timestamp":"2027-01-04T09:00:00Z","sessionId":"%[3]d"}` + "\n"
		fmt.Fprintf(&log, format, kind, fields, session, log.Len())
	}
	call := func(tool, input string) {
		const format = `"message":{"content":[{"type":"tool_use","id":"%d-%d","name":%q,"input":%s}]}`
		row("assistant", fmt.Sprintf(format, session, log.Len(), tool, input))
	}
	var names []string
	listing := ""
	for i := range skillCount {
		names = append(names, fmt.Sprintf("%q", treegen.Name(i)))
		listing += "- " + treegen.Name(i) + ": " + strings.Repeat("Use it to check the work. ", 8) + "\n"
	}
	const attachment = `"attachment":{"type":"skill_listing","content":%q,"names":[%s]}`
	row("attachment", fmt.Sprintf(attachment, listing, strings.Join(names, ",")))
	output := strings.Repeat("\tif size < limit { return Stack.Lookup(\"key\", file_name) } // Skip what is known.\n", 50)
	for turn := 0; log.Len() < 1_000_000; turn++ {
		if turn%50 == 0 {
			row("user", `"message":{"role":"user","content":"Check the work on this branch."}`)
			call("Skill", `{"skill":`+names[(session+turn)%skillCount]+`}`)
		}
		call("Read", `{"file_path":"/project/main.go"}`)
		row("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":"1","content":%q}]}`, output))
	}
	return log.Bytes()
}
