package override

import (
	"os"
	"strings"
	"testing"
)

func TestAStoredBaseOpensWholeAndIsWrittenAlike(t *testing.T) {
	data, err := os.ReadFile("testdata/base-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	base, err := ParseBase(data)
	if err != nil {
		t.Fatal(err)
	}
	own, tool := base.Files[OwnFile], base.Files["bin/tool"]
	if string(own.Data) != "---\nname: tdd\n---\nTest first.\r\n" ||
		string(tool.Data) != "\x00\x01\x02" || !tool.Executable {
		t.Errorf("the files are %+v and %+v", own, tool)
	}
	if written := string(base.Bytes()); written != strings.ReplaceAll(string(data), "\r\n", "\n") {
		t.Errorf("the base is written as\n%s", written)
	}
	for was, now := range map[string]string{`"version": 1`: `"version": 2`, "bin/tool": "../tool", "SKILL.md": "a.md"} {
		if _, err := ParseBase([]byte(strings.Replace(string(data), was, now, 1))); err == nil {
			t.Errorf("a base with %s was accepted", now)
		}
	}
}
