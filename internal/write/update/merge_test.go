package update

import (
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/override"
)

func TestMergingAResource(t *testing.T) {
	testkit.Program(t, "git")
	const missing, refused = "(missing)", "(refused)"
	for name, c := range map[string]struct {
		base, yours, theirs string
		take                Side
		want                string
	}{
		"your line ends stay": {base: "a\nb\nc\n", yours: "A\r\nb\r\nc\r\n", theirs: "a\nb\nC\n", want: "A\r\nb\r\nC\r\n"},
		"your BOM stays":      {base: "a\n", yours: "\ufeffa\n", theirs: "b\n", want: "\ufeffb\n"},
		"no last line end":    {base: "a\nb\nc", yours: "A\nb\nc", theirs: "a\nb\nc\nd", want: "A\nb\nc\nd"},
		"a line like a marker": {
			base: "T\n=======\na\n", yours: "T\n=======\nb\n", theirs: "T\n=======\nc\n", take: Theirs, want: "T\n=======\nc\n",
		},
		"both add a file":       {base: missing, yours: "a\n", theirs: "b\n", take: Both, want: "a\nb\n"},
		"they change a binary":  {base: "\x00a", yours: "\x00a", theirs: "\x00b", want: "\x00b"},
		"both change a binary":  {base: "\x00a", yours: "\x00c", theirs: "\x00b", take: Theirs, want: "\x00b"},
		"they remove your edit": {base: "a\n", yours: "b\n", theirs: missing, take: Theirs, want: missing},
		"they edit your gap":    {base: "a\n", yours: missing, theirs: "b\n", take: Theirs, want: "b\n"},
		"they have markers":     {base: "a\n", yours: "a\n", theirs: "<<<<<<< x\na\n=======\nb\n>>>>>>> y\n", want: refused},
	} {
		t.Run(name, func(t *testing.T) {
			version := func(data string) override.Files {
				if data == missing {
					return override.Files{}
				}
				return override.Files{"file": {Data: []byte(data)}}
			}
			merge, err := Plan(&override.Sides{Base: version(c.base), Yours: version(c.yours), Theirs: version(c.theirs)})
			if (err != nil) != (c.want == refused) {
				t.Fatalf("planning gave the error %v", err)
			}
			if err != nil {
				return
			}
			if _, err := merge.Settle(); (err != nil) != (c.take != "") {
				t.Fatalf("settling without a choice gave the error %v", err)
			}
			for _, conflict := range merge.Conflicts {
				conflict.Taken = c.take
			}
			change, err := merge.Settle()
			testkit.Must(t, err)
			got := ""
			if file, isChanged := change.now["file"]; file != nil {
				got = string(file.Data)
			} else if isChanged {
				got = missing
			}
			if got != c.want {
				t.Errorf("the merge gave %q, not %q", got, c.want)
			}
		})
	}
}
