package claude

import (
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

// InlineCommand is a command that Claude Code runs when it loads a skill.
type InlineCommand struct {
	Text string
	// Offset is the place of its ! in the body. IsFenced is set if it is a code block that opens with that sign.
	Offset   int
	IsFenced bool
}

var inlineCommand = work.LazyRegexp("(?m)(?:^|\\s)!`([^`\n]+)`|^```!\\s*\n((?s:.*?))\n```")

// InlineCommands returns those of a skill's body.
func InlineCommands(body string) (commands []InlineCommand) {
	if !strings.Contains(body, "!") {
		return nil
	}
	if !strings.HasPrefix(body, "!`") && !words.ContainsAny(body, " !`", "\n!`", "\t!`", "```!") {
		return nil
	}
	for _, at := range inlineCommand().FindAllStringSubmatchIndex(body, -1) {
		command := InlineCommand{Offset: at[0] + strings.IndexByte(body[at[0]:], '!'), IsFenced: at[2] < 0}
		if command.IsFenced {
			command.Text = body[at[4]:at[5]]
		} else {
			command.Text = body[at[2]:at[3]]
		}
		commands = append(commands, command)
	}
	return commands
}
