package schemas_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/app/inspect"
	"skillbench/internal/app/linting"
	"skillbench/internal/app/shipping"
	"skillbench/internal/app/summary"
	"skillbench/internal/app/usage"
	"skillbench/internal/check/changes"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/protocol"
	"skillbench/internal/format/triggers"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/evals"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/extract"
	"skillbench/internal/write/switches"
	"skillbench/internal/write/update"
	"skillbench/model"
	"skillbench/preview"
)

type report struct {
	name  string
	shape reflect.Type
}

func of[T any](name string) report { return report{name: name, shape: reflect.TypeFor[T]()} }

var reports = []report{
	of[summary.Report]("skillbench, with no command"),
	of[inspect.GridReport]("agents"),
	of[inspect.ProfilesReport]("agents --profiles"),
	of[inspect.VerifyReport]("agents --verify"),
	of[shipping.BakeReport]("bake"),
	of[inspect.CatalogReport]("catalog"),
	of[linting.ChangesReport]("changes"),
	of[evaluate.CheckReport]("check"),
	of[composing.ComposeReport]("compose"),
	of[inspect.ContextReport]("context"),
	of[inspect.CostReport]("cost"),
	of[inspect.DiffReport]("diff"),
	of[linting.SkillChangeReport]("diff --rev"),
	of[app.GuessAcceptance]("domain --guess"),
	of[evaluate.EvalReport]("eval"),
	of[shipping.ExportReport]("export"),
	of[extract.Report]("extract"),
	of[authoring.Outcome]("init, new, override, move, domain, delete, restore, rename --undo, ir import"),
	of[ir.Comparison]("ir diff"),
	of[shipping.ValidationReport]("ir validate"),
	of[app.IssuesReport]("issues"),
	of[protocol.Issue]("issues add, edit, set, remove"),
	of[linting.Report]("lint"),
	of[linting.RulesReport]("lint --rules"),
	of[lint.Rule]("lint --explain"),
	of[inspect.Listing]("list"),
	of[inspect.AgentListing]("list --agent"),
	of[composing.MatrixReport]("matrix"),
	of[composing.PartnersReport]("matrix --skill"),
	of[update.Report]("override --update, --set-base"),
	of[app.PluginsReport]("plugins"),
	of[inspect.RankReport]("rank"),
	of[app.RefsReport]("refs"),
	of[app.RenameReport]("rename"),
	of[inspect.RenderReport]("render"),
	of[inspect.InvocationReport]("render --agent"),
	of[engine.Result]("run"),
	of[composing.SettleReport]("settle"),
	of[inspect.Shown]("show"),
	of[inspect.TriggersReport]("triggers"),
	of[inspect.FiringReport]("triggers --event, --message, --path, --time"),
	of[switches.Report]("turn"),
	of[app.Undoing]("undo"),
	of[app.HistoryReport]("undo --list"),
	of[usage.Report]("usage"),
	of[inspect.WhyReport]("why"),
	of[inspect.AgentWhyReport]("why --agent"),
}

// shared are the shapes that several reports hold.
var shared = []report{
	of[model.Diagnostic]("DIAGNOSTIC"),
	of[protocol.Issue]("ISSUE"),
	of[preview.Segment]("SEGMENT"),
	of[inspect.Masked]("MASKED"),
	of[changes.Skill]("CHANGE"),
	of[triggers.Trigger]("TRIGGER"),
	of[evals.Output]("OUTPUT"),
	of[evals.Rate]("RATE"),
}

// nested returns what stands after a key: the shape of a list or object, or "" for any other value.
func nested(t *testing.T, shape reflect.Type) string {
	if i := slices.IndexFunc(shared, func(r report) bool { return r.shape == shape }); i >= 0 {
		return shared[i].name
	}
	switch kind := shape.Kind(); {
	case shape.Implements(reflect.TypeFor[json.Marshaler]()),
		shape.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		shape == reflect.TypeFor[[]byte]():
		return ""
	case kind == reflect.Pointer:
		return nested(t, shape.Elem())
	case kind == reflect.Slice:
		return "[" + nested(t, shape.Elem()) + "]"
	case kind == reflect.Map:
		return "{" + strings.TrimSuffix("*: "+nested(t, shape.Elem()), ": ") + "}"
	case kind == reflect.Struct:
		return "{" + strings.Join(keysOf(t, shape), ", ") + "}"
	}
	return ""
}

func keysOf(t *testing.T, shape reflect.Type) (keys []string) {
	for field := range shape.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && key == "":
			keys = append(keys, keysOf(t, field.Type)...)
			continue
		case key == "-" || !field.IsExported():
			continue
		case key == "" || key != strings.ToLower(key) || strings.Contains(key, "-"):
			t.Errorf("%s.%s needs a key in snake case", shape, field.Name)
		}
		value := nested(t, field.Type)
		if option != "" {
			key += "?"
			// Validation is the IR's, where an empty enum would allow nothing.
			isListOrBool := strings.HasPrefix(value, "[") || field.Type.Kind() == reflect.Bool
			if isListOrBool && shape != reflect.TypeFor[model.Validation]() {
				t.Errorf("%s.%s must be there when it is empty or false", shape, field.Name)
			}
		}
		keys = append(keys, strings.TrimSuffix(key+": "+value, ": "))
	}
	return keys
}

const introduction = "# JSON\n\n<!-- Generated from the reports' types: go test ./internal/app -update -->\n\n" +
	"These are the keys of `--json`. Later releases may add keys, and keep these. " +
	"A key with `?` is left out when it is empty,\n" +
	"and `*` stands for any name. Other lists are there even if empty. " +
	"Paths are absolute, or `bundled:NAME`. Lines, columns\n" +
	"and stages count from 1, and 0 means the whole. " +
	"A command that fails before it has a result prints an object with `error`.\n" +
	"`ir build` prints what `ir schema` describes.\n"

func TestTheJSONReferenceIsCurrent(t *testing.T) {
	var out strings.Builder
	out.WriteString(introduction)
	for _, table := range []struct {
		heading string
		rows    []report
	}{{"Command", reports}, {"Shape", shared}} {
		fmt.Fprintf(&out, "\n| %s | Keys |\n|---|---|\n", table.heading)
		for _, r := range table.rows {
			fmt.Fprintf(&out, "| `%s` | `%s` |\n", r.name, strings.Join(keysOf(t, r.shape), ", "))
		}
	}
	testkit.Current(t, "../../../docs/json.md", out.String())
}
