package lint

import "slices"

var meanings = map[string]string{
	"name":          "the name by which the skill is listed and called.",
	"description":   "what the skill does and when to use it. The model chooses the skill by this.",
	"license":       "the licence of the skill.",
	"compatibility": "what the skill needs of its environment.",
	"allowed-tools": "the tools that the skill expects to use.",
	"metadata":      "a map of further keys, for any program.",
	"domain":        "the aspect of the output that the skill decides when skills are composed.",
	"composable":    "whether the skill may share a stage with others.",
	"yields_to":     "the domains to which the skill gives way in a composition.",
	"scope":         "the part of the output to which the skill applies, such as files.",
	"handoff":       "the work that the skill passes to other skills.",
	"consults":      "the domains or skills that the skill wants as advisers.",
}

// MeaningOf says in a sentence what a key of the frontmatter is for.
func MeaningOf(key string) string {
	switch {
	case meanings[key] != "":
		return meanings[key]
	case slices.Contains(hostKeys, key):
		return "a key that some agents add to the Agent Skills specification."
	case slices.Contains(engineKeys, key):
		return "a key that skillbench reads when it runs or exports the skill."
	case slices.Contains(knownKeys, key):
		return "a key that skillbench reads, beyond the Agent Skills specification."
	}
	return "a key that skillbench does not know."
}
