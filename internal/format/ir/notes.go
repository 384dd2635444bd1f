package ir

import (
	"fmt"

	"skillbench/model"
)

// meanings explains the keys of the IR that an author of a SKILL.md has never had to write.
var meanings = map[string]string{
	"function":        "the business area that it serves",
	"owner":           "who publishes it",
	"archetypes":      "the roles that it is meant for",
	"output_contract": "the format and sections of its output",
	"telemetry":       "what is recorded about each run",
	"rbac":            "who may run it",
	"lifecycle":       "whether it is a draft, published or deprecated",
}

// noteOnFilling says that a key which the skill lacks was filled from another source. A section is named and not
// quoted, because its inner keys mean nothing to someone who did not write them.
func noteOnFilling(key, source string, value *model.Value) string {
	subject := key
	if meaning, isExplained := meanings[key]; isExplained {
		subject += " (" + meaning + ")"
	}
	note := fmt.Sprintf("the skill does not set %s, so the IR has %s", subject, source)
	if len(value.Fields) > 0 {
		return note
	}
	shown, _ := value.MarshalJSON()
	return note + ", " + string(shown)
}
