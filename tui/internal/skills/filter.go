package skills

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sahilm/fuzzy"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// search is what the filter's field asks for.
type search struct {
	query string
	// inText makes it look for the query in the skills' files, and not in what the list knows of them.
	inText bool
}

func (s search) active() bool { return strings.TrimSpace(s.query) != "" }

// withoutChanged takes out the word that asks for what has changed, which only the history knows.
func (s search) withoutChanged() (rest search, wantsChanged bool) {
	all := strings.Fields(s.query)
	others := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return word == "changed" })
	if s.inText || len(others) == len(all) {
		return s, false
	}
	return search{query: strings.Join(others, " ")}, true
}

// namesPlugin reports whether names are matched, and so shown, as PLUGIN:NAME.
func (s search) namesPlugin() bool { return !s.inText && strings.Contains(s.query, ":") }

// match is an item that passed the filter.
type match struct {
	item
	// found is nil unless the filter found something that the row can show.
	found *finding
}

// finding is where a filter matched: at some bytes of a name, or in a line of the file.
type finding struct {
	name    string
	offsets []int

	line int
	text string
}

// catalog is the entries of one snapshot. What it holds is worked out at its first use, which is in a job.
type catalog struct {
	snapshot *layers.Snapshot
	index    func() *index
	// written and lower hold the texts of each item, as they are and in lower case.
	written, lower func() []texts
}

// texts are what the filter reads of an item. The place is its plugin and its folder.
type texts struct{ name, fullName, place, description string }

func newCatalog(snapshot *layers.Snapshot) *catalog {
	c := &catalog{snapshot: snapshot, index: sync.OnceValue(func() *index { return newIndex(snapshot) })}
	c.written = sync.OnceValue(func() []texts { return c.texts(strings.Clone) })
	c.lower = sync.OnceValue(func() []texts { return c.texts(strings.ToLower) })
	return c
}

func (c *catalog) texts(convert func(string) string) []texts {
	short := query.Place(c.snapshot).Short
	all := make([]texts, len(c.index().items))
	for i, it := range c.index().items {
		skill := it.entry.Skill
		folder := filepath.ToSlash(short(filepath.Dir(skill.Path)))
		all[i] = texts{
			name:        convert(skill.OwnName()),
			fullName:    convert(skill.FullName()),
			place:       convert(c.index().titles[it.group] + " " + folder + "/"),
			description: convert(skill.Description),
		}
	}
	return all
}

// filter returns the items that a search finds, the best first. Capitals match only capitals.
func (c *catalog) filter(ctx context.Context, s search) []match {
	items := c.index().items
	switch {
	case !s.active():
		all := make([]match, len(items))
		for i, it := range items {
			all[i].item = it
		}
		return all
	case s.inText:
		return searchFiles(ctx, items, s.query)
	}
	all := c.lower
	if s.query != strings.ToLower(s.query) {
		all = c.written
	}
	words := strings.Fields(s.query)
	name := strings.TrimPrefix(strings.TrimSpace(s.query), "/")
	named, scattered := candidates{full: s.namesPlugin()}, candidates{full: s.namesPlugin()}
	var placed, described []match
	for i, known := range all() {
		entry := items[i].entry
		if s.namesPlugin() {
			known.name = known.fullName
		}
		switch {
		case strings.Contains(known.name, name):
			named.items = append(named.items, items[i])
		case hasEvery(entry, words, known.name, known.place):
			placed = append(placed, match{item: items[i]})
		case hasEvery(entry, words, known.name, known.place, known.description):
			described = append(described, match{item: items[i]})
		case hasInOrder(known.name, name):
			scattered.items = append(scattered.items, items[i])
		}
	}
	// Among hundreds of long names, scattered letters match too many to be shown beside whole words.
	if len(named.items)+len(placed)+len(described) == 0 {
		return scattered.ranked(name)
	}
	return slices.Concat(named.ranked(name), placed, described)
}

// candidates are items whose names fit a query. It implements fuzzy.Source.
type candidates struct {
	items []item
	full  bool
}

func (c candidates) String(i int) string {
	if c.full {
		return c.items[i].entry.Skill.FullName()
	}
	return c.items[i].entry.Skill.OwnName()
}

func (c candidates) Len() int { return len(c.items) }

func (c candidates) ranked(query string) []match {
	found := fuzzy.FindFromNoSort(query, c)
	slices.SortStableFunc(found, func(a, b fuzzy.Match) int { return b.Score - a.Score })
	matches := make([]match, len(found))
	for i, m := range found {
		matches[i] = match{item: c.items[m.Index], found: &finding{name: m.Str, offsets: m.MatchedIndexes}}
	}
	return matches
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(text, letter)
		if at < 0 {
			return false
		}
		text = text[at+1:]
	}
	return true
}

// hasEvery reports whether each word is a label of the entry, or is in one of the texts.
func hasEvery(entry *layers.Entry, words []string, texts ...string) bool {
	const shortest = 3 // Fewer letters would match every description.
	for _, word := range words {
		holds := func(text string) bool { return strings.Contains(text, word) }
		searched := texts
		if len(word) < shortest {
			searched = texts[:1]
		}
		if isLabel, has := hasLabel(entry, word); isLabel && !has || !isLabel && !slices.ContainsFunc(searched, holds) {
			return false
		}
	}
	return true
}

// hasLabel reports whether a word is one of the list's labels, and whether the entry has that label.
func hasLabel(entry *layers.Entry, word string) (isLabel, has bool) {
	switch word {
	case string(layers.Project), string(layers.Pack), string(layers.Bundled):
		return true, word == string(entry.Layer)
	case string(entry.Skill.SIP.Domain):
		return true, true
	case "broken":
		return true, entry.Skill.Broken()
	case "masks":
		return true, len(entry.Masked) > 0
	case "command":
		return true, entry.Skill.FileKind() == model.CommandKind
	case model.InstructionsKind.Name, model.SubagentKind.Name:
		return true, entry.Skill.FileKind().Name == word
	case manualLabel:
		return true, query.IsManual(entry.Skill)
	}
	if strings.HasPrefix(word, app.GuessMark) {
		return true, strings.HasPrefix(app.GuessOf(entry.Skill).Marked(), word)
	}
	return false, false
}

// searchFiles reads every skill's file, and returns those that hold the phrase. It keeps no text.
func searchFiles(ctx context.Context, items []item, phrase string) []match {
	matches := make([]match, len(items))
	work.Each(len(items), func(_ *struct{}, i int) {
		if ctx.Err() == nil {
			matches[i] = match{item: items[i], found: firstLineWith(items[i].entry.Skill, phrase)}
		}
	})
	return slices.DeleteFunc(matches, func(m match) bool { return m.found == nil })
}

func firstLineWith(skill *model.Skill, phrase string) *finding {
	contents, _ := skill.Contents() // A file that cannot be read holds no phrase, and is a problem already.
	searched := contents.Text
	if phrase == strings.ToLower(phrase) {
		searched = strings.ToLower(searched)
	}
	before, _, found := strings.Cut(searched, phrase)
	if !found {
		return nil
	}
	linesBefore := strings.Count(before, "\n")
	line := strings.SplitN(contents.Text, "\n", linesBefore+2)[linesBefore]
	return &finding{line: linesBefore + 1, text: words.OneLine(strings.Clone(line))}
}
