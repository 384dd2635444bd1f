package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/preview"
)

const (
	resultLimit = 65_536
	// The notice of a cut names a file, so its real size varies a little.
	noticeSize    = 207
	mostTreeItems = 200
)

func invoke(v *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	if !call.ByModel && v.Option("mode") == "headless" {
		prompt := strings.TrimSpace("/" + c.Name + " " + call.Args)
		return survey.Sends(survey.UserPart(survey.Typed(prompt))), nil
	}
	dir := filepath.Dir(c.Location())
	files := tree{room: mostTreeItems, order: survey.LocaleOrder()}
	files.draw(filepath.Dir(c.Path), "")
	result := preview.Text{
		survey.Framef("<activated_skill name=\"%s\">\n  <instructions>\n    ", c.Name),
		c.TrimmedBody(text),
		survey.Framef("\n  </instructions>\n\n  <available_resources>\n    "),
		survey.Prose(42),
		survey.Framef("\n\n%s/\n%s  </available_resources>\n</activated_skill>", dir, files.out.String()),
	}
	if survey.SizeOf(result) > resultLimit {
		result = survey.Truncate(result, resultLimit-noticeSize-1)
		result = append(result, survey.Framef("\n"), survey.Prose(noticeSize))
	}
	if call.ByModel {
		return survey.Sends(survey.UserPart(result...)), nil
	}
	prompt := cmp.Or(call.Args, "Use the skill "+c.Name)
	return survey.Sends(survey.UserPart(result...), survey.UserPart(survey.Typed(prompt))), nil
}

// tree draws a folder, files first, until there is no room for more items.
type tree struct {
	out   strings.Builder
	room  int
	order func(a, b string) int
}

func (t *tree) draw(dir, indent string) {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read is drawn empty.
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return t.order(a.Name(), b.Name()) })
	files := slices.DeleteFunc(slices.Clone(entries), os.DirEntry.IsDir)
	folders := slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	entries = slices.Concat(files, folders)
	entries = entries[:min(len(entries), t.room)]
	t.room -= len(entries)
	for i, entry := range entries {
		branch, stem := "├───", "│   "
		if i == len(entries)-1 {
			branch, stem = "└───", "    "
		}
		t.out.WriteString(indent + branch + entry.Name())
		switch {
		case !entry.IsDir():
			t.out.WriteString("\n")
		case entry.Name() == "node_modules" || entry.Name() == ".git":
			t.out.WriteString("/...\n")
		default:
			t.out.WriteString("/\n")
			t.draw(filepath.Join(dir, entry.Name()), indent+stem)
		}
	}
}
