package inspect

import (
	"fmt"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// AlwaysReport is what an agent's first request costs. It is the ContextReport without the texts.
type AlwaysReport struct {
	// Tokens is the sum over the Parts.
	Tokens    int                `json:"tokens"`
	Parts     []AlwaysPart       `json:"parts"`
	Uncounted []survey.Uncounted `json:"uncounted"`
	// Summary says this in sentences.
	Summary []string `json:"summary"`
}

// AlwaysPart is what one file adds to a request. The parts of one kind that have no file of the user's count as one.
type AlwaysPart struct {
	Kind   survey.PartKind `json:"kind"`
	Path   string          `json:"path"`
	Tokens int             `json:"tokens"`
}

// alwaysPaid takes what the lines of the user's skills cost, in order to set that against the whole catalog.
func alwaysPaid(view *survey.View, ofSkills int) (*AlwaysReport, error) {
	request, err := Context(view, survey.Ask{})
	if err != nil {
		return nil, err
	}
	report := &AlwaysReport{Tokens: request.Tokens, Uncounted: request.Uncounted}
	places := map[AlwaysPart]int{}
	for _, part := range request.Parts {
		source := AlwaysPart{Kind: part.Kind, Path: part.Path}
		if part.Kind == survey.SkillCatalog {
			source.Path = "" // The skills have rows of their own.
		}
		if _, isListed := places[source]; !isListed {
			places[source] = len(report.Parts)
			report.Parts = append(report.Parts, source)
		}
		report.Parts[places[source]].Tokens += part.Tokens
	}
	report.Summary = []string{fmt.Sprintf("Every conversation with %s starts with %s for these files, "+
		"on top of the agent's own system text and tools.", view.Profile.Name, words.Count(report.Tokens, "token"))}
	if at, hasCatalog := places[AlwaysPart{Kind: survey.SkillCatalog}]; hasCatalog && ofSkills < report.Parts[at].Tokens {
		const format = "Of the catalog's %s, about %s are the lines of your skills. The rest is the agent's own."
		whole := words.Count(report.Parts[at].Tokens, "token")
		report.Summary = append(report.Summary, fmt.Sprintf(format, whole, words.Number(ofSkills)))
	}
	slices.SortStableFunc(report.Parts, func(a, b AlwaysPart) int { return b.Tokens - a.Tokens })
	var uncounted []string
	for _, thing := range request.Uncounted {
		if name := "the " + thing.Kind + " " + thing.Name; !slices.Contains(uncounted, name) {
			uncounted = append(uncounted, name)
		}
	}
	if uncounted != nil {
		report.Summary = append(report.Summary,
			"Not counted, because only a run shows what they add: "+words.Some(uncounted, mostSkillsNamed, "other")+".")
	}
	return report, nil
}

// DocumentCost is what an instruction file or a subagent costs in an agent that reads it.
type DocumentCost struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Kind string `json:"kind"`
	// Always is paid in every conversation: for an instruction file's text, or for a subagent's name and description.
	// It is 0 if no agent starts with the file. Later is paid when the file is read, or the subagent is started.
	Always int `json:"always_tokens"`
	Later  int `json:"later_tokens"`
	// ReadBy names the agents whose first request has the file, if the project's plugins are installed.
	ReadBy []string `json:"read_by"`
}

// Readers says which agents start with the file.
func (d DocumentCost) Readers() string {
	if len(d.ReadBy) == 0 {
		return "no agent at its start"
	}
	return words.And(d.ReadBy)
}

// documentCosts measures the documents of a snapshot, the dearest first.
func documentCosts(s *layers.Snapshot) []DocumentCost {
	var documents []*model.Skill
	for _, document := range s.Documents() {
		documents = append(documents, document.Skill)
	}
	readers := map[*model.Skill][]string{}
	for _, view := range agents.Skim(s, agents.Profiles()...) {
		for _, document := range agents.Sent(s, view) {
			if _, isListed := s.Document(document.Path); !isListed && readers[document] == nil {
				documents = append(documents, document)
			}
			readers[document] = append(readers[document], view.Profile.Name)
		}
	}
	if documents == nil {
		return nil
	}
	costs := make([]DocumentCost, len(documents))
	for i, document := range documents {
		costs[i] = CostOfDocument(document)
		if costs[i].ReadBy = readers[document]; costs[i].ReadBy == nil {
			costs[i].Always, costs[i].Later = 0, max(costs[i].Always, costs[i].Later)
		}
	}
	slices.SortStableFunc(costs, func(a, b DocumentCost) int { return b.Always - a.Always })
	return costs
}

// CostOfDocument measures an instruction file or a subagent as if an agent started with it. It names no reader.
func CostOfDocument(document *model.Skill) DocumentCost {
	measured := DocumentCost{Name: document.FullName(), Path: document.Path, Kind: document.FileKind().Name}
	if document.FileKind().Counted == model.ItsText {
		measured.Always = tokens.Estimate(document.Size)
		return measured
	}
	contents, _ := document.Contents() // Lint reports a file that cannot be read.
	measured.Always = tokens.Estimate(len("- : \n") + len(measured.Name) + len(document.Description))
	measured.Later = tokens.Estimate(len(contents.Body))
	return measured
}
