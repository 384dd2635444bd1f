package agents

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
)

// A survey reads every file into one buffer, and parses it there.
func TestACopyKeepsNothingOfItsBuffer(t *testing.T) {
	env := survey.Env{Getenv: func(string) string { return "" }}
	for _, text := range []string{
		"---\nname: other\ndescription: Plain words.\n---\n\nPay $1, and run !`date`.\n",
		"---\r\nname: aa\r\ndescription: Use when: anything # else\r\n---\r\nBody.\r\n",
		"---\nname: aa\n---\n# The first line\n" + strings.Repeat("A long body.\n", 6000),
		"No frontmatter.\n",
	} {
		for _, profile := range Profiles() {
			want := profile.Inspect(env, "/skills/aa/SKILL.md", []byte(text))
			buffer := []byte(text)
			got := profile.Inspect(env, "/skills/aa/SKILL.md", buffer)
			copy(buffer, bytes.Repeat([]byte("?"), len(buffer)))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the copy of %.40q changed with the buffer: %+v", profile.ID, text, got)
			}
		}
	}
}
