package lint

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/paths"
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
	RuleID       string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
}

type sarifFingerprints struct {
	// The key primaryLocationLineHash is left to GitHub's upload, which computes it and warns of any other value.
	Own string `json:"skillbench/v1"`
}

type sarifLocation struct {
	// ID numbers the related locations of a result.
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// AsSARIF writes findings for code scanning, with paths relative to root where they lie in it.
func AsSARIF(found []model.Diagnostic, root string) SARIF {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name = "skillbench"
	for _, listed := range Rules() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			ID:               listed.ID,
			ShortDescription: sarifText{Text: listed.Reason},
			FullDescription:  sarifText{Text: listed.Reason + " Remedy: " + listed.Remedy + "."},
			Help:             sarifText{Text: listed.Remedy},
		})
	}
	repo := repositoryAt(root)
	for _, d := range found {
		own := model.Range{Path: d.Path, Line: d.Line, Column: d.Column, EndLine: d.EndLine, EndColumn: d.EndColumn}
		result := sarifResult{
			RuleID:       d.Rule,
			Level:        levelOf(d.Severity, "note"),
			Message:      sarifText{Text: withRemedy(d)},
			Locations:    []sarifLocation{repo.locate(own)},
			Fingerprints: sarifFingerprints{Own: d.Fingerprint},
		}
		for i, place := range d.Related.All() {
			location := repo.locate(place)
			location.ID = i + 1
			result.Related = append(result.Related, location)
		}
		run.Results = append(run.Results, result)
	}
	return SARIF{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// repository names places as a code host needs them.
type repository struct {
	root, realRoot string
	lines          Lines
}

func repositoryAt(root string) *repository {
	return &repository{root: root, realRoot: paths.Real(root)}
}

// file returns the path that git knows: from the repository's root, with no link in it.
func (r *repository) file(path string) string {
	if relative, inside := paths.Within(r.realRoot, paths.Real(path)); inside {
		path = relative
	} else if relative, inside := paths.Within(r.root, path); inside {
		path = relative // a link out of the repository is all that git has of the file
	}
	return filepath.ToSlash(path)
}

// locate returns a place in SARIF's form. Code hosts want an end, so a place without one ends with its line.
func (r *repository) locate(place model.Range) sarifLocation {
	region := sarifRegion{
		StartLine:   max(1, place.Line),
		StartColumn: max(1, place.Column),
		EndLine:     place.EndLine,
		EndColumn:   place.EndColumn,
	}
	if place.EndLine == 0 {
		line := r.lines.near(model.Diagnostic{Path: place.Path, Line: place.Line, Column: place.Column})
		region.EndLine = region.StartLine
		region.EndColumn = max(region.StartColumn, utf8.RuneCountInString(line)) + 1
	}
	file := r.file(place.Path)
	uri := (&url.URL{Path: file}).String()
	if filepath.IsAbs(file) {
		uri = paths.FileURI(file)
	}
	var location sarifLocation
	location.Physical.Artifact.URI = uri
	location.Physical.Region = region
	return location
}

// levelOf returns a severity as a format spells it. The formats differ only in their word for a hint.
func levelOf(severity model.Severity, hint string) string {
	if severity == model.Info {
		return hint
	}
	return string(severity)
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

// AsAnnotations writes each finding as a workflow command of GitHub Actions. The message repeats the place,
// since GitHub keeps ten annotations of a level, and logs only the messages of the rest.
func AsAnnotations(found []model.Diagnostic, root string) []string {
	var commands []string
	repo := repositoryAt(root)
	for _, d := range found {
		file := escapeProperty.Replace(escapeData.Replace(repo.file(d.Path)))
		properties := fmt.Sprintf("file=%s,line=%d,col=%d,title=%s", file, max(1, d.Line), max(1, d.Column), d.Rule)
		d.Path = repo.file(d.Path)
		message := escapeData.Replace(d.Place() + ": " + withRemedy(d))
		command := "::" + levelOf(d.Severity, "notice") + " " + properties + "::" + message
		commands = append(commands, safetext.Line(command))
	}
	return commands
}
