// Package evalfile finds, reads and edits the test cases that authors keep beside a skill: requests that should or
// should not load it, and prompts with assertions on the output. It reads the shapes that people really write, and
// reports each fault with its line. An edit splices the file, so everything else in it stays as it was.
package evalfile

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Folder is where a skill keeps its eval files, and the inputs of their cases.
const Folder = "evals"

// Place says where a case is written.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`

	// source is the case as it was read. An edit looks for it, so it never changes a case that the user has not seen.
	source string
}

// Trigger is a request that should, or should not, make an agent load the skill.
type Trigger struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
	Place
}

// Eval is a prompt, and what must be true of the output.
type Eval struct {
	// ID is the id as text. A case that has none gets its position in the file, from 1.
	ID             string      `json:"id"`
	Name           string      `json:"name,omitempty"`
	Prompt         string      `json:"prompt"`
	ExpectedOutput string      `json:"expected_output"`
	Files          []string    `json:"files"`
	Assertions     []Assertion `json:"assertions"`
	Place
	// Inputs are the files that Files leads to.
	Inputs []Input `json:"-"`
	// Fault says why the case cannot be run, or is "".
	Fault string `json:"-"`

	// faults are all the findings that keep the case from running.
	faults []model.Diagnostic
}

// Input is a file that comes with a prompt. Name is its path as the case writes it.
type Input struct {
	Name     string
	Resource model.Resource
}

// Kind says how an assertion is graded.
type Kind string

// Every kind but Judged is a plain check, which needs no model.
const (
	Judged      Kind = "judge"
	Contains    Kind = "contains"
	NotContains Kind = "not_contains"
	Matches     Kind = "regex"
	NotMatches  Kind = "not_regex"
	Schema      Kind = "json_schema"
)

// Assertion is one statement about an output.
type Assertion struct {
	// Text is the statement for a judge, or the label of a plain check.
	Text string `json:"text"`
	Kind Kind   `json:"type"`
	// Value is what a plain check looks for: a text, a regular expression, or a schema as JSON.
	Value string `json:"value,omitempty"`
}

// Suite is what a skill's eval files hold.
type Suite struct {
	// Paths are the eval files, also those that could not be read.
	Paths    []string
	Triggers []Trigger
	Evals    []Eval
	Faults   []model.Diagnostic

	dir string
}

var fileName = work.LazyRegexp(
	`(?i)^(evals|triggers?[-_](evals?|queries|cases|tests)|evals?[-_](queries|set|triggers))\.json$`)

// IsFileName reports whether a file of this name holds test cases, wherever it lies.
func IsFileName(name string) bool { return fileName().MatchString(name) }

// IsEvalFile reports whether a path from a skill's folder is that of an eval file.
func IsEvalFile(relative string) bool {
	dir, name := path.Split(strings.ToLower(relative))
	isInFolder := dir == Folder+"/"
	return (isInFolder || dir == "") && IsFileName(name) || isInFolder && name == "triggers.json"
}

// IsForTesting reports whether a path from a skill's folder belongs to its evals, and so may give the answers away.
func IsForTesting(relative string) bool {
	return IsFileName(path.Base(relative)) || strings.HasPrefix(strings.ToLower(relative), Folder+"/")
}

// Read finds a skill's eval files and reads them. What cannot be read is among the Faults.
func Read(skill *model.Skill) Suite {
	resources, err := skill.Resources()
	if err != nil {
		return Suite{Faults: []model.Diagnostic{model.Range{Path: skill.Path}.Finding(rule.EvalFile, err.Error())}}
	}
	return ReadAmong(skill, resources)
}

// ReadAmong is Read for a caller that has listed the skill's resources.
func ReadAmong(skill *model.Skill, resources []model.Resource) Suite {
	var suite Suite
	if skill.Writable() && (skill.OwnsFolder() || skill.SharesFolders()) {
		suite.dir = filepath.Dir(skill.Path)
	}
	private := sync.OnceValue(func() []model.Resource {
		_, ignored, _ := skill.Shareable() // The caller could list the resources.
		return ignored
	})
	for _, resource := range resources {
		if !IsEvalFile(resource.Path) {
			continue
		}
		suite.Paths = append(suite.Paths, resource.File())
		r := reader{suite: &suite, skill: skill, resources: resources, private: private, file: resource}
		data, err := resource.Read()
		if err == nil && len(data) > textfile.MaxSize {
			err = &textfile.TooLargeError{Limit: textfile.MaxSize}
		}
		if err != nil {
			message := fmt.Sprintf("the eval file cannot be read: %v", textfile.Cause(err))
			suite.Faults = append(suite.Faults, model.Range{Path: resource.File()}.Finding(rule.EvalFile, message))
			continue
		}
		r.read(data)
	}
	return suite
}

// PathForTrigger returns the file to which a new trigger case belongs, which need not exist.
// It is "" for a skill that cannot have one.
func (s Suite) PathForTrigger() string {
	if len(s.Triggers) > 0 {
		return s.Triggers[0].Path
	}
	return s.pathFor("trigger_evals.json", func(name string) bool { return name != "evals.json" })
}

// PathForEval is PathForTrigger for a case with assertions.
func (s Suite) PathForEval() string {
	if len(s.Evals) > 0 {
		return s.Evals[0].Path
	}
	return s.pathFor("evals.json", func(name string) bool { return name == "evals.json" })
}

func (s Suite) pathFor(usualName string, fits func(name string) bool) string {
	for _, known := range s.Paths {
		if fits(strings.ToLower(filepath.Base(known))) {
			return known
		}
	}
	if s.dir == "" {
		return ""
	}
	return filepath.Join(s.dir, Folder, usualName)
}

// IsStoppedBy reports whether one of a suite's Faults is a reason why this case cannot be run.
func (e Eval) IsStoppedBy(fault model.Diagnostic) bool { return slices.Contains(e.faults, fault) }

// Criteria returns what an output is graded on: the assertions, or without any the expected output.
func (e Eval) Criteria() []Assertion {
	if len(e.Assertions) > 0 || e.ExpectedOutput == "" {
		return e.Assertions
	}
	return []Assertion{{Kind: Judged, Text: "The output fits this description: " + e.ExpectedOutput}}
}

// jsonValue returns what a plain check looks for, as it is written in a file.
func (a Assertion) jsonValue() string {
	if a.Kind == Schema && json.Valid([]byte(a.Value)) {
		return a.Value
	}
	return quoted(a.Value)
}
