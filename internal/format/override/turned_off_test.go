package override_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/override"
	"skillbench/layers"
)

func TestAPluginThatIsTurnedOffStaysTheOriginal(t *testing.T) {
	base := override.Base{
		Original: override.Original{Name: "rev", Plugin: "kit", Layer: layers.Pack},
		Files:    override.Files{override.OwnFile: {Data: []byte(testkit.Skill("rev", "Old."))}},
	}
	project := testkit.Dir(t, map[string]string{
		".git/HEAD":                                 "ref: refs/heads/main\n",
		".claude/skills/rev/SKILL.md":               testkit.Skill("rev", "Mine."),
		".claude/skills/.skillbench-bases/rev.json": string(base.Bytes()),
	})
	home := testkit.Dir(t, map[string]string{
		".claude/settings.json":                         `{"enabledPlugins": {"kit@shop": false}}`,
		".claude/plugins/cache/kit/skills/rev/SKILL.md": testkit.Skill("rev", "New."),
	})
	plugins := filepath.Join(home, ".claude", "plugins")
	records := fmt.Sprintf(`{"plugins": {"kit@shop": [{"installPath": %q}]}}`, filepath.Join(plugins, "cache", "kit"))
	testkit.Must(t, os.WriteFile(filepath.Join(plugins, "installed_plugins.json"), []byte(records), 0o644))
	s, err := layers.Load(layers.Options{Dir: project, Home: home})
	testkit.Must(t, err)
	if len(s.Plugins()) > 0 {
		t.Fatal("the plugin is among the layers, although it is turned off")
	}
	sides, err := override.Read(s, s.Entry("rev").Skill)
	testkit.Must(t, err)
	if changed := sides.Changed(); !slices.Equal(changed, []string{override.OwnFile}) {
		t.Errorf("the original has changed %v, want its own file", changed)
	}
}
