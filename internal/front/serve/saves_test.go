package serve

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/dispatch"
)

func TestEveryTriggerOutlastsASaveByRename(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const all = "triggers: [{type: api}, {type: webhook}, {type: mention, pattern: '@a'}, {type: event, event: e}, " +
			"{type: cron, cron: '0 0 1 1 *'}, {type: file, glob: 'in/*'}]"
		r := rigOf(t, skill("a", all, says("ran")), map[string]string{"skillbench.yaml": "skills: [skills]\n"})
		r.startInMemory()
		listed := r.ask("GET /skills", "")
		for _, file := range []string{"skills/a/SKILL.md", "skillbench.yaml"} {
			testkit.SaveByRename(t, filepath.Join(r.dir, file), func() {
				for route, body := range map[string]string{
					"POST /webhooks/a": "{}", "POST /skills/a/runs": "", "POST /messages": `{"text":"@a"}`, "POST /events": `{"name":"e"}`,
				} {
					r.shows("GET /runs/"+r.want(202, route, body), `"output":"ran"`)
				}
				// Schedules and files fire from the triggers that this lists.
				if got := r.ask("GET /skills", ""); got != listed {
					t.Errorf("while %s was saved, the skills were %s, and not %s", file, got, listed)
				}
			})
		}
		testkit.Must(t, os.Remove(filepath.Join(r.dir, "skills/a/SKILL.md")))
		r.shows("POST /webhooks/a", "404")
	})
}

func TestLintSettingsDoNotChooseTheVersionThatServes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const api = "triggers: [{type: api}]"
		manifest := "skills: [skills]\nextensions: {skillbench: {lint: {rules: {description-missing: off, name-style: error}}}}\n"
		r := rigOf(t, map[string]string{"skillbench.yaml": manifest}, skill("a", api, says("good")), skill("Odd_Name", api, says("old")))
		r.startInMemory()
		testkit.Write(t, r.dir, map[string]string{"skills/a/SKILL.md": "---\nname: a\n" + api + "\n" + says("bad") + "\n---\n"})
		r.shows("GET /skills", `"problem":"line`)
		r.shows("GET /runs/"+r.want(202, "POST /skills/a/runs", ""), `"output":"good"`)
		if listed := r.ask("GET /skills", ""); strings.Count(listed, `"problem"`) != 1 {
			t.Errorf("a warning that was raised to an error counts as a problem: %s", listed)
		}
		r.shows("GET /runs/"+r.want(202, "POST /skills/Odd_Name/runs", ""), `"output":"old"`)
	})
}

func TestARunIsFoundAfterARestart(t *testing.T) {
	r := newRig(t, dispatch.Options{}, skill("a", "triggers: [{type: api}]", says("ran")))
	clerk := []string{"Authorization", "Bearer clerks-token"}
	own, clerks := r.want(202, "POST /skills/a/runs", ""), r.want(202, "POST /skills/a/runs", "", clerk...)
	r.shows("GET /runs/"+own, `"status":"succeeded"`) // Stopping cancels a run that has not ended.
	r.stop()
	older := func(id, trigger string) string {
		return `{"version":1,"type":"accepted","run":"` + id + `","trigger":"` + trigger + `","skills":["a"]}` + "\n"
	}
	testkit.Write(t, filepath.Join(r.dir, "home/.local/state/skillbench/runs"),
		map[string]string{"killed.jsonl": older("killed", "api"), "manual.jsonl": older("manual", "manual")})
	r.start(dispatch.Options{})
	r.shows("GET /runs/"+own, `"expression":"/a","dry_run":false,"status":"succeeded"`)
	r.shows("DELETE /runs/"+own, `"from_record":true`)
	r.shows("GET /runs/killed", `"status":"failed"`)
	r.want(200, "GET /runs/"+clerks, "", clerk...)
	r.want(404, "GET /runs/"+own, "", clerk...)
	r.want(404, "GET /runs/killed", "", clerk...)
	for _, id := range []string{clerks, "manual", "unknown", "..%2Fruns%2F" + own} {
		r.want(404, "GET /runs/"+id, "")
	}
}
