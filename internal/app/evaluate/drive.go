package evaluate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/live"
	"skillbench/layers"
	"skillbench/model"
)

// forDrive returns the request as a driven agent can answer it: only the trigger cases, and with no model of ours.
func (r EvalRequest) forDrive() (EvalRequest, error) {
	switch drivable := words.Or(live.Drivable()); {
	case r.Drive == "":
		return r, nil
	case slices.Contains(agents.IDs(), r.Drive) && !slices.Contains(live.Drivable(), r.Drive):
		return r, app.BadRequest("%s loads skills without a tool call, so its output does not show whether a skill was "+
			"triggered; use %s", r.Drive, drivable)
	case !slices.Contains(live.Drivable(), r.Drive):
		return r, app.BadRequest("there is no agent %q to drive; use %s", r.Drive, drivable)
	case r.Only == OnlyOutputs:
		return r, app.BadRequest("a real agent runs only the trigger cases; run the output cases on a model instead")
	}
	r.Only, r.WordMatch = OnlyTriggers, true
	return r, nil
}

// useDriver has the installed agent answer the order's trigger cases. It starts nothing.
func (e *EvalRun) useDriver(order *evals.Order, s *layers.Snapshot, request EvalRequest, getenv app.Getenv) error {
	profile, err := agents.ProfileOf(request.Drive)
	if err != nil {
		return err
	}
	place := paths.Place{Dir: query.Place(s).Dir, Home: paths.HomeDir(getenv)}
	if e.driven, err = live.Find(profile, survey.Env{Place: place, Getenv: getenv}, inspect.FoldersOfProject(s)...); err != nil {
		return err
	}
	driver := live.NewDriver(e.driven, live.DriveOptions{
		Home:      place.Home,
		Variables: request.Environ,
		Model:     request.Model.Model,
		Timeout:   cmp.Or(request.Model.Timeout, live.DefaultTimeout),
	})
	order.Answerer = driver
	if files := driver.Sends(); len(files) > 0 {
		e.copyWarnings = append(e.copyWarnings,
			profile.Name+" also sends its model text from your own files: "+strings.Join(files, ", "))
	}
	order.Catalog = driveCatalog(s, order.Subjects)
	for _, subject := range order.Subjects {
		if len(subject.Suite.Triggers) > 0 {
			e.copyWarnings = append(e.copyWarnings, driver.Warnings(subject.Skill)...)
		}
	}
	return nil
}

// DriveNotice returns what the user must be told before Execute starts an agent, or "" if it will start none.
func (e *EvalRun) DriveNotice() string {
	starts := e.run.Estimate().Calls
	if e.driven == nil || starts == 0 {
		return ""
	}
	const format = "This starts %s (%s) %s, on your own account and at your cost. %s"
	return fmt.Sprintf(format, e.driven.Profile.Name, e.driven.Path, words.Count(starts, "time"), e.driven.Limits())
}

// Warnings returns those of the report, which are known before Execute.
func (e *EvalRun) Warnings() []string { return e.copyWarnings }

// driveCatalog returns the skills that go into a driven agent's project: those under test, and all others that are
// not in the user's home folder. The agent finds what is installed for it by itself.
func driveCatalog(s *layers.Snapshot, subjects []evals.Subject) *evals.Catalog {
	var offered []evals.Offered
	var text strings.Builder
	for _, skill := range inspect.OwnSkills(s) {
		_, isInHome := paths.Within(query.Place(s).Home, skill.Path)
		isInstalled := isInHome && s.Entry(skill.Name).Layer != layers.Project
		isTested := func(subject evals.Subject) bool { return subject.Skill.Path == skill.Path }
		if isInstalled && !slices.ContainsFunc(subjects, isTested) {
			continue
		}
		offered = append(offered, evals.Offered{Entry: inspect.RankEntry(skill), Skill: skill})
		// Results are kept under this text. Agents read more keys than the description, so it has all of them.
		text.WriteString(skill.FullName() + " " + skill.Folder() + "\n" + frontmatterOf(skill) + "\n")
	}
	return evals.NewCatalog(text.String(), offered, func(*model.Skill) string {
		return "the skill is not among your own skills, so it is not given to the agent"
	})
}

func frontmatterOf(skill *model.Skill) string {
	contents, _ := skill.Contents() // A file that cannot be read is not copied either.
	return skill.Description + "\n" + strings.TrimSuffix(strings.TrimSpace(contents.Text), contents.Body)
}
