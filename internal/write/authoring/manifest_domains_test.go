package authoring

import (
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func TestDeclaringAllAtOnceIsDeclaringOneByOne(t *testing.T) {
	var declarations []Declaration
	for _, skill := range []*model.Skill{{Name: "a"}, {Name: "b", Source: model.Source{Plugin: "p"}}, {Name: "007"}, {Name: "c: d"}} {
		declarations = append(declarations, Declaration{Entry: &layers.Entry{Copy: layers.Copy{Skill: skill}}, Domain: model.Voice})
	}
	for _, manifest := range []string{
		"skills: true",
		"\ufeffskills: true\r\n# the end\r\n",
		"extensions:\n    skillbench:\n        domains:\n            z: craft # ours\n        lint: {}\nskills: true\n",
		"extensions: {skillbench: {domains: {z: craft}}}\n",
		"extensions:\n  skillbench:\n    domains:\n      \"007\": {domain: vioce, scope: files}\n",
	} {
		want := []byte(manifest)
		for _, d := range declarations {
			var err error
			want, err = declareInManifest(want, d.Entry.Skill, d.Domain)
			testkit.Must(t, err)
		}
		got, err := declareAllInManifest([]byte(manifest), declarations)
		testkit.Must(t, err)
		if string(got) != string(want) {
			t.Errorf("from %q:\n got %q\nwant %q", manifest, got, want)
		}
	}
}
