package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/protocol"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// IssuesRequest chooses among the protocol's Section 10 issues. An empty field allows any.
type IssuesRequest struct{ Status, Skill string }

// IssuesReport lists issues.
type IssuesReport struct {
	Issues []protocol.Issue `json:"issues"`
}

// Issues returns the issues that a request chooses.
func Issues(s *layers.Snapshot, request IssuesRequest) (IssuesReport, error) {
	status, err := protocol.ParseStatus(request.Status)
	if err != nil && request.Status != "" {
		return IssuesReport{}, RequestError{Cause: err}
	}
	contents, err := s.Protocol().Contents()
	issues := slices.DeleteFunc(protocol.Issues(contents.Text), func(issue protocol.Issue) bool {
		otherStatus := request.Status != "" && issue.Status != status
		otherSkill := request.Skill != "" && !issue.Concerns(request.Skill)
		return otherStatus || otherSkill
	})
	return IssuesReport{Issues: issues}, err
}

// AddIssue writes a new issue into the protocol, and returns it with its ID.
func AddIssue(s *layers.Snapshot, issue protocol.Issue, getenv Getenv) (protocol.Issue, error) {
	if err := CheckIssue(s, issuesOf(s), protocol.Issue{}, issue); err != nil {
		return protocol.Issue{}, err
	}
	return EditIssues(s, getenv, func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Add(data, issue) })
}

// ChangeIssue writes a change to the issue with an ID, and returns the issue as it now is.
func ChangeIssue(s *layers.Snapshot, id int, change func(*protocol.Issue), getenv Getenv) (protocol.Issue, error) {
	was, err := issueWithID(s, id)
	if err != nil {
		return protocol.Issue{}, err
	}
	now := was
	change(&now)
	if err := CheckIssue(s, issuesOf(s), was, now); err != nil {
		return protocol.Issue{}, err
	}
	return EditIssues(s, getenv, func(data []byte) ([]byte, protocol.Issue, error) {
		return protocol.Change(data, was, now)
	})
}

// RemoveIssue takes the issue with an ID out of the protocol, and returns it. Later issues move up by one.
func RemoveIssue(s *layers.Snapshot, id int, getenv Getenv) (protocol.Issue, error) {
	was, err := issueWithID(s, id)
	if err != nil {
		return protocol.Issue{}, err
	}
	return EditIssues(s, getenv, func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Remove(data, was) })
}

func issueWithID(s *layers.Snapshot, id int) (protocol.Issue, error) {
	all, err := Issues(s, IssuesRequest{})
	if err != nil {
		return protocol.Issue{}, err
	}
	if id < 1 || id > len(all.Issues) {
		return protocol.Issue{}, fmt.Errorf("there is no issue %d; the protocol has %d", id, len(all.Issues))
	}
	return all.Issues[id-1], nil
}

// IssueEdit changes the bytes of a protocol file, and returns the issue that it concerned.
type IssueEdit = func(data []byte) ([]byte, protocol.Issue, error)

// EditIssues is rewriteIssues for a snapshot's protocol. The bundled one is copied to the project in the same write.
func EditIssues(s *layers.Snapshot, getenv Getenv, edit IssueEdit) (protocol.Issue, error) {
	if s.Protocol().Writable() {
		return rewriteIssues(s.Protocol().Path, edit, getenv)
	}
	copied, err := authoring.PlanOverride(s, s.Protocol(), getenv)
	if err != nil {
		return protocol.Issue{}, fmt.Errorf("the project cannot get its own copy of the protocol: %w", err)
	}
	after, issue, err := edit(copied.Text())
	if err == nil {
		_, err = copied.Edited(titleOfIssueEdit(copied.Text(), after, issue), after).Apply(getenv)
	}
	return issue, err
}

func titleOfIssueEdit(before, after []byte, issue protocol.Issue) string {
	count := func(data []byte) int {
		text, _ := textfile.Decode(data)
		return len(protocol.Issues(text))
	}
	verb := "edit"
	if added := count(after) - count(before); added > 0 {
		verb = "filing"
	} else if added < 0 {
		verb = "removal"
	}
	return fmt.Sprintf("the %s of issue %d", verb, issue.ID)
}

// rewriteIssues applies protocol.Add, Change or Remove to the file at path, as it is once other writers are done with it.
func rewriteIssues(path string, edit IssueEdit, getenv Getenv) (issue protocol.Issue, err error) {
	var refusal error
	set := changeset.Set{Title: "the change to the issues"}
	set.Update(path, func(before []byte) (after []byte, err error) {
		after, issue, refusal = edit(before)
		set.Title = titleOfIssueEdit(before, after, issue)
		return after, refusal
	})
	if err = set.Apply(getenv); refusal != nil {
		err = fmt.Errorf("%s: %w", path, refusal)
	}
	return issue, err
}

// CheckIssue refuses an issue that repeats one of all, or that newly names a skill which is not here.
// Was is the issue before an edit, and empty for a new one. It reads no file.
func CheckIssue(s *layers.Snapshot, all []protocol.Issue, was, now protocol.Issue) error {
	if now.Skill == was.Skill && now.Issue == was.Issue {
		return nil
	}
	names := now.Skills()
	if s.Entry(now.Skill) != nil {
		names = []string{now.Skill} // The name has a comma or the like in it.
	}
	for _, name := range names {
		if err := checkIssuesSkill(s, name); err != nil && !was.Concerns(name) {
			return err
		}
	}
	return protocol.CheckNew(all, now)
}

// checkIssuesSkill takes only the name by which a plan and a skill's details will find the issue.
func checkIssuesSkill(s *layers.Snapshot, name string) error {
	if slices.Contains([]string{"", "(all)", "all", model.ProtocolName}, strings.ToLower(name)) {
		return nil
	}
	skill, _, err := s.Find(name)
	if unknown, ok := errors.AsType[*model.NameError](err); ok && len(unknown.Candidates) == 0 {
		return fmt.Errorf("%w; write (all) for an issue that concerns every skill", err)
	}
	if err == nil && !strings.EqualFold(name, skill.Name) && !strings.EqualFold(name, skill.FullName()) {
		return &model.NameError{Name: name, Candidates: []string{skill.Name}}
	}
	return err
}

func issuesOf(s *layers.Snapshot) []protocol.Issue {
	all, _ := Issues(s, IssuesRequest{}) // Loading reports a protocol that cannot be read.
	return all.Issues
}

// OpenIssues returns the issues of the named skills that are not fixed.
func OpenIssues(s *layers.Snapshot, names ...string) []protocol.Issue {
	names = slices.Clone(names)
	for _, name := range names {
		if entry := s.Entry(name); entry != nil {
			names = append(names, entry.Skill.FullName())
		}
	}
	return slices.DeleteFunc(issuesOf(s), func(issue protocol.Issue) bool {
		return issue.Status == protocol.Fixed || !slices.ContainsFunc(names, issue.Concerns)
	})
}
