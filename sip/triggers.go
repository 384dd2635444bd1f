package sip

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"skillbench/model"
)

// trigger is a run of words that leads to a skill.
type trigger struct {
	skill *model.Skill
	words []word
	by    model.FoundBy
}

// Reader plans sentences as well as expressions. Make one for each set of
// skills, and keep it: it indexes their names, commands and trigger phrases.
type Reader struct {
	catalog Catalog
	skills  []*model.Skill
	byStem  map[string][]trigger // The key is the stem of a trigger's first word.
}

// NewReader indexes the winning skills of a catalog.
func NewReader(catalog Catalog, skills []*model.Skill) *Reader {
	r := &Reader{catalog: catalog, byStem: map[string][]trigger{}}
	for _, skill := range skills {
		if skill.IsProtocol() {
			continue
		}
		r.skills = append(r.skills, skill)
		r.add(skill, skill.Name, model.ByName)
		for _, command := range skill.Commands() {
			r.add(skill, command, model.ByCommand)
		}
		for _, phrase := range skill.Phrases() {
			r.add(skill, phrase, model.ByPhrase)
			// "add caching/rate limiting" and "SEV1/SEV2 report" each hold two phrases.
			if left, right, either := strings.Cut(phrase, "/"); either && !strings.HasSuffix(left, " ") {
				lead := left[:strings.LastIndexByte(left, ' ')+1]
				_, tail, _ := strings.Cut(right, " ")
				if lead == "" {
					left += " " + tail
				}
				r.add(skill, left, model.ByPhrase)
				r.add(skill, lead+right, model.ByPhrase)
			}
		}
	}
	return r
}

func (r *Reader) add(skill *model.Skill, text string, by model.FoundBy) {
	const longest = 12
	words := slices.DeleteFunc(wordsOf(strings.ReplaceAll(text, "_", " ")), word.isPunctuation)
	for by == model.ByPhrase && len(words) > 0 && words[0].isPlaceholder() {
		words = words[1:]
	}
	// A phrase such as "use X" would take every "use" for its own.
	tooLoose := len(words) == 2 && words[1].isPlaceholder() && among(words[0].text, layerWords+" "+runWords)
	if len(words) > 0 && len(words) <= longest && !tooLoose {
		key := stem(words[0].text)
		r.byStem[key] = append(r.byStem[key], trigger{skill: skill, words: words, by: by})
	}
}

// hit is a trigger that fits a sentence, from word first up to word end.
type hit struct {
	trigger
	first, end int
	// own are the words that are the trigger's own, and not a placeholder's object.
	own []int
}

// fit matches want against the sentence from word i on, and returns the words that it owns.
func (s *sentence) fit(want []word, i int, loose bool) (own []int, ok bool) {
	const longestObject, mostAdjectives = 6, 2
	if len(want) == 0 {
		return nil, true
	}
	var least, most int
	switch next := s.at(i); {
	case next.text == "" || next.isPunctuation():
		return nil, false
	case loose && want[0].isPlaceholder():
		if len(want) == 1 {
			return nil, true
		}
		least, most = 1, longestObject
	case loose && among(want[0].text, articles) && among(next.text, articles+" my our"):
		own = []int{i}
		least, most = 1, 1+mostAdjectives
	case next.text == want[0].text:
		own = []int{i}
		least, most = 1, 1
	default:
		return nil, false
	}
	for n := least; n <= most; n++ {
		if last := i + n - 1; s.at(last).isPunctuation() || n > 1 && s.is(last, joiners) {
			break
		}
		if rest, ok := s.fit(want[1:], i+n, loose); ok {
			return append(own, rest...), true
		}
	}
	return nil, false
}

// hitsAt returns the triggers whose words start at word i.
func (r *Reader) hitsAt(s *sentence, i int) []hit {
	w := s.at(i)
	if name, isCommand := strings.CutPrefix(w.raw, "/"); isCommand {
		if skill, by, err := r.catalog.Find(name); err == nil && by != model.ByPrefix && !skill.IsProtocol() {
			return []hit{{trigger: trigger{skill: skill, words: nil, by: by}, first: i, end: i + 1, own: []int{i}}}
		}
		return nil
	}
	var hits []hit
	for _, t := range r.byStem[stem(w.text)] {
		rest, ok := s.fit(t.words[1:], i+1, t.by == model.ByPhrase)
		own := append([]int{i}, rest...)
		end := own[len(own)-1] + 1
		sameVerb := w.text == t.words[0].text || strings.HasSuffix(w.text, "ing")
		if ok && sameVerb && !w.glued && !s.at(end).glued {
			hits = append(hits, hit{trigger: t, first: i, end: end, own: own})
		}
	}
	return hits
}

// resembling returns the skills whose names and descriptions share most with a sentence.
func (r *Reader) resembling(words []word) []string {
	const offered, mostWords = 5, 16
	scores := map[string]int{}
	words = only(words, func(w word) bool {
		return len(w.text) >= 4 && !among(w.text, fillers+" "+closers+" "+objects)
	})
	for _, skill := range r.skills {
		description := strings.ToLower(skill.Description)
		for _, w := range words[:min(len(words), mostWords)] {
			if strings.Contains(skill.Name, stem(w.text)) {
				scores[skill.Name] += 3
			} else if strings.Contains(description, stem(w.text)) {
				scores[skill.Name]++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(scores[b]-scores[a], strings.Compare(a, b))
	})
	for _, skill := range r.skills {
		if len(scores) == 0 && len(names) < offered {
			names = append(names, skill.Name)
		}
	}
	return names[:min(len(names), offered)]
}
