package preview

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// Knowledge returns a skill's static knowledge, one text for each file.
// With an error, it returns the texts of the files that could be read.
func Knowledge(skill *model.Skill) (texts []Text, err error) {
	for _, source := range skill.IR().Get("knowledge_sources").List() {
		if source.Get("type").String() != "static_file" {
			continue
		}
		path := source.Get("path").String()
		content := Segment{Origin: FromFile, Path: skill.Path, Line: source.Line}
		if embedded := source.Get("content"); embedded.IsString() {
			content.Text = embedded.Text
		} else if data, failure := skill.ReadResource(path); failure == nil {
			content = Segment{Text: string(data), Origin: FromFile, Path: filepath.Join(skill.Dir(), path), Line: 1}
		} else {
			err = cmp.Or(err, failure)
			continue
		}
		content.Text = strings.TrimRight(textfile.ToLF(textfile.Repair(content.Text)), "\n")
		if withheld := GuardResource(skill, path, []byte(content.Text)); withheld != nil {
			err = withheld
			continue
		}
		texts = append(texts, Text{generated("[Knowledge: " + path + "]\n"), content})
	}
	return texts, err
}

// HubQuery is a knowledge source that only a run can fetch.
type HubQuery struct {
	// Name is its key in Options.Records.
	Name   string
	Source *model.Value
}

// HubQueries returns the hub queries among a skill's knowledge sources.
func HubQueries(skill *model.Skill) (queries []HubQuery) {
	for _, source := range skill.IR().Get("knowledge_sources").List() {
		if source.Get("type").String() == "hub_query" {
			name := fmt.Sprintf("hub.%s.%d", skill.Name, len(queries)+1)
			queries = append(queries, HubQuery{Name: name, Source: source})
		}
	}
	return queries
}

func records(query HubQuery, fetched map[string]string) Text {
	found := Segment{Text: "{{" + query.Name + "}}", Origin: Placeholder}
	if text, ran := fetched[query.Name]; ran && text == "" {
		found = generated("None are available.")
	} else if ran {
		found = Segment{Text: text, Origin: FromUser}
	}
	return Text{generated("[Records]\n"), found}
}

// outputInstructions ask for the declared outputs, and for what an IR's contract will be checked against.
func outputInstructions(skills []*model.Skill) string {
	var keys, lines []string
	for _, skill := range skills {
		for _, out := range skill.Outputs() {
			keys = append(keys, describeOutput(out))
		}
		contract := skill.IR().Get("output_contract")
		sections := strings.Join(contract.Get("required_sections").Strings(), "; ")
		switch isJSON := contract.Get("format").String() == "json"; {
		case isJSON && sections == "":
			lines = append(lines, "Reply with JSON alone.")
		case isJSON:
			lines = append(lines, "Reply with JSON alone. Its keys: "+sections)
		case sections != "":
			lines = append(lines, "Give each of these sections a Markdown heading: "+sections)
		}
	}
	if len(keys) > 0 {
		lines = append(lines, "Reply with one JSON object and nothing else. Its keys:")
		lines = append(lines, keys...)
	}
	return strings.Join(lines, "\n")
}

func describeOutput(out model.Output) string {
	kind := string(out.Type)
	if out.Format == "json" {
		kind = "any JSON"
	} else if out.Type == model.FileInput {
		kind = "string"
	}
	if len(out.Properties) > 0 {
		kind += " with the keys " + strings.Join(out.Properties, ", ")
	}
	line := fmt.Sprintf("- %s (%s)", out.Name, kind)
	if out.Description != "" {
		line += ": " + out.Description
	}
	return line
}
