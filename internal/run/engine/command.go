package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/core/toolset"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/internal/run/sandbox"
)

// command pins the bytes of the skill's script, if the command has one.
func (p *preparation) command(m *member, declared *runspec.Command, timeout runspec.Timeout) callFunc {
	base := sandbox.Command{Image: declared.Image}
	if declared.Script != "" {
		var err error
		base, err = scriptCommand(m.skill, declared.Script)
		p.refuse(m.skill, err)
	}
	p.lacks(m.skill, m.box.Ready(base))
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		command, err := fillCommand(base, declared, scope)
		if err := t.unlessDry(err); err != nil {
			return "", err
		}
		command.Stdin = string(payload)
		t.emit(Event{Kind: Sent, Text: describe(command), Body: command.Stdin})
		command.Env = append(command.Env, variablesOf(t.inputs)...)
		ctx, cancel := t.run.limit(ctx, timeout, commandTimeout)
		defer cancel()
		var output strings.Builder
		err = t.run.effects.Command(ctx, m.box, command, func(text string) {
			output.WriteString(text)
			t.stream(text)
		})
		return strings.TrimRight(textfile.Repair(output.String()), "\n"), err
	}
}

// fillCommand adds the declared words to a command. A command that is written as one text is for the shell.
func fillCommand(c sandbox.Command, declared *runspec.Command, scope template.Scope) (_ sandbox.Command, err error) {
	c.Argv = slices.Clone(c.Argv)
	if declared.Shell != nil {
		var script string
		script, c.Env, err = scope.Shell(*declared.Shell)
		if declared.HasArgs {
			script += ` "$@"`
		}
		c.Argv = []string{"sh", "-c", script, "sh"}
	}
	for _, word := range declared.Words {
		text, wordErr := scope.Text(word)
		c.Argv = append(c.Argv, text)
		err = cmp.Or(err, wordErr)
	}
	return c, err
}

// variablesOf returns INPUT_NAME=VALUE for each input that fits in the environment.
func variablesOf(inputs template.Scope) (variables []string) {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		value := template.Plain(inputs[name])
		if len(value) <= longestVariable && !strings.Contains(value, "\x00") {
			variable := strings.ToUpper(strings.ReplaceAll(toolset.WireName(name), "-", "_"))
			variables = append(variables, "INPUT_"+variable+"="+value)
		}
	}
	return variables
}

// A longer input is only on standard input, since the environment has little room.
const longestVariable = 16 << 10

func describe(c sandbox.Command) string {
	words := []string{"$"}
	if c.Image != "" {
		words = []string{"in " + c.Image + ": $"}
	}
	for _, word := range slices.Concat(c.Env, strings.Fields(c.Program), c.Argv) {
		if word == "" || strings.ContainsAny(word, " \t\n\"'$;&|<>") {
			word = strconv.Quote(word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
