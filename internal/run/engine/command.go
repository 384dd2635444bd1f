package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/template"
	"skillbench/internal/format/toolset"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
)

// command prepares fields' command: a list is the program and its arguments, and a text is for the shell.
func (p *preparation) command(m *member, fields *model.Value, base sandbox.Command) effect {
	written, extra := frontmatter.Option(fields, "command", "cmd", "run"), frontmatter.Option(fields, "args")
	if len(written.Strings()) == 0 && base.Image == "" && base.Argv == nil {
		p.refuse(m.skill, errors.New("a command is missing; add the key command"))
	}
	p.checkTimeout(m.skill, fields)
	p.refuse(m.skill, cmp.Or(checkTemplates(written), checkTemplates(extra)))
	p.lacks(m.skill, m.box.Ready(base))
	return func(ctx context.Context, t *turn, scope template.Scope, payload json.RawMessage) (string, error) {
		c, words := base, slices.Concat(written.List(), extra.List())
		c.Argv, c.Stdin = slices.Clone(c.Argv), string(payload)
		var err error
		if written.IsScalar() {
			var script string
			script, c.Env, err = scope.Shell(written.String())
			if extra != nil {
				script += ` "$@"`
			}
			c.Argv, words = []string{"sh", "-c", script, "sh"}, extra.List()
		}
		for _, word := range words {
			text, failure := scope.Text(word.Text)
			c.Argv, err = append(c.Argv, text), cmp.Or(err, failure)
		}
		if err := t.unlessDryRun(err); err != nil {
			return "", err
		}
		t.emit(Event{Kind: Sent, Stage: t.number, Text: describe(c), Body: c.Stdin})
		if t.order.DryRun {
			return "", nil
		}
		for _, name := range slices.Sorted(maps.Keys(t.inputs)) {
			if value := template.Plain(t.inputs[name]); len(value) <= longestVariable && !strings.Contains(value, "\x00") {
				c.Env = append(c.Env, "INPUT_"+strings.ToUpper(strings.ReplaceAll(toolset.WireName(name), "-", "_"))+"="+value)
			}
		}
		ctx, cancel := t.limit(ctx, frontmatter.Option(fields, "timeout"), commandTimeout)
		defer cancel()
		var output strings.Builder
		err = m.box.Run(ctx, c, func(text string) { output.WriteString(text); t.stream(text) })
		return strings.TrimRight(textfile.Repair(output.String()), "\n"), err
	}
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
