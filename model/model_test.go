package model_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/model"
)

func parse(file, text string) *model.Skill {
	return model.Parse(model.Source{Path: "/skills/demo/" + file}, []byte(text))
}

func rules(s *model.Skill) string {
	var found []string
	for _, d := range s.Diagnostics {
		found = append(found, fmt.Sprintf("%s:%s:%d", d.Severity, d.Rule, d.Line))
	}
	return strings.Join(found, " ")
}

func TestDescriptionsAreReadAsTheirAuthorsMeant(t *testing.T) {
	for _, c := range [][3]string{
		{"Post in #ops now  # keep short", "Post in #ops now", "warning:yaml-misread:3"},
		{"Post in\n  #ops now", "Post in #ops now", "warning:yaml-misread:3"},
		{"Post in #ops\n  right now", "Post in #ops right now", "error:yaml-quoting:3"},
		{"#1 choice", "#1 choice", "warning:yaml-misread:3"},
		{"Sorts C# files # a comment", "Sorts C# files", ""},
		{"!important thing", "!important thing", "warning:yaml-misread:3"},
		{"&more things", "&more things", "warning:yaml-misread:3"},
		{"R&D notes!", "R&D notes!", ""},
		{"\n  Use when: asked", "Use when: asked", "error:yaml-misread:3"},
		{"[one, two]", "[one, two]", "error:yaml-misread:3"},
		{`"In C:\new\table"`, "In C:\new\table", "warning:yaml-misread:3"},
		{"42", "42", ""},
		{`""`, "", "error:description-missing:3"},
		{strings.Repeat("é", 1024), strings.Repeat("é", 1024), ""},
		{strings.Repeat("é", 1025), strings.Repeat("é", 1025), "error:description-length:3"},
	} {
		s := parse("SKILL.md", "---\nname: demo\ndescription: "+c[0]+"\n---\n")
		if s.Description != c[1] || rules(s) != c[2] {
			t.Errorf("%.40q: got %.40q with %q, want %.40q with %q", c[0], s.Description, rules(s), c[1], c[2])
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range [][4]string{
		{"a.skill.md", "skill: {id: one, name: Two, description: d}", "one", ""},
		{"a.skill.md", "skill: {name: two, description: d}", "two", ""},
		{"a.skill.md", "skill: {description: d}", "a", ""},
		{"skill.md", "skill: {id: one, description: d}", "one", ""},
		{"flat.md", "name: other\ndescription: d", "other", ""},
		{"SKILL.md", "name: null\ndescription: d", "null", "warning:name-folder:2"},
		{"SKILL.md", "Name: demo\ndescription: d", "demo", "warning:name-missing:2"},
		{"flat.md", "name: " + strings.Repeat("a", 65) + "\ndescription: d", strings.Repeat("a", 65), "error:name-length:2"},
		{"flat.md", "name: a--b\ndescription: d", "a--b", "warning:name-style:2"},
	} {
		if s := parse(c[0], "---\n"+c[1]+"\n---\n"); s.Name != c[2] || rules(s) != c[3] {
			t.Errorf("%s %q: got %q with %q", c[0], c[1], s.Name, rules(s))
		}
	}
}

func TestDeclarations(t *testing.T) {
	for keys, want := range map[string]string{
		"domain: finance":                  "{false   true [] false}",
		"metadata: {domain: voice}":        "{false   true [] false}",
		"domain: Voice":                    "{true voice  true [] false}",
		"domain: finance\ncomposable: no":  "{true   false [] false}warning:sip-domain:4",
		"yields_to: [voice, nope, voice]":  "{true   true [voice] false}warning:sip-domain:4",
		"domain: craft\ncomposable: maybe": "{true craft  true [] false}warning:sip-value:5",
		"metadata: {domain: density, scope: files, composable: 'false', yields_to: 'process, craft'}": "{true density files false [process craft] false}",
	} {
		s := parse("SKILL.md", testkit.Skill("demo", "", keys))
		if got := fmt.Sprint(s.SIP) + rules(s); got != want {
			t.Errorf("%q: got %s, want %s", keys, got, want)
		}
	}
}

func TestBodyToolsAndMetadata(t *testing.T) {
	s := parse("SKILL.md", "---\r\nname: demo\r\ndescription: Try /go.\r\nallowed-tools: Read, Bash(git log:*) Grep\r\nversion: 1.10\r\nmetadata: {author: team}\r\n---\r\n \r\n\r\n  one\r\ntwo \r\n\r\n")
	contents, _ := s.Contents()
	hashes, _ := s.Hashes()
	if contents.Body != "  one\ntwo" || contents.BodyLine != 10 || !slices.Equal(s.Tools, []string{"Read", "Bash(git log:*)", "Grep"}) ||
		s.Metadata != (model.Metadata{Author: "team", Version: "1.10"}) || s.TriggerKeyword() != "/go" || hashes.Body != textfile.Hash([]byte("  one\ntwo")) {
		t.Errorf("got %+v with %+v", s, contents)
	}
	if got := textfile.Hash([]byte("abc")); !strings.HasPrefix(got, "ba7816bf8f01cfea") {
		t.Errorf("Hash is not SHA-256: %s", got)
	}
}

func TestResources(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"secret": "s", "a/SKILL.md": testkit.Skill("a", ""), "a/ref/x.md": "x", "a/alias": "-> ref", "a/ref/up": "-> ..", "a/out": "-> ../secret",
		"a/.git/config": "c", "a/conf": "-> .git/config", "a/SKILL.md~": "", "a/inner/SKILL.md": "", "a/inner/y.md": "y",
		"flat.md": testkit.Skill("flat", "[n](notes/n.md) [o](other.md) [x](a/ref/x.md) [gone](gone.md) [up](../up.md)"), "notes/n.md": "n", "notes/unlinked.md": "",
		"other.md": testkit.Skill("other", ""), "b/SKILL.md": "-> ../other.md",
	})
	for file, want := range map[string][]string{
		"a/SKILL.md": {"alias/x.md", "conf refused", "out refused", "ref/x.md"},
		"flat.md":    {"notes/n.md"},
		"b/SKILL.md": nil,
	} {
		s := model.ParseHeader(model.Source{Path: filepath.Join(dir, file), AtRoot: file == "flat.md"}, []byte(testkit.Read(t, dir, file)))
		resources, err := s.Resources()
		testkit.Must(t, err)
		var got []string
		for _, r := range resources {
			if _, err := r.Read(); err != nil {
				r.Path += " refused"
			}
			got = append(got, r.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s owns %q, want %q", file, got, want)
		}
		if data, err := s.ReadResource("../secret"); err == nil {
			t.Errorf("%s read %q from outside", file, data)
		}
	}
}

func FuzzHeaderEqualsFullParse(f *testing.F) {
	f.Add([]byte(testkit.Skill("demo", "body", "triggers: [/a, ' ']", "domain: voice", "tools: a(b, c")))
	f.Add([]byte("\xff\xfe-\x00-\x00-\x00\n\x00"))
	f.Add([]byte("---\ndescription: a #b\n  c: d\nname: [x]\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		source := model.Source{Path: "/skills/demo/SKILL.md"}
		buffer := slices.Clone(data)
		header, full := model.ParseHeader(source, buffer), model.Parse(source, data)
		clear(buffer) // a scan reuses it
		if header.Name != full.Name || header.Description != full.Description || !reflect.DeepEqual(header.Fields, full.Fields) ||
			!reflect.DeepEqual(header.Diagnostics, full.Diagnostics) || !slices.Equal(header.Commands(), full.Commands()) || full.Name == "" {
			t.Fatalf("%q: header %+v, full %+v", data, header, full)
		}
	})
}

func TestLoadingAnUnchangedFileGivesWhatParsingDoes(t *testing.T) {
	for _, text := range []string{
		testkit.Skill("demo", "\n\n  One.\nTwo.  \n"),
		"\ufeff---\r\nname: demo\r\ndescription: Use when: asked\r\n---\r\n\r\nCaf\xe9.\r\n",
		"No frontmatter.\n",
		"",
	} {
		path := filepath.Join(testkit.Dir(t, map[string]string{"demo/SKILL.md": text}), "demo", "SKILL.md")
		source := model.Source{Path: path, Real: path}
		got, err := model.ParseHeader(source, []byte(text)).Contents()
		testkit.Must(t, err)
		want, _ := model.Parse(source, []byte(text)).Contents()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q loads as %+v, want %+v", text, got, want)
		}
	}
}
