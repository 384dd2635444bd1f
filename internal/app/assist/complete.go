package assist

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/app/complete"
	"skillbench/internal/app/session"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/unsaved"
	"skillbench/model"
)

// OfferKind says what a completion is.
type OfferKind int

// The kinds of completion.
const (
	KeyOffer OfferKind = iota
	ValueOffer
	SkillOffer
	FileOffer
	HeadingOffer
)

// Offer is one completion.
type Offer struct {
	Kind OfferKind
	// Text replaces what is typed.
	Text string
	// Detail is plain text, and Explanation is Markdown.
	Detail, Explanation string
}

// Completion is what may be typed at a position.
type Completion struct {
	Offers []Offer
	// Typed is the range that an offer replaces.
	Typed model.Range
}

// mostSkills bounds the names on offer. More typing narrows them down.
const mostSkills = 200

var (
	linkTarget = work.LazyRegexp(`\]\(<?([^\s()<>]*)$`)
	slashCall  = work.LazyRegexp("(?:(?:^|[\\s(`\"'*|+])[/$]|Skill\\([\"']?)([\\pL\\d_:-]*)$")
	lastWord   = work.LazyRegexp(`[\pL\d_:./-]*$`)
)

// InvitesCompletion reports whether the start of a line of prose ends in a link's target, a call or a path, where
// offers help even though nobody asked for them. An ordinary word invites none.
func InvitesCompletion(before string) bool {
	if call := slashCall().FindStringSubmatch(before); call != nil {
		return call[1] != ""
	}
	const shortestInCode = 2
	word := lastWord().FindString(before)
	startsCode := strings.HasSuffix(before, "`"+word) && strings.Count(before, "`")%2 == 1
	return linkTarget().MatchString(before) || strings.Contains(word, "/") || startsCode && len(word) >= shortestInCode
}

// CompleteIn is Document.Complete for a front that has a session of its own. Texts holds the open files by path.
func CompleteIn(s *session.Session, texts map[string][]byte, path string, at Position) Completion {
	byRealPath := map[string][]byte{}
	for open, text := range texts {
		byRealPath[paths.Real(open)] = text
	}
	d := &Document{session: s, view: s.Index().With(byRealPath)}
	d.File = d.view.File(path)
	d.Text, _ = textfile.Decode(texts[path])
	return d.Complete(at)
}

// Complete offers keys and values in YAML, and elsewhere the names of skills and the paths of the skill's files.
func (d *Document) Complete(at Position) Completion {
	above, before, _ := d.around(at)
	var typed string
	var offers []Offer
	if d.isInYAML(at.Line) {
		cursor := complete.CursorAt(above, before)
		typed, offers = cursor.Typed, d.inYAML(cursor)
	}
	isProse := d.Kind == unsaved.SkillFile || d.Kind == unsaved.Resource && calls.HoldsCalls(filepath.ToSlash(d.Path))
	if offers == nil && isProse {
		typed, offers = d.inProse(before, d.isInYAML(at.Line))
	}
	start := Position{Line: at.Line, Column: utf8.RuneCountInString(strings.TrimSuffix(before, typed)) + 1}
	return Completion{Offers: offers, Typed: rangeOf(d.Path, start, typed)}
}

func (d *Document) inYAML(cursor complete.Cursor) []Offer {
	var words []string
	switch {
	case d.Kind == unsaved.Manifest:
		words = cursor.InManifest()
	case !d.IsDocument():
		words = cursor.InFrontmatter(d.Skill)
	}
	var offers []Offer
	for _, word := range words {
		offer := Offer{Kind: ValueOffer, Text: word}
		if key, isKey := strings.CutSuffix(word, ": "); isKey {
			offer.Kind, offer.Explanation = KeyOffer, d.explainKey(append(slices.Clip(cursor.Path), key))
		}
		offers = append(offers, offer)
	}
	takesSkills := cursor.IsValue && (cursor.Key() == "to" || slices.Contains(calls.SkillKeys(), cursor.Key()))
	if d.Kind == unsaved.SkillFile && takesSkills {
		offers = append(offers, d.skillsStarting(cursor.Typed)...)
	}
	return offers
}

// inProse completes links and calls anywhere, and in the body also a word that may become a name or a path.
func (d *Document) inProse(before string, isInYAML bool) (typed string, offers []Offer) {
	if link := linkTarget().FindStringSubmatch(before); link != nil {
		if file, anchor, hasAnchor := strings.Cut(link[1], "#"); hasAnchor {
			return anchor, d.headingsStarting(file, anchor)
		}
		return link[1], d.filesStarting(link[1], true)
	}
	if call := slashCall().FindStringSubmatch(before); call != nil {
		return call[1], d.skillsStarting(call[1])
	}
	const shortestWord = 3
	typed = lastWord().FindString(before)
	opensCode := strings.Count(before, "`")%2 == 1
	if isInYAML || !opensCode && len(typed) < shortestWord {
		return "", nil
	}
	return typed, append(d.filesStarting(typed, false), d.skillsStarting(typed)...)
}

func (d *Document) skillsStarting(typed string) []Offer {
	var offers []Offer
	seen := map[string]bool{}
	for _, skill := range slices.Concat(d.view.Skills(), d.view.Snapshot.Complete(typed, mostSkills)) {
		names := slices.Concat([]string{skill.OwnName(), skill.FullName()}, skill.Aliases())
		at := slices.IndexFunc(names, func(name string) bool {
			called := d.view.Resolver().Lookup(d.Skill, name)
			return hasPrefixFold(name, typed) && called != nil && called.Path == skill.Path
		})
		if at >= 0 && !seen[skill.Path] {
			seen[skill.Path] = true
			offers = append(offers, Offer{Kind: SkillOffer, Text: names[at], Detail: skill.Description})
		}
	}
	return offers
}

// filesStarting offers the skill's files. A link starts at its own page, and a bare path at the skill's folder.
func (d *Document) filesStarting(typed string, isLink bool) []Offer {
	resources, _ := d.Skill.Resources() // A folder that cannot be listed has nothing to offer.
	files := []string{d.Skill.Path}
	for _, resource := range resources {
		files = append(files, resource.File())
	}
	from := filepath.Dir(d.Skill.Path)
	if isLink {
		from = filepath.Dir(d.Path)
	}
	var offers []Offer
	for _, file := range files {
		relative, _ := filepath.Rel(from, file) // Both are absolute.
		text := filepath.ToSlash(relative)
		if isLink {
			text = (&url.URL{Path: text}).EscapedPath()
		}
		if strings.HasPrefix(typed, "./") {
			text = "./" + text
		}
		if file != d.Path && hasPrefixFold(text, typed) {
			offers = append(offers, Offer{Kind: FileOffer, Text: text})
		}
	}
	return offers
}

// headingsStarting offers the anchors of the file that a link leads to, or of this file for a link with no path.
func (d *Document) headingsStarting(target, typed string) []Offer {
	text := d.Text
	if target != "" {
		file, isLocal := markdown.LocalPath(target)
		if !isLocal || !markdown.IsFile(file) {
			return nil
		}
		// A file that cannot be read has no headings to offer.
		data, _ := d.view.Files.Read(filepath.Join(filepath.Dir(d.Path), filepath.FromSlash(file)))
		text, _ = textfile.Decode(data)
	}
	var offers []Offer
	sections := markdown.Sections(text, frontmatter.Parse(text).BodyLine)
	for i, anchor := range markdown.Slugs(sections) {
		if hasPrefixFold(anchor, typed) {
			offers = append(offers, Offer{Kind: HeadingOffer, Text: anchor, Detail: sections[i].Title})
		}
	}
	return offers
}

func hasPrefixFold(text, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(text), strings.ToLower(prefix))
}
