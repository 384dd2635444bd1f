package changes

import (
	"slices"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// keysToldElsewhere show in the exact text or among the grants.
var keysToldElsewhere = []string{"name", "description", "allowed-tools", "suggested-tools", "suggested_tools"}

// noteHeader tells of the frontmatter, which steers an agent and yet is no part of the exact text.
func (c *CopyChange) noteHeader() {
	was, is := c.then.skill, c.now.skill
	switch {
	case was.Description == is.Description:
	case query.IsManual(is) || is.FileKind().Counted == model.ItsText:
		c.note("has another description")
	default:
		c.note("has another description, so it may be chosen for other requests")
	}
	for _, tool := range missingFrom(is.Tools, was.Tools) {
		if !is.FileKind().Started || len(is.Tools) > 0 { // A subagent without a list loses no tool.
			c.note("no longer asks for the tool %s", tool)
		}
	}
	for _, field := range is.Fields.Pairs() {
		isNew := was.Fields.Field(field.Key) == nil || asJSON(was.Fields.Get(field.Key)) != asJSON(field.Value)
		switch {
		case !isNew || slices.Contains(keysToldElsewhere, field.Key):
		case field.Value.IsScalar():
			c.note("sets %s to %s", field.Key, excerpt(field.Value.String()))
		default:
			c.note("changes the key %s", field.Key)
		}
	}
	for _, field := range was.Fields.Pairs() {
		if is.Fields.Field(field.Key) == nil && !slices.Contains(keysToldElsewhere, field.Key) {
			c.note("drops the key %s", field.Key)
		}
	}
}

func asJSON(value *model.Value) string {
	data, _ := value.MarshalJSON() // Every value has a JSON form.
	return string(data)
}

// excerpt makes a user's text fit for a note: on one line, not too long, and without credentials.
func excerpt(text string) string {
	const longest = 160
	return words.Excerpt(secrets.Redact(text), longest)
}

// missingFrom returns those of the items that known lacks, each once.
func missingFrom(known, items []string) []string {
	seen := map[string]bool{}
	for _, item := range known {
		seen[item] = true
	}
	var missing []string
	for _, item := range items {
		if !seen[item] {
			seen[item], missing = true, append(missing, item)
		}
	}
	return missing
}
