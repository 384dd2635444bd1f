package agents

import (
	"slices"
	"testing"

	"skillbench/internal/agents/pi"
	"skillbench/internal/dev/testkit"
)

func TestIgnoreFilesFollowGit(t *testing.T) {
	files := map[string]string{
		".git/HEAD":             "",
		".pi/skills/.gitignore": "# kept\r\n\r\ndraft-?/\r\n!draft-b/\r\n/top\r\n**/old/SKILL.md\r\n",
	}
	folders := map[string]string{
		"kept":    "kept",
		"draft-a": "draft-a",
		"draft-b": "draft-b",
		"top":     "top",
		"deep":    "group/top",
		"old":     "group/old",
	}
	for name, folder := range folders {
		files[".pi/skills/"+folder+"/SKILL.md"] = testkit.Skill(name, "Body.")
	}
	var got []string
	for _, c := range pi.Profile.Load(envIn(testkit.Dir(t, files))).Skills {
		got = append(got, c.Name)
	}
	if want := []string{"draft-b", "deep", "kept"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
