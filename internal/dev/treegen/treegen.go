// Package treegen writes collections of skills for benchmarks. Their sizes,
// quoting, keys and resources follow a survey of published skills.
package treegen

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

var vocabulary = strings.Fields(`
	account answer archive branch budget build cache change chart check column config customer data deploy design
	draft error estimate export field file filter format graph image import index invoice issue label layout limit
	list log merge message metric model note order owner page patch plan policy query queue record release report
	request review route sample schema search server sheet source step summary table task test ticket update value
	version window`)

var (
	resourcePaths = []string{
		"references/topic-%d.md", "references/guide-%d.md", "scripts/step_%d.py", "assets/data-%d.json",
	}
	domains = []string{"voice", "density", "craft", "process", "content"}
)

type writer struct{ *rand.Rand }

func (w writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = vocabulary[w.IntN(len(vocabulary))]
		if w.IntN(3) == 0 {
			words[i] = []string{"the", "a", "and", "each", "of", "to", "with", "before"}[w.IntN(8)]
		}
	}
	return strings.Join(words, " ")
}

// Name returns the name of skill number i.
func Name(i int) string {
	return fmt.Sprintf("%s-%s-%d", vocabulary[i%len(vocabulary)], vocabulary[i/7%len(vocabulary)], i)
}

// Write makes count skills in dir, the same ones every time. Their files average 10 KB.
func Write(dir string, count int) error {
	for i := range count {
		for path, text := range Files(i) {
			path = filepath.Join(dir, Name(i), path)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// WriteLarge makes one skill in dir, whose body has about size bytes.
func WriteLarge(dir, name string, size int) error {
	if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
		return err
	}
	w := writer{rand.New(rand.NewPCG(0, 1))}
	return os.WriteFile(filepath.Join(dir, name, "SKILL.md"), []byte(w.frontmatter(name)+w.body(size, nil)), 0o644)
}

// Files returns the files of skill number i, by relative path.
func Files(i int) map[string]string {
	w := writer{rand.New(rand.NewPCG(uint64(i), 1))}
	files := map[string]string{}
	var links []string
	if w.IntN(100) < 41 {
		for n := range 1 + w.IntN(12) {
			path := fmt.Sprintf(resourcePaths[w.IntN(len(resourcePaths))], n)
			files[path] = w.words(100+w.IntN(400)) + "\n"
			links = append(links, path)
		}
	}
	files["SKILL.md"] = w.frontmatter(Name(i)) + w.body(1000+int(min(w.ExpFloat64(), 8)*8700), links)
	return files
}

func (w writer) frontmatter(name string) string {
	first, second := "Handles "+w.words(8+w.IntN(12))+".", "Use when "+w.words(8+w.IntN(20))+"."
	var description string
	switch style := w.IntN(100); {
	case style < 40:
		description = first + " " + second
	case style < 44:
		description = first + "\n  " + second
	case style < 82:
		description = `"` + first + " " + second + `"`
	case style < 86:
		description = `"` + first + ` Say \"` + w.words(3) + `\". ` + second + `"`
	case style < 96:
		description = "'" + first + " " + second + "'"
	default:
		description = ">\n  " + first + "\n  " + second
	}
	text := "---\nname: " + name + "\ndescription: " + description + "\n"
	for _, key := range []struct {
		percent int
		lines   string
	}{
		{percent: 14, lines: "license: MIT\n"},
		{percent: 17, lines: "metadata:\n  author: a-team\n  version: \"1.2\"\n"},
		{percent: 5, lines: "allowed-tools: Read Grep Bash(git log:*)\n"},
		{percent: 5, lines: "triggers:\n  - " + w.words(3) + "\n"},
		{percent: 1, lines: "requires: {mcp: [files]}\n"},
		{percent: 10, lines: "domain: " + domains[w.IntN(len(domains))] + "\ncomposable: true\nyields_to: [process]\n"},
	} {
		if w.IntN(100) < key.percent {
			text += key.lines
		}
	}
	return text + "---\n\n"
}

func (w writer) body(size int, links []string) string {
	var out strings.Builder
	for _, link := range links {
		fmt.Fprintf(&out, "- See [%s](%s).\n", w.words(2), link)
	}
	for out.Len() < size {
		switch w.IntN(6) {
		case 0:
			fmt.Fprintf(&out, "\n## %s\n", w.words(3))
		case 1:
			fmt.Fprintf(&out, "\n```bash\n%s \"$FILE\"\n%s\n```\n", w.words(4), w.words(6))
		case 2:
			fmt.Fprintf(&out, "\n- **%s**: %s\n- Run `%s` — %s\n", w.words(2), w.words(9), w.words(2), w.words(7))
		case 3:
			fmt.Fprintf(&out, "\n| %s | %s |\n|---|---|\n| %s | %s |\n", w.words(1), w.words(1), w.words(4), w.words(5))
		default:
			fmt.Fprintf(&out, "\n%s.\n%s.\n", w.words(14), w.words(12))
		}
	}
	return out.String()
}

// WriteRepository makes a repository with count files of code, ten to a folder. It also has an ignore file of a usual
// length, a tenth as many files again that git ignores, and 200 skills in 20 plugins.
func WriteRepository(dir string, count int) error {
	files := map[string]string{".git/HEAD": "ref: refs/heads/main\n", ".gitignore": "/build/\n"}
	for _, word := range vocabulary {
		files[".gitignore"] += "*." + word + "\n." + word + "-cache/\n"
	}
	for i := range count + count/10 {
		top := "src"
		if i >= count {
			top = "build"
		}
		files[fmt.Sprintf("%s/area%d/part%d/unit%d/file%d.go", top, i/10000, i/200%50, i/10%20, i%10)] = ""
	}
	for i := range 200 {
		plugin := fmt.Sprint("kit", i/10)
		files["plugins/"+plugin+"/.claude-plugin/plugin.json"] = `{"name": "` + plugin + `"}`
		files["plugins/"+plugin+"/skills/"+Name(i)+"/SKILL.md"] = Files(i)["SKILL.md"]
	}
	for path, text := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
