// Package manifestfile gives the shape of skillbench.yaml as Go types. Nothing is decoded into them, since the reader
// needs the line of each key. The reader takes its known keys from them, and the JSON Schema is made of them.
package manifestfile

import "reflect"

// Manifest is the whole file. Other keys may stand beside these, as in the manifest of an MCP server.
type Manifest struct {
	Skills     Packs      `json:"skills" jsonschema:"The packs, strongest first. true adds the bundled layer."`
	Extensions Extensions `json:"extensions" jsonschema:"The settings of each program that reads this file."`
}

// Extensions holds the settings of several programs.
type Extensions struct {
	Skillbench Settings `json:"skillbench" jsonschema:"The settings of skillbench."`
}

// Settings is extensions.skillbench.
type Settings struct {
	Project  Texts             `json:"project" jsonschema:"Further folders of the project layer, from this file."`
	Search   Places            `json:"search" jsonschema:"Where to search as well, as if there were no manifest."`
	Discover bool              `json:"discover" jsonschema:"Find skills and choose the view as if there were no manifest."`
	Domains  map[string]Domain `json:"domains" jsonschema:"The domains of skills that are not yours to edit, by name."`
	Rulings  map[string]Ruling `json:"rulings" jsonschema:"Your decisions between two lines, which settle writes."`
	Lint     Lint              `json:"lint" jsonschema:"Changes the severity of lint's rules."`
	Tools    Tools             `json:"tools" jsonschema:"The names of the tools that exist here, or what each one runs."`
	IR       IR                `json:"ir" jsonschema:"The defaults of ir build, and what ir validate accepts."`
}

// Declaration is the long form of a Domain.
type Declaration struct {
	Domain   DomainName  `json:"domain" jsonschema:"The aspect of the output that the skill decides."`
	Scope    string      `json:"scope" jsonschema:"The part of the output to which it applies, such as files."`
	YieldsTo DomainNames `json:"yields_to" jsonschema:"The domains to which the skill gives way."`
}

// Ruling is the user's decision between two lines.
type Ruling struct {
	Verdict Verdict   `json:"verdict" jsonschema:"Whether line wins, say holds instead, or there is no conflict."`
	Line    RuledLine `json:"line" jsonschema:"The line that wins, if one does."`
	Over    RuledLine `json:"over" jsonschema:"The other line."`
	Say     string    `json:"say" jsonschema:"What to do in place of both lines."`
}

// RuledLine is one of the two lines of a Ruling.
type RuledLine struct {
	Skill  string `json:"skill" jsonschema:"The name of the skill that has the line."`
	File   string `json:"file" jsonschema:"The instruction file that has the line, in place of a skill."`
	Text   string `json:"text" jsonschema:"The words of the line, as whole sentences."`
	Digest string `json:"digest" jsonschema:"Stands for the words of a line in a private file."`
}

// Lint grades the rules.
type Lint struct {
	Rules Grades            `json:"rules" jsonschema:"The severity of rules, in all files."`
	Paths map[string]Grades `json:"paths" jsonschema:"The severity of rules, by glob. The last match counts."`
}

// Binding is the long form of one of the Tools. It may have further keys of a request or a command.
type Binding struct {
	Description string `json:"description" jsonschema:"What the model is told about the tool."`
	InputSchema Object `json:"input_schema" jsonschema:"The JSON Schema of the tool's arguments."`
	URL         string `json:"url" jsonschema:"The address to which the tool sends a request."`
	Method      string `json:"method" jsonschema:"The HTTP method of the request. The default is POST."`
	Command     Words  `json:"command" jsonschema:"The command to run: one text for a shell, or a list of words."`
}

// IR holds the settings of the JSON form of skills.
type IR struct {
	Version         string   `json:"version" jsonschema:"Pins the version of the IR. Any other is refused."`
	Functions       Texts    `json:"functions" jsonschema:"The functions that ir validate accepts."`
	KnownArchetypes Texts    `json:"known_archetypes" jsonschema:"The roles that ir validate accepts."`
	Function        string   `json:"function" jsonschema:"The function of a skill that names none."`
	Owner           string   `json:"owner" jsonschema:"The owner of a skill that names none."`
	Author          string   `json:"author" jsonschema:"The author of a skill that names none."`
	Archetypes      []string `json:"archetypes" jsonschema:"The roles that may see a skill that names none."`
	SkillVersion    string   `json:"skill_version" jsonschema:"The version of a skill that has none."`
	OutputContract  Object   `json:"output_contract" jsonschema:"The default of the IR's section output_contract."`
	Telemetry       Object   `json:"telemetry" jsonschema:"The default of the IR's section telemetry."`
	RBAC            Object   `json:"rbac" jsonschema:"The default of the IR's section rbac."`
	Lifecycle       Object   `json:"lifecycle" jsonschema:"The default of the IR's section lifecycle."`
}

// These values have several shapes, or a list of choices that other packages know. Package schemas spells them out.
type (
	// Packs is true, false, a path, or a list of those.
	Packs struct{}
	// Texts is one text or a list.
	Texts struct{}
	// Words is one text, or a list of texts and numbers.
	Words struct{}
	// Places is one of SearchPlaces, or a list.
	Places struct{}
	// Domain is a DomainName or a Declaration.
	Domain struct{}
	// DomainName is the name of a domain.
	DomainName struct{}
	// DomainNames is one DomainName or a list.
	DomainNames struct{}
	// Grades leads from the id of a rule to a severity, or to off.
	Grades struct{}
	// Tools is Texts, or leads from each name to a Binding.
	Tools struct{}
	// Verdict is one of Verdicts.
	Verdict struct{}
	// Object has keys of any name.
	Object struct{}
)

// The places that search names.
const (
	Repository = "repository"
	Home       = "home"
)

// SearchPlaces are the values of search.
var SearchPlaces = []string{Repository, Home}

// The verdicts of a ruling.
const (
	Wins       = "wins"
	Instead    = "instead"
	NoConflict = "no-conflict"
)

// Verdicts are the values of verdict.
var Verdicts = []string{Wins, Instead, NoConflict}

// Keys returns the keys of one of this package's types, in order.
func Keys[Section any]() []string {
	var keys []string
	for field := range reflect.TypeFor[Section]().Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	return keys
}
