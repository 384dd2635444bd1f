package tension

import (
	"skillbench/internal/check/orders"
	"skillbench/model"
)

// ReadAgainst is Read for only those orders that may clash with the orders of some other texts, which is quicker.
func ReadAgainst(skill *model.Skill, others []*orders.Text) *orders.Text {
	reader := readers.Get().(*orders.Reader)
	defer readers.Put(reader)
	contents, _ := skill.Contents()
	return reader.ReadAgainst(contents.Body, contents.BodyLine, others...)
}
