package treegen

import (
	"fmt"
	"os"
	"path/filepath"
)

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
