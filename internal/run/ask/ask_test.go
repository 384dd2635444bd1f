package ask_test

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

type grade struct{ Score int }

func isGraded(g grade) bool { return g.Score > 0 }

var question = ask.Question{Instructions: "Grade it.", Data: "An essay."}

const dummyKey = "dummy7"

func choose(t *testing.T, url, settings string, choice ask.Choice) (*ask.Model, error) {
	env := testkit.Env(url)
	env["HOME"] = testkit.Dir(t, map[string]string{".config/skillbench/settings.yaml": settings})
	env["OPENAI_API_KEY"] = dummyKey
	return ask.Choose(choice, func(name string) string { return env[name] })
}

func TestEachRuntimeAnswersWithoutTools(t *testing.T) {
	for _, runtime := range llm.Names() {
		server := testkit.NewModel(t, testkit.Said{Text: "A draft {\"score\": 1} {oops}\n```json\n{\"score\": 7}\n``` {}"})
		m, err := choose(t, server.URL, "runtime: "+runtime+"\nmodel: m\n", ask.Choice{})
		testkit.Must(t, err)
		got, _, err := ask.JSON(t.Context(), m, question, isGraded)
		if sent := server.Bodies(); err != nil || got.Score != 7 || len(sent) != 1 || strings.Contains(sent[0], "tools") {
			t.Errorf("%s: got %v and %v after sending %q", runtime, got, err, sent)
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for want, said := range map[string]testkit.Said{
		"did not answer with the JSON": {Text: "Seven."},
		"cut off":                      {Text: `{"score": 7}`, CutOff: true},
		"bad key [redacted]":           {Text: "bad key " + dummyKey, Status: 401},
	} {
		m, err := choose(t, testkit.NewModel(t, said).URL, "runtime: openai\nmodel: m\n", ask.Choice{})
		testkit.Must(t, err)
		if _, _, err := ask.JSON(t.Context(), m, question, isGraded); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChoosingAModel(t *testing.T) {
	server := testkit.NewModel(t, testkit.Said{})
	for want, choice := range map[string]ask.Choice{
		"needs a model":  {Runtime: "claude"},
		"is not a model": {Runtime: "docker"},
	} {
		_, err := choose(t, server.URL, "runtime: ollama\nmodel: m\n", choice)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", choice, err, want)
		}
	}
	m, err := choose(t, server.URL, "runtime: ollama\nmax_tokens: 1000\nprices: {m: {input: 0, output: 15}}\n",
		ask.Choice{Model: "m"})
	testkit.Must(t, err)
	estimate, err := m.Estimate(question)
	if err != nil || !strings.Contains(estimate.String(), "$0.0150") || len(server.Bodies()) > 0 {
		t.Errorf("got %q and %v after %d requests", estimate, err, len(server.Bodies()))
	}
}

func TestOnlyTheUsersOwnCapIsKeptWhenItIsRefused(t *testing.T) {
	for settings, yields := range map[string]bool{"": true, "max_tokens: 8000\n": false} {
		for _, runtime := range llm.Names() {
			refusal := testkit.Said{Status: 400, Text: "max_tokens is too large"}
			server := testkit.NewModel(t, refusal, testkit.Said{Text: `{"score": 7}`})
			m, err := choose(t, server.URL, settings, ask.Choice{Runtime: runtime, Model: "m"})
			testkit.Must(t, err)
			_, _, err = ask.JSON(t.Context(), m, question, isGraded)
			if sent := server.Bodies(); (err == nil) != yields || yields && !strings.Contains(sent[1], ":4096") {
				t.Errorf("%s with %q: got %v after sending %q", runtime, settings, err, sent)
			}
		}
	}
}
