package lint

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"skillbench/internal/paths"
	"skillbench/internal/safetext"
	"skillbench/model"
)

// SARIF is a report in the format of SARIF 2.1.0.
type SARIF struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	Help             sarifText `json:"help"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// AsSARIF writes findings for code scanning, with paths relative to root where they lie in it.
func AsSARIF(found []model.Diagnostic, root string) SARIF {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name = "skillbench"
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{rule.Reason}, sarifText{rule.Remedy}})
	}
	for _, d := range found {
		uri := url.URL{Path: relativeTo(root, d.Path)}
		if filepath.IsAbs(uri.Path) {
			uri.Scheme = "file"
		}
		var at sarifLocation
		at.Physical.Artifact.URI = uri.String()
		at.Physical.Region.StartLine, at.Physical.Region.StartColumn = max(1, d.Line), max(1, d.Column)
		level := strings.Replace(string(d.Severity), string(model.Info), "note", 1)
		run.Results = append(run.Results, sarifResult{d.Rule, level, sarifText{withRemedy(d)}, []sarifLocation{at}})
	}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func relativeTo(root, path string) string {
	if relative, inside := paths.Within(root, path); inside {
		path = relative
	}
	return filepath.ToSlash(path)
}

func withRemedy(d model.Diagnostic) string {
	if d.Remedy == "" {
		return d.Message
	}
	return d.Message + "\nFix: " + d.Remedy
}

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer(":", "%3A", ",", "%2C")
)

// AsAnnotation writes a finding as a workflow command of GitHub Actions.
func AsAnnotation(d model.Diagnostic, root string) string {
	level := strings.Replace(string(d.Severity), string(model.Info), "notice", 1)
	return safetext.Line(fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", level,
		escapeProperty.Replace(escapeData.Replace(relativeTo(root, d.Path))), max(1, d.Line), max(1, d.Column), d.Rule, escapeData.Replace(withRemedy(d))))
}
