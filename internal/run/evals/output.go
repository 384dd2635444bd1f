package evals

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/llm"
	"skillbench/model"
	"skillbench/preview"
)

// outputTurns is how many replies a model has for an output. All but the last may read files.
const outputTurns = 12

// Written is what a model made of a prompt.
type Written struct {
	Text string `json:"text"`
	// Read are the paths that the model read on the way.
	Read []string `json:"read"`
}

type plannedOutput struct {
	evalfile.Eval
	with, without, before []attempt
}

// attempt is one run of a prompt. Verdicts has the step that grades each criterion, or nil for a plain check.
type attempt struct {
	output   *task
	verdicts []*task
}

// equipment is what a version of a skill gives a model. The zero value is no skill.
type equipment struct {
	text      preview.Text
	resources files
	hash      string
	err       error
}

func equipmentOf(skill *model.Skill) equipment {
	text, err := preview.Skill(skill, preview.SystemForm, nil)
	resources, unlisted := resourcesOf(skill)
	return equipment{text: text, resources: resources, hash: resources.hash(), err: cmp.Or(err, unlisted)}
}

func (r *Run) planOutputs(skill *plannedSkill) {
	var now, before equipment
	if r.order.Model != nil && len(skill.Suite.Evals) > 0 {
		now = equipmentOf(skill.Skill)
		if skill.Before != nil {
			before = equipmentOf(skill.Before)
		}
	}
	for _, c := range skill.Suite.Evals {
		planned := plannedOutput{Eval: c}
		if c.Fault == "" && r.order.Model != nil {
			inputs, err := inputsOf(c)
			if err = cmp.Or(err, now.err, before.err, preview.GuardInput(skill.Skill, nil, c.Prompt)); err != nil {
				planned.Fault = err.Error()
			} else {
				hasTool := len(inputs)+len(now.resources)+len(before.resources) > 0
				planned.with = r.planAttempts(c, inputs, now, hasTool)
				planned.without = r.planAttempts(c, inputs, equipment{}, hasTool)
				if skill.Before != nil {
					planned.before = r.planAttempts(c, inputs, before, hasTool)
				}
			}
		}
		skill.outputs = append(skill.outputs, planned)
	}
}

func (r *Run) planAttempts(c evalfile.Eval, inputs files, skill equipment, hasTool bool) []attempt {
	writer := r.order.Model
	request := outputRequest(c, skill, hasTool)
	readable := files{}
	maps.Copy(readable, skill.resources)
	maps.Copy(readable, inputs)
	cost := Estimate{Calls: 1, MostCalls: 1, Tokens: tokensOf(request)}
	if len(request.Tools) > 0 {
		cost.MostCalls = outputTurns
	}
	asked := keyOf("output", writer.Identity(), textOf(request), skill.hash, inputs.hash())
	attempts := make([]attempt, cmp.Or(r.order.Runs, DefaultOutputRuns))
	for i := range attempts {
		output := r.add(&task{
			key:  keyOf(asked, strconv.Itoa(i)),
			cost: func() Estimate { return cost },
			do: func(ctx context.Context) (Record, error) {
				d := writer.open(request, r.spend)
				written, err := write(ctx, d, readable)
				return Record{Output: &written, Usage: d.usage}, err
			},
		}, func(kept Record) bool { return kept.Output != nil })
		output.gradeBy(c.Criteria())
		attempts[i].output = output
		for _, criterion := range c.Criteria() {
			var verdict *task
			if criterion.Kind == evalfile.Judged {
				verdict = r.planVerdict(output, c.Prompt, criterion.Text)
			}
			attempts[i].verdicts = append(attempts[i].verdicts, verdict)
		}
	}
	return attempts
}

// write lets the model read files until it gives its output.
func write(ctx context.Context, d *dialogue, readable files) (Written, error) {
	var written Written
	for range outputTurns {
		reply, err := d.next(ctx)
		written.Text += reply.Text
		switch {
		case err != nil:
			return written, err
		case isLastWord(reply) && strings.TrimSpace(written.Text) == "":
			return written, errEmptyReply
		case isLastWord(reply):
			return written, nil
		}
		d.answer(reply, func(call llm.Call) (string, error) {
			written.Text = "" // What a model says before a call is not its output.
			if call.Name != readTool.Name {
				return "", fmt.Errorf("there is no tool named %q", call.Name)
			}
			path, err := argumentOf(call, "path", "file_path")
			if err != nil {
				return "", err
			}
			text, err := readable.read(path)
			if err == nil && !slices.Contains(written.Read, path) {
				written.Read = append(written.Read, path)
			}
			return text, err
		})
	}
	return written, fmt.Errorf("the model still called tools after %d turns, which is the limit", outputTurns)
}
