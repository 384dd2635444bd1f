package lint_test

import (
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/calls"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestOnlySureRepairsAreMade(t *testing.T) {
	body := func(text string) string { return skill("my-demo", text) }
	key := func(line string) string { return skill("my-demo", "Text.", line) }
	const installed = "~/.claude/skills/my-demo/references/guide.md"
	// An empty after means that nothing may be repaired.
	for _, c := range []struct{ before, after string }{
		{before: body("Use the old:code-check skill."), after: body("Use the code-check skill.")},
		{before: body("Read `references/gudie.md`."), after: body("Read `references/guide.md`.")},
		{before: body("Read `references/guides.md`, then `references/guide.md`.")},
		{before: body("Read `" + installed + "` first."), after: body("Read `references/guide.md` first.")},
		{before: body("Run `cat " + installed + "`.")},
		{before: body("Two\u200b words."), after: body("Two words.")},
		{before: body("Not a mention: @\u200bname.")},
		{before: body("```sh\nawk '{print $1}' f\n```"), after: body("```sh\nawk '{print $(1)}' f\n```")},
		{before: body("```sh\nf() {\n  echo \"$1\"\n}\n```"), after: body("```sh\nf() {\n  echo \"${1}\"\n}\n```")},
		{before: body("```sh\necho \"$1\"\n```\n\n```sql\nSELECT $1\n```")},
		{before: body("```sh\nls"), after: body("```sh\nls\n```")},
		{before: body("```sh\nls\n\nThen stop.")},
		{before: body("```md\n```sh\nls\n```\n```"), after: body("````md\n```sh\nls\n```\n````")},
		{before: key("argument_hint: x"), after: key("argument-hint: x")},
		{before: key("content: fork")},
		{before: key("allowed-tools: Raed, Bash(Raed x)"), after: key("allowed-tools: Read, Bash(Raed x)")},
		{before: key("allowed-tools: Hash")},
		{before: key(`user-invocable: "false"`), after: key("user-invocable: false")},
		{before: strings.Replace(body("Text."), "my-demo", "My_Demo", 1), after: body("Text.")},
		{before: skill("other", "Text.")},
	} {
		onWindows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
		for _, saved := range []func(string) string{strings.Clone, onWindows} {
			got, isOffered := repaired(t, saved(c.before))
			if got != saved(c.after) || isOffered != (c.after != "") {
				t.Errorf("%q became %q (offered: %v), want %q", saved(c.before), got, isOffered, saved(c.after))
			} else if again, _ := repaired(t, got); got != "" && again != "" {
				t.Errorf("%q was repaired again, to %q", got, again)
			}
		}
	}
}

// repaired returns what Fix makes of a skill's text, or "", and whether a finding says that it can be repaired.
func repaired(t *testing.T, text string) (after string, isOffered bool) {
	if text == "" {
		return "", false
	}
	dir := testkit.Dir(t, map[string]string{
		"my-demo/SKILL.md":            text,
		"my-demo/references/guide.md": "A guide.\n",
		"code-check/SKILL.md":         skill("code-check", "Check."),
	})
	s, err := layers.Load(layers.Options{Path: dir, NoBundled: true})
	testkit.Must(t, err)
	for _, entry := range s.Entries() {
		if repair, ok := lint.Fix(entry.Skill, nil, calls.NewResolver(s)); ok {
			after = string(repair.After)
		}
	}
	return after, slices.ContainsFunc(lint.Check(nil, s), lint.CanFix)
}
