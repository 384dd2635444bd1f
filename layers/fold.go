package layers

import (
	"cmp"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// placesByPath holds the other places of each skill, by the skill's path.
type placesByPath map[string][]Place

func (p placesByPath) of(entry *Entry) []Place {
	if len(p) == 0 {
		return nil
	}
	var all []Place
	for _, c := range entry.Copies() {
		all = append(all, p[c.Skill.Path]...)
	}
	return all
}

// mostLinks bounds the links that are listed for one skill, since each link to a folder leads to all skills in it.
const mostLinks = 64

// foldLinks notes the links that lead to a copy, and returns the copy with the standing of the strongest of them.
func (l *layout) foldLinks(c Copy, aliases map[string][]alias, places placesByPath) Copy {
	own := c.Skill.Path
	for levels, real := range paths.Ancestors(c.file.real) {
		for _, other := range aliases[real] {
			if len(places[own]) == mostLinks {
				return c
			}
			path := other.path
			if other.kind == Link {
				path += c.file.real[len(real):]
			}
			place := Place{Path: path, Kind: other.kind, Of: own}
			if path != own && !slices.Contains(places[own], place) {
				places[own] = append(places[own], place)
			}
			if other.rank < c.rank && l.roots[other.rank].Layer == c.Layer {
				c.rank, c.depth = other.rank, other.depth+levels
			}
		}
	}
	return c
}

// foldCopies returns those of the project's copies of one name that repeat no other, and then the rest.
// Each takes the standing of the strongest copy that was folded into it.
func (l *layout) foldCopies(copies []Copy, places placesByPath) (originals []Copy, repeats []Repeat) {
	slices.SortStableFunc(copies, func(a, b Copy) int { return l.derivedness(a) - l.derivedness(b) })
	// Real collections have a few originals of a name. Thousands must not be compared pair by pair.
	const mostCompared = 32
	for _, c := range copies {
		c.builtness = l.builtness(c)
		var kind PlaceKind
		at := slices.IndexFunc(originals[:min(len(originals), mostCompared)], func(original Copy) bool {
			kind = l.repeats(c, original)
			return kind != ""
		})
		if at < 0 {
			originals = append(originals, c)
			continue
		}
		original := &originals[at]
		own := original.Skill.Path
		places[own] = append(places[own], Place{Path: c.Skill.Path, Kind: kind, Of: own})
		repeats = append(repeats, Repeat{Copy: c, Kind: kind, Of: own})
		for _, place := range places[c.Skill.Path] {
			place.Of = own
			places[own] = append(places[own], place)
		}
		if c.rank < original.rank {
			original.rank, original.depth = c.rank, c.depth
		}
	}
	return originals, repeats
}

// derivedness is the higher, the likelier a copy was made from another.
func (l *layout) derivedness(c Copy) int {
	score := 0
	gravestFirst := []bool{l.isTranslated(c), l.isHidden(c), c.Skill.Plugin == "", c.Skill.Folder() != c.Skill.Name}
	for _, sign := range gravestFirst {
		score *= 2
		if sign {
			score++
		}
	}
	return score
}

// isOriginal reports whether no later copy below the same root could be the one that this copy repeats.
func (l *layout) isOriginal(c Copy) bool {
	belowRoot, _ := paths.Within(c.Root, c.Skill.Path)
	return c.Skill.Folder() == c.Skill.Name && !hasHiddenFolder(belowRoot) && !l.isTranslated(c)
}

// repeats says how a copy repeats an original, or returns "" if it is a rival or another plugin's own.
func (l *layout) repeats(c, original Copy) PlaceKind {
	switch {
	case c.Skill.Plugin != "" && c.Skill.Plugin != original.Skill.Plugin:
		return ""
	case c.Skill.SameText(original.Skill):
		return IdenticalCopy
	case c.Skill.FileKind() != original.Skill.FileKind():
		return ""
	case l.isTranslated(c):
		return Translation
	case !l.isHidden(c) || l.isHidden(original):
		return ""
	}
	mirror := c.file.likeness()
	if mirror.isGenerated || mirror.prose != 0 && mirror.prose == original.file.likeness().prose {
		return Mirror
	}
	return ""
}

// Source returns the copy that an author edits: among a copy and those that are identical to it, the one from which
// a build most likely made the others.
func (e *Entry) Source(of Copy) Copy {
	source := of
	for _, repeat := range e.Repeats {
		isIdentical := repeat.Kind == IdenticalCopy && repeat.Of == of.Skill.Path
		if isIdentical && repeat.builtness < source.builtness {
			source = repeat.Copy
		}
	}
	return source
}

// builtness is the higher, the likelier a build wrote a copy. A build copies skills into a hidden folder, into a folder
// for its output, or deeper down into a plugin.
func (l *layout) builtness(c Copy) int {
	folders := strings.Split(l.inProject(c), "/")
	isForOutput := func(name string) bool { return name == "dist" || name == "build" || name == "out" }
	isAside := l.isHidden(c) || l.isTranslated(c) || isBackup(c.Skill) || paths.NamesDrafts(folders[0])
	if isAside || slices.ContainsFunc(folders[:max(0, len(folders)-2)], isForOutput) {
		return paths.MaxDepth + 2
	}
	return len(folders)
}

// inProject returns the path of a copy from the top of its repository, or else from its root.
func (l *layout) inProject(c Copy) string {
	relative, _ := paths.Within(cmp.Or(l.roots[c.file.rank].top, c.Root), c.Skill.Path)
	return filepath.ToSlash(relative)
}

func (l *layout) isHidden(c Copy) bool { return hasHiddenFolder(l.inProject(c)) }

func hasHiddenFolder(relative string) bool {
	return strings.Contains("/"+filepath.ToSlash(relative), "/.")
}

var localeFolder = work.LazyRegexp(`(?:^|/)(?:docs?|i18n|l10n|locales?|translations)/` +
	`[a-z]{2}(?:[-_][A-Za-z]{2,4})?/.+/`)

func (l *layout) isTranslated(c Copy) bool { return localeFolder().MatchString(l.inProject(c)) }

// likeness is what tells a mirror from a rival.
type likeness struct {
	// prose is a hash of the description and the body, or 0 if they cannot be read.
	prose       uint64
	isGenerated bool
}

var proseSeed = maphash.MakeSeed()

func likenessOf(skill *model.Skill) likeness {
	contents, err := skill.Contents()
	if err != nil {
		return likeness{}
	}
	_, isGenerated := generated.Notice(contents.Text, contents.BodyLine)
	return likeness{prose: maphash.String(proseSeed, skill.Description+"\x00"+contents.Body), isGenerated: isGenerated}
}
