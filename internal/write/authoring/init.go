package authoring

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// Init writes a manifest that names the folders in use, so that the same skills win after it.
func Init(s *layers.Snapshot, getenv func(string) string) (Outcome, error) {
	place := query.Place(s)
	if m := s.Manifest(); m != nil {
		return Outcome{}, fmt.Errorf("the manifest %s is in use already; edit that file instead", place.Short(m.Path))
	}
	path, text := newManifest(s)
	if err := CheckFree(path); err != nil {
		return Outcome{}, err
	}
	set := changeset.Set{Title: "the creation of the manifest"}
	set.Create(path, text, 0o644)
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	return Outcome{Path: path, Message: "created " + place.Short(path)}, nil
}

// newManifest returns the place and the text of a manifest for a snapshot that has none.
func newManifest(s *layers.Snapshot) (path string, text []byte) {
	place := query.Place(s)
	dir, options := place.Dir, s.Options()
	wasSearched := options.Path == "" && len(options.Projects)+len(options.Packs) == 0
	if dirs, inRepository := paths.UpToGitRoot(dir); inRepository && wasSearched {
		dir = dirs[len(dirs)-1]
	}
	if options.Path != "" && paths.IsDir(place.Abs(options.Path)) {
		dir = place.Abs(options.Path)
	}
	return filepath.Join(dir, layers.ManifestName), []byte(manifestText(s, dir, wasSearched))
}

func manifestText(s *layers.Snapshot, dir string, wasSearched bool) string {
	var packs, projects string
	for _, root := range s.Roots() {
		folder := frontmatter.Quote(portable(root.Path, dir, s.Options().Home))
		switch {
		case root.Layer == layers.Bundled:
			packs += "\n  - true # the bundled skills"
		case root.Missing || root.Kind != "":
		case root.Layer == layers.Pack:
			packs += "\n  - " + folder
		default:
			projects += "\n      - " + folder
		}
	}
	if packs == "" {
		packs = " false"
	}
	settings := ""
	if projects != "" {
		settings += "\n    # Project folders, besides skillbench.skills/.\n    project:" + projects
	}
	searchesRepository := slices.ContainsFunc(s.Roots(), func(root layers.Root) bool {
		return root.Layer == layers.Project && root.Path == filepath.Join(dir, ".agents", "skills")
	})
	if wasSearched || searchesRepository {
		settings += "\n    search:\n      - repository # every other skill, plugin and slash command below this folder"
	}
	if wasSearched {
		settings += "\n      - home # the agents' home folders and the installed plugins"
	}
	if settings != "" {
		settings = "\nextensions:\n  skillbench:" + settings
	}
	return "# The project beats the packs under skills:, of which the first wins.\nskills:" + packs + settings + "\n"
}

// portable writes a folder so that the manifest works in another checkout too.
func portable(path, dir, home string) string {
	relative, inside := paths.Within(dir, path)
	fromHome, atHome := paths.Within(home, path)
	switch {
	case relative == ".":
		return "."
	case atHome && (!inside || len(home) > len(dir)):
		return "~/" + filepath.ToSlash(fromHome)
	case inside:
		return "./" + filepath.ToSlash(relative)
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
