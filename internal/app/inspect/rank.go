package inspect

import (
	"html"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// WordMatchNotice goes with every result of the ranker.
const WordMatchNotice = "This is a word match on names and descriptions. It does not say what a model will do."

// RankReport is the skills that share words with a request, the best first.
type RankReport struct {
	Request string       `json:"request"`
	Skills  []rank.Match `json:"skills"`
	// Matching counts the skills that share a word with the request, and Ranked those that were compared with it.
	Matching int    `json:"matching"`
	Ranked   int    `json:"ranked"`
	Method   string `json:"method"`
	Notice   string `json:"notice"`
}

// OwnSkills returns the winning skills, less the bundled ones unless the user has no others. No real agent has those.
func OwnSkills(s *layers.Snapshot) []*model.Skill {
	skills := query.Invocable(s)
	if own := slices.DeleteFunc(slices.Clone(skills), (*model.Skill).Bundled); len(own) > 0 {
		return own
	}
	return skills
}

// RankEntry returns a skill as the ranker takes it.
func RankEntry(skill *model.Skill) rank.Entry {
	description := strings.TrimSpace(skill.Description + " " + skill.Fields.Get("when_to_use").String())
	return rank.Entry{Name: skill.Name, Description: description, Path: skill.Path}
}

// RankEntries returns the user's skills as the ranker takes them.
func RankEntries(s *layers.Snapshot) []rank.Entry {
	var entries []rank.Entry
	for _, skill := range OwnSkills(s) {
		entries = append(entries, RankEntry(skill))
	}
	return entries
}

// RankEntriesOfAgent returns what an agent's catalog holds, with only as much of each description as the model gets.
func RankEntriesOfAgent(view *survey.View) []rank.Entry {
	var entries []rank.Entry
	for _, c := range view.Skills {
		if len(c.Entry) == 0 {
			continue
		}
		sent := slices.DeleteFunc(slices.Clone(c.Entry), func(s preview.Segment) bool { return s.Origin != preview.FromFile })
		entries = append(entries, rank.Entry{Name: c.Name, Description: html.UnescapeString(sent.String()), Path: c.Path})
	}
	return entries
}

// Rank matches a request against a catalog. It reports at most so many skills, or all for 0.
func Rank(index *rank.Index, request string, most int) (RankReport, error) {
	if strings.TrimSpace(request) == "" {
		return RankReport{}, app.BadRequest("the request is empty; write it as a user would, such as \"fix my failing test\"")
	}
	ranking := index.Rank(request)
	if most == 0 {
		most = ranking.Len()
	}
	return RankReport{
		Request:  request,
		Skills:   ranking.Best(most),
		Matching: ranking.Len(),
		Ranked:   index.Len(),
		Method:   "word match",
		Notice:   WordMatchNotice,
	}, nil
}
