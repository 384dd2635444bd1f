package lint

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"skillbench/internal/base/safetext"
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
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifResult struct {
	RuleID       string          `json:"ruleId"`
	Level        string          `json:"level"`
	Message      sarifText       `json:"message"`
	Locations    []sarifLocation `json:"locations"`
	Fingerprints struct {
		// LineHash is the only key that GitHub reads.
		LineHash string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
			EndLine     int `json:"endLine"`
			EndColumn   int `json:"endColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// AsSARIF writes findings for code scanning, with paths relative to root where they lie in it.
func AsSARIF(found []model.Diagnostic, root string) SARIF {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name = "skillbench"
	for _, rule := range Rules() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			ID:               rule.ID,
			ShortDescription: sarifText{rule.Reason},
			FullDescription:  sarifText{rule.Reason + " Remedy: " + rule.Remedy + "."},
			Help:             sarifText{rule.Remedy},
		})
	}
	for _, d := range place(found, root) {
		uri := url.URL{Path: d.file}
		if filepath.IsAbs(uri.Path) {
			uri.Scheme = "file"
		}
		var at sarifLocation
		at.Physical.Artifact.URI = uri.String()
		at.Physical.Region.StartLine, at.Physical.Region.StartColumn = d.line, d.column
		at.Physical.Region.EndLine, at.Physical.Region.EndColumn = d.line, d.endColumn
		level := strings.Replace(string(d.Severity), string(model.Info), "note", 1)
		result := sarifResult{RuleID: d.Rule, Level: level, Message: sarifText{withRemedy(d.Diagnostic)}, Locations: []sarifLocation{at}}
		result.Fingerprints.LineHash = d.fingerprint
		run.Results = append(run.Results, result)
	}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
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

// AsAnnotations writes each finding as a workflow command of GitHub Actions.
func AsAnnotations(found []model.Diagnostic, root string) []string {
	var commands []string
	for _, d := range place(found, root) {
		level := strings.Replace(string(d.Severity), string(model.Info), "notice", 1)
		file := escapeProperty.Replace(escapeData.Replace(d.file))
		commands = append(commands, safetext.Line(fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s",
			level, file, d.line, d.column, d.Rule, escapeData.Replace(withRemedy(d.Diagnostic)))))
	}
	return commands
}
