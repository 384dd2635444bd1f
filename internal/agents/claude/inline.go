package claude

import (
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
)

// InlineCommand is a command that Claude Code runs when it loads a skill.
type InlineCommand struct {
	Text string
	// Offset is the place of its ! in the body. IsFenced is set if it is a code block that opens with that sign.
	Offset   int
	IsFenced bool
}

var commandPlaceholders = survey.NewPlaceholders(commandPattern)

// InlineCommands returns those of a skill's body.
func InlineCommands(body string) (commands []InlineCommand) {
	if !strings.Contains(body, "!") || !words.ContainsAny(body, "!`", "```!") {
		return nil
	}
	for _, at := range commandPlaceholders.In(body) {
		match := body[at[0]:at[1]]
		if command, isRun := commandIn(body, match, at[0]); isRun {
			commands = append(commands, InlineCommand{
				Text:     strings.TrimSpace(command),
				Offset:   at[0] + strings.IndexByte(match, '!'),
				IsFenced: match[0] == '`',
			})
		}
	}
	return commands
}

// commandIn returns the command in a match of commandPattern. One whose ! is glued to the text before it is not run.
func commandIn(text, match string, start int) (command string, isRun bool) {
	isGlued := match[0] == '!' && start > 0 && !strings.ContainsAny(text[start-1:start], " \t\r\n")
	return strings.Trim(match, "!`"), !isGlued
}
