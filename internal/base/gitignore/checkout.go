package gitignore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/plumbing"
	"skillbench/internal/base/textfile"
)

// checkout is what git knows of a work tree, apart from the ignore files in its folders.
type checkout struct {
	top string
	// excludes are the patterns of the user's own ignore file, and of the repository's info/exclude.
	excludes *Rules
	// tracked lists the files of the index in order. It asks git at its first use.
	tracked func() []string
	// sources are the files that all this was read from, and stamps are their stamps at that time.
	sources []string
	stamps  []textfile.Stamp
}

// opened holds each checkout by its folder and the user's home, since a collection asks once for each skill.
var opened sync.Map

func openCheckout(top, home string) *checkout {
	key := top + "\x00" + home
	if known, isKnown := opened.Load(key); isKnown {
		if c := known.(*checkout); slices.Equal(c.stamps, textfile.StampsOf(c.sources)) {
			return c
		}
	}
	c := readCheckout(top, home)
	opened.Store(key, c)
	return c
}

func readCheckout(top, home string) *checkout {
	processHome, _ := os.UserHomeDir() // Without a home, there are no settings of the user.
	home = cmp.Or(home, processHome)
	configDir := filepath.Join(home, ".config")
	if home == processHome {
		configDir = cmp.Or(os.Getenv("XDG_CONFIG_HOME"), configDir)
	}
	git := plumbing.Git{Top: top, Env: []string{"HOME=" + home, "XDG_CONFIG_HOME=" + configDir}}
	own, shared := gitFolders(top)
	index := filepath.Join(own, "index")
	settings := []string{
		filepath.Join(shared, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(configDir, "git", "config"),
	}
	excludeFiles := []string{filepath.Join(configDir, "git", "ignore"), filepath.Join(shared, "info", "exclude")}
	if slices.ContainsFunc(settings, mayNameExcludes) || os.Getenv("GIT_CONFIG_GLOBAL") != "" {
		// Git fails if the setting is absent.
		if named, err := git.Run("config", "--type=path", "--get", "core.excludesFile"); err == nil {
			excludeFiles[0] = paths.Place{Dir: top}.Abs(strings.TrimSuffix(named, "\n"))
		}
	}
	c := &checkout{top: top, sources: slices.Concat([]string{index}, settings, excludeFiles)}
	c.stamps = textfile.StampsOf(c.sources)
	for _, file := range excludeFiles {
		if text := textfile.TextOf(file); text != "" {
			c.excludes = c.excludes.With(filepath.ToSlash(top), text)
		}
	}
	c.tracked = sync.OnceValue(func() []string {
		if !paths.Exists(index) {
			return nil
		}
		listing, _ := git.Run("ls-files", "-z") // If git cannot tell, the patterns alone decide.
		return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	})
	return c
}

// mayNameExcludes spares most users a start of git, whose settings say nothing of another ignore file.
func mayNameExcludes(settings string) bool {
	text := strings.ToLower(textfile.TextOf(settings))
	return strings.Contains(text, "excludesfile") || strings.Contains(text, "[include")
}

// gitFolders returns git's folder for a checkout, and the one that all linked work trees of the repository share.
func gitFolders(top string) (own, shared string) {
	own = filepath.Join(top, ".git")
	if target, isLinked := strings.CutPrefix(textfile.TextOf(own), "gitdir:"); isLinked {
		own = paths.Place{Dir: top}.Abs(strings.TrimSpace(target))
	}
	common := strings.TrimSpace(textfile.TextOf(filepath.Join(own, "commondir")))
	return own, paths.Place{Dir: own}.Abs(common)
}
