package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/copilot"
	"skillbench/internal/agents/gemini"
	"skillbench/internal/agents/opencode"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

type recording struct {
	Scenario, Cwd, Prompt, Model, Exit string
	SkillsDir                          string `json:"skills_dir"`
	Args                               []string
	Env, Files                         map[string]string
	Trust, Allow                       *bool
	Terminal                           bool
	Calls                              []struct{ Name, Args string }
	Catalog                            *struct {
		Roots  map[string]string
		Listed []struct {
			Name, Path, Entry string
			Builtin           bool
		}
	}
	Sent []message
}

type message struct {
	Role, Turn, Text, Head, Tail string
	Refused, Repeat              bool
}

// notModelled are the recordings of what the profiles leave out.
var notModelled = map[string]string{
	"claude-code/e-nested":           "skills that are announced after the model reads a file",
	"gemini-cli/e-model-not-allowed": "a tool that is not permitted",
	"gemini-cli/e-roots-untrusted":   "a run that exits before any request",
}

// shortDir is nearly as short as the folder of the recordings was, since long paths take of Codex's budget.
func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "r")
	if err != nil {
		return testkit.Dir(t, nil)
	}
	t.Cleanup(func() { testkit.Must(t, os.RemoveAll(dir)) })
	return paths.Real(dir)
}

func (r recording) stage(t *testing.T) (root string, env survey.Env) {
	files := map[string]string{"outer/repo/.git/HEAD": ""}
	if r.Scenario != "" {
		var fixture struct{ Files map[string]json.RawMessage }
		testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, "testdata/fixtures", r.Scenario+".json")), &fixture))
		for path, raw := range fixture.Files {
			var text string
			if json.Unmarshal(raw, &text) != nil {
				var link struct{ Symlink string }
				testkit.Must(t, json.Unmarshal(raw, &link))
				text = "-> " + link.Symlink
			}
			files[strings.ReplaceAll(path, "{SKILLS}", r.SkillsDir)] = text
		}
	}
	maps.Copy(files, r.Files)
	root = shortDir(t)
	testkit.Write(t, root, files)
	rooted := strings.NewReplacer("<ROOT>", root).Replace
	env = survey.Env{
		Place:   paths.Place{Dir: filepath.Join(root, r.Cwd), Home: root + "/home"},
		Getenv:  func(name string) string { return rooted(r.Env[name]) },
		Options: []string{"etc=" + root + "/etc"},
	}
	for i := 0; i+1 < len(r.Args); i += 2 {
		key := map[string]string{"--add-dir": "add-dir", "--plugin-dir": "plugin-dir", "--model": "model", "-m": "model", "-c": "config"}[r.Args[i]]
		env.Options = append(env.Options, key+"="+rooted(r.Args[i+1]))
		if r.Args[i] == "--disable" {
			env.Options = append(env.Options, "descriptions=on")
		}
	}
	if !r.Terminal {
		env.Options = append(env.Options, "mode=headless")
	}
	return root, env
}

func TestRecordings(t *testing.T) {
	for _, p := range profiles {
		var recordings map[string]recording
		testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, "testdata/results", p.ID+".json")), &recordings))
		for label, r := range recordings {
			if notModelled[p.ID+"/"+label] != "" {
				continue
			}
			t.Run(p.ID+"/"+label, func(t *testing.T) {
				root, env := r.stage(t)
				c := comparison{t, p.Load(env), root, strings.NewReplacer(root+"/etc/", "/etc/", root, "<ROOT>")}
				switch {
				case r.Catalog != nil:
					c.catalog(r)
				case r.Calls != nil:
					c.calls(r)
				default:
					c.typed(r)
				}
			})
		}
	}
}

type comparison struct {
	*testing.T
	view     *survey.View
	root     string
	unrooted *strings.Replacer
}

func (c comparison) catalog(r recording) {
	var got, want []string
	for _, listed := range r.Catalog.Listed {
		if listed.Builtin {
			continue
		}
		// In a race, the recorded winner must be one of those that can win.
		if shown := c.view.Find(listed.Name); c.view.Profile == opencode.Profile && shown != nil && shown.RivalCount() > 0 {
			if shown.State() != survey.Ambiguous || !slices.ContainsFunc(append(slices.Collect(shown.Rivals()), shown), func(o *survey.Copy) bool { return o.Path == c.root+"/"+listed.Path }) {
				c.Errorf("%s cannot win", listed.Path)
			}
			listed.Path, listed.Entry = strings.TrimPrefix(shown.Path, c.root+"/"), c.unrooted.Replace(shown.Entry.String())
		}
		want = append(want, listed.Name+" "+listed.Path+" "+listed.Entry)
	}
	for _, skill := range c.view.Skills {
		if entry := skill.Entry.String(); entry != "" {
			path := strings.TrimPrefix(skill.Path, c.root+"/")
			if c.view.Profile == copilot.Profile { // Its catalog has no paths.
				path = ""
			}
			got = append(got, skill.Name+" "+path+" "+c.unrooted.Replace(entry))
		}
	}
	if c.view.Profile == gemini.Profile { // its order within a folder varies
		slices.Sort(got)
		slices.Sort(want)
	}
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			c.Fatalf("of %d and %d entries:\n got %.300q\nwant %.300q", len(got), len(want), got[min(i, len(got)):min(i+1, len(got))], want[min(i, len(want)):min(i+1, len(want))])
		}
	}
	for alias, dir := range r.Catalog.Roots {
		if line := fmt.Sprintf("- `%s` = `%s`\n", alias, dir); !strings.Contains(c.unrooted.Replace(c.view.Catalog.Text.String()), line) {
			c.Errorf("the catalog lacks %s", line)
		}
	}
}

func (c comparison) invoke(name string, call survey.Call) (parts []survey.Part, refused bool) {
	skill := c.view.Find(strings.Replace(name, "<ROOT>", c.root, 1))
	if skill == nil {
		return nil, true
	}
	invocation, err := c.view.Invoke(skill, name, call)
	return invocation.Parts, err != nil
}

func (c comparison) calls(r recording) {
	sent := r.Sent
	for _, call := range r.Calls {
		n := 1
		for n < len(sent) && sent[n].Turn == sent[0].Turn {
			n++
		}
		parts, refused := c.invoke(call.Name, survey.Call{Args: call.Args, ByModel: true})
		if refused != sent[0].Refused {
			c.Errorf("%s: refused is %v", call.Name, refused)
		} else if !refused {
			c.compare(parts, sent[:n])
		}
		sent = sent[n:]
	}
}

var mention = regexp.MustCompile(`\[\$[^]]+\]\(([^)]+)\)|\$([\w:-]+)`)

func (c comparison) typed(r recording) {
	name, args, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(r.Prompt, "/$"), "skill:"), " ")
	if c.view.Profile == opencode.Profile {
		var words []string
		for _, word := range r.Args[2:] {
			if strings.Contains(word, " ") {
				word = strconv.Quote(word)
			}
			words = append(words, word)
		}
		name, args = r.Args[1], strings.Join(words, " ")
	}
	if mentions := mention.FindAllStringSubmatch(r.Prompt, -1); c.view.Profile == codex.Profile && (len(mentions) > 1 || mentions[0][1] != "") {
		var parts []survey.Part
		for _, m := range mentions {
			sent, _ := c.invoke(cmp.Or(m[1], m[2]), survey.Call{})
			parts = append(parts, sent[min(1, len(sent)):]...)
		}
		slices.SortFunc(parts, func(a, b survey.Part) int { return strings.Compare(a.Text.String(), b.Text.String()) })
		c.compare(parts, r.Sent[1:])
		return
	}
	parts, refused := c.invoke(name, survey.Call{Args: args})
	switch {
	case refused && (len(r.Sent) > 1 || len(r.Sent) == 1 && r.Sent[0].Text != r.Prompt):
		c.Errorf("refused, but the agent sent %v", r.Sent)
	case refused:
	case c.view.Profile == opencode.Profile && c.view.Find(name).State() == survey.Ambiguous:
		if !slices.ContainsFunc(append(slices.Collect(c.view.Find(name).Rivals()), c.view.Find(name)), func(rival *survey.Copy) bool {
			invocation, _ := c.view.Invoke(rival, name, survey.Call{})
			return c.unrooted.Replace(invocation.Parts[0].Text.String()) == r.Sent[0].Text
		}) {
			c.Errorf("no copy gives %q", r.Sent[0].Text)
		}
	default:
		c.compare(parts, r.Sent)
	}
}

var (
	echo      = regexp.MustCompile(`<output of a command that the agent would run: echo (\w+)>`)
	truncated = regexp.MustCompile(`\d+ bytes truncated`)
)

// compare fills in what only a run has, and evens out what varies.
func (c comparison) compare(parts []survey.Part, sent []message) {
	if len(parts) != len(sent) {
		c.Fatalf("got %d parts, want %d: %.300v", len(parts), len(sent), parts)
	}
	sortFiles := func(text string) string {
		lines := strings.Split(text, "\n")
		if start := slices.Index(lines, "<skill_files>"); start >= 0 {
			slices.Sort(lines[start+1 : len(lines)-2])
		}
		return strings.Join(lines, "\n")
	}
	echoed := "$1"
	if c.view.Profile == opencode.Profile {
		echoed += "\n"
	}
	for i, want := range sent {
		got := echo.ReplaceAllString(c.unrooted.Replace(parts[i].Text.String()), echoed)
		got = truncated.ReplaceAllStringFunc(got, func(match string) string {
			n, _ := strconv.Atoi(strings.Fields(match)[0])
			return fmt.Sprint(n-len(c.root)+7, " bytes truncated")
		})
		matches := want.Repeat || sortFiles(got) == sortFiles(want.Text) || want.Head != "" && strings.HasPrefix(got, want.Head) && strings.HasSuffix(got, want.Tail)
		if !matches || parts[i].Role != want.Role {
			c.Errorf("got %s %q\nwant %s %q", parts[i].Role, got[max(0, len(got)-900):], want.Role, want.Text+want.Tail)
		}
	}
}
