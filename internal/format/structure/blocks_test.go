package structure

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"skillbench/internal/dev/testkit"
)

// tablesByGoldmark describes each table as goldmark's own extension reads it.
func tablesByGoldmark(markdown string) (found []string) {
	source := []byte(markdown)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, isTable := n.(*tables.Table); isTable && entering {
			rows := 0
			for row := t.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
				for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
					if cell.HasChildren() {
						rows++
						break
					}
				}
			}
			first := t.FirstChild().FirstChild().Lines().Value(source)
			found = append(found, fmt.Sprintf("%d by %d from %q", len(t.Alignments), rows, first))
		}
		return ast.WalkContinue, nil
	})
	return found
}

func TestTablesAreReadAsGoldmarkReadsThem(t *testing.T) {
	starts := []string{"", "", "", "", " ", "> ", "- ", "  ", "     "}
	rows := []string{
		"", "a", "|a|b|", "a | b", "| | |", "|", "||", `|a\|b|c|`, "|||x|", "|a|b|c|",
		"|-|-|", ":-: | --:", "|-|", "|-||-|", "|:|", "---", "# h",
	}
	rapid.Check(t, func(t *rapid.T) {
		markdown := ""
		for range 12 {
			markdown += rapid.SampledFrom(starts).Draw(t, "start") + rapid.SampledFrom(rows).Draw(t, "row") + "\n"
		}
		var got []string
		for _, e := range elementsOf(markdown, 1) {
			if e.kind == table {
				got = append(got, fmt.Sprintf("%d by %d from %q", e.size, e.rows, e.text))
			}
		}
		if want := tablesByGoldmark(markdown); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q: got %v, want %v", markdown, got, want)
		}
	})
}

func TestCheckGrowsInStep(t *testing.T) {
	for name, markdown := range map[string]func(n int) string{
		"a deep list above blank lines": func(n int) string {
			return strings.Repeat("- ", n) + "a" + strings.Repeat("\n", n)
		},
		"a wide table of short rows": func(n int) string {
			return strings.Repeat("|a", n) + "\n" + strings.Repeat("|-", n) + strings.Repeat("\na", n)
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.GrowsInStep(t, 100, func(size int) func() {
				return func() { Check(markdown(size), markdown(size)) }
			})
		})
	}
}

func TestALargeTableNeedsLittleMemory(t *testing.T) {
	row := strings.Repeat("|a", 20) + "|\n"
	before := row + strings.Repeat("|-", 20) + "|\n" + strings.Repeat(row, 5000)
	var losses []Loss
	allocated := testkit.Allocated(func() { losses = Check(before, strings.TrimSuffix(before, row)) })
	if len(losses) != 1 || !strings.HasSuffix(losses[0].Message, "now has 20 columns and 4,999 rows") {
		t.Errorf("got %v", losses)
	}
	if allocated > 50*uint64(len(before)) {
		t.Errorf("%d bytes of table allocate %d", len(before), allocated)
	}
}

func TestStructureIsReadAroundADeepList(t *testing.T) {
	deep := strings.Repeat("- ", MaxDepth-1) + "# Inside\n\n" + strings.Repeat("> - ", 500) + "a\n\n# After\n"
	if got := fmt.Sprint(Headings(deep), Measure(deep).Depth); got != "[Inside After] 32" {
		t.Errorf("got %s", got)
	}
}
