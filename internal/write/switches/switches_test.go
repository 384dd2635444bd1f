package switches

import (
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestOnlyTheSettingChanges(t *testing.T) {
	key := survey.Setting{Syntax: survey.JSONKey, Keys: []string{"o", "a"}, Value: `"off"`}
	item := survey.Setting{Syntax: survey.JSONItem, Keys: []string{"l", "a"}, Value: survey.Listed}
	entry := survey.Setting{Syntax: survey.CodexEntry, Keys: []string{"name", "a"}, Value: "false"}
	for _, c := range []struct {
		setting       survey.Setting
		before, after string
		// isOneWay is set if taking the setting away again does not give the first text.
		isOneWay bool
	}{
		{setting: key, after: "{\n  \"o\": {\n    \"a\": \"off\"\n  }\n}\n", isOneWay: true},
		{setting: key, before: `{"o": {"b": 1}}`, after: `{"o": {"b": 1, "a": "off"}}`},
		{setting: key, before: `{"o": {}}`, after: `{"o": {"a": "off"}}`},
		{
			setting: key,
			before:  "\ufeff{\r\n\t\"o\": {\r\n\t\t\"b\": 1 // why\r\n\t}\r\n}",
			after:   "\ufeff{\r\n\t\"o\": {\r\n\t\t\"b\": 1, // why\r\n\t\t\"a\": \"off\"\r\n\t}\r\n}",
		},
		{
			setting: key,
			before:  "{\n    \"o\": { // none\n    },\n} // end",
			after:   "{\n    \"o\": { // none\n        \"a\": \"off\"\n    },\n} // end",
		},
		{setting: item, before: "{\"l\": [\n  \"b\",\n]}", after: "{\"l\": [\n  \"b\",\n  \"a\",\n]}"},
		{setting: item, before: `{"l": ["b" /* , */]}`, after: `{"l": ["b", "a" /* , */]}`},
		{
			setting: entry,
			before:  "# mine\r\nmodel = 'm'\r\n",
			after:   "# mine\r\nmodel = 'm'\r\n\r\n[[skills.config]]\r\nname = \"a\"\r\nenabled = false\r\n",
		},
		{
			setting: entry,
			before:  "x = 'enabled = true'\nskills.config = [{name = 'a', enabled = true}] # c\n",
			after:   "x = 'enabled = true'\nskills.config = [{name = 'a', enabled = false}] # c\n",
		},
		{
			setting:  entry,
			before:   "[skills]\nconfig = []\n",
			after:    "[skills]\nconfig = [{ name = \"a\", enabled = false }]\n",
			isOneWay: true,
		},
		{
			setting: survey.Facts{}.Policy("", survey.ManualOnly),
			before:  "# c\r\npolicy:\r\n    allow_implicit_invocation: true # d\r\n",
			after:   "# c\r\npolicy:\r\n    allow_implicit_invocation: false # d\r\n",
		},
	} {
		after, err := Set([]byte(c.before), c.setting)
		if err != nil || string(after) != c.after {
			t.Errorf("%q gives %q (%v), want %q", c.before, after, err, c.after)
		}
		c.setting.Value = ""
		if back, err := Set([]byte(c.after), c.setting); !c.isOneWay && string(back) != c.before {
			t.Errorf("%q goes back to %q (%v), want %q", c.after, back, err, c.before)
		}
	}
}

func TestAnItemLeavesAnyPlaceInItsList(t *testing.T) {
	for before, want := range map[string]string{
		`["A", "b"]`:                       `["b"]`,
		`["b", "a", "c", "a"]`:             `["b", "c"]`,
		"[\n  \"a\",\n  \"b\"\n]":          "[\n  \"b\"\n]",
		"[\n  \"a\"\n]":                    "[]",
		"[\n  \"b\",\n  \"a\" // kept\n]":  "[\n  \"b\"\n   // kept\n]",
		"[\n  // kept\n  \"a\",\n  \"b\"]": "[\n  // kept\n  \"b\"]",
	} {
		s := survey.Setting{Syntax: survey.JSONItem, Keys: []string{"l", "a"}, FoldsCase: true}
		if got, err := Set([]byte(`{"l": `+before+"}"), s); string(got) != `{"l": `+want+"}" {
			t.Errorf("%q gives %q (%v), want %q", before, got, err, want)
		}
	}
}

// machine has a skill at home and one in the project, for every agent.
type machine struct {
	t    *testing.T
	root string
	env  survey.Env
}

func machineWith(t *testing.T, files map[string]string) machine {
	root := testkit.Dir(t, files)
	for _, folder := range []string{".claude", ".agents"} {
		testkit.Write(t, root, map[string]string{
			"repo/.git/HEAD": "",
			"repo/" + folder + "/skills/near/SKILL.md": testkit.Skill("near", ""),
			"home/" + folder + "/skills/far/SKILL.md":  testkit.Skill("far", ""),
		})
	}
	variables := map[string]string{"XDG_STATE_HOME": root + "/state", "LOCALAPPDATA": root + "/state"}
	env := survey.Env{Place: paths.Place{Dir: root + "/repo", Home: root + "/home"}}
	env.Getenv = func(name string) string { return variables[name] }
	return machine{t: t, root: root, env: env}
}

func (m machine) plan(agent string, turn survey.Turn, names ...string) (*Plan, error) {
	profile, err := agents.ProfileOf(agent)
	testkit.Must(m.t, err)
	isOurs := func(file string) bool { return strings.Contains(file, "near") }
	return PlanTurn(profile.Load(m.env), Request{Turn: turn, Names: names, IsOurs: isOurs})
}

func (m machine) apply(plan *Plan, err error) *Plan {
	m.t.Helper()
	testkit.Must(m.t, err)
	testkit.Must(m.t, plan.Apply())
	return plan
}

func TestEveryAgentTurnsOffAndOnAndUndoesBoth(t *testing.T) {
	for _, id := range agents.IDs() {
		m := machineWith(t, nil)
		off := m.apply(m.plan(id, survey.Turn{To: survey.Off}, "near", "far"))
		on := m.apply(m.plan(id, survey.Turn{To: survey.On}, "near", "far"))
		if off.Catalog.After >= off.Catalog.Before || on.Catalog.Before != off.Catalog.After ||
			on.Catalog.After != off.Catalog.Before || on.Notes != nil {
			t.Errorf("%s; then %s %q", off.Message, on.Message, on.Notes)
		}
		for past := range changeset.History(m.env.Getenv) {
			testkit.Must(t, past.TakeBack())
		}
		for _, file := range off.Files {
			if paths.Exists(file) {
				t.Errorf("%s is left after the undo", file)
			}
		}
	}
}

func TestOnBeatsAPatternOrAWeakerFile(t *testing.T) {
	m := machineWith(t, map[string]string{
		"home/.claude/settings.json": `{"skillOverrides": {"near": "off"}}`,
		"repo/opencode.json":         `{"permission": {"skill": "deny"}}`,
		"repo/.pi/settings.json":     `{"skills": ["!n*"]}`,
	})
	for _, id := range []string{"claude-code", "opencode", "pi"} {
		plan := m.apply(m.plan(id, survey.Turn{To: survey.On}, "near"))
		if r := plan.Skills[0]; r.Was == survey.On || r.Now != survey.On || plan.Notes != nil {
			t.Errorf("%s: %+v %q", id, r, plan.Notes)
		}
	}
}

func TestOnBringsBackADescription(t *testing.T) {
	m := machineWith(t, map[string]string{"home/.claude/settings.json": `{"skillOverrides": {"far": "name-only"}}`})
	if plan := m.apply(m.plan("claude-code", survey.Turn{To: survey.On}, "far")); plan.Catalog.After <= plan.Catalog.Before {
		t.Error(plan.Message)
	}
}

func TestAStrongerFileIsNamedOrFollows(t *testing.T) {
	m := machineWith(t, map[string]string{"repo/.claude/settings.local.json": `{"skillOverrides": {"far": "on"}}`})
	plan := m.apply(m.plan("claude-code", survey.Turn{To: survey.Off, Scope: survey.Home}, "far"))
	if !strings.Contains(plan.Skills[0].Overruled, "settings.local.json") || strings.Contains(plan.Message, "is off") {
		t.Errorf("%s: %+v", plan.Message, plan.Skills)
	}
	if plan = m.apply(m.plan("claude-code", survey.Turn{To: survey.Off}, "far")); plan.Skills[0].Now != survey.Off {
		t.Errorf("%+v", plan.Skills)
	}
}

func TestUnreadableSettingsAreRefused(t *testing.T) {
	for _, text := range []string{`{"a": `, `[]`, `{"skillOverrides": ["far"]}`, `{"model": 1}`} {
		m := machineWith(t, map[string]string{"home/.claude/settings.json": text})
		if _, err := m.plan("claude-code", survey.Turn{To: survey.Off}, "far"); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestAnotherPersonsFolderIsLeftAlone(t *testing.T) {
	m := machineWith(t, nil)
	plan := m.apply(m.plan("codex", survey.Turn{To: survey.ManualOnly}, "near", "far"))
	if len(plan.Files) != 1 || plan.Skills[0].Now != survey.ManualOnly || plan.Refusals[0].Nearest.To != survey.Off {
		t.Errorf("%+v", plan)
	}
}

func TestATurnFollowsALink(t *testing.T) {
	testkit.NeedLinks(t)
	m := machineWith(t, map[string]string{"dots/claude.json": "{}", "home/.claude/settings.json": "-> ../../dots/claude.json"})
	m.apply(m.plan("claude-code", survey.Turn{To: survey.Off, Scope: survey.Home}, "near", "far"))
	if text := testkit.Read(t, m.root, "dots/claude.json"); !strings.Contains(text, `"far": "off"`) {
		t.Errorf("the linked file holds %s", text)
	}
}
