package structure

import "testing"

func FuzzATextKeepsItsOwnStructure(f *testing.F) {
	f.Add("---\na: 1\n---\n# One\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```go\nx\n```\n", "## One\n\n| a |\n|---|\n")
	f.Add("> # Quoted\n\n- item\n\n      code\n\nTitle\n===\n", "")
	f.Fuzz(func(t *testing.T, text, other string) {
		if losses := Check(text, text); len(losses) > 0 {
			t.Errorf("an unchanged text has lost %v", losses)
		}
		for _, loss := range Check(text, other) {
			if loss.Line < 1 || loss.Message == "" {
				t.Errorf("the loss %v has no line or no message", loss)
			}
		}
	})
}
