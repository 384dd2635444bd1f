package preview

import (
	"regexp"
	"slices"
	"strings"

	"skillbench/model"
	"skillbench/sip"
)

var inputPattern = regexp.MustCompile(`\{\{ *([^{}\s]+) *\}\}`)

// fill replaces {{name}} for each declared input, once: a value is never read
// again. A required input without a valid value stays, as a placeholder.
func fill(body Segment, inputs []model.Input, given map[string]string) Text {
	if len(inputs) == 0 {
		return Text{body}
	}
	values, _ := model.Bind(inputs, given)
	var text Text
	source, done := body.Text, 0
	keep := func(end int) {
		body.Text = source[done:end]
		text = append(text, body)
		body.Line += strings.Count(body.Text, "\n")
	}
	for _, at := range inputPattern.FindAllStringSubmatchIndex(source, -1) {
		name, written := source[at[2]:at[3]], source[at[0]:at[1]]
		if !slices.ContainsFunc(inputs, func(in model.Input) bool { return in.Name == name }) {
			continue
		}
		keep(at[0])
		if value, bound := values[name]; bound {
			text = append(text, Segment{Text: value, Origin: FromUser, Was: written})
		} else {
			text = append(text, Segment{Text: written, Origin: Placeholder})
		}
		done = at[1]
	}
	keep(len(source))
	return text
}

// unplaced lists the values for which no active skill's body has a place, so that the model still gets them.
func unplaced(stage sip.Stage, system []Part, given map[string]string) Text {
	placed := map[string]bool{}
	for _, part := range system {
		for _, segment := range part.Text {
			placed[strings.Trim(segment.Was, "{ }")] = true
		}
	}
	var text Text
	for _, m := range stage.InRole(sip.Active) {
		inputs := m.Skill.Inputs()
		values, _ := model.Bind(inputs, given)
		for _, in := range inputs {
			if value := values[in.Name]; value != "" && !placed[in.Name] {
				placed[in.Name] = true
				label := in.Name + ": "
				if len(text) > 0 {
					label = "\n" + label
				}
				text = append(text, generated(label), Segment{Text: value, Origin: FromUser})
			}
		}
	}
	return text
}
