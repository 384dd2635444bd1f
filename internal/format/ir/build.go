package ir

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/parcel"
	"skillbench/layers"
	"skillbench/model"
)

const longestTitle = 60

// Build returns a skill's IR, and a note on each thing that the skill does not say itself.
func Build(skill *model.Skill, manifest *layers.Manifest) (Document, []string, error) {
	skill, err := skill.Load()
	if err != nil {
		return Document{}, nil, err
	}
	if err := CheckVersion(manifest, skill.IR()); err != nil {
		return Document{}, nil, err
	}
	contents, _ := skill.Contents() // This cannot fail, because the skill is loaded.
	b := builder{skill: skill, manifest: manifest, declared: skill.IR(), doc: &model.Value{Kind: frontmatter.Map}}
	if skill.Dialect == model.IR {
		written, err := Parse([]byte(contents.Text))
		if err != nil {
			return Document{}, nil, fmt.Errorf("%s: %w", skill.Path, err)
		}
		b.declared = written.Value
	}
	b.identity()
	b.exact("system_prompt", contents.Body, asBody)
	b.behaviour()
	built := *b.doc
	for _, field := range b.declared.Pairs() {
		if built.Field(field.Key) == nil {
			b.doc.Fields = append(b.doc.Fields, field)
		}
	}
	b.permissions()
	doc, err := Document{Value: b.doc}.Sealed()
	return doc, b.notes, err
}

// StatedVersion returns the version that a skill or the manifest gives, as it is written, or "".
func StatedVersion(skill *model.Skill, manifest *layers.Manifest) string {
	return cmp.Or(
		skill.IR().Get("skill_version").String(),
		skill.Metadata.Version,
		manifest.Setting("ir", "skill_version").String())
}

// Sealed returns the document with its hash.
func (d Document) Sealed() (Document, error) {
	hash, err := d.Hash()
	return Document{Value: d.With(text(hash), "provenance", "ir_hash")}, err
}

type builder struct {
	skill         *model.Skill
	manifest      *layers.Manifest
	declared, doc *model.Value
	notes         []string
}

// set takes a section from the skill's IR fields, else from what else the
// skill says, else from the manifest, else the default.
func (b *builder) set(key string, own, fallback *model.Value) {
	value := cmp.Or(b.declared.Get(key), own)
	if value == nil {
		source := "the manifest's value"
		value = b.manifest.Setting("ir", key)
		if value == nil {
			value, source = fallback, "the default"
		}
		b.notes = append(b.notes, noteOnFilling(key, source, value))
	}
	b.doc = b.doc.With(value, key)
}

// exact keeps an imported text's own white space, for as long as it still says the same.
func (b *builder) exact(key, current string, normal func(string) string) {
	if stored := b.declared.Get(key); stored != nil && normal(stored.Text) == current {
		current = stored.Text
	}
	b.doc = b.doc.With(text(current), key)
}

func literal(json string) *model.Value {
	value, _ := frontmatter.ParseJSON(json)
	return value
}

var notKebab = work.LazyRegexp(`[^a-z0-9]+`)

// Kebab writes a name in lower-case ASCII words joined by hyphens.
func Kebab(name string) string {
	bare := runes.Remove(runes.In(unicode.Mn)).String(norm.NFKD.String(strings.ToLower(name)))
	return cmp.Or(strings.Trim(notKebab().ReplaceAllString(bare, "-"), "-"), "skill-"+textfile.Hash([]byte(name))[:8])
}

func (b *builder) identity() {
	skill := b.skill
	var function, version, title *model.Value
	if id, _, ok := strings.Cut(skill.ID(), "."); ok {
		function = text(id)
	}
	if parsed, err := semver.NewVersion(skill.Metadata.Version); err == nil {
		version = text(parsed.String())
	}
	name := skill.Fields.Get("skill", "name").String()
	if name != "" && name != skill.Name && utf8.RuneCountInString(name) <= longestTitle {
		title = text(name)
	}
	b.doc = b.doc.With(text(""), "skill_id")
	b.set("skill_version", version, text(defaultVersion))
	words := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(skill.Name))
	words[0] = unicode.ToUpper(words[0])
	b.set("title", title, text(string(words[:min(len(words), longestTitle)])))
	b.exact("description", skill.Description, strings.TrimSpace)
	b.set("function", function, text(defaultFunction))
	b.set("skill_id", text(b.doc.Get("function").String()+"."+Kebab(skill.Name)), nil)
	b.set("owner", nil, text(defaultOwner))
	b.set("ir_version", text(model.IRVersion), nil)
	b.set("archetypes", nil, literal(`[]`))
}

// The sections that Build writes for a skill and a manifest that have none.
const (
	defaultTelemetry = `{
		"always_emit": ["skill_id", "skill_version", "success", "latency_ms", "tokens_in", "tokens_out"],
		"extra": [], "redact_in_mode_c": []}`
	defaultRBAC = `{
		"default_archetypes": [], "blocklist_groups": [],
		"require_mfa_in_session": false, "require_decision_capture": false}`
	defaultLifecycle = `{
		"state": "published", "published_at": null,
		"deprecates": null, "deprecation_date": null, "successor_skill_id": null}`
)

func (b *builder) behaviour() {
	inputs := append([]model.Input{}, b.skill.Inputs()...)
	notText := []model.InputType{model.NumberInput, model.IntegerInput, model.BooleanInput}
	for i, in := range inputs {
		if in.Default.IsScalar() && !slices.Contains(notText, in.Type) {
			inputs[i].Default = text(in.Default.Text)
		}
	}
	b.set("parameters", frontmatter.From(inputs), nil)
	b.set("tools", literal(`[]`), nil)
	b.knowledge()
	var contract *model.Value
	if cmp.Or(b.skill.Fields.Get("capabilities", "outputs"), b.skill.Fields.Get("outputs")).IsList() {
		contract = literal(`{"format":"json","required_sections":[]}`)
	}
	b.set("output_contract", contract, literal(`{"format":"markdown","required_sections":[]}`))
	b.set("telemetry", nil, literal(defaultTelemetry))
	b.set("rbac", nil, literal(defaultRBAC).With(b.doc.Get("archetypes"), "default_archetypes"))
	b.set("lifecycle", nil, literal(defaultLifecycle))
	if b.declared.Get("provenance").IsMap() {
		b.set("provenance", nil, nil)
	} else {
		b.doc = b.doc.With(b.provenance(), "provenance")
	}
	if b.declared.Get("ir_version") == nil {
		b.extend()
	}
}

var knowledgeTypes = []string{".md", ".txt", ".rst", ".csv", ".json", ".yaml", ".yml"}

// knowledge puts each file's text under content, so that the IR is whole without its folder.
func (b *builder) knowledge() {
	sources := &model.Value{Kind: frontmatter.List}
	files, _ := parcel.Of(b.skill) // Lint reports a folder that cannot be listed.
	resources := files.Files
	for _, leftOut := range files.LeftOut() {
		b.notes = append(b.notes, "the IR leaves out "+leftOut)
	}
	if declared := b.declared.Get("knowledge_sources"); declared != nil {
		byPath := map[string]model.Resource{}
		for _, r := range resources {
			byPath[r.Path] = r
		}
		for _, source := range declared.List() {
			if embed, _ := source.Get("content").Bool(); embed && !source.Get("content").IsString() {
				var content *model.Value // Validate reports a file that is gone
				if r, found := byPath[path.Clean(source.Get("path").String())]; found {
					if data, err := r.Read(); err == nil {
						content = text(string(data))
					}
				}
				source = source.With(content, "content")
			}
			sources.Items = append(sources.Items, source)
		}
		b.doc = b.doc.With(sources, "knowledge_sources")
		return
	}
	for _, r := range resources {
		data, err := r.Read()
		isText := err == nil && utf8.Valid(data) && slices.Contains(knowledgeTypes, path.Ext(r.Path))
		if isText && !paths.IsPrivate(r.Path) {
			source := literal(`{"type":"static_file"}`).With(text(r.Path), "path").With(text("context_aware"), "scope")
			sources.Items = append(sources.Items, source.With(text(string(data)), "content"))
		} else {
			b.notes = append(b.notes, r.Path+" is not text that a model can read, so the IR leaves it out")
		}
	}
	b.doc = b.doc.With(sources, "knowledge_sources")
}

// extend keeps what the IR has no key for.
func (b *builder) extend() {
	skill := b.skill
	keep := func(key string, value *model.Value, has bool) {
		if has && b.declared.Get("extensions") == nil {
			b.doc = b.doc.With(value, "extensions", "skillbench", key)
		}
	}
	keep("domain", text(string(skill.SIP.Domain)), skill.SIP.Domain != "")
	keep("scope", text(skill.SIP.Scope), skill.SIP.Scope != "")
	keep("composable", frontmatter.From(skill.SIP.Composable), skill.SIP.Declared)
	keep("yields_to", frontmatter.From(append([]model.Domain{}, skill.SIP.YieldsTo...)), skill.SIP.Declared)
	keep("handoff", frontmatter.From(skill.Handoffs()), skill.Handoffs() != nil)
	keep("consults", frontmatter.From(skill.Consults()), skill.Consults() != nil)
	keep("license", text(skill.Metadata.License), skill.Metadata.License != "")
	compatibility := skill.Fields.Get("compatibility").String()
	keep("compatibility", text(compatibility), compatibility != "")
	keep("suggested_tools", frontmatter.From(skill.Tools), skill.Tools != nil && skill.Dialect != model.IR)
	keep("long_description", frontmatter.From(true), sentences(skill.Description) > mostSentences)
}

// permissions keeps the tools that were added to the frontmatter of a skill whose ir key has extensions of its own.
func (b *builder) permissions() {
	if b.skill.Dialect == model.IR {
		return
	}
	tools := Document{Value: b.doc}.Extension("suggested_tools").Strings()
	kept := words.SetOf(tools)
	added := slices.DeleteFunc(slices.Clone(b.skill.Tools), func(tool string) bool { return kept[tool] })
	if len(added) > 0 {
		b.doc = b.doc.With(frontmatter.From(append(tools, added...)), "extensions", "skillbench", "suggested_tools")
	}
}

func (b *builder) provenance() *model.Value {
	repo, commit := gitOrigin(b.skill.Dir())
	provenance := literal(`{}`)
	add := func(key, fact string) {
		value := literal("null")
		if fact != "" {
			value = text(fact)
		}
		provenance = provenance.With(value, key)
	}
	add("author", cmp.Or(b.skill.Metadata.Author, b.manifest.Setting("ir", "author").String()))
	add("source_repo", cmp.Or(repo, b.skill.Metadata.Origin))
	add("source_commit", commit)
	add("validated_against_fixtures", "")
	if commit == "" {
		b.notes = append(b.notes, "provenance (the record of where the IR came from) names no commit, "+
			"because the skill is not in a git repository with commits")
	}
	return provenance
}
