package export

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skillbench/internal/base/paths"
	"skillbench/model"
)

// origin is a file or a folder that an export is made from.
type origin struct{ skill, path string }

// originsOf returns a skill's folder or, if it shares that with others, its files.
func originsOf(skill *model.Skill, resources []model.Resource) []origin {
	if skill.Dir() == "" {
		return nil
	}
	origins := []origin{{skill: skill.Name, path: skill.Path}}
	if skill.OwnsFolder() {
		return append(origins, origin{skill: skill.Name, path: skill.Dir()})
	}
	for _, resource := range resources {
		origins = append(origins, origin{skill: skill.Name, path: filepath.Join(skill.Dir(), resource.Path)})
	}
	return origins
}

// guard knows origins by their identity on disk, so that no link or other letter case hides one.
type guard struct {
	origins []origin
	infos   []fs.FileInfo
	// cleared holds the real paths that lie in no origin.
	cleared map[string]bool
}

func newGuard(origins []origin) guard {
	g := guard{cleared: map[string]bool{}}
	for _, o := range origins {
		if info, err := os.Stat(o.path); err == nil {
			g.origins = append(g.origins, o)
			g.infos = append(g.infos, info)
		}
	}
	return g
}

// check refuses a path that is an origin, or lies in one.
func (g guard) check(path string) error {
	places := paths.Ancestors(paths.Real(path))
	for _, place := range places {
		if g.cleared[place] {
			break
		}
		info, err := os.Stat(place)
		if err != nil {
			continue
		}
		for i, o := range g.origins {
			if os.SameFile(info, g.infos[i]) {
				return fmt.Errorf("%s would be written into the source of %s; choose a folder outside the skill",
					path, o.skill)
			}
		}
	}
	for _, place := range places {
		g.cleared[place] = true
	}
	return nil
}
