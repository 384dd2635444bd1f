package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/run/live"
	"skillbench/layers"
)

// VerifyOutcome is how the check of one agent has ended.
type VerifyOutcome string

// These are the outcomes. An agent that is missing is skipped.
const (
	VerifyMatches VerifyOutcome = "matches"
	VerifyDiffers VerifyOutcome = "differs"
	VerifyMissing VerifyOutcome = "missing"
	VerifyFailed  VerifyOutcome = "failed"
)

// VerifyReport says whether the installed agents send the requests that their profiles give.
type VerifyReport struct {
	Agents []Verification `json:"agents"`
}

// Verification is the check of one agent.
type Verification struct {
	Agent   string        `json:"agent"`
	Outcome VerifyOutcome `json:"outcome"`
	// Summary is the outcome in a sentence.
	Summary string `json:"summary"`
	// Program is the path of what was started, and Measured is the version that the profile was made from.
	Program  string `json:"program"`
	Measured string `json:"measured_version"`
	Assumed  string `json:"assumed"`
	live.Comparison
}

// Failed reports whether an agent differs, or could not be checked although it is installed.
func (r VerifyReport) Failed() bool {
	return slices.ContainsFunc(r.Agents, func(v Verification) bool {
		return v.Outcome == VerifyDiffers || v.Outcome == VerifyFailed
	})
}

// Verify checks the agent that was asked for, or all. If most of the project's skills lie where no agent reads them,
// it checks them as if they were installed, as the workbench shows them. A timeout of 0 is the usual one.
func Verify(ctx context.Context, s *layers.Snapshot, r app.AgentRequest, timeout time.Duration) (VerifyReport, error) {
	profiles, err := r.Profiles()
	if err != nil {
		return VerifyReport{}, err
	}
	if !r.AsIfInstalled() {
		r.Installed = survey.Take(r.Env, query.Skills(s), agents.Profiles()...).ReadsFewOf(s)
	}
	if r, err = r.On(s); err != nil {
		return VerifyReport{}, err
	}
	views := survey.Take(r.Env, nil, profiles...).Views
	report := VerifyReport{Agents: make([]Verification, len(views))}
	const mostAtOnce = 3
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for i, view := range views {
		group.Go(func() error {
			report.Agents[i] = VerifyView(ctx, s, view, timeout)
			return nil
		})
	}
	return report, group.Wait()
}

// VerifyView starts one agent on a copy of a view's files, and remembers the result.
func VerifyView(ctx context.Context, s *layers.Snapshot, view *survey.View, timeout time.Duration) Verification {
	profile := view.Profile
	v := Verification{Agent: profile.ID, Measured: profile.Version, Assumed: view.Assumed}
	program, err := live.Find(profile, view.Env, FoldersOfProject(s)...)
	if err != nil {
		v.Outcome, v.Summary = VerifyMissing, err.Error()+"."
		return v
	}
	v.Program = program.Path
	if v.Comparison, err = program.Verify(ctx, view, cmp.Or(timeout, live.DefaultTimeout)); err != nil {
		if ctx.Err() != nil {
			err = errors.New("the check of " + profile.Name + " was interrupted")
		}
		v.Outcome, v.Summary = VerifyFailed, err.Error()+"."
		return v
	}
	v.Outcome = VerifyMatches
	if v.Diff != "" {
		v.Outcome = VerifyDiffers
	}
	v.Summary = v.inWords(profile)
	record := live.Record{
		AgentVersion: v.Version,
		Time:         s.Options().Now().UTC().Truncate(time.Second),
		Matches:      v.Outcome == VerifyMatches,
		Entries:      v.Entries,
	}
	if err := live.Records(view.Env.Getenv).Put(profile.ID, record); err != nil {
		v.Notes = append(v.Notes, "The result could not be saved: "+err.Error()+".")
	}
	return v
}

// FoldersOfProject returns the folders from which no program is started.
func FoldersOfProject(s *layers.Snapshot) []string {
	var folders []string
	for _, root := range s.Roots() {
		if root.Layer == layers.Project && !root.Missing {
			folders = append(folders, root.Path)
		}
	}
	return folders
}

func (v Verification) inWords(profile *survey.Profile) string {
	sent := fmt.Sprintf("%s %s lists %s and %s of its own",
		profile.Name, v.Version, words.Count(v.Entries-v.Builtins, "skill"), words.Number(v.Builtins))
	if v.Files > 0 {
		sent += ", with text from " + words.Count(v.Files, "other file")
	}
	switch {
	case v.Diff == "":
		return sent + ", as skillbench shows."
	case len(v.Differences) == 0:
		return sent + ", in another order than skillbench shows."
	}
	return sent + ", and differs from skillbench on " + words.Count(len(v.Differences), "part") + "."
}

// Verified is the last check of an agent on this machine.
type Verified = live.Record

// LastVerified returns the last check of each agent that has had one, by the agent's ID.
func LastVerified(getenv app.Getenv) map[string]Verified {
	last := map[string]Verified{}
	for _, id := range agents.IDs() {
		if record, isKnown := live.Records(getenv).Get(id); isKnown {
			last[id] = record
		}
	}
	return last
}

// VerifiedInWords says what the last check found, as in "verified on 1.2.3, 2026-12-25".
func VerifiedInWords(last Verified) string {
	verb := "verified on "
	if !last.Matches {
		verb = "differed from "
	}
	return verb + last.AgentVersion + ", " + last.Time.Local().Format(time.DateOnly)
}
