package ir

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestAWiderPermissionIsMajor(t *testing.T) {
	suggested := func(tools string) string { return `{"extensions":{"skillbench":{"suggested_tools":[` + tools + `]}}}` }
	calls := func(method, url string) string {
		return `{"tools":[{"name":"t","implementation":{"method":"` + method + `","url":"` + url + `"}}]}`
	}
	for _, c := range []struct {
		old, fresh string
		want       Level
	}{
		{`{}`, suggested(`"Read"`), Major},
		{`{}`, `{"allowed-tools":"Read Bash(*)"}`, Major},
		{suggested(`"Bash(git log:*)"`), suggested(`"Bash(git:*)"`), Major},
		{suggested(`"Bash(git:*)"`), suggested(`"Bash(gitk:*)"`), Major},
		{suggested(`"Bash(git:*)"`), suggested(`"Bash"`), Major},
		{suggested(`"Bash(git:*)"`), suggested(`"Bash(git log:*)"`), Minor},
		{suggested(`"Bash(*)"`), `{}`, Minor},
		{suggested(`"Bash(*)","Read"`), suggested(`"Read","Bash"`), Patch},
		{calls("GET", "https://a.example/x"), calls("GET", "https://b.example/x"), Major},
		{calls("GET", "https://a.example/x"), calls("DELETE", "https://a.example/x"), Major},
		{calls("GET", "https://a.example/x"), calls("GET", "https://a.example/y"), Patch},
		{`{"rbac":{"require_mfa_in_session":true}}`, `{"rbac":{}}`, Major},
	} {
		old, err := Parse([]byte(c.old))
		testkit.Must(t, err)
		fresh, err := Parse([]byte(c.fresh))
		testkit.Must(t, err)
		if got, err := Compare(old, fresh); err != nil || got.Level != c.want {
			t.Errorf("%s to %s: got %+v, %v", c.old, c.fresh, got, err)
		}
	}
}

func TestReadingPastSlipsKeepsLines(t *testing.T) {
	doc, slips, err := Read([]byte("/*/ é, */{\r\n\"a\": [1, // one\r\n],\r\n\"b\": 2 /**/ ,} // end"))
	testkit.Must(t, err)
	var got []string
	for _, slip := range slips {
		got = append(got, string(rune('0'+slip.Line))+strings.TrimPrefix(slip.Remedy, "remove the"))
	}
	want := "1 comment|2 trailing comma|2 comment|4 comment|4 trailing comma|4 comment"
	if strings.Join(got, "|") != want || doc.Get("b").Line != 4 {
		t.Errorf("got %q, and b on line %d", got, doc.Get("b").Line)
	}
	for _, text := range []string{"{,}", "// only", "{/* open", "//\n" + strings.Repeat("[", 5_000_000)} {
		if _, _, err := Read([]byte(text)); err == nil {
			t.Errorf("%.20q was read", text)
		}
	}
}
