package linting

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/check/changes"
	"skillbench/internal/check/lint"
	"skillbench/layers"
	"skillbench/model"
)

// ChangesRequest names the revision to compare with, and the machine on which the agents' budgets are judged.
type ChangesRequest struct {
	// Revision is named as for revision.OpenRange.
	Revision string
	Agent    app.AgentRequest
}

// ChangesReport says what the change since a revision does to what a model gets.
type ChangesReport struct {
	Revision revision.Commit `json:"revision"`
	// Head is the commit that a range ends in. Without one, the files on disk were compared.
	Head   *revision.Commit `json:"head,omitempty"`
	Skills []changes.Skill  `json:"skills"`
	// Documents are the instruction files and the subagents. The Grants below tell of a subagent's too.
	Documents []changes.Skill `json:"documents"`
	// TokenDelta and DescriptionTokenDelta are the sums over the skills and the documents.
	TokenDelta            int    `json:"token_delta"`
	DescriptionTokenDelta int    `json:"description_token_delta"`
	Tokenizer             string `json:"tokenizer"`
	// Grants are the new hooks, servers and permissions of plugins and settings, and the rules of lint that were
	// loosened. A skill has its own.
	Grants  []string         `json:"grants"`
	Budgets []changes.Budget `json:"budgets"`
	// Diagnostics are the findings that are new, in any file.
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// UnchangedVersions tells of the plugins that changed without a new version.
	UnchangedVersions []string `json:"unchanged_versions"`
	// NotExamined names what may have changed unseen, and says why.
	NotExamined []string `json:"not_examined"`
	// Notes are about the comparison itself.
	Notes []string `json:"notes"`
	// Place is the top of the repository.
	Place paths.Place `json:"-"`
}

// Changes compares the skills of a snapshot with those of a revision.
func Changes(s *layers.Snapshot, request ChangesRequest) (ChangesReport, error) {
	profiles, err := request.Agent.Profiles()
	if err != nil {
		return ChangesReport{}, err
	}
	opened, err := revision.OpenRange(app.CheckoutOf(s), request.Revision)
	if err != nil {
		return ChangesReport{}, err
	}
	if opened.Head != nil {
		options := s.Options()
		options.Revision = layers.Revision{Dir: opened.Dir, Files: opened.HeadView().Files}
		if s, err = layers.Load(options); err != nil {
			return ChangesReport{}, fmt.Errorf("at %s: %w", opened.Head, err)
		}
	}
	set := changes.Since(opened, s)
	report := ChangesReport{
		Revision:    set.Revision.Commit,
		Head:        opened.Head,
		Skills:      ChangedSkills(set),
		Documents:   ChangedDocuments(set),
		Tokenizer:   tokens.Tokenizer,
		Grants:      set.Grants(),
		Diagnostics: lint.Since(s.Manifest(), set),
		Notes:       comparisonNotes(set.Revision),
		NotExamined: set.NotExamined(),
		Place:       set.Place,

		UnchangedVersions: set.UnchangedVersions(),
	}
	byPath := map[string][]model.Diagnostic{}
	for _, d := range app.AtLeast(model.Warning, report.Diagnostics) {
		byPath[d.Path] = append(byPath[d.Path], d)
	}
	for _, changed := range [][]changes.Skill{report.Skills, report.Documents} {
		work.Each(len(changed), func(_ *struct{}, i int) { changed[i].CountTokens() })
		for i := range changed {
			changed[i].NoteFindings(byPath)
			report.TokenDelta += changed[i].TokenDelta
			report.DescriptionTokenDelta += changed[i].DescriptionTokenDelta
		}
	}
	if len(set.Revision.Changes) == 0 {
		return report, nil
	}
	report.Budgets, err = set.Budgets(report.Skills, request.Agent.Env, profiles, request.Agent.Plugins...)
	if err != nil {
		return ChangesReport{}, app.RequestError{Cause: err}
	}
	report.noteBudgets(s)
	return report, nil
}

// Range names the base and the head.
func (r ChangesReport) Range() string {
	if r.Head == nil {
		return r.Revision.String() + " → the working tree"
	}
	return r.Revision.String() + " → " + r.Head.String()
}

// Compared says in a sentence what was compared. Quote sets off the name of each commit.
func (r ChangesReport) Compared(quote func(string) string) string {
	if r.Head == nil {
		return "Compared with " + quote(r.Revision.String()) + "."
	}
	return "Compared " + quote(r.Head.String()) + " with " + quote(r.Revision.String()) + "."
}

// ChangedSkills describes each skill that has changed, all but its tokens.
func ChangedSkills(set *changes.Set) []changes.Skill { return describe(set, set.Pairs()) }

// ChangedDocuments is ChangedSkills for the instruction files and the subagents.
func ChangedDocuments(set *changes.Set) []changes.Skill { return describe(set, set.DocumentPairs()) }

func describe(set *changes.Set, pairs []changes.Pair) []changes.Skill {
	skills := make([]changes.Skill, len(pairs))
	work.Each(len(pairs), func(_ *struct{}, i int) {
		if skill, hasChanged := set.Describe(pairs[i]); hasChanged {
			skills[i] = skill
		}
	})
	return slices.DeleteFunc(skills, func(skill changes.Skill) bool { return skill.Change == "" })
}

// comparisonNotes warns of what makes a comparison show more changes than the branch has made.
func comparisonNotes(opened *revision.Revision) []string {
	var notes, filtered []string
	if head := opened.Head; opened.Diverged && head != nil {
		notes = append(notes, opened.Name+" has commits that "+head.Name+" lacks, so their changes look undone; "+
			`write "`+opened.Name+"..."+head.Name+`" to compare with the merge base`)
	} else if opened.Diverged {
		notes = append(notes, opened.Name+
			" has commits that this branch lacks, so their changes look as if this branch undid them; "+
			`write "`+opened.Name+`..." to compare with the merge base`)
	}
	for _, change := range opened.Changes {
		if change.IsFiltered {
			filtered = append(filtered, paths.Place{Dir: opened.Dir}.Short(change.Path))
		}
	}
	if len(filtered) > 0 {
		notes = append(notes, "git stores "+words.Some(filtered, 3, "other file")+" through a filter, which "+
			"skillbench does not run, so the disk is compared with the stored form and may only seem to differ")
	}
	return notes
}

// noteBudgets tells each skill whose description a catalog now cuts, and lists it if it was not listed.
func (r *ChangesReport) noteBudgets(s *layers.Snapshot) {
	listed := map[string]int{}
	for i, skill := range r.Skills {
		listed[skill.Name] = i
	}
	for _, budget := range r.Budgets {
		for _, name := range budget.PushedOut {
			if _, isListed := listed[name]; !isListed {
				listed[name] = len(r.Skills)
				path := s.Entry(name).Skill.Path
				kind := s.Entry(name).Skill.FileKind().Name
				affected := changes.Skill{Name: name, Kind: kind, Change: changes.Changed, Path: path, Indirect: true}
				r.Skills = append(r.Skills, affected)
			}
			skill := &r.Skills[listed[name]]
			skill.Notes = append(skill.Notes,
				"its description no longer fits in the catalog budget of "+budget.AgentName)
		}
	}
	slices.SortStableFunc(r.Skills, func(a, b changes.Skill) int { return strings.Compare(a.Name, b.Name) })
}

// SkillChangeReport is what has happened to one skill since a revision.
type SkillChangeReport struct {
	Revision revision.Commit `json:"revision"`
	// Skills holds the one skill, or nothing if it has not changed.
	Skills []changes.Skill `json:"skills"`
	Notes  []string        `json:"notes"`
	Name   string          `json:"-"`

	isPartial bool
}

// Unchanged says that no change was found, and claims no more than was examined.
func (r SkillChangeReport) Unchanged() string {
	if r.isPartial {
		return "No change since " + r.Revision.String() + " was found in what was examined of " + r.Name + "."
	}
	return r.Name + " has not changed since " + r.Revision.String() + "."
}

// SkillChange compares one skill with a revision. The name is one that the skill has now, or had then.
func SkillChange(s *layers.Snapshot, name, revisionName string) (SkillChangeReport, error) {
	set, err := app.Since(s, revisionName)
	if err != nil {
		return SkillChangeReport{}, err
	}
	match, err := app.FindAnyKind(s, name)
	// The exact name of a removed skill beats a looser match among the present ones.
	former, formerErr := app.FindAnyKind(set.Then, name)
	if formerErr == nil && (err != nil || match.By != model.ByName && former.By == model.ByName) {
		match, err = former, nil
	}
	if err != nil {
		return SkillChangeReport{}, err
	}
	report := SkillChangeReport{
		Revision: set.Revision.Commit,
		Notes:    comparisonNotes(set.Revision),
		Name:     match.Skill.Name,
	}
	for _, unseen := range set.NotExaminedOf(match.Entry) {
		report.Notes = append(report.Notes, "Not examined: "+unseen+".")
		report.isPartial = true
	}
	if note := match.Note(); note != "" {
		report.Notes = append(report.Notes, note)
	}
	isAsked := func(entry *layers.Entry) bool { return entry != nil && entry.Skill == match.Skill }
	for _, pair := range slices.Concat(set.Pairs(), set.DocumentPairs()) {
		if !isAsked(pair.Then) && !isAsked(pair.Now) {
			continue
		}
		if skill, hasChanged := set.Describe(pair); hasChanged {
			skill.CountTokens()
			report.Skills = append(report.Skills, skill)
		}
	}
	return report, nil
}
