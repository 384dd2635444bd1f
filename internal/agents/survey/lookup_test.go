package survey

import "testing"

func TestANameBeatsAnAliasAndOnlyAPersonMayGiveAFolder(t *testing.T) {
	aliased := &Copy{Name: "first", Alias: "second", Path: "/a/shared/SKILL.md"}
	named := &Copy{Name: "second", Path: "/b/shared/SKILL.md"}
	shipped := &Copy{Name: "kit:x", Alias: "kit:short", Plugin: &Plugin{Name: "kit"}, Path: "/c/folder/SKILL.md"}
	v := &View{}
	v.SetLoaded([]*Copy{aliased, named, shipped})
	for word, want := range map[string]struct{ called, meant *Copy }{
		"second": {called: named, meant: named},
		"short":  {called: shipped, meant: shipped},
		"folder": {meant: shipped},
		"shared": {},
		"":       {},
	} {
		if v.Called(word) != want.called || v.Meant(word) != want.meant {
			t.Errorf("%q calls %v, and means %v", word, v.Called(word), v.Meant(word))
		}
	}
}
