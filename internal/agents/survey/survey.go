package survey

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	// unread says for each view why a file in another folder is not read.
	unread []string
}

// Row is one real file. Cells has a copy for each view, or nil where the agent does not read the file.
type Row struct {
	Name, Path, Real string
	Cells            []*Copy
	// Kind is that of one of our files, and nil for a file that only an agent has come across.
	Kind *model.FileKind
	// fullName is PLUGIN:NAME for one of our skills that a plugin ships.
	fullName string
}

// Take loads the agents' views, and adds those of our skills that no agent comes across.
func Take(env Env, ours []*model.Skill, of ...*Profile) *Survey {
	views, withOthers := make([]*View, len(of)), newShared(ours)
	var group sync.WaitGroup
	for i, p := range of {
		group.Go(func() { views[i] = p.load(env, withOthers) })
	}
	group.Wait()
	return tabulate(env, ours, views)
}

// TakeVerdicts is Take for a caller that needs only the verdicts. It loads one view after another and keeps no
// catalog and no frontmatter, which are most of the memory in a large collection.
func TakeVerdicts(env Env, ours []*model.Skill, of ...*Profile) *Survey {
	views, withOthers := make([]*View, len(of)), newShared(ours)
	for i, p := range of {
		views[i] = p.load(env, withOthers)
		views[i].Catalog = Catalog{}
		for _, c := range views[i].Files {
			c.Fields, c.Entry, c.Description = nil, nil, ""
		}
	}
	return tabulate(env, ours, views)
}

// Skim loads one agent's view for a caller that asks only which skills it has. It tries no skill, and keeps no catalog.
func Skim(env Env, ours []*model.Skill, p *Profile) *View {
	known := newShared(ours)
	known.skims = true
	view := p.load(env, known)
	view.Catalog = Catalog{}
	return view
}

func tabulate(env Env, ours []*model.Skill, views []*View) *Survey {
	s := &Survey{Env: env, Views: views, Rows: make([]Row, 0, len(ours)), index: make(map[string]int, len(ours))}
	for _, skill := range ours {
		if !skill.IsProtocol() { // A protocol is no skill for an agent.
			realPath := skill.Real
			if realPath == "" {
				realPath = env.Files.Real(skill.Path)
			}
			row := s.addRow(skill.Name, skill.Path, realPath)
			row.fullName = skill.FullName()
			row.Kind = skill.FileKind()
		}
	}
	for i, v := range s.Views {
		const unread = "%s does not read this folder from here; it reads %s"
		s.unread = append(s.unread, fmt.Sprintf(unread, v.Profile.Name, strings.Join(v.nearRoots(), ", ")))
		for _, c := range v.Files {
			row := s.addRow(c.Name, c.Path, c.Real)
			// Of several paths to one file, the one that loads counts.
			if row.Cells[i] == nil || row.Cells[i].IsDropped() {
				row.Cells[i] = c
			}
		}
	}
	slices.SortFunc(s.Rows, func(a, b Row) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	for i, row := range s.Rows {
		s.index[row.Real] = i
		s.index[row.Path] = i
	}
	return s
}

// addRow returns the row of a real file, which it adds if the file is new.
func (s *Survey) addRow(name, path, realPath string) *Row {
	if _, seen := s.index[realPath]; !seen {
		s.index[realPath] = len(s.Rows)
		s.Rows = append(s.Rows, Row{Name: name, Path: path, Real: realPath, Cells: make([]*Copy, len(s.Views))})
	}
	return &s.Rows[s.index[realPath]]
}

// RowOf returns the row of one of the skills that the survey was given.
func (s *Survey) RowOf(path string) (Row, bool) {
	i, found := s.index[path]
	if !found {
		i, found = s.index[s.Env.Files.Real(path)]
	}
	if !found {
		return Row{}, false
	}
	return s.Rows[i], true
}

// ReadsNothingOf reports whether a snapshot's project layer has skills, and no agent comes across any of them.
func (s *Survey) ReadsNothingOf(snapshot *layers.Snapshot) bool {
	read, all := s.countRead(snapshot)
	return read == 0 && all > 0
}

// ReadsFewOf reports whether most skills of a snapshot's project layer lie where no agent comes across them.
// Such a project publishes its skills, and may keep a few others for its own use.
func (s *Survey) ReadsFewOf(snapshot *layers.Snapshot) bool {
	read, all := s.countRead(snapshot)
	return 2*read < all
}

func (s *Survey) countRead(snapshot *layers.Snapshot) (read, all int) {
	for _, skill := range publishable(snapshot) {
		row, _ := s.RowOf(skill.Path)
		if slices.ContainsFunc(row.Cells, func(c *Copy) bool { return c != nil }) {
			read++
		}
		all++
	}
	return read, all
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

// Verdict explains how a row's file fares in view i.
func (s *Survey) Verdict(r Row, i int) Verdict {
	agent := s.Views[i].Profile.Name
	c := r.Cells[i]
	if reason := s.Views[i].leftOut[r.Real]; c == nil && reason != "" {
		return Verdict{Path: r.Path, State: Unread, Reasons: []string{agent +
			" does not get the skill, because " + reason}}
	}
	if c == nil {
		return Verdict{Path: r.Path, State: Unread, Reasons: []string{s.unread[i]}}
	}
	verdict := Verdict{Path: c.Path, State: c.State()}
	if verdict.State != Masked && verdict.State != Dropped && verdict.State != Ambiguous {
		verdict.Reasons = []string{agent + " loads the skill as " + c.Name}
	}
	for _, n := range c.Notes {
		if verdict.State != Dropped || n.State == Dropped {
			verdict.Reasons = append(verdict.Reasons, agent+" "+n.Text)
		}
	}
	return verdict
}

// nearRoots returns the first few skill folders that lie below the starting folder or the home folder.
func (v *View) nearRoots() []string {
	const most = 6
	var roots []string
	for _, root := range v.Roots {
		short := v.Env.Short(root)
		isNear := !strings.HasPrefix(short, "..") && !filepath.IsAbs(short)
		if isNear && filepath.Base(root) == "skills" && len(roots) < most {
			roots = append(roots, short)
		}
	}
	return roots
}

// Named returns the rows that a name may mean: by any agent's name for them or by folder, else ignoring case.
func (s *Survey) Named(name string) []Row {
	if rows := s.rowsCalled(func(other string) bool { return other == name }); rows != nil {
		return rows
	}
	return s.rowsCalled(func(other string) bool { return strings.EqualFold(other, name) })
}

func (s *Survey) rowsCalled(fits func(name string) bool) []Row {
	copyFits := func(c *Copy) bool { return c != nil && fits(c.Name) }
	var rows []Row
	for _, row := range s.Rows {
		folder := model.Source{Path: row.Path}.Folder()
		names := []string{row.Name, cmp.Or(row.fullName, row.Name), folder}
		if slices.ContainsFunc(names, fits) || slices.ContainsFunc(row.Cells, copyFits) {
			rows = append(rows, row)
		}
	}
	return rows
}
