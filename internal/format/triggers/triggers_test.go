package triggers

import (
	"testing"
	"time"

	"skillbench/model"
)

func FuzzTriggers(f *testing.F) {
	for _, trigger := range []string{
		"{type: cron, cron: '0 9 * * 5-7', timezone: Europe/Rome}",
		"{type: schedule, cron: '@every 90s'}",
		"{type: cron, cron: 'TZ=UTC'}",
		"{type: file, glob: ['notes/**/*.md', '../out']}",
		"{type: event, event: 'pr.*', filter: {kind: [a, b], user.name: c}}",
		"{type: event, event: pr.opened, filter: \"kind == 'a'\"}",
		"{type: mention, pattern: '@(ping'}",
		"{type: webhook, path: ../x, secret: k, event: pr}",
		"{type: api}, {type: other}, a phrase",
	} {
		f.Add(trigger, "pr.opened", `{"kind":"a","user":{"name":"c"}}`)
	}
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, trigger, text, data string) {
		file := "---\nname: a\ndescription: A.\ntriggers: [" + trigger + "]\n---\n"
		all := Of(model.Parse(model.Source{Path: "a/SKILL.md"}, []byte(file)))
		for _, one := range all {
			if _, cause := one.Fault(); one.Problem != "" && cause == "" {
				t.Errorf("%s has a problem without a cause", one.Describe(now))
			}
			last := now
			for _, next := range one.Next(now, 3) {
				if !next.After(last) {
					t.Errorf("%s fires at %v after %v", one.Describe(now), next, last)
				}
				last = next
			}
		}
		question := Question{Event: text, Data: data, Message: text, Path: text, Time: "2027-01-04T09:00"}
		verdicts, _ := question.Ask(all) // Data that is no JSON object gives no verdicts.
		for _, verdict := range verdicts {
			if verdict.Reason == "" || verdict.Fires && verdict.Problem != "" {
				t.Errorf("%s has the verdict %t, for the reason %q", verdict.Describe(now), verdict.Fires, verdict.Reason)
			}
		}
	})
}
