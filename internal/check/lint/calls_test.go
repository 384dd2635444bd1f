package lint

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func callingPair(t *testing.T) string {
	t.Helper()
	const keys = "\ndescription: Ships a release. Use when it is ready.\n---\n"
	return testkit.Dir(t, map[string]string{
		".git/HEAD":                  "ref: refs/heads/main\n",
		"skills/ship/SKILL.md":       "---\nname: ship" + keys + "See [more](more.md).\n",
		"skills/ship/more.md":        "Then use the `tag-it` skill.\n",
		"skills/tag-it/SKILL.md":     "---\nname: tag-it\ndescription: Tags a build. Use when it is green.\n---\nTag.\n",
		"skills/tag-it/CHANGELOG.md": "Split from the `old-tagger` skill.\n",
	})
}

func TestACallToANeighbourStandsWhenOneSkillIsLinted(t *testing.T) {
	dir := callingPair(t)
	s, err := layers.Load(layers.Options{Path: "skills/ship", Dir: dir, Home: t.TempDir()})
	testkit.Must(t, err)
	if found := Check(nil, s); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}

func TestLiveNoticesThatACalledSkillIsGone(t *testing.T) {
	dir := callingPair(t)
	s, err := layers.Load(layers.Options{Dir: dir, Home: t.TempDir()})
	testkit.Must(t, err)
	var live Live
	if found := live.Check(s, nil); len(found) > 0 {
		t.Fatalf("got %v", found)
	}
	gone := filepath.Join(dir, "skills", "tag-it")
	testkit.Must(t, os.RemoveAll(gone))
	s = s.Reload(gone)
	found := live.Check(s, []string{gone})
	if len(found) != 1 || found[0].Rule != "call-missing" || filepath.Base(found[0].Path) != "more.md" {
		t.Errorf("got %v", found)
	}
	if whole := Check(nil, s); !slices.Equal(found, whole) {
		t.Errorf("got %v, but a whole check gives %v", found, whole)
	}
}
