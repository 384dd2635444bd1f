package layers

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/base/manifestfile"
	"skillbench/model"
)

// grade changes a rule's severity, for the paths that glob matches or for all.
type grade struct {
	glob, rule string
	severity   model.Severity // "" switches the rule off
}

func (l *layout) readGrades(lint *model.Value) {
	l.checkKeys(lint, manifestfile.Keys[manifestfile.Lint]())
	l.readRules("", lint.Get("rules"))
	if !l.expectMap(lint.Get("paths"), "lint.paths") {
		return
	}
	for _, field := range lint.Get("paths").Pairs() {
		glob := strings.TrimSuffix(strings.TrimPrefix(field.Key, "./"), "/")
		if glob != "" && doublestar.ValidatePattern(glob) {
			l.readRules(glob, field.Value)
		} else {
			message := fmt.Sprintf("%q is not a valid path pattern", field.Key)
			l.complain(model.Error, field.Line, message, `write a glob such as "vendor/**"`)
		}
	}
}

func (l *layout) readRules(glob string, rules *model.Value) {
	if !l.expectMap(rules, "this list of rules") {
		return
	}
	for _, field := range rules.Pairs() {
		severity := model.Severity(strings.ToLower(field.Value.String()))
		if on, isSwitch := field.Value.Bool(); isSwitch && !on {
			severity = ""
		} else if severity != model.Error && severity != model.Warning && severity != model.Info {
			message := fmt.Sprintf("%q is not a severity", severity)
			l.complain(model.Error, field.Line, message, "use off, info, warning or error")
			continue
		}
		l.manifest.grades = append(l.manifest.grades, grade{glob: glob, rule: field.Key, severity: severity})
	}
}

// Grade returns the findings with the severities that the manifest gives their
// rules, less those that it switches off. A nil manifest changes nothing.
func (m *Manifest) Grade(found []model.Diagnostic) []model.Diagnostic {
	if m == nil || len(m.grades) == 0 {
		return found
	}
	var graded []model.Diagnostic
	for _, d := range found {
		for _, g := range m.grades {
			if g.rule == d.Rule && m.covers(g.glob, d.Path) {
				d.Severity = g.severity
			}
		}
		if d.Severity != "" {
			graded = append(graded, d)
		}
	}
	return graded
}

func (m *Manifest) covers(glob, path string) bool {
	if glob == "" {
		return true
	}
	if relative, err := filepath.Rel(filepath.Dir(m.Path), path); err == nil && !filepath.IsAbs(glob) {
		path = relative
	}
	path = filepath.ToSlash(path)
	return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
}
