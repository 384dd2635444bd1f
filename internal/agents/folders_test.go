package agents

import (
	"path/filepath"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestTheLayersReadTheFolderInWhichEachAgentInstallsSkills(t *testing.T) {
	for _, profile := range Profiles() {
		dir := testkit.Dir(t, map[string]string{"project/.git/HEAD": "", "project/skills/a/SKILL.md": testkit.Skill("a", "")})
		place := paths.Place{Dir: filepath.Join(dir, "project"), Home: filepath.Join(dir, "home")}
		load := func() *layers.Snapshot {
			snapshot, err := layers.Load(layers.Options{Dir: place.Dir, Home: place.Home})
			testkit.Must(t, err)
			return snapshot
		}
		installation, err := survey.NewInstallation(nil, load())
		testkit.Must(t, err)
		view := profile.Load(survey.Env{Place: place, Getenv: func(string) string { return "" }, Installation: installation})
		installed, _ := paths.Within(dir, view.Find("a").InstalledAt)
		testkit.Write(t, dir, map[string]string{installed: testkit.Skill("a", "")})
		if len(load().Entry("a").Masked) != 1 {
			t.Errorf("%s installs a skill as %s, where the layers do not look", profile.Name, installed)
		}
	}
}
