package lsp

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/agents"
	"skillbench/internal/dev/testkit"
)

func TestCompletion(t *testing.T) {
	c := start(t, collection())
	header := func(line string) string { return "---\nname: report\n" + line + "\n---\n" }
	for _, example := range []struct{ path, text, want string }{
		{report, header("desc^"), "description"},
		{report, header("na^"), ""},
		{report, "---\nname: report\ndom^", "domain"},
		{report, header("domain: v^"), "voice"},
		{report, header("yields_to: [voice, cr^]"), "craft"},
		{report, header("consults:\n  - t^"), "testing take-notes"},
		{report, header("") + "😀 Run /ta^", "take-notes"},
		{report, header("") + "Run /cave^", "caveman"},
		{report, header("") + "See [a](^)", "references/style.md"},
		{report, header("") + "See `references/^`", "references/style.md"},
		{report, header("") + "do^", ""},
		{style, "See [a](../^)", "../SKILL.md"},
		{"skillbench.yaml", "extensions:\n  skillbench:\n    s^", "search"},
		{"skillbench.yaml", "extensions:\n  skillbench:\n    lint:\n      rules:\n        body-size: w^", "warning"},
	} {
		before, after, _ := strings.Cut(example.text, "^")
		c.open(example.path, before+after)
		lines := textOf(before)
		var list struct{ Items []struct{ Label string } }
		c.call("textDocument/completion", c.at(example.path, len(lines)-1, int(units(lines[len(lines)-1].Text))), &list)
		var labels []string
		for _, item := range list.Items {
			labels = append(labels, item.Label)
		}
		if got := strings.Join(labels, " "); got != example.want {
			t.Errorf("%q offers %q, want %q", example.text, got, example.want)
		}
	}
}

func (c *client) hover(path string, line, character int) string {
	var hover struct{ Contents protocol.MarkupContent }
	c.call("textDocument/hover", c.at(path, line, character), &hover)
	return hover.Contents.Value
}

func TestHover(t *testing.T) {
	files := collection()
	files["skills/caveman/SKILL.md"] = skill("caveman", "Grunt.")
	c := start(t, files)
	c.open(report, skill("report", "Run /caveman now.\nname: no key", "allowed-tools: Read"))
	for _, agent := range agents.Profiles() {
		wantIn(t, c.hover(report, 2, 3), agent.Name, "measured on "+agent.Version)
	}
	wantIn(t, c.hover(report, 3, 0), "from the agent's documentation, not measured", "does not read it")
	wantIn(t, c.hover(report, 6, 6), "**project** layer", "skills/caveman/SKILL.md", "masks the bundled", "2 tokens")
	if got := c.hover(report, 7, 1) + c.hover(report, 99, 99); got != "" {
		t.Errorf("prose is explained as %q", got)
	}
	c.open("skillbench.yaml", "extensions:\n  skillbench:\n    search: home")
	wantIn(t, c.hover("skillbench.yaml", 2, 5), "Where to search")
}

func TestDefinitionAndReferences(t *testing.T) {
	c := start(t, collection())
	c.open(style, "Run /caveman now.\n\nBe brief, as /take-notes is.")
	check := func(method string, params object, want ...protocol.Location) {
		t.Helper()
		var got []protocol.Location
		if c.call("textDocument/"+method, params, &got); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", method, got, want)
		}
	}
	name := protocol.Location{URI: c.uri(notes), Range: span(1, 6, 16)}
	check("definition", c.at(report, 5, 10), name)
	check("definition", c.at(report, 6, 20), protocol.Location{URI: c.uri(style)})
	params := c.at(notes, 1, 8)
	params["context"] = object{"includeDeclaration": true}
	check("references", params, name,
		protocol.Location{URI: c.uri(report), Range: span(5, 8, 18)},
		protocol.Location{URI: c.uri(style), Range: span(2, 14, 24)})

	var bundled []protocol.Location
	c.call("textDocument/definition", c.at(style, 0, 6), &bundled)
	wantIn(t, testkit.Read(t, pathOf(bundled[0].URI)), "name: caveman")
}

type workspaceEdit struct {
	Changes         map[string][]protocol.TextEdit
	DocumentChanges []struct {
		TextDocument   struct{ URI string }
		Edits          []protocol.TextEdit
		OldURI, NewURI string
	}
}

func renameParams(c *client, name string) object {
	params := c.at(report, 5, 10)
	params["newName"] = name
	return params
}

func TestRenameEditsWhatTheEditorHolds(t *testing.T) {
	c := start(t, collection())
	const fresh = "skills/report/references/new.md"
	texts := collection()
	texts[style], texts[fresh] = "\ufeff😀 /take-notes\r\n\r\nand /take-notes\r\n", "Run /take-notes too."
	c.open(style, texts[style])
	c.open(fresh, texts[fresh])
	var edit workspaceEdit
	c.call("textDocument/rename", renameParams(c, "jot-down"), &edit)

	// The skill's own file steps out of the folder, the folder moves, and the file steps back in.
	const last = 4
	moves := edit.DocumentChanges[last:]
	if len(moves) != 3 || moves[1].NewURI != c.uri("skills/jot-down") ||
		moves[2].NewURI != c.uri("skills/jot-down/SKILL.md") {
		t.Fatalf("got %+v", edit)
	}
	for _, change := range edit.DocumentChanges[:last] {
		path := strings.TrimPrefix(pathOf(change.TextDocument.URI), c.dir+"/")
		want := strings.NewReplacer("/take-notes", "/jot-down", "name: take-notes", "name: jot-down").Replace(texts[path])
		if got := applied(texts[path], change.Edits); got != want {
			t.Errorf("%s becomes %q, want %q", path, got, want)
		}
	}
	wantIn(t, testkit.Read(t, c.dir, notes), "name: take-notes")
}

func TestRenameRefusals(t *testing.T) {
	files := collection()
	files[".claude/skills/take-notes"] = "-> ../../skills/take-notes"
	c := start(t, files)
	for name, cause := range map[string]string{"report": "already", "Bad Name": "name", "jot": "skillbench rename"} {
		wantIn(t, c.try("textDocument/rename", renameParams(c, name)).Error.Message, cause)
	}
}

func TestRenameInAnEditorThatMovesNoFiles(t *testing.T) {
	c := connect(t, testkit.Dir(t, collection()))
	c.call("initialize", object{"rootUri": c.uri(".")}, nil)
	var edit workspaceEdit
	c.call("textDocument/rename", renameParams(c, "jot-down"), &edit)
	if len(edit.Changes) != 3 || edit.DocumentChanges != nil {
		t.Errorf("got %+v", edit)
	}
	wantIn(t, string(c.heard[0].Params), "take-notes to jot-down yourself")
}

func TestCodeActions(t *testing.T) {
	const sound = "---\r\nname: report\r\ndescription: \"Sums up a week. Use when: asked.\"\r\n---\r\nreferences/style.md"
	c := start(t, collection())
	for _, example := range []struct{ path, text, want string }{
		{report, strings.ReplaceAll(sound, `"`, ""), sound},
		{report, strings.Replace(sound, "name: report\r\n", "", 1), sound},
		{report, "\ufeff" + sound, sound},
		{style, "😀 Use the `take-nots` skill.\r\n", "😀 Use the `take-notes` skill.\r\n"},
		{style, "See [this](Style.md).", "See [this](style.md)."},
	} {
		c.open(example.path, example.text)
		params := c.about(example.path)
		params["range"] = protocol.Range{End: protocol.Position{Line: 9}}
		var actions []struct{ Edit workspaceEdit }
		if c.call("textDocument/codeAction", params, &actions); len(actions) != 1 {
			t.Fatalf("%q has the actions %+v", example.text, actions)
		}
		if got := applied(example.text, actions[0].Edit.Changes[c.uri(example.path)]); got != example.want {
			t.Errorf("%q becomes %q", example.text, got)
		}
	}
}

func TestLensAndExactText(t *testing.T) {
	c := start(t, collection())
	c.open(notes, "---\nname: take-notes\ndescription: Use when: asked\n---\n\nUnsaved words.\n")
	var lenses []protocol.CodeLens
	c.call("textDocument/codeLens", c.about(notes), &lenses)
	command := lenses[0].Command
	wantIn(t, command.Title, "about 4 tokens when invoked", "dropped by pi")

	var exact string
	c.call("workspace/executeCommand", object{"command": command.Command, "arguments": command.Arguments}, &exact)
	if want := "[Skill: take-notes]\nUse when: asked\n\nUnsaved words."; exact != want {
		t.Errorf("got %q, want %q", exact, want)
	}
	c.call("workspace/executeCommand", object{"command": command.Command, "arguments": []string{"", "codex"}}, &exact)
	wantIn(t, exact, "<skill>\n<name>take-notes</name>", "Unsaved words.")
}

func TestAMinimalEditorGetsOnlyWhatItDeclares(t *testing.T) {
	c := connect(t, testkit.Dir(t, collection()))
	var started struct {
		Capabilities struct {
			RenameProvider     bool
			CompletionProvider struct{ TriggerCharacters []string }
		}
	}
	c.call("initialize", object{"rootUri": c.uri(".")}, &started)
	got := started.Capabilities
	if !got.RenameProvider || !slices.Contains(got.CompletionProvider.TriggerCharacters, "$") {
		t.Errorf("got %+v", got)
	}
	c.open(notes, collection()[notes])
	c.open(report, collection()[report])
	params := c.about(notes)
	params["position"] = protocol.Position{Line: 2, Character: 2}
	var hover struct{ Contents protocol.MarkupContent }
	if c.call("textDocument/hover", params, &hover); hover.Contents.Kind != protocol.MarkupKindPlainText {
		t.Errorf("got %+v", hover)
	}

	wantIn(t, c.try("workspace/executeCommand", object{"command": showTextCommand}).Error.Message, "several skills")
	var actions []struct{ Command protocol.Command }
	c.call("textDocument/codeAction", c.about(notes), &actions)
	var exact string
	command := actions[len(actions)-1].Command
	c.call("workspace/executeCommand", object{"command": command.Command, "arguments": command.Arguments}, &exact)
	wantIn(t, exact, "[Skill: take-notes]")
	wantIn(t, string(c.heard[len(c.heard)-1].Params), "take-notes.exact.txt")
}

func TestAShareIsNamedByItsHost(t *testing.T) {
	const uri = "file://server/share/my%20skills/SKILL.md"
	if got := uriFor(filepath.FromSlash("//server/share/my skills/SKILL.md")); got != uri {
		t.Errorf("got %s", got)
	}
	want := map[string]string{"windows": `\\server\share\my skills\SKILL.md`}[runtime.GOOS]
	if got := pathOf(uri); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInstructionFilesAndSubagentsAreServed(t *testing.T) {
	const rater = ".claude/agents/rater.md"
	files := collection()
	files["CLAUDE.md"], files[rater] = "Be brief.\n", skill("rater", "Rate it.")
	c := start(t, files)
	c.openSaved("CLAUDE.md")
	c.wantRules("CLAUDE.md")
	c.open("CLAUDE.md", "Run /take-notes now.\nStart `subagent_type: rater`.\nRun /take-note too.\n@gone.md\n")
	c.wantRules("CLAUDE.md", "call-missing", "import-lost")
	wantIn(t, c.hover("CLAUDE.md", 0, 7), "skills/take-notes/SKILL.md")
	wantIn(t, c.hover("CLAUDE.md", 1, 24), "is the subagent at", "when started")
	if reply := c.try("textDocument/definition", c.at("CLAUDE.md", 1, 24)); !strings.Contains(string(reply.Result), rater) {
		t.Errorf("the definition is %s", reply.Result)
	}

	c.open(rater, "---\nname: rater\ndescription: Rates.\nskills: ta\n---\nRate it.\n")
	c.wantRules(rater, "preload-skipped")
	var list struct{ Items []struct{ Label string } }
	c.call("textDocument/completion", c.at(rater, 3, 10), &list)
	if len(list.Items) != 1 || list.Items[0].Label != "take-notes" {
		t.Errorf("skills: offers %v", list.Items)
	}
}
