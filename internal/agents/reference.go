package agents

import (
	"strings"

	"skillbench/model"
	"skillbench/preview"
)

// ReferenceCatalog lists skills in the format of the Agent Skills reference library.
func ReferenceCatalog(skills []*model.Skill) Catalog {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;")
	text := preview.Text{framing("<available_skills>\n")}
	for _, skill := range skills {
		c := Copy{Path: skill.Path, fields: skill.Fields}
		text = append(text, framing("<skill>\n<name>\n%s\n</name>\n<description>\n", escape.Replace(skill.Name)), c.described(escape.Replace(skill.Description)),
			framing("\n</description>\n<location>\n%s\n</location>\n</skill>\n", skill.Path))
	}
	text = append(text, framing("</available_skills>"))
	return Catalog{Text: text, Cost: sizeOf(text), Unit: "bytes"}
}
