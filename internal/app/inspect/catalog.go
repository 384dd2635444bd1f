package inspect

import (
	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/preview"
)

// CatalogReport is the listing of skills that a model gets at the start.
type CatalogReport struct {
	Text     string       `json:"text"`
	Cost     int          `json:"cost"`
	Budget   int          `json:"budget"`
	Unit     string       `json:"unit"`
	Cut      []Shortened  `json:"cut"`
	Segments preview.Text `json:"segments"`
	// Assumed says what was put where, in a view that is as if installed.
	Assumed string `json:"assumed"`
	// CostInWords gives the cost against the budget.
	CostInWords string `json:"-"`
	// Losses says once, for all skills in Cut, who loses text and what would fit.
	Losses []string `json:"-"`
}

// Shortened is a skill whose description a catalog cuts or loses.
type Shortened struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Catalog lists the skills of a snapshot in the Agent Skills reference format.
func Catalog(s *layers.Snapshot) CatalogReport {
	return catalogReport(survey.ReferenceCatalog(query.Invocable(s)))
}

// CatalogForAgent returns the listing that an agent makes.
func CatalogForAgent(view *survey.View) CatalogReport {
	report := catalogReport(view.Catalog)
	report.Assumed = view.Assumed
	for _, c := range view.Skills {
		for _, note := range c.Notes {
			if note.InCatalog {
				reason := view.Profile.Name + " " + note.Text
				report.Cut = append(report.Cut, Shortened{Name: c.Name, Path: c.Path, Reason: reason})
			}
		}
	}
	if len(report.Cut) > 0 {
		report.Losses = Budget(view).Summary
	}
	return report
}

func catalogReport(catalog survey.Catalog) CatalogReport {
	return CatalogReport{
		Text:        catalog.Text.String(),
		Cost:        catalog.Cost,
		Budget:      catalog.Budget,
		Unit:        catalog.Unit,
		Segments:    catalog.Text,
		CostInWords: catalog.String(),
	}
}
