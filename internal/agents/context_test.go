package agents

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

// contextRecording is one run of a real agent. testdata/README.md explains its keys.
type contextRecording struct {
	Agent, Cwd, Prompt string
	Tree               map[string]json.RawMessage
	Args               []string
	Env                map[string]string
	// Options are agent options that stand for something in the run that no file shows.
	Options     []string
	Interactive bool
	Calls       [][2]json.RawMessage
	Expect      struct {
		InOrder  []string `json:"files_in_order"`
		AnyOrder []string `json:"any_order"`
		Absent   []string
		Has      []string `json:"must_contain"`
		Lacks    []string `json:"must_not_contain"`
	}
}

var (
	padding     = regexp.MustCompile(`<PAD (\d+)>`)
	notInMarker = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// padded puts so many bytes of filler for each <PAD N>.
func padded(text string) string {
	return padding.ReplaceAllStringFunc(text, func(match string) string {
		size, _ := strconv.Atoi(padding.FindStringSubmatch(match)[1])
		return strings.Repeat("y", size)
	})
}

func (r contextRecording) stage(t *testing.T, root string, expand func(string) string) survey.Env {
	files := map[string]string{}
	for path, raw := range r.Tree {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			var link struct{ Symlink string }
			testkit.Must(t, json.Unmarshal(raw, &link))
			text = "-> " + link.Symlink
		}
		files[path] = expand(text)
	}
	files[r.Cwd+"/.keep"] = ""
	testkit.Write(t, root, files)
	env := survey.Env{
		Place:   paths.Place{Dir: filepath.Join(root, r.Cwd), Home: filepath.Join(root, "home")},
		Getenv:  func(name string) string { return expand(r.Env[name]) },
		Options: append([]string{"etc=" + filepath.Join(root, "etc")}, r.Options...),
	}
	keys := map[string]string{"--plugin-dir": "plugin-dir", "--add-dir": "add-dir", "--model": "model", "-c": "config"}
	for i, arg := range r.Args {
		if key := keys[arg]; key != "" {
			env.Options = append(env.Options, key+"="+expand(r.Args[i+1]))
		}
	}
	if !r.Interactive {
		env.Options = append(env.Options, "mode=headless")
	}
	return env
}

// ask turns the tool calls of the run into what is asked for.
func (r contextRecording) ask(t *testing.T, expand func(string) string) survey.Ask {
	ask := survey.Ask{Prompt: r.Prompt}
	if at := slices.Index(r.Args, "--command"); at >= 0 {
		ask.Prompt = strings.TrimSpace("/" + r.Args[at+1] + " " + r.Prompt)
	}
	for _, call := range r.Calls {
		var input struct {
			File            string `json:"file_path"`
			Subagent        string `json:"subagent_type"`
			Role            string `json:"agent_type"`
			Prompt, Message string
		}
		testkit.Must(t, json.Unmarshal(call[1], &input))
		switch {
		case input.File != "":
			ask.Read = append(ask.Read, expand(input.File))
		case input.Subagent+input.Role != "":
			ask.Subagent, ask.Prompt = input.Subagent+input.Role, input.Prompt+input.Message
		default:
			t.Fatalf("the call of %s cannot be replayed", call[0])
		}
	}
	return ask
}

// markerAt returns where the marker of a file first stands in a text, or -1.
func markerAt(text, file string) int {
	marker := regexp.MustCompile(fmt.Sprintf(`MK-%s\b`, strings.ReplaceAll(
		regexp.QuoteMeta(notInMarker.ReplaceAllString(file, "_")), "_", "_+")))
	if at := marker.FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

func (r contextRecording) check(t *testing.T, text string, expand func(string) string) {
	last := -1
	for _, file := range r.Expect.InOrder {
		switch at := markerAt(text, file); {
		case at < 0:
			t.Errorf("%s is not sent", file)
		case slices.Contains(r.Expect.AnyOrder, file):
		case at < last:
			t.Errorf("%s is sent too early", file)
		default:
			last = at
		}
	}
	for _, file := range r.Expect.Absent {
		if markerAt(text, file) >= 0 {
			t.Errorf("%s is sent", file)
		}
	}
	for _, fragment := range r.Expect.Has {
		if !strings.Contains(text, expand(fragment)) {
			t.Errorf("the request lacks %q", fragment)
		}
	}
	for _, fragment := range r.Expect.Lacks {
		if strings.Contains(text, expand(fragment)) {
			t.Errorf("the request has %q", fragment)
		}
	}
}

func textOf(request *survey.Request) string {
	var whole strings.Builder
	for _, part := range request.Parts {
		whole.WriteString(part.Text.String())
	}
	return whole.String()
}

func TestContextRecordings(t *testing.T) {
	files, err := filepath.Glob("testdata/context/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("there are no recordings: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			var r contextRecording
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, file)), &r))
			profile, err := ProfileOf(r.Agent)
			testkit.Must(t, err)
			root := shortDir(t)
			expand := func(text string) string { return padded(strings.ReplaceAll(text, "<ROOT>", root)) }
			request, err := profile.Load(r.stage(t, root, expand)).FirstRequest(r.ask(t, expand))
			testkit.Must(t, err)
			r.check(t, textOf(request), expand)
			if t.Failed() {
				t.Logf("the request is:\n%.6000s", textOf(request))
			}
		})
	}
}
