package export

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/words"
)

// instructions returns the prompt, with the IR's inputs, knowledge and output, for which no target has fields.
// Most is the target's limit in characters, or 0. Call it after knowledge, so that it uses the files' new names.
func (e *exporter) instructions(most int) string {
	body := cmp.Or(e.IR.Body(), e.IR.Text("description"))
	body = e.placeInputs(e.relink(body, ".", func(exported string) string { return exported }))
	output := e.outputSection()
	length := utf8.RuneCountInString(body + output)
	if most > 0 {
		e.limit("the instructions", length, most, "characters")
	}
	// A section of our own gives way when there is no room for it, so that it never fails an export.
	fitting := func(what, section string) string {
		size := utf8.RuneCountInString(section)
		if most > 0 && size > 0 && length+size > most {
			e.lose("%s, which does not fit in the %s characters that the target allows for instructions",
				what, words.Number(most))
			return ""
		}
		length += size
		return section
	}
	knowledge := fitting("the list of knowledge that is always read", e.knowledgeSection())
	inputs := fitting("the list of inputs", e.inputsSection())
	return body + inputs + knowledge + output
}

func (e *exporter) outputSection() string {
	sections := e.IR.Get("output_contract", "required_sections").Strings()
	if len(sections) == 0 {
		return ""
	}
	format := e.IR.Text("output_contract", "format")
	return fmt.Sprintf("\n\n## Output\n\nAnswer in %s, with the sections %s.", format, words.And(sections))
}

// knowledgeSection names the files of the scope always, since every target reads a file only on demand.
func (e *exporter) knowledgeSection() string {
	var list strings.Builder
	scopes := e.knowledgeScopes()
	for _, resource := range e.Resources {
		exported, carried := e.exportedAs[resource.Path]
		if carried && scopes[resource.Path] == alwaysRead {
			list.WriteString("\n- " + e.asText(exported, "the name of "+resource.Path))
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return "\n\n## Knowledge\n\nAlways read these files before you answer.\n" + list.String()
}

// asText changes what the target would evaluate in a text that we add to the instructions, and reports that.
func (e *exporter) asText(text, what string) string {
	if e.syntax.defuse == nil {
		return text
	}
	safe := e.syntax.defuse(text)
	if safe != text {
		e.lose("the exact spelling of %s, because the target would evaluate its brackets", what)
	}
	return safe
}
