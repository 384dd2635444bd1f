package diff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPartsMarkTheChangedWords(t *testing.T) {
	for unified, want := range map[string]string{
		"-Ask one question now.\n+Ask all the questions now.\n": "-Ask [one question] now.\n+Ask [all the questions] now.\n",
		"-Keep it short.\n+Title\n+Keep it long.\n":             "-Keep it [short].\n+Title\n+Keep it [long].\n",
		"-a b\n\\ No newline\n+a c\n":                           "-a [b]\n\\ No newline\n+a [c]\n",
		"-先写测试\n+先写代码\n":                                        "-先写[测试]\n+先写[代码]\n",
		"-one\n+other\n":                                        "-one\n+other\n",
	} {
		got := ""
		for _, line := range Parts(Split(unified)) {
			for _, part := range line {
				if part.IsChanged {
					part.Text = "[" + part.Text + "]"
				}
				got += part.Text
			}
			got += "\n"
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPartsSpellTheirLineHoweverLong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := []string{"a", "be", " ", " ", ".", "é", "字", "\xff", "\t"}
	for _, length := range []int{0, 1, 5, 50, 500, 200_000} {
		lines := []Line{{Kind: Removed, Text: "-"}, {Kind: Added, Text: "+"}}
		for i := range lines {
			var text strings.Builder
			for range length {
				text.WriteString(vocabulary[random.IntN(len(vocabulary))])
			}
			lines[i].Text += text.String()
		}
		for i, parts := range Parts(lines) {
			var text strings.Builder
			for _, part := range parts {
				text.WriteString(part.Text)
			}
			if text.String() != lines[i].Text {
				t.Errorf("the parts of a line of %d pieces spell another line", length)
			}
		}
	}
}
