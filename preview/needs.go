package preview

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// Knowledge returns a skill's static knowledge, one text for each file. With an error, it returns those that could be read.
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
			content.Text, content.Path, content.Line = string(data), filepath.Join(skill.Dir(), path), 1
		} else {
			err = cmp.Or(err, failure)
			continue
		}
		content.Text = strings.TrimRight(textfile.ToLF(textfile.Repair(content.Text)), "\n")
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

// HubQueries returns those of a skill.
func HubQueries(skill *model.Skill) (queries []HubQuery) {
	for _, source := range skill.IR().Get("knowledge_sources").List() {
		if source.Get("type").String() == "hub_query" {
			queries = append(queries, HubQuery{fmt.Sprintf("hub.%s.%d", skill.Name, len(queries)+1), source})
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
			kind := cmp.Or(map[model.InputType]string{model.FileInput: "string"}[out.Type], string(out.Type))
			if out.Format == "json" {
				kind = "any JSON"
			}
			if len(out.Properties) > 0 {
				kind += " with the keys " + strings.Join(out.Properties, ", ")
			}
			keys = append(keys, strings.TrimSuffix(fmt.Sprintf("- %s (%s): %s", out.Name, kind, out.Description), ": "))
		}
		contract := skill.IR().Get("output_contract")
		sections := strings.Join(contract.Get("required_sections").Strings(), "; ")
		if contract.Get("format").String() == "json" {
			lines = append(lines, strings.TrimSuffix("Reply with JSON alone. Its keys: "+sections, " Its keys: "))
		} else if sections != "" {
			lines = append(lines, "Give each of these sections a Markdown heading: "+sections)
		}
	}
	if len(keys) > 0 {
		lines = append(append(lines, "Reply with one JSON object and nothing else. Its keys:"), keys...)
	}
	return strings.Join(lines, "\n")
}
