package sip_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

func readerOf(s *layers.Snapshot) *sip.Reader {
	var skills []*model.Skill
	for _, entry := range s.Entries() {
		skills = append(skills, entry.Skill)
	}
	return sip.NewReader(s, skills)
}

func checkSentences(t *testing.T, path string, cases map[string]string) {
	t.Helper()
	snapshot, err := layers.Load(layers.Options{Path: path})
	testkit.Must(t, err)
	reader := readerOf(snapshot)
	for text, want := range cases {
		plan, err := reader.Compose(text)
		var got string
		if failure, ok := errors.AsType[*sip.Error](err); ok {
			got = failure.Rule
		} else {
			got = plan.Expression.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// sentences hold for the bundled skills and for the real collection. The expected readings are model-labelled,
// except those of the first six, which the protocol states.
var sentences = map[string]string{
	"Write a postmortem, then compress it": "/postmortem | /compress",
	"Write a blog post in caveman mode":    "/blogger + /caveman!",
	"Write a blog post about the UI fix, in caveman mode, and make sure the code examples follow painter standards": "/blogger + /caveman! + /painter?",
	"Run a postmortem on the outage, then blog about it":                                                            "/postmortem | /blogger",
	"Write this in caveman mode":                   "/caveman!",
	"Write a postmortem. Now compress it":          "/postmortem | /compress",
	"blog about the memory leak":                   "/blogger",
	"Please write a short blog on CPU and memory":  "/blogger",
	"blog about how to compress images":            "/blogger",
	"blog about the postmortem culture":            "/blogger",
	"blog about \"compress this\" in compress.md":  "/blogger",
	"Blog about it and compress it":                "/blogger + /compress",
	"blog about it using caveman lite":             "/blogger + /caveman lite",
	"blog about it with caveman and painter":       "/blogger + /caveman + /painter",
	"blog about it, and consult painter":           "/blogger + /painter?",
	"blog about it following painter's guidelines": "/blogger + /painter?",
	"Summarise with /postmortem, then /blog":       "/postmortem | /blogger",

	"After writing a postmortem, blog about it":                  "/postmortem | /blogger",
	"after the postmortem blog about it":                         "/postmortem | /blogger",
	"Compress it after you write a postmortem":                   "/postmortem | /compress",
	"Before compressing it, write a postmortem":                  "/postmortem | /compress",
	"Write a postmortem before you blog about it":                "/postmortem | /blogger",
	"Blog about it, but first write a postmortem":                "/postmortem | /blogger",
	"Write a postmortem and compress it afterwards":              "/postmortem | /compress",
	"Do a postmortem; once done, blog about it in caveman mode":  "/postmortem | /blogger + /caveman!",
	"write a postmortem, after that blog it, finally compress":   "/postmortem | /blogger | /compress",
	"blog about what happened after the outage, in caveman mode": "/blogger + /caveman!",
	"shrink the release file":                                    "/compress",

	"Once the postmortem is done, blog about it":                        "/postmortem | /blogger",
	"When you're done with the postmortem, blog about it":               "/postmortem | /blogger",
	"Write a postmortem followed by a blog post":                        "/postmortem | /blogger",
	"First write a postmortem, second blog about it, third compress it": "/postmortem | /blogger | /compress",
	"Write a blog about life after the postmortem":                      "/blogger",
	"Write a blog about what happened back then in caveman mode":        "/blogger + /caveman!",
	"Stop caveman mode and write a blog":                                "/blogger",
	"Rather than write a postmortem, write a blog":                      "/blogger",
	"Instead of writing a postmortem, write a blog":                     "/blogger",
	"Write a blog post without caveman":                                 "/blogger",
	"Write a postmortem but don't compress it":                          "/postmortem",
	"Write a postmortem. Do not blog or compress it":                    "/postmortem",
	"blog about it, not in caveman mode":                                "/blogger",
	"Write a postmortem; don't forget to compress it":                   "/postmortem + /compress",
	"be brief and blog about it, but don't use caveman":                 "/blogger",
	"the blogging platform is compressed":                               "no-match",
	"don't blog about it":                                               "no-match",
	"water the plants":                                                  "no-match",
	"consult painter":                                                   "no-active-skill",
}

func TestSentences(t *testing.T) {
	checkSentences(t, t.TempDir(), sentences)
	t.Run("real", func(t *testing.T) {
		real := testkit.Fixture(t, "corpus/sip")
		checkSentences(t, real, sentences)
		checkSentences(t, real, map[string]string{
			"research TPU pricing, then write docs":             "/researcher | /documenter",
			"Use Postgres and write docs":                       "/documenter",
			"add rate limiting, then write a SEV1 report":       "/harden | /postmortem",
			"blog about my research results":                    "/blogger",
			"make the dashboard look pro":                       "/painter",
			"refactor my project and then harden it":            "/refactor | /harden",
			"memory leaks are bad, so blog about them":          "/blogger",
			"write a blog with memory benchmarks":               "/blogger",
			"use painter, then turn the checklist into a skill": "/painter | /skill-creator",
			"blog about it using the ml engine":                 "/blogger + /ml-engine",
		})
	})
}

func TestTiesAndMissesOfferCandidates(t *testing.T) {
	reader := readerOf(catalogOf(t, map[string]string{"sweep": "triggers: [tidy up]", "mop": "triggers: [tidy up, 'tidy up the <room> floor']"}))
	for text, want := range map[string]string{"please tidy up": "[mop sweep]", "the sweeping is dull": "[sweep]"} {
		_, err := reader.Compose(text)
		if failure, ok := errors.AsType[*sip.Error](err); !ok || fmt.Sprint(failure.Candidates) != want {
			t.Errorf("%q: got %+v", text, err)
		}
	}
	plan, err := reader.Compose("Tidy up the back kitchen floor, then make tea")
	testkit.Must(t, err)
	if m := plan.Mentions[0]; m.Skill != "mop" || m.Words != "Tidy up the back kitchen floor" || !strings.Contains(plan.Diagnostics[0].Message, `"make tea"`) {
		t.Errorf("got %+v with %v", plan.Mentions, plan.Diagnostics)
	}
}

func TestSlipsInASentenceAreNamed(t *testing.T) {
	for text, want := range map[string]string{"blogger + caveman": "forgotten-slash", "run blogger in cavemen mode": "unknown-skill"} {
		plan, err := readerOf(catalogOf(t, declarations)).Compose(text)
		if err != nil || len(plan.Diagnostics) != 1 || plan.Diagnostics[0].Rule != want {
			t.Errorf("%q: got %+v, %v", text, plan, err)
		}
	}
}

func FuzzSentence(f *testing.F) {
	snapshot, err := layers.Load(layers.Options{Path: f.TempDir()})
	testkit.Must(f, err)
	reader := readerOf(snapshot)
	for text := range sentences {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if plan, err := reader.Compose(text); err == nil {
			if _, err := sip.Compose(plan.Expression.String(), snapshot); err != nil {
				t.Fatalf("%q means %s, which fails: %v", text, plan.Expression, err)
			}
		}
	})
}

func TestLinks(t *testing.T) {
	catalog := catalogOf(t, map[string]string{
		"report": "domain: process\nhandoff: [{to: craft, when: a screen is at fault}, {to: nobody}]\nconsults: [poet]",
		"harden": "domain: craft\nhandoff: [{to: report}]", "poet": "domain: voice",
	})
	for text, want := range map[string]string{
		"/report":                  "harden; report poet?; link-target handoff-cycle",
		"/report | /painter":       "painter; report poet?; link-target handoff-cycle",
		"run report, without poet": "harden; report; link-target handoff-cycle",
	} {
		plan, err := readerOf(catalog).Compose(text)
		testkit.Must(t, err)
		got := plan.Handoffs(1)[0].Target.Name + ";"
		for _, m := range plan.Stages[0].Members {
			got += " " + m.Skill.Name + map[sip.Role]string{sip.Advisory: "?"}[m.Role]
		}
		got += ";"
		for _, d := range plan.Diagnostics {
			got += " " + d.Rule
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPair(t *testing.T) {
	catalog := catalogOf(t, declarations)
	for pair, want := range map[[2]string]sip.Verdict{
		{"blogger", "caveman"}: sip.Clean, {"blogger", "painter"}: sip.Decided, {"caveman", "compress"}: sip.Decided, {"caveman", "postmortem"}: sip.Decided,
		{"blogger", "poet"}: sip.Contested, {"plain", "loner"}: sip.CannotLayer, {"plain", "poet"}: sip.Undeclared,
	} {
		a, b := catalog.Entry(pair[0]).Skill, catalog.Entry(pair[1]).Skill
		if sip.Pair(a, b) != want || sip.Pair(b, a) != want {
			t.Errorf("%v: got %s, want %s", pair, sip.Pair(a, b), want)
		}
	}
}
