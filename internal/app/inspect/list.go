// Package inspect holds the use cases that only look: lists, exact texts, costs, winners and the agents' verdicts.
package inspect

import (
	"skillbench/internal/app"
	"skillbench/internal/base/tokens"
	"skillbench/layers"
	"skillbench/model"
)

// Copy is where one copy of a skill lies.
type Copy struct {
	Layer string `json:"layer"`
	Root  string `json:"root"`
	Path  string `json:"path"`
}

// Masked is a copy that lost, and why.
type Masked struct {
	Copy
	Reason string `json:"reason"`
	// SameFile is set if the two skill files have the same bytes. Their resources may differ.
	SameFile bool `json:"same_file"`
}

// Summary is a row of the list.
type Summary struct {
	Name string `json:"name"`
	// FullName is PLUGIN:NAME for a plugin's skill, and else the name.
	FullName    string       `json:"full_name"`
	Plugin      string       `json:"plugin"`
	Kind        string       `json:"kind"`
	Description string       `json:"description"`
	Domain      model.Domain `json:"domain"`
	// GuessedDomain is set only if Domain is not. GuessedFrom are the words that led to it.
	GuessedDomain model.Domain `json:"guessed_domain"`
	GuessedFrom   []string     `json:"guessed_from"`
	Copy
	Dialect model.Dialect `json:"dialect,omitempty"`
	Broken  bool          `json:"broken"`
	// Tokens is what the skill's file costs, estimated from its bytes.
	Tokens int            `json:"tokens"`
	Masked []Masked       `json:"masked"`
	Places []layers.Place `json:"places"`
}

// Listing is every skill that wins.
type Listing struct {
	Skills      []Summary          `json:"skills"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	Roots       []layers.Root      `json:"roots"`
	Manifest    string             `json:"manifest,omitempty"`
	app.PluginsReport
	// SetAside are the paths of the skeletons and of the skills among test fixtures.
	SetAside []string `json:"set_aside"`
	// Ignored are the folders that hold skills, and that were not read because git ignores them.
	Ignored []string `json:"ignored"`
}

// CopyOf describes where a copy lies.
func CopyOf(c layers.Copy) Copy {
	return Copy{Layer: string(c.Layer), Root: c.Root, Path: c.Skill.Path}
}

func summarize(entry *layers.Entry) Summary {
	skill := entry.Skill
	summary := Summary{
		Name:        skill.OwnName(),
		FullName:    skill.FullName(),
		Plugin:      skill.Plugin,
		Kind:        skill.FileKind().Name,
		Description: skill.Description,
		Domain:      skill.SIP.Domain,
		Copy:        CopyOf(entry.Copy),
		Dialect:     skill.Dialect,
		Broken:      skill.Broken(),
		Tokens:      tokens.Estimate(skill.Size),
		Places:      entry.Places,
	}
	guessed := app.GuessOf(skill)
	summary.GuessedDomain, summary.GuessedFrom = guessed.Domain, guessed.Words
	for _, loser := range entry.Masked {
		summary.Masked = append(summary.Masked, Masked{
			Copy:     CopyOf(loser),
			Reason:   entry.Beats(loser),
			SameFile: skill.SameText(loser.Skill),
		})
	}
	return summary
}

// List describes a whole snapshot.
func List(s *layers.Snapshot) Listing {
	listing := Listing{
		Skills:        make([]Summary, len(s.Entries())),
		Diagnostics:   s.Diagnostics(),
		Roots:         s.Roots(),
		PluginsReport: app.Plugins(s),
		SetAside:      s.SetAside(),
		Ignored:       s.Ignored(),
	}
	for i, entry := range s.Entries() {
		listing.Skills[i] = summarize(entry)
	}
	if m := s.Manifest(); m != nil {
		listing.Manifest = m.Path
	}
	return listing
}
