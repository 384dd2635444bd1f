package assist

import (
	"fmt"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/check/cost"
	"skillbench/internal/check/unsaved"
	"skillbench/model"
	"skillbench/preview"
)

// costOf words the figures of the command cost, which are estimates.
func costOf(skill *model.Skill) string {
	if !skill.FileKind().Listed {
		document := inspect.CostOfDocument(skill)
		text := "about " + words.Count(document.Always, "token") + " in each conversation that starts with it"
		if skill.FileKind().Started {
			text += ", " + words.Number(document.Later) + " when started"
		}
		return text
	}
	tokens := cost.Measure([]*model.Skill{skill}).Skills[0].Tokens
	const format = "about %s when invoked, %s in the catalog"
	text := fmt.Sprintf(format, words.Count(tokens.Body, "token"), words.Number(tokens.Catalog))
	if tokens.Resources > 0 {
		text += ", " + words.Number(tokens.Resources) + " in its files"
	}
	return text
}

// Summary says in one line what a skill costs, and which agents would drop it if it lay in their folders.
// It is "" for a file that is no skill's own.
func (d *Document) Summary() string {
	if d.Kind != unsaved.SkillFile {
		return ""
	}
	if d.IsDocument() {
		return costOf(d.Skill)
	}
	env := d.session.AgentEnv()
	env.Files = d.view.Files
	var dropping []string
	for _, agent := range agents.Profiles() {
		if agent.InspectSkill(env, d.Skill).IsDropped() {
			dropping = append(dropping, agent.Name)
		}
	}
	if dropping == nil {
		return costOf(d.Skill) + " · no agent drops it"
	}
	return costOf(d.Skill) + " · dropped by " + words.And(dropping)
}

// ExactText returns what a model gets for the document's skill: in skillbench's system form, or with an agent's id
// the message in which that agent sends it.
func (d *Document) ExactText(agentID string) (string, error) {
	if d.Skill == nil {
		return "", fmt.Errorf("%s is a manifest, which is never sent to a model; open a skill's file instead",
			d.short(d.Path))
	}
	if d.IsDocument() {
		return "", fmt.Errorf("%s is no skill; skillbench context shows what an agent sends of it", d.short(d.Path))
	}
	if agentID == "" {
		report, err := inspect.RenderSkill(d.Skill, inspect.RenderRequest{Form: preview.SystemForm})
		return report.Text, err
	}
	agent, err := agents.ProfileOf(agentID)
	if err != nil {
		return "", err
	}
	contents, _ := d.Skill.Contents() // A skill that cannot be read is one that the agent drops.
	taken := d.session.LikeliestSurvey()()
	_, invocation, err := taken.Try(agent, d.Skill.Path, contents.Data, survey.Call{})
	return invocation.Longest(), err
}
