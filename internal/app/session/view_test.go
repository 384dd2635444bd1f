package session

import (
	"slices"
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/dev/testkit"
)

func TestAViewFollowsTheSourcesOfItsRequest(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"repo/.git/HEAD":                   "",
		"repo/.claude/skills/own/SKILL.md": testkit.Skill("own", "Body."),
		"home/.claude/CLAUDE.md":           "Read @~/notes/style.md\n",
	})
	session := watching(t, dir)
	claude, err := agents.ProfileOf("claude-code")
	testkit.Must(t, err)
	claudeSends := func(want string, files map[string]string) {
		t.Helper()
		testkit.Write(t, dir, files)
		testkit.Eventually(t, func() string {
			hasIt := func(part survey.RequestPart) bool { return strings.Contains(part.Text.String(), want) }
			if !slices.ContainsFunc(session.View(claude).Request.Parts, hasIt) {
				return "Claude Code does not send " + want
			}
			return ""
		})
	}
	claudeSends("Read @", nil)
	claudeSends("Use tabs.", map[string]string{"home/notes/style.md": "Use tabs.\n"})
	claudeSends("Use four spaces.", map[string]string{"home/notes/style.md": "Use four spaces.\n"})
}
