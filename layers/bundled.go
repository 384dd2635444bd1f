package layers

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"skillbench/model"
)

//go:embed bundled
var embedded embed.FS

const bundledRoot = string(Bundled)

var ownBundled = sync.OnceValue(func() []Copy {
	files, _ := fs.Sub(embedded, "bundled") // the folder is embedded above
	return readBundled(files)
})

func readBundled(files fs.FS) []Copy {
	var copies []Copy
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		depth := strings.Count(path, "/") + 1
		if err != nil || entry.IsDir() || !mayBeSkill(entry.Name(), depth) {
			return nil
		}
		source := model.Source{Kind: model.FromProgram, FS: files, File: path, AtRoot: depth == 1}
		read := func() *model.Skill {
			data, err := fs.ReadFile(files, path)
			if err != nil {
				return model.Unreadable(source, err)
			}
			return model.Parse(source, data)
		}
		// The path holds the name, which only reading tells.
		source.Path = "bundled:" + read().Name
		if skill := read(); skill.IsSkill() {
			copies = append(copies, Copy{Skill: skill, Layer: Bundled, Root: bundledRoot, depth: depth})
		}
		return nil
	})
	return copies
}

func bundledCopies(added []fs.FS, firstRank int) []Copy {
	var all []Copy
	add := func(copies []Copy, rank int) {
		for _, c := range copies {
			c.rank = rank
			all = append(all, c)
		}
	}
	for i, files := range added {
		add(readBundled(files), firstRank+i)
	}
	add(ownBundled(), firstRank+len(added))
	return all
}
