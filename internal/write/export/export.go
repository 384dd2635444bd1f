// Package export turns a skill's IR into the files that a platform takes. The
// same IR gives the same bytes, and instructions are never cut.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
)

// File is a file of an export.
type File struct {
	Path       string
	Data       []byte
	Executable bool
	// Inside holds the entries of a ZIP.
	Inside []File
}

// Source is what is exported.
type Source struct {
	IR ir.Document
	// Resources are the skill's files, by relative path.
	Resources []File
	// Lost says what is already left out.
	Lost []string
	// Pipeline is set for a composition of several stages.
	Pipeline bool

	// version is as the user wrote it, or "". Like the owner, the IR has a placeholder for it if it is not stated.
	version  string
	hasOwner bool
	// isManual is set if only the user may start the skill, and keepsManual once a target has said so too.
	isManual, keepsManual bool
	// filled says what was made up before a target was chosen.
	filled []string

	origins []origin
	// positions gives the index in Resources of each path.
	positions map[string]int
}

// Options adjust an export.
type Options struct {
	// ShortDescription is for fields that the description does not fit.
	ShortDescription string
	AllowDraft       bool
}

// Result is an export that is not written yet.
type Result struct {
	Files []File
	// Lost says what the target has no place for, and what was shortened.
	Lost []string
	// Filled says what the target needs and the user did not give, so that the export has a placeholder for it.
	Filled []string

	origins []origin
	// folders are those that hold only files of this export, unless someone has added others.
	folders []string
}

// Target is a platform.
type Target struct {
	ID, Makes string
	build     func(e *exporter) (install string)
}

var targets = []Target{
	{ID: "agent-skill", Makes: "a folder in the Agent Skills format", build: agentSkill},
	{ID: "claude", Makes: "the upload ZIP, and the Skills API JSON", build: claude},
	{ID: "copilot-studio", Makes: "agent and action YAML, and a flow for each HTTP tool", build: copilotStudio},
	{ID: "m365", Makes: "a declarative agent's app package", build: m365},
	{ID: "custom-gpt", Makes: "a ZIP of instructions, knowledge and OpenAPI actions", build: customGPT},
	{ID: "chatgpt-plugin", Makes: "a plugin for ChatGPT and Codex", build: chatGPTPlugin},
	{ID: "slack", Makes: "an app manifest with a command, function and workflow", build: slack},
}

// Targets returns every target.
func Targets() []Target { return targets }

// IDs returns the id of every target.
func IDs() (ids []string) {
	for _, target := range targets {
		ids = append(ids, target.ID)
	}
	return ids
}

type exporter struct {
	Source
	Options
	Result
	target, name string
	failures     []error
	syntax       syntax
	// exportedAs gives the path by which the instructions reach each resource that is carried over.
	exportedAs map[string]string
	reported   map[string]bool
}

// Export builds a target's files, or says all that stands in the way.
func (t Target) Export(source Source, options Options) (Result, error) {
	e := &exporter{
		Source:     source,
		Options:    options,
		Result:     Result{origins: source.origins, Filled: slices.Clone(source.filled)},
		target:     t.ID,
		name:       ir.Kebab(source.IR.Name()),
		exportedAs: map[string]string{},
		reported:   map[string]bool{},
	}
	for _, lost := range source.Lost {
		e.lose("%s", lost)
	}
	if e.IR.Text("lifecycle", "state") == "draft" && !options.AllowDraft {
		return Result{}, fmt.Errorf("%s is a draft; publish it, or pass --allow-draft", e.name)
	}
	if e.IR.Text("description") == "" {
		return Result{}, fmt.Errorf("%s has no description, which every export target needs", e.name)
	}
	install := t.build(e)
	if e.isManual && !e.keepsManual {
		e.lose("the key %s, so a model may start the exported skill; forbid that again on the platform", manualKey)
	}
	for _, lost := range governanceOf(e.IR) {
		e.lose("%s", lost)
	}
	if e.Pipeline {
		install += "\n\nThis was a pipeline. Its stages are now ordered steps, and one model plays every stage."
	}
	note := fmt.Sprintf("# Installing %s (%s)\n\n%s\n", e.name, t.ID, install)
	if len(e.Result.Lost) > 0 {
		note += "\n## Not carried over\n\n- " + strings.Join(e.Result.Lost, "\n- ") + "\n"
	}
	if len(e.Filled) > 0 {
		note += "\n## Filled in by skillbench\n\n- " + strings.Join(e.Filled, "\n- ") + "\n"
	}
	e.add(File{Path: installNote, Data: []byte(note + inventory(e.Files))})
	e.refuseSecrets(e.Files)
	if len(e.failures) > 0 {
		return Result{}, fmt.Errorf("%s cannot be exported to %s: %w", e.name, t.ID, errors.Join(e.failures...))
	}
	return e.Result, nil
}

func (e *exporter) add(files ...File) { e.Files = append(e.Files, files...) }

func (e *exporter) lose(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !e.reported[text] {
		e.reported[text] = true
		e.Result.Lost = append(e.Result.Lost, text)
	}
}

func (e *exporter) fillIn(text string) {
	if !slices.Contains(e.Filled, text) {
		e.Filled = append(e.Filled, text)
	}
}

// neededVersion returns the version for a file that must have one.
func (e *exporter) neededVersion() string {
	if e.version == "" {
		e.fillIn("the version, a placeholder, because the target needs one; give your own under metadata.version")
	}
	return cmp.Or(e.version, e.IR.Text("skill_version"))
}

func (e *exporter) fail(format string, args ...any) {
	e.failures = append(e.failures, fmt.Errorf(format, args...))
}

func (e *exporter) limit(what string, n, most int, unit string) {
	if n > most {
		e.fail("%s: %s %s, and the limit is %s", what, words.Number(n), unit, words.Number(most))
	}
}

func (e *exporter) refuseSecrets(files []File) {
	for _, f := range files {
		e.refuseSecrets(f.Inside)
		if f.Inside == nil && secrets.Redact(string(f.Data)) != string(f.Data) {
			e.fail("%s would hold what looks like a secret; remove it from the skill", f.Path)
		}
	}
}

// short fits a display text into a field, at a word, and reports that.
func (e *exporter) short(field, text string, most int) string {
	if length := utf8.RuneCountInString(words.OneLine(text)); length > most {
		e.lose("%s was shortened from %s to at most %s characters", field, words.Number(length), words.Number(most))
	}
	return words.Shorten(text, most)
}

// display returns the description for a short field.
func (e *exporter) display(field string, most int) string {
	e.limit("--short-description, as "+field, utf8.RuneCountInString(e.ShortDescription), most, "characters")
	return e.short(field, cmp.Or(e.ShortDescription, e.IR.Text("description")), most)
}
