package agents

import "slices"

// Evidence says how a fact about an agent is known.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Measured   Evidence = "measured"
	FromSource Evidence = "read in the agent's source code, not measured"
	FromDocs   Evidence = "from the agent's documentation, not measured"
	Unmeasured Evidence = "not measured"
)

// KeyFact is what one agent does with one key of the frontmatter.
type KeyFact struct {
	Text     string
	Evidence Evidence
}

// keyFacts holds the facts of one agent, and under otherKeys what it does with any key that is not listed.
type keyFacts map[string]KeyFact

const otherKeys = "*"

func measured(text string) KeyFact   { return KeyFact{Text: text, Evidence: Measured} }
func fromSource(text string) KeyFact { return KeyFact{Text: text, Evidence: FromSource} }
func fromDocs(text string) KeyFact   { return KeyFact{Text: text, Evidence: FromDocs} }

var (
	notRead      = fromSource("does not read it")
	unknownUse   = KeyFact{Text: "has no known use for it", Evidence: Unmeasured}
	stillOffered = measured("ignores it, and still offers the skill to the model")
)

var factsOfAgent = map[string]keyFacts{
	"claude-code": {
		"name": measured("names the skill by its folder; a name that differs is a second way to call it"),
		"description": measured("lists it for the model on one line, cut at 1,536 characters; " +
			"without one it takes the body's first line"),
		"when_to_use":              measured("adds it to the description in the catalog"),
		"arguments":                measured("gives each listed name an argument, which replaces `$name` in the body"),
		"disable-model-invocation": measured("keeps the skill from the model, for `true`, `\"true\"` or `yes`"),
		"user-invocable":           measured("with `false`, refuses the typed command and still lists the skill"),
		"paths":                    measured("offers the skill only once the model has read a matching file"),
		"model":                    measured("switches to that model for the skill"),
		"context":                  measured("with `fork`, runs the skill in a subagent"),
		"argument-hint":            fromDocs("shows it while the command is typed"),
		"allowed-tools":            fromDocs("lets the model use these tools without asking"),
		"disallowed-tools":         fromDocs("takes these tools away while the skill is active"),
		"effort":                   fromDocs("sets how hard the model thinks"),
		"agent":                    fromDocs("picks the subagent for `context: fork`"),
		"background":               fromDocs("says whether a forked skill runs in the background"),
		"hooks":                    fromDocs("registers these hooks when the skill is invoked"),
		"shell":                    fromDocs("picks the shell for the commands in the body"),
	},
	"codex": {
		"name": measured("calls the skill `$name`, or by its folder if there is no name; " +
			"drops the skill if the name has over 64 characters"),
		"description": measured("drops a skill that has no description; by default does not send the description, " +
			"and otherwise cuts it at 1,024 characters"),
		"metadata":                 measured("drops the skill if the value is not a map of keys"),
		"disable-model-invocation": measured("ignores it; a policy in `agents/openai.yaml` hides a skill instead"),
		otherKeys:                  fromSource("does not act on it, though the model sees it with the whole file"),
	},
	"gemini-cli": {
		"name":                     measured("names the skill by it, and drops a skill without one"),
		"description":              measured("lists it whole and unescaped, and drops a skill without the key"),
		"disable-model-invocation": stillOffered,
		otherKeys:                  notRead,
	},
	"opencode": {
		"name":                     measured("names the skill by it, and drops the skill unless it is a string"),
		"description":              measured("lists it whole and unescaped, and lists no skill without one"),
		"disable-model-invocation": stillOffered,
		otherKeys:                  notRead,
	},
	"pi": {
		"name":                     measured("calls the skill `/skill:name`, or by its folder without one"),
		"description":              measured("lists it whole, escaped for XML, and drops a skill without one"),
		"disable-model-invocation": measured("keeps the skill from the model, but only for `true` without quotes"),
		otherKeys:                  notRead,
	},
	"copilot-cli": {
		"name": measured("names the skill by it, with a hyphen for each space, or by its folder without one"),
		"description": measured("lists it escaped for XML, and drops the skill over 1,024 characters; " +
			"without one it takes the body's first lines"),
		"disable-model-invocation": measured("keeps the skill from the model; drops it unless this is true or false"),
		"user-invocable":           measured("with `false`, refuses the typed command; it must be true or false"),
		"argument-hint":            measured("drops the skill unless this is text, so `[a]` needs quotes"),
		"allowed-tools":            measured("drops the skill unless this is text or a list of texts"),
	},
}

// FactOf says what an agent does with a key of the frontmatter.
func FactOf(agent *Profile, key string) KeyFact {
	facts := factsOfAgent[agent.ID]
	candidates := []KeyFact{facts[key], facts[otherKeys], unknownUse}
	return candidates[slices.IndexFunc(candidates, func(fact KeyFact) bool { return fact.Text != "" })]
}
