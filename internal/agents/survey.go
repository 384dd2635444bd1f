package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// Survey is every skill file found, against every agent.
type Survey struct {
	Env   Env
	Views []*View
	Rows  []Row
	// index gives the row of each path, shown or real.
	index map[string]int
}

// Row is one real file. Cells has a copy for each view, or nil where the agent does not read it.
type Row struct {
	Name, Path, Real string
	Cells            []*Copy
}

// TakeSurvey loads the agents' views, and adds those of our skills that no agent comes across.
func TakeSurvey(env Env, ours []*model.Skill, of ...*Profile) *Survey {
	s := &Survey{Env: env, Views: make([]*View, len(of))}
	var group sync.WaitGroup
	for i, p := range of {
		group.Go(func() { s.Views[i] = p.Load(env) })
	}
	group.Wait()
	index := map[string]int{}
	row := func(name, path, real string) *Row {
		if _, seen := index[real]; !seen {
			index[real], s.Rows = len(s.Rows), append(s.Rows, Row{name, path, real, make([]*Copy, len(of))})
		}
		return &s.Rows[index[real]]
	}
	for _, skill := range ours {
		row(skill.Name, skill.Path, paths.Real(skill.Path))
	}
	for i, v := range s.Views {
		for _, c := range v.Files {
			// Of several paths to one file, the one that loads counts.
			if cell := &row(c.Name, c.Path, c.Real).Cells[i]; *cell == nil || (*cell).State() == Dropped {
				*cell = c
			}
		}
	}
	slices.SortFunc(s.Rows, func(a, b Row) int { return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path)) })
	for i, r := range s.Rows {
		index[r.Real], index[r.Path] = i, i
	}
	s.index = index
	return s
}

// RowOf returns the row of one of the skills that the survey was given.
func (s *Survey) RowOf(path string) (Row, bool) {
	i, found := s.index[path]
	if !found {
		if i, found = s.index[paths.Real(path)]; !found {
			return Row{}, false
		}
	}
	return s.Rows[i], true
}

// State returns how the row's file fares in view i.
func (r Row) State(i int) State {
	if r.Cells[i] == nil {
		return Unread
	}
	return r.Cells[i].State()
}

// Verdict is how one file fares in one agent, and why.
type Verdict struct {
	Path    string   `json:"path"`
	State   State    `json:"state"`
	Reasons []string `json:"reasons"`
}

// Verdict explains a cell.
func (s *Survey) Verdict(r Row, i int) Verdict {
	v, c := s.Views[i], r.Cells[i]
	if c == nil {
		var roots []string
		for _, root := range v.Roots {
			if short := s.Env.Short(root); len(roots) < 6 && filepath.Base(root) == "skills" && !strings.HasPrefix(short, "..") && !filepath.IsAbs(short) {
				roots = append(roots, short)
			}
		}
		return Verdict{r.Path, Unread, []string{fmt.Sprintf("%s does not read this folder from here; it reads %s", v.Profile.Name, strings.Join(roots, ", "))}}
	}
	verdict := Verdict{Path: c.Path, State: c.State()}
	if verdict.State != Masked && verdict.State != Dropped && verdict.State != Ambiguous {
		verdict.Reasons = []string{fmt.Sprintf("%s loads it as %s", v.Profile.Name, c.Name)}
	}
	for _, n := range c.Notes {
		if verdict.State != Dropped || n.State == Dropped {
			verdict.Reasons = append(verdict.Reasons, v.Profile.Name+" "+n.Text)
		}
	}
	return verdict
}

// Named returns the rows that a name may mean: by any agent's name for them or by folder, else ignoring case.
func (s *Survey) Named(name string) []Row {
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		rows := slices.DeleteFunc(slices.Clone(s.Rows), func(r Row) bool {
			return !equal(r.Name, name) && !equal(model.Source{Path: r.Path}.Folder(), name) &&
				!slices.ContainsFunc(r.Cells, func(c *Copy) bool { return c != nil && equal(c.Name, name) })
		})
		if len(rows) > 0 {
			return rows
		}
	}
	return nil
}

// Disagreements says which agents would load another copy of a skill than ours.
func (s *Survey) Disagreements(ours *model.Skill) []string {
	var lines []string
	real := paths.Real(ours.Path)
	for _, v := range s.Views {
		c := cmp.Or(v.Find(ours.Name), v.Find(ours.Folder()))
		switch {
		case c == nil:
		case c.State() == Ambiguous:
			lines = append(lines, v.Profile.Name+" "+c.Reason())
		case c.Real != real:
			lines = append(lines, fmt.Sprintf("%s loads the %s copy, %s", v.Profile.Name, c.Scope, s.Env.Short(c.Path)))
		}
	}
	return lines
}

// Portability reports what the agents do to skills. One that an agent does
// not read here is judged as if it lay in that agent's folder.
func (s *Survey) Portability(skills []*model.Skill) []model.Diagnostic {
	var found []model.Diagnostic
	for _, skill := range skills {
		row, _ := s.RowOf(skill.Path)
		for i, c := range row.Cells {
			profile := s.Views[i].Profile
			if c == nil {
				c = profile.inspectInPlace(s.Env, skill)
			}
			found = append(found, profile.Findings(c, skill.Path)...)
		}
	}
	return found
}

// Findings returns a copy's notes as findings in the file at path.
func (p *Profile) Findings(c *Copy, path string) []model.Diagnostic {
	rules := map[State]string{Dropped: "agent-drops", Altered: "agent-alters", Cut: "agent-cuts", Ambiguous: "agent-collision", Masked: "agent-collision"}
	var found []model.Diagnostic
	for _, n := range c.Notes {
		severity := model.Warning
		if n.State == Dropped {
			severity = model.Error
		}
		if rules[n.State] != "" {
			found = append(found, model.Diagnostic{Path: path, Line: max(1, n.Line), Column: 1, Severity: severity, Rule: rules[n.State], Message: p.Name + " " + n.Text})
		}
	}
	return found
}

// Followed returns layers that consist of the views' folders, so that a layers.Watcher can follow those.
func Followed(views ...*View) layers.Options {
	options := layers.Options{NoBundled: true, Dir: views[0].Env.Dir, Home: views[0].Env.Home}
	for _, v := range views {
		options.OptionalPacks = append(options.OptionalPacks, v.Roots...)
	}
	return options
}

func (p *Profile) inspectInPlace(env Env, skill *model.Skill) *Copy {
	data, err := textfile.Read(skill.Path)
	c := &Copy{}
	switch {
	case err != nil || skill.IsProtocol(): // reported by the other rules, and no skill for an agent
	case skill.FileName() != "SKILL.md":
		c.drop(1, "its file is not named SKILL.md")
	default:
		c = p.Inspect(env, skill.Path, data)
	}
	return c
}
