package app

import (
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/format/protocol"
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
func AddIssue(s *layers.Snapshot, issue protocol.Issue) (protocol.Issue, error) {
	return rewriteIssues(s, func(data []byte) ([]byte, protocol.Issue, error) { return protocol.Add(data, issue) })
}

// ChangeIssue writes a change to the issue with an ID, and returns the issue as it now is.
func ChangeIssue(s *layers.Snapshot, id int, change func(*protocol.Issue)) (protocol.Issue, error) {
	all, err := Issues(s, IssuesRequest{})
	if err != nil {
		return protocol.Issue{}, err
	}
	if id < 1 || id > len(all.Issues) {
		return protocol.Issue{}, fmt.Errorf("there is no issue %d; the protocol has %d", id, len(all.Issues))
	}
	was := all.Issues[id-1]
	now := was
	change(&now)
	return rewriteIssues(s, func(data []byte) ([]byte, protocol.Issue, error) {
		return protocol.Change(data, was, now)
	})
}

func rewriteIssues(s *layers.Snapshot, edit func([]byte) ([]byte, protocol.Issue, error)) (protocol.Issue, error) {
	if !s.Protocol().Writable() {
		return protocol.Issue{}, errors.New("the protocol is the bundled one, which cannot be changed; " +
			"make a project copy first with: skillbench override sip")
	}
	return protocol.Rewrite(s.Protocol().Path, edit)
}

// SlipsIn tells of each skill that an issue names and that looks like a slip for one that is here.
func SlipsIn(s *layers.Snapshot, issue protocol.Issue) []string {
	var slips []string
	for _, name := range issue.Skills() {
		_, _, err := s.Find(name)
		if miss, ok := errors.AsType[*model.NameError](err); ok && !miss.Ambiguous && len(miss.Candidates) > 0 {
			slips = append(slips, miss.Error())
		}
	}
	return slips
}

// openIssues returns the issues of the named skills that are not fixed.
func openIssues(s *layers.Snapshot, names ...string) []protocol.Issue {
	all, _ := Issues(s, IssuesRequest{}) // Loading reports a protocol that cannot be read.
	return slices.DeleteFunc(all.Issues, func(issue protocol.Issue) bool {
		return issue.Status == protocol.Fixed || !slices.ContainsFunc(names, issue.Concerns)
	})
}
