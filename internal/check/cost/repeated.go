package cost

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// A passage counts as repeated from FewestSkills skills on. A shorter one than shortestPassage bytes is a heading or
// a stock phrase, which nobody would move to a shared file.
const (
	FewestSkills    = 3
	shortestPassage = 60
)

// Passage is one or more paragraphs that several skills have word for word, and in the same order.
type Passage struct {
	Text string `json:"text"`
	// Tokens is the cost of one copy, and TotalTokens that of all.
	Tokens      int      `json:"tokens"`
	TotalTokens int      `json:"total_tokens"`
	Skills      []string `json:"skills"`
	// Places says where the passage starts in each of Skills.
	Places []Place `json:"places"`
}

// Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// paragraph is a run of lines that are not blank. Its hash ignores indentation and where the lines are wrapped.
type paragraph struct {
	hash             uint64
	line, start, end int32
}

// outline is the paragraphs of a body. One that the body has again is listed only the first time.
type outline []paragraph

var seed = maphash.MakeSeed()

func outlineOf(body string, firstLine int) outline {
	var paragraphs outline
	var current paragraph
	var words []byte
	seen := map[uint64]bool{}
	finish := func() {
		current.hash = maphash.Bytes(seed, words)
		if len(words) > 0 && !seen[current.hash] {
			seen[current.hash] = true
			paragraphs = append(paragraphs, current)
		}
		words = words[:0]
	}
	offset, number := 0, firstLine
	for line := range strings.Lines(body) {
		if text := strings.TrimSpace(line); text == "" {
			finish()
		} else {
			if len(words) == 0 {
				current = paragraph{line: int32(number), start: int32(offset)}
			}
			words = append(append(words, text...), ' ')
			current.end = int32(offset + len(strings.TrimSuffix(line, "\n")))
		}
		offset += len(line)
		number++
	}
	finish()
	return paragraphs
}

// usage says how the skills use one paragraph.
type usage struct {
	skills int32
	// next is the paragraph that follows it in every one of those skills, or 0 if they differ.
	next uint64
}

func usageOf(outlines []outline) map[uint64]usage {
	usages := map[uint64]usage{}
	for _, paragraphs := range outlines {
		for i, p := range paragraphs {
			var next uint64
			if i+1 < len(paragraphs) {
				next = paragraphs[i+1].hash
			}
			use := usages[p.hash]
			if use.skills > 0 && use.next != next {
				next = 0
			}
			usages[p.hash] = usage{skills: use.skills + 1, next: next}
		}
	}
	return usages
}

// stretch is a passage as one skill has it. Its hash is that of its first paragraph.
type stretch struct {
	paragraph
	// bytes leaves out any paragraph in between that the outline does not list.
	bytes int
}

// sharedStretches joins the paragraphs that the very same skills have one after the other.
func sharedStretches(paragraphs outline, usages map[uint64]usage) []stretch {
	const blankLine = len("\n\n")
	var stretches []stretch
	var previous usage
	for _, p := range paragraphs {
		use := usages[p.hash]
		switch {
		case use.skills < FewestSkills:
		case previous.next == p.hash && previous.skills == use.skills:
			last := &stretches[len(stretches)-1]
			last.end = p.end
			last.bytes += blankLine + int(p.end-p.start)
		default:
			stretches = append(stretches, stretch{paragraph: p, bytes: int(p.end - p.start)})
		}
		previous = use
	}
	return stretches
}

// findPassages returns the repeated passages, and how many bytes of each skill's body lie in them.
func findPassages(skills []*model.Skill, outlines []outline) (passages []Passage, repeatedBytes []int) {
	const tooShort = -1
	usages := usageOf(outlines)
	repeatedBytes = make([]int, len(skills))
	indexOf := map[uint64]int{}
	for i, skill := range skills {
		var body string
		for _, s := range sharedStretches(outlines[i], usages) {
			at, isKnown := indexOf[s.hash]
			if !isKnown {
				at = tooShort
				if s.bytes >= shortestPassage {
					body = bodyOnce(body, skill)
					at = len(passages)
					passages = append(passages, Passage{Text: s.textIn(body), Tokens: tokens.Estimate(s.bytes)})
				}
				indexOf[s.hash] = at
			}
			if at != tooShort {
				passages[at].add(skill, s)
				repeatedBytes[i] += s.bytes
			}
		}
	}
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Compare(b.TotalTokens, a.TotalTokens) })
	return passages, repeatedBytes
}

func (p *Passage) add(skill *model.Skill, s stretch) {
	p.TotalTokens += p.Tokens
	p.Skills = append(p.Skills, skill.Name)
	p.Places = append(p.Places, Place{Path: skill.Path, Line: int(s.line)})
}

// bodyOnce reads a skill's body unless it is known. Bodies are not kept, so that a large collection stays light.
func bodyOnce(known string, skill *model.Skill) string {
	if known != "" {
		return known
	}
	contents, _ := skill.Contents() // A file that has just gone leaves its passage without text.
	return contents.Body
}

// textIn allows for a file that became shorter after its outline was made.
func (s stretch) textIn(body string) string {
	return strings.Clone(body[min(int(s.start), len(body)):min(int(s.end), len(body))])
}

// Opening returns the start of the passage, for a list.
func (p Passage) Opening() string {
	const longest = 80
	return strings.ToValidUTF8(words.OneLine(p.Text[:min(len(p.Text), longest)]), "")
}

// PlaceIn returns where the passage starts in the file at path, or else in the first skill that has it.
func (p Passage) PlaceIn(path string) Place {
	return p.Places[max(0, slices.IndexFunc(p.Places, func(place Place) bool { return place.Path == path }))]
}
