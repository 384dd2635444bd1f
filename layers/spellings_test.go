package layers_test

import (
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestEitherSpellingMasksABundledToolSkill(t *testing.T) {
	for _, spellings := range [][]string{{"read-source", "read_source"}, {"list-source", "list_source"}} {
		for _, own := range []string{"other", spellings[0], spellings[1]} {
			dir := testkit.Dir(t, map[string]string{"skills/" + own + ".md": skill(own, "Own.")})
			layer, masked := layers.Project, 1
			if own == "other" {
				layer, masked = layers.Bundled, 0
			}
			for _, typed := range spellings {
				for _, until := range []string{"", typed} {
					s := load(t, layers.Options{Dir: dir, Home: t.TempDir(), Until: until})
					found, _, err := s.Find(typed)
					testkit.Must(t, err)
					if entry := s.Entry(found.Name); entry.Layer != layer || len(entry.Masked) != masked {
						t.Errorf("beside %s, %s is the %s copy and masks %d", own, typed, entry.Layer, len(entry.Masked))
					}
				}
			}
		}
	}
}
