package origin

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// OfPlugin returns what Claude Code has recorded about a plugin that it installed.
func (f *Finder) OfPlugin(p *layers.Plugin) Origin {
	if !p.Installed {
		return Origin{}
	}
	config := cmp.Or(f.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(f.snapshot.Options().Home, ".claude"))
	o := Origin{Record: plugin.RecordsFile(config), Source: p.ID(), Version: p.Version}
	for _, record := range f.read(o.Record).Get("plugins", p.ID()).List() {
		if paths.Real(record.Get("installPath").String()) == paths.Real(p.Dir) {
			o.Version = cmp.Or(record.Get("version").String(), o.Version)
			o.Revision = record.Get("gitCommitSha").String()
			o.Updated = cmp.Or(record.Get("lastUpdated").String(), record.Get("installedAt").String())
		}
	}
	known := f.read(filepath.Join(config, "plugins", "known_marketplaces.json")).Get(p.Marketplace)
	source := known.Get("source")
	if address := cmp.Or(source.Get("repo"), source.Get("url"), source.Get("path")).String(); address != "" {
		o.Source += " (" + withoutLogin(address) + ")"
	}
	// Claude Code reads the plugins of a local folder where they lie, so their cached copies do not matter.
	if source.Get("source").String() != "directory" {
		f.compareWithClone(&o, p, known.Get("installLocation").String())
	}
	return o
}

func (f *Finder) compareWithClone(o *Origin, p *layers.Plugin, clone string) {
	listed, dir := f.entryIn(clone, p.Entry)
	offered := listed.Get("version").String()
	if dir != "" {
		offered = cmp.Or(f.read(filepath.Join(dir, ".claude-plugin", "plugin.json")).Get("version").String(), offered)
	}
	have, haveErr := semver.NewVersion(o.Version)
	next, nextErr := semver.NewVersion(offered)
	switch {
	case haveErr == nil && nextErr == nil && next.GreaterThan(have):
		const format = "the cached copy is older than the marketplace's clone: it has version %s, and the clone has %s"
		o.Outdated = fmt.Sprintf(format, o.Version, offered)
	case haveErr == nil && nextErr == nil && next.LessThan(have):
	case dir == "":
		o.Unexamined = "the cached files were not compared, because no clone of the marketplace holds the plugin"
	default:
		if differing := differingFiles(p, dir); differing != nil {
			o.Outdated = "the cached copy seems older than the marketplace's clone, which differs in " +
				words.Some(differing, 2, "other file")
		}
	}
}

// entryIn finds a plugin in a marketplace's clone. The folder is "" if the plugin's files lie elsewhere.
func (f *Finder) entryIn(clone, name string) (listed *model.Value, dir string) {
	if !filepath.IsAbs(clone) {
		return nil, ""
	}
	shop := f.read(filepath.Join(clone, ".claude-plugin", "marketplace.json"))
	for _, entry := range shop.Get("plugins").List() {
		if entry.Get("name").String() != name {
			continue
		}
		source := entry.Get("source")
		for _, root := range []string{"", shop.Get("metadata", "pluginRoot").String()} {
			dir := paths.Real(filepath.Join(clone, root, source.String()))
			if _, isInside := paths.Within(paths.Real(clone), dir); source.IsScalar() && isInside && paths.IsDir(dir) {
				return entry, dir
			}
		}
		return entry, ""
	}
	return nil, ""
}

// differingFiles compares what a plugin ships. Of the files that only the cache has, it counts only skills and
// commands, since running a plugin leaves others there.
func differingFiles(p *layers.Plugin, clone string) (differing []string) {
	compare := func(relative string) {
		cached, cachedErr := textfile.ReadLimit(filepath.Join(p.Dir, relative), largestFolder)
		offered, offeredErr := textfile.ReadLimit(filepath.Join(clone, relative), largestFolder)
		if (cachedErr == nil) != (offeredErr == nil) || !bytes.Equal(cached, offered) {
			differing = append(differing, filepath.ToSlash(relative))
		}
	}
	folders := []string{"commands", "agents", "hooks"}
	for _, item := range slices.Concat(p.Skills, p.Commands) {
		if relative, isInside := paths.Within(p.Dir, item.Path); isInside {
			compare(relative)
			folders = append(folders, filepath.Dir(relative))
		}
	}
	// A plugin at the top of its marketplace may share the folder skills with other plugins.
	if !paths.Exists(filepath.Join(clone, ".claude-plugin", "marketplace.json")) {
		folders = append(folders, "skills")
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		_ = filepath.WalkDir(filepath.Join(clone, folder), func(path string, entry fs.DirEntry, err error) error {
			relative, _ := paths.Within(clone, path)
			switch {
			case err != nil: // Most plugins lack some of the folders.
			case entry.IsDir() && paths.IsSkipped(entry.Name()):
				return fs.SkipDir
			case entry.Type().IsRegular() && !paths.IsSkipped(entry.Name()):
				compare(relative)
			}
			return nil
		})
	}
	slices.Sort(differing)
	return slices.Compact(differing)
}
