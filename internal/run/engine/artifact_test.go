package engine_test

import (
	"path/filepath"
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
)

func (r *rig) exportingTo(path string) *rig {
	return r.skill("a", "", "security: {sandbox: standard}", "actions: [{type: export, path: "+path+", content: made}]")
}

func TestAnArtifactIsWrittenWithItsCapsuleOrNotAtAll(t *testing.T) {
	r := newRig(t).file("out.md", "old").file("out.md.capsule.json/in-the-way", "").exportingTo("out.md")
	r.ends(engine.Failed, engine.Order{Text: "/a", Trust: "standard", Input: "x"}, "cannot write")
	if text := testkit.Read(t, r.dir, "out.md"); text != "old" {
		t.Errorf("the artifact holds %q, and has no capsule", text)
	}
}

func TestAnArtifactNeverReplacesItsSkill(t *testing.T) {
	const own = "skillbench.skills/a/SKILL.md"
	r := newRig(t).exportingTo(own)
	before := testkit.Read(t, r.dir, own)
	r.ends(engine.Failed, engine.Order{Text: "/a", Trust: "standard", Input: "x"}, "the skill itself")
	if testkit.Read(t, r.dir, own) != before || paths.Exists(filepath.Join(r.dir, own+".capsule.json")) {
		t.Error("the export was written")
	}
}

func TestAHalfLineInTheOutboxHidesNoLaterEntry(t *testing.T) {
	r := newRig(t).file("home/.local/state/skillbench/outbox/outbox.jsonl", `{"version":1,"text":"cut sh`)
	r.skill("a", "", "actions: [{type: notify, template: whole}]").run(engine.Order{Text: "/a", Input: "x"})
	entries := engine.Outbox(func(name string) string { return r.env[name] })
	if len(entries) != 1 || entries[0].Text != "whole" {
		t.Errorf("the outbox holds %v", entries)
	}
}
