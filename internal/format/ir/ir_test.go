package ir

import (
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/model"
)

func example(t testing.TB, replace ...string) Document {
	doc, err := Parse([]byte(strings.NewReplacer(replace...).Replace(testkit.Read(t, "../../../examples/skillbench.skills/track-order/skill.json"))))
	testkit.Must(t, err)
	return doc
}

func TestTheHashIsOverCanonicalJSON(t *testing.T) {
	doc, err := Parse([]byte(`{"z": 1.0e2, "provenance": {"ir_hash": "x"}, "a": "\u00e9<\n"}`))
	testkit.Must(t, err)
	if got, _ := doc.Hash(); got != "sha256:"+textfile.Hash([]byte(`{"a":"é<\n","provenance":{},"z":100}`)) {
		t.Errorf("got %s", got)
	}
}

func TestEachFailureHasItsPointer(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""}, {"support.track-order", "support.Track_Order", "/skill_id"}, {`"1.0.0"`, `"1.0"`, "/skill_version"}, {"v0.4.0", "v0.3.0", "/ir_version"},
		{"Track an order", strings.Repeat("x", 61), "/title"}, {"a delivery.", "a delivery. One. Two.", "/description"},
		{`"function": "support"`, `"function": "sales"`, "/function"}, {`"owner": "example"`, `"owner": "customer:"`, "/owner"}, {`"archetypes"`, `"roles"`, "/archetypes"},
		{`"type": "enum"`, `"type": "colour"`, "/parameters/1/type"}, {`"default": "warm"`, `"default": "icy"`, "/parameters/1"},
		{"{order_id}", "{id}", "/tools/0/implementation/url"}, {"returns.md", "gone.md", "/knowledge_sources/0/path"}, {"returns.md", "../x.md", "/knowledge_sources/0/path"},
		{`"max_tokens": 400`, `"max_tokens": "400"`, "/output_contract/max_tokens"}, {`"published",`, `"deprecated",`, "/lifecycle/deprecation_date"},
	} {
		var got []string
		for _, check := range Validate(example(t, c[0], c[1]), nil, func(path string) bool { return path == "returns.md" }) {
			for _, failure := range check.Failures {
				got = append(got, failure.Pointer)
			}
		}
		if want := strings.TrimPrefix(c[2]+" /provenance/ir_hash", " /provenance/ir_hash"); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", c[1], got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		old, new string
		want     Level
	}{
		{`"author": "example"`, `"author": "other"`, None}, {"the carrier", "anyone", Patch}, {"How to sound", "The tone", Patch},
		{`"brisk"`, `"brisk", "dry"`, Minor}, {`"Next step"`, `"Next step", "More"`, Minor}, {`"parameters": [`, `"parameters": [{"name": "x", "type": "date"},`, Minor},
		{`"brisk"`, `"dry"`, Major}, {`"Next step"`, `"Then"`, Major}, {`"name": "tone"`, `"name": "mood"`, Major}, {"get_order", "find", Major},
		{`"parameters": [`, `"parameters": [{"name": "x", "type": "date", "required": true},`, Major}, {`"require_mfa_in_session": false`, `"require_mfa_in_session": true`, Major},
	} {
		got, err := Compare(example(t), example(t, c.old, c.new, "1.0.0", "1.0.1"))
		if err != nil || got.Level != c.want || got.Understated != (c.want == Minor || c.want == Major) {
			t.Errorf("%s: got %+v, %v", c.new, got, err)
		}
	}
}

func TestProvenanceComesFromGitWithoutItsToken(t *testing.T) {
	commit := strings.Repeat("ab", 20)
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "ref: refs/heads/main\n", ".git/packed-refs": "# pack\n" + commit + " refs/heads/main\n",
		".git/config": "[remote \"origin\"]\n\turl = https://me:token@example.com/r.git\n"})
	if repo, got := gitOrigin(dir); repo != "https://example.com/r.git" || got != commit {
		t.Errorf("got %q at %q", repo, got)
	}
}

func FuzzImportThenBuild(f *testing.F) {
	f.Add(string(example(f, "the carrier.", `the carrier.\r\n`, `"owner"`, `"x": [[1, {"": null}], "007", 1e3], "owner"`).Bytes()))
	f.Fuzz(func(t *testing.T, text string) {
		want, _, err := Build(model.Parse(model.Source{Path: "/none/x/skill.json"}, []byte(text)), nil)
		if err != nil {
			return
		}
		checks := Validate(want, nil, func(string) bool { return true })
		files, _, err := want.AsFolder(func(string) ([]byte, error) { return nil, nil })
		if err != nil || !checks[3].Passed || !checks[7].Passed || strings.Contains(text, "content") {
			return
		}
		got, _, err := Build(model.Parse(model.Source{Path: "/none/x/SKILL.md"}, files["SKILL.md"]), nil)
		if err != nil || got.Text("provenance", "ir_hash") != want.Text("provenance", "ir_hash") {
			t.Fatalf("%s came back as %s, %v", want.Bytes(), got.Bytes(), err)
		}
	})
}
