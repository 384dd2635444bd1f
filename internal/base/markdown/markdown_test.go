package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

func TestScanFindsTheLinksThatGoldmarkFinds(t *testing.T) {
	block := rapid.SampledFrom([]string{
		"See [a](a.md) and ![b](img/b.png \"title\").", "`[no](span.md)` then [c](<c d.md>)", "```md\n[no](fence.md)\n```",
		"````\n```\n[no](inner.md)\n```\n````", "~~~\n[no](tilde.md)\n~~~", "- item\n  ```\n  [no](list.md)\n  ```\n- [e](e(1).md)",
		"Text\n\n    [no](indented.md)", "<!--\n[no](comment.md)\n-->", "\\[no](escaped.md)", "# [f](f.md#top)", "a[0](not a link)",
		"> quote [g](../g.md)", "``a ` [no](x.md)``",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(block, 1, 6).Draw(t, "blocks"), "\n\n")
		var got, want []string
		for _, link := range Scan(source).Links {
			got = append(got, link.Text)
		}
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(source))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if link, ok := n.(*ast.Link); ok && entering {
				want = append(want, string(link.Destination))
			} else if image, ok := n.(*ast.Image); ok && entering {
				want = append(want, string(image.Destination))
			}
			return ast.WalkContinue, nil
		})
		if !slices.Equal(got, want) {
			t.Fatalf("links %q, want %q in\n%s", got, want, source)
		}
	})
}

func TestScanPlaces(t *testing.T) {
	refs := Scan("a `x.py`\n[r]: ref.md\n\n```sh\nopen")
	if !slices.Equal(refs.Spans, []Ref{{"x.py", 1, 2}}) || !slices.Equal(refs.Links, []Ref{{"ref.md", 2, 14}}) || refs.OpenFence != 4 {
		t.Errorf("got %+v", refs)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("# Title #\n\nSee [a](a%20b.md#c \"d\"), ![e](<f g>) and ``h ` i``.\n[j]: <k.md> 'l'\n")
	f.Add("1. ```sh\n   [a](b)\n   ```\n<!--\n`c`\n-->\n\n\t[d](e)\n> ~~~")
	f.Fuzz(func(t *testing.T, source string) {
		lines := slices.Collect(Lines(source))
		for i, line := range lines {
			if line.Number != i+1 || !strings.HasPrefix(source[line.Offset:], line.Text) {
				t.Fatalf("%+v is not line %d", line, i+1)
			}
			if level, title := Heading(line.Text); level > 6 || !strings.Contains(line.Text, title) {
				t.Errorf("%q has the title %q at level %d", line.Text, title, level)
			}
		}
		refs := Scan(source)
		for _, ref := range slices.Concat(refs.Links, refs.Spans) {
			line := lines[ref.Line-1]
			if line.Kind != Prose || !strings.Contains(line.Text[ref.Offset-line.Offset:], ref.Text) {
				t.Errorf("%+v is not in the prose of %+v", ref, line)
			}
			if path, ok := LocalPath(ref.Text); ok && path == "" {
				t.Errorf("%q names an empty path", ref.Text)
			}
		}
		if refs.OpenFence > 0 && lines[refs.OpenFence-1].Kind != FenceOpen {
			t.Errorf("line %d opens no fence", refs.OpenFence)
		}
	})
}

func TestLocalPath(t *testing.T) {
	for target, want := range map[string]string{"a%20b.md#x": "a b.md", "https://example.com": "", "#top": "", "/etc/x": "", "{url}": "", "../x": "../x"} {
		if got, _ := LocalPath(target); got != want {
			t.Errorf("LocalPath(%q) = %q, want %q", target, got, want)
		}
	}
}
