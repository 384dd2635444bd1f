package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/layers"
	"skillbench/model"
)

// Spec returns what the reference validator of the Agent Skills specification
// (agentskills/agentskills) would refuse in skills. Of the snapshots, it adds only the errors that Unread returns.
func Spec(skills []*model.Skill, snapshots ...*layers.Snapshot) []model.Diagnostic {
	each := make([][]model.Diagnostic, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) {
		v := validator{skill: skills[i]}
		if fields := v.parse(); fields != nil {
			v.checkFields(fields)
		}
		each[i] = v.found
	})
	in := projectOf(snapshots...)
	unread := identify(knownByMessage(Unread(snapshots...)), in)
	return append(unread, identify(knownByMessage(slices.Concat(each...)), in)...)
}

// Unread returns the errors that kept skills from being read, such as an invalid manifest or a missing pack.
// A check that leaves them out would pass without having seen those skills.
func Unread(snapshots ...*layers.Snapshot) []model.Diagnostic {
	var found []model.Diagnostic
	for _, s := range snapshots {
		found = append(found, s.LayerDiagnostics()...)
	}
	return slices.DeleteFunc(found, func(d model.Diagnostic) bool {
		// The skills of a faulty plugin are read all the same.
		return d.Severity != model.Error || rule.PluginManifest.Is(d.Rule) || rule.PluginPath.Is(d.Rule)
	})
}

type validator struct {
	skill *model.Skill
	found []model.Diagnostic
}

func (v *validator) refuse(line int, message, remedy string) {
	at := model.Range{Path: v.skill.Path, Line: line, Column: 1}
	v.found = append(v.found, at.Finding(rule.Spec, message).WithRemedy(remedy))
}

// parse reads as the validator does: UTF-8, split at the first two "---"
// wherever they stand, then the strict subset of YAML that StrictYAML allows.
func (v *validator) parse() *model.Value {
	if name := v.skill.FileName(); name != "SKILL.md" && name != "skill.md" {
		v.refuse(1, "the specification wants a folder with a file named SKILL.md",
			"move the file into a folder of its own, and name it SKILL.md")
		return nil
	}
	contents, err := v.skill.Contents()
	if err != nil {
		v.refuse(0, err.Error(), "")
		return nil
	}
	parts := strings.SplitN(textfile.ToLF(string(contents.Data)), "---", 3)
	switch {
	case !utf8.Valid(contents.Data):
		v.refuse(1, "the file is not UTF-8", "save the file as UTF-8")
	case parts[0] != "" || len(parts) == 1:
		const remedy = "remove everything before the opening ---, including any byte order mark"
		v.refuse(1, "the file does not start with the --- of its frontmatter", remedy)
	case len(parts) == 2:
		v.refuse(1, "the frontmatter is not closed", "add a --- line after the last key")
	default:
		return v.parseYAML(parts[1])
	}
	return nil
}

func (v *validator) parseYAML(yaml string) *model.Value {
	fields, invalid := frontmatter.ParseYAML(yaml, 1)
	switch tabLine := lineOfLooseTab(yaml); {
	case invalid != nil:
		v.refuse(invalid.Line, "invalid YAML: "+invalid.Message, "run skillbench lint without --spec to see the cause")
	case !fields.IsMap():
		v.refuse(1, "the frontmatter does not consist of keys",
			"write a name: line and a description: line between the --- lines")
	case tabLine > 0:
		const message = "the validator refuses a tab outside quotes, block text and comments"
		v.refuse(tabLine, message, "replace the tab with a space, or delete it")
	default:
		v.checkStrictYAML(fields)
	}
	if len(v.found) > 0 {
		return nil
	}
	return fields
}

// lineOfLooseTab returns the line of a tab that is not inside quotes, block text or a comment, or 0.
// A letter in the place of such a tab either breaks the YAML or shows up in a key or a plain value.
func lineOfLooseTab(yaml string) int {
	const mark = "\ue000"
	first := strings.IndexByte(yaml, '\t')
	if first < 0 {
		return 0
	}
	marked, invalid := frontmatter.ParseYAML(strings.ReplaceAll(yaml, "\t", mark), 1)
	if invalid != nil {
		return 1 + strings.Count(yaml[:first], "\n")
	}
	return lineOfPlain(marked, mark)
}

func lineOfPlain(value *model.Value, text string) int {
	if value.Style == frontmatter.Plain && strings.Contains(value.Text, text) {
		return value.Line
	}
	line := 0
	for _, field := range value.Fields {
		if strings.Contains(field.Key, text) {
			return cmp.Or(line, field.Line)
		}
		line = cmp.Or(line, lineOfPlain(field.Value, text))
	}
	for _, item := range value.Items {
		line = cmp.Or(line, lineOfPlain(item, text))
	}
	return line
}

func (v *validator) checkStrictYAML(value *model.Value) {
	switch {
	case value.Style == frontmatter.Flow:
		const message = "the validator refuses YAML in [brackets] or {braces}"
		v.refuse(value.Line, message, "write each item on its own line, or put the value in quotes")
		return
	case value.Decorated:
		const message = "the validator refuses YAML tags, anchors and aliases"
		v.refuse(value.Line, message, "write the value out, or put it in quotes")
		return
	}
	column, seen := 0, map[string]bool{}
	for _, field := range value.Fields {
		if seen[field.Key] {
			v.refuse(field.Line, fmt.Sprintf("the key %q is given twice", field.Key), "delete one of the two keys")
		}
		seen[field.Key] = true
		if inner := field.Value.Fields; len(inner) > 0 {
			if column != 0 && inner[0].Column != column {
				const message = "the validator refuses maps that are indented unlike their neighbours"
				v.refuse(inner[0].Line, message, "indent neighbouring maps by the same number of spaces")
			}
			column = inner[0].Column
		}
		v.checkStrictYAML(field.Value)
	}
	for _, item := range value.Items {
		v.checkStrictYAML(item)
	}
}

func (v *validator) checkFields(fields *model.Value) {
	for _, field := range fields.Fields {
		if !slices.Contains(specKeys, field.Key) {
			message := fmt.Sprintf("the key %q is not in the specification", field.Key)
			v.refuse(field.Line, message,
				"move the key under metadata; the specification allows only "+words.And(specKeys))
		}
	}
	if name := v.text(fields, "name", true); name != nil {
		normal := norm.NFKC.String(name.String())
		v.checkLength(name.Line, "name", normal, model.MaxNameLength)
		if !model.WellFormedName(normal) {
			message := fmt.Sprintf("the name %q is not lower-case words joined by single hyphens", normal)
			v.refuse(name.Line, message, "use only lower-case letters, digits and hyphens")
		}
		if folder := filepath.Base(filepath.Dir(v.skill.Path)); norm.NFKC.String(folder) != normal {
			message := fmt.Sprintf("the name %q does not match its folder %q", normal, folder)
			v.refuse(name.Line, message, "rename the skill or the folder")
		}
	}
	if description := v.text(fields, "description", true); description != nil {
		v.checkLength(description.Line, "description", description.Text, model.MaxDescriptionLength)
	}
	if compatibility := v.text(fields, "compatibility", false); compatibility != nil {
		v.checkLength(compatibility.Line, "compatibility", compatibility.Text, maxCompatibility)
	}
}

func (v *validator) text(fields *model.Value, key string, required bool) *model.Value {
	switch value := fields.Get(key); {
	case value.IsList() || value.IsMap():
		v.refuse(value.Line, "the "+key+" is not text", "put the value in double quotes")
	case required && value.String() == "":
		v.refuse(1, "the "+key+" is missing or empty", "add "+key+":")
	default:
		return value
	}
	return nil
}

func (v *validator) checkLength(line int, key, text string, limit int) {
	if n := utf8.RuneCountInString(text); n > limit {
		message := fmt.Sprintf("the %s has %s characters; the limit is %s", key, words.Number(n), words.Number(limit))
		v.refuse(line, message, "shorten it")
	}
}
