package switches

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/words"
)

// Request says which skills to turn.
type Request struct {
	survey.Turn
	// Names are skills' names, their files or patterns of names. With ArePlugins they name whole plugins.
	Names      []string
	ArePlugins bool
	// SinglesOut has a path mean only that copy, if the agent loads several of its name.
	SinglesOut bool
	// IsOurs reports whether a skill's folder may be changed.
	IsOurs func(skillFile string) bool
}

// Result is where one skill or plugin stands after a turn.
type Result struct {
	Name string          `json:"name"`
	Was  survey.Position `json:"was,omitempty"`
	Now  survey.Position `json:"now,omitempty"`
	// Overruled says why the setting does not have its effect, or is "".
	Overruled string `json:"overruled"`
}

// Refusal is a lack, with the names that it keeps from being turned.
type Refusal struct {
	survey.Lack
	Names []string
}

func (r Refusal) String() string { return some(r.Names) + " cannot be turned: " + r.Reason }

// Budget is what the agent's catalog needs before and after a turn. Limit is 0 if none is known.
type Budget struct {
	Before int    `json:"before"`
	After  int    `json:"after"`
	Limit  int    `json:"limit"`
	Unit   string `json:"unit"`
}

// Plan is a turn that is not written yet.
type Plan struct {
	Agent   string   `json:"agent"`
	Message string   `json:"message"`
	Skills  []Result `json:"skills"`
	Files   []string `json:"files"`
	// Catalog is nil for a whole plugin.
	Catalog *Budget  `json:"catalog,omitempty"`
	Notes   []string `json:"notes"`
	// Refusals are the names that the plan leaves out.
	Refusals []Refusal `json:"-"`

	env   survey.Env
	files []changeset.Edit
	// title says what is turned, and remedy how to turn it back.
	title, remedy string
}

// Report is the JSON of a turn.
type Report struct {
	Plan
	Diff    string `json:"diff"`
	Written bool   `json:"written"`
}

// Diff shows the keys that change in the agent's settings, and a skill's own YAML in the format of diff -u.
func (p *Plan) Diff() (text string) {
	for _, edit := range p.files {
		if filepath.Ext(edit.Path) == ".yaml" {
			text += changeset.Diff(p.env.Short, edit)
		} else {
			text += ChangedKeys(p.env.Short(edit.Path), edit.Before, edit.After)
		}
	}
	return text
}

// Apply writes all files or none.
func (p *Plan) Apply() error {
	if len(p.files) == 0 {
		return nil
	}
	set := changeset.Set{Title: p.title, Remedy: p.remedy}
	set.Edit(p.files...)
	return set.Apply(p.env.Getenv)
}

// target is a name that is turned, with all copies that bear it, since the next would load in place of the first.
type target struct {
	name    string
	copies  []*survey.Copy
	turn    survey.Turn
	answers survey.Switching
}

// PlanTurn works out the settings for a request, and tries them on the agent's profile.
func PlanTurn(view *survey.View, request Request) (*Plan, error) {
	p := &Plan{Agent: view.Profile.ID, env: view.Env}
	if request.ArePlugins {
		return p, p.turnPlugins(view, request)
	}
	singled := singleOut(view, request)
	before := byName(view, singled)
	var targets []*target
	for _, name := range p.resolve(view, before, request.Names) {
		t := &target{name: name, copies: before[name], turn: request.Turn}
		if t.ask(view, request); t.answers.Lack != nil {
			p.refuse(name, *t.answers.Lack)
		} else {
			targets = append(targets, t)
		}
	}
	d, seen, err := settle(view, request, targets, singled)
	if err != nil {
		return nil, err
	}
	p.take(d)
	after := byName(seen, singled)
	for _, t := range targets {
		result := Result{Name: t.name, Was: positionOf(t.copies), Now: positionOf(after[t.name])}
		if result.Now != t.goal() {
			result.Overruled = p.whyOverruled(seen, after[t.name], t)
		}
		p.Skills = append(p.Skills, result)
		p.note(t.answers.Note)
		if request.SinglesOut && request.To != survey.On && countUnmasked(t.copies) > 1 {
			p.note("the name " + t.name + " means each of its copies; to turn only one, give its folder, such as " +
				p.env.Short(filepath.Dir(t.copies[0].Path)))
		}
		delete(before, t.name)
	}
	maps.DeleteFunc(before, func(name string, was []*survey.Copy) bool {
		return positionOf(was) == positionOf(after[name])
	})
	if len(before) > 0 {
		p.note("the setting also changes " + some(slices.Sorted(maps.Keys(before))))
	}
	c := seen.Catalog
	p.Catalog = &Budget{Before: view.Catalog.Needed(), After: c.Needed(), Limit: c.Budget, Unit: c.Unit}
	p.describe(view.Profile, request, "")
	return p, nil
}

// settle tries the plain settings, and then stronger ones for the targets that those leave where they were.
// It keeps a stronger setting only where that helps.
func settle(
	view *survey.View, request Request, targets []*target, singled map[string]string,
) (*draft, *survey.View, error) {
	for round := 0; ; round++ {
		var settings []survey.Setting
		for _, t := range targets {
			settings = append(settings, t.answers.Settings...)
		}
		d, err := draftOf(view, settings)
		if err != nil {
			return nil, nil, err
		}
		seen := d.preview()
		after := byName(seen, singled)
		isMissed := func(t *target) bool { return positionOf(after[t.name]) != t.goal() }
		const lastRound = 2
		if round == lastRound || !slices.ContainsFunc(targets, isMissed) {
			return d, seen, nil
		}
		for _, t := range targets {
			if isMissed(t) {
				t.turn.Insists = round == 0
				t.ask(view, request)
			}
		}
	}
}

func (t *target) goal() survey.Position { return cmp.Or(t.answers.Reaches, t.turn.To) }

// ask gets the agent's settings for each copy. A masked copy needs its own only where settings name files.
func (t *target) ask(view *survey.View, request Request) {
	t.answers = survey.Switching{}
	if positionOf(t.copies) == t.turn.To && t.turn.Scope == "" && !t.copies[0].IsNameOnly {
		return
	}
	for _, c := range t.copies {
		answer := view.Profile.Steps.Turn(view, c, t.turn)
		isForeign := func(s survey.Setting) bool { return s.IsOfSkill && (c.Plugin != nil || !request.IsOurs(c.Path)) }
		if slices.ContainsFunc(answer.Settings, isForeign) && t.turn.To == survey.ManualOnly {
			answer.Lack = &survey.Lack{
				Reason:  view.Profile.Name + " keeps that switch in the skill's own folder, which is someone else's work",
				Nearest: survey.Turn{To: survey.Off, Scope: t.turn.Scope},
			}
		}
		if answer.Lack != nil {
			t.answers = answer
			return
		}
		t.answers.Reaches, t.answers.Note = answer.Reaches, cmp.Or(t.answers.Note, answer.Note)
		for _, s := range slices.DeleteFunc(answer.Settings, isForeign) {
			if s.Syntax == survey.CodexEntry && t.name != c.Name && t.turn.To == survey.Off {
				s.Keys = []string{"path", c.Real} // The copy is singled out, and its name would reach the others too.
			}
			isSame := func(other survey.Setting) bool { return slices.Equal(other.Keys, s.Keys) }
			if c.MaskedBy() == nil || !slices.ContainsFunc(t.answers.Settings, isSame) {
				t.answers.Settings = append(t.answers.Settings, s)
			}
		}
	}
}

// singleOut finds the paths among the request's names that mean one of several copies which the agent loads.
// It returns what the user called each, by its real path.
func singleOut(view *survey.View, request Request) map[string]string {
	singled, named := map[string]string{}, byName(view, nil)
	for _, word := range request.Names {
		if !request.SinglesOut || named[word] != nil {
			continue
		}
		file := view.Env.Files.Real(view.Env.Abs(word))
		for _, c := range view.Files {
			if liesAt(c, file) && c.MaskedBy() == nil && countUnmasked(named[c.Name]) > 1 {
				singled[c.Real] = word
			}
		}
	}
	return singled
}

func liesAt(c *survey.Copy, real string) bool {
	return c.Real == real || filepath.Base(c.Real) == "SKILL.md" && filepath.Dir(c.Real) == real
}

func countUnmasked(copies []*survey.Copy) int {
	return len(slices.DeleteFunc(slices.Clone(copies), func(c *survey.Copy) bool { return c.MaskedBy() != nil }))
}

// byName returns the copies that a switch can reach, with the masked ones last. A singled copy has a name of its own.
func byName(view *survey.View, singled map[string]string) map[string][]*survey.Copy {
	named := map[string][]*survey.Copy{}
	for _, isMasked := range []bool{false, true} {
		for _, c := range view.Files {
			if c.Position() != "" && (c.MaskedBy() != nil) == isMasked {
				name := cmp.Or(singled[c.Real], c.Name)
				named[name] = append(named[name], c)
			}
		}
	}
	return named
}

// positionOf returns the position of a name, which is that of its most open copy.
func positionOf(copies []*survey.Copy) survey.Position {
	for _, position := range survey.Positions() {
		stands := func(c *survey.Copy) bool { return c.MaskedBy() == nil && c.Position() == position }
		if slices.ContainsFunc(copies, stands) {
			return position
		}
	}
	return ""
}

// resolve returns the agent's names for what the user has named, and refuses what the agent does not load.
func (p *Plan) resolve(view *survey.View, named map[string][]*survey.Copy, asked []string) (names []string) {
	known := slices.Sorted(maps.Keys(named))
	for _, word := range asked {
		if named[word] != nil {
			names = append(names, word)
			continue
		}
		file := view.Env.Files.Real(view.Env.Abs(word))
		isMeant := func(c *survey.Copy) bool {
			matches, _ := path.Match(word, c.Name) // A malformed pattern matches nothing.
			isShort := c.Plugin != nil && c.Name == c.Plugin.Name+":"+word
			return matches || isShort || c.Alias == word || liesAt(c, file) || c.Folder() == word
		}
		isOther := func(name string) bool { return !slices.ContainsFunc(named[name], isMeant) }
		found := slices.DeleteFunc(slices.Clone(known), isOther)
		reason := view.Profile.Name + " loads no such skill here" + words.Hint(word, known)
		switch at := slices.IndexFunc(view.Files, isMeant); {
		case len(found) == 1 || len(found) > 1 && strings.ContainsAny(word, "*?["):
			names = append(names, found...)
			continue
		case len(found) > 1:
			reason = "it may mean " + words.Or(found)
		case at >= 0:
			reason = view.Profile.Name + " " + view.Files[at].Reason()
		}
		if filepath.IsAbs(word) {
			word = view.Env.Short(word)
		}
		p.refuse(word, survey.Lack{Reason: reason})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *Plan) turnPlugins(view *survey.View, request Request) error {
	var settings []survey.Setting
	for _, name := range request.Names {
		answer := survey.Switching{Lack: &survey.Lack{Reason: "skillbench knows no switch for a whole plugin in " +
			view.Profile.Name + "; name its skills"}}
		if turn := view.Profile.Steps.TurnPlugin; turn != nil {
			answer = turn(view, name, request.Turn)
		}
		if answer.Lack != nil {
			p.refuse(name, *answer.Lack)
			continue
		}
		result := Result{Name: name, Now: request.To}
		if answer.OverruledBy != "" {
			result = Result{Name: name, Overruled: "the setting in " + p.env.Short(answer.OverruledBy) + " overrules it"}
		}
		p.Skills = append(p.Skills, result)
		p.note(answer.Note)
		settings = append(settings, answer.Settings...)
	}
	d, err := draftOf(view, settings)
	if err == nil {
		p.take(d)
		p.describe(view.Profile, request, "the plugin ")
	}
	return err
}

func (p *Plan) refuse(name string, lack survey.Lack) {
	at := slices.IndexFunc(p.Refusals, func(r Refusal) bool { return r.Lack == lack })
	if at < 0 {
		at = len(p.Refusals)
		p.Refusals = append(p.Refusals, Refusal{Lack: lack})
	}
	p.Refusals[at].Names = append(p.Refusals[at].Names, name)
}

func (p *Plan) note(text string) {
	if text != "" && !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}

func (p *Plan) take(d *draft) {
	p.files = d.edits()
	for _, f := range d.files {
		p.Files = append(p.Files, f.Path)
	}
}
