package treegen

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var nameLine = regexp.MustCompile(`(?m)^name:.*$`)

// Real is a folder with skills that people wrote.
type Real struct {
	Dir string
	// IsBare is set if a copy gets only the SKILL.md. Otherwise the skill's other files are linked into it, so that
	// both must be on one disk.
	IsBare bool
}

// Copy fills root with count skills, copied in turn from those below the folder. Each copy gets a name of its own.
func (r Real) Copy(root string, count int) error {
	sources, err := skillFolders(r.Dir)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return fmt.Errorf("there is no SKILL.md below %s", r.Dir)
	}
	taken := map[string]int{}
	for i := range count {
		source := sources[i%len(sources)]
		name := strings.ToLower(filepath.Base(source))
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s-copy-%d", name, taken[name])
		}
		if err := r.copySkill(filepath.Join(root, name), source); err != nil {
			return err
		}
	}
	return nil
}

// skillFolders leaves out hidden folders and backups, which repeat other skills, and whole repositories.
func skillFolders(from string) (folders []string, err error) {
	err = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != from && (entry.Name()[0] == '.' || entry.Name() == "backups"):
			return fs.SkipDir
		case entry.Name() == "SKILL.md" && entry.Type().IsRegular() && !holds(filepath.Dir(path), ".git"):
			folders = append(folders, filepath.Dir(path))
		}
		return nil
	})
	return folders, err
}

func holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func (r Real) copySkill(target, source string) error {
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		copied := filepath.Join(target, strings.TrimPrefix(path, source))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != source && (r.IsBare || holds(path, "SKILL.md")):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(copied, 0o755)
		case entry.Name() == "SKILL.md":
			return copyRenamed(copied, path)
		case entry.Type().IsRegular() && !r.IsBare:
			return os.Link(path, copied)
		}
		return nil
	})
}

func copyRenamed(target, source string) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	text := string(data)
	if at := nameLine.FindStringIndex(text); at != nil {
		text = text[:at[0]] + "name: " + filepath.Base(filepath.Dir(target)) + text[at[1]:]
	}
	return os.WriteFile(target, []byte(text), 0o644)
}
