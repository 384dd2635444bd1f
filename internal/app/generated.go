package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Generated describes a file that says that a program wrote it.
type Generated struct {
	// Notice is the line that says so.
	Notice string
	// Source is the file that the notice names, as it is written there, or "".
	Source string
	// Template is the path of the file to edit instead, or "" if none was found.
	Template string
	// TemplateLine is the template's line with the same text as the line that was asked about, or else 1.
	TemplateLine int

	// isSameLine is set if the template has the line that was asked about exactly once.
	isSameLine bool
}

// GeneratedAt reports whether the file at path is generated, and where a change to one of its lines belongs.
func GeneratedAt(path string, line int) (Generated, bool) {
	return generatedAt(path, textfile.TextOf(path), line)
}

func generatedAt(path, text string, line int) (Generated, bool) {
	marker, found := generated.Notice(text, frontmatter.Parse(text).BodyLine)
	if !found {
		return Generated{}, false
	}
	lines := strings.Split(text, "\n")
	result := Generated{
		Notice:       strings.TrimSpace(lines[marker.Line-1]),
		Source:       marker.Source,
		Template:     findTemplate(paths.Real(path), marker.Source),
		TemplateLine: 1,
	}
	if result.Template != "" && line >= 1 && line <= len(lines) && strings.TrimSpace(lines[line-1]) != "" {
		template := strings.Split(textfile.TextOf(result.Template), "\n")
		sameLine := slices.Index(template, lines[line-1])
		result.TemplateLine = max(1, sameLine+1)
		result.isSameLine = sameLine >= 0 && !slices.Contains(template[sameLine+1:], lines[line-1])
	}
	return result, true
}

// PointAtTemplates moves each finding of a generated file to its template. Where the template does not have the line
// at fault, the finding stays and names the template.
func PointAtTemplates(found []model.Diagnostic, place paths.Place) []model.Diagnostic {
	type reader struct {
		disk          textfile.Scanner
		hasNoTemplate string
	}
	work.Each(len(found), func(r *reader, i int) {
		d := found[i]
		isOfWholeCatalog := rule.AgentCuts.Is(d.Rule) && d.Line == 1
		if d.Line == 0 || d.Path == r.hasNoTemplate || isOfWholeCatalog {
			return
		}
		data, _, _ := r.disk.Read(d.Path) // A file that cannot be read has no notice.
		text, _ := textfile.Decode(data)
		file, _ := generatedAt(d.Path, text, d.Line)
		if file.Template == "" {
			r.hasNoTemplate = d.Path
			return
		}
		if file.isSameLine || rule.BodySize.Is(d.Rule) {
			found[i] = atTemplate(d, file, place)
			return
		}
		source := model.Range{Path: file.Template, Line: file.TemplateLine, Column: 1}
		where := fmt.Sprintf("make the change at %s:%d, from which this file is generated",
			place.Short(source.Path), source.Line)
		d.Remedy = strings.TrimPrefix(d.Remedy+"; "+where, "; ")
		found[i] = d.WithRelated(append(d.Related.All(), source)...)
	})
	model.SortDiagnostics(found)
	return withoutRepeats(found)
}

// withoutRepeats keeps the first of the findings that say the same of one line, with the related places of all.
// A template is linted itself, and several files may be generated from it.
func withoutRepeats(found []model.Diagnostic) []model.Diagnostic {
	type saying struct {
		path, rule, message string
		line, column        int
	}
	kept, keptAt := found[:0], map[saying]int{}
	for _, d := range found {
		said := saying{path: d.Path, rule: d.Rule, message: d.Message, line: d.Line, column: d.Column}
		if at, isRepeat := keptAt[said]; isRepeat && d.Line > 0 {
			kept[at] = kept[at].WithRelated(slices.Concat(kept[at].Related.All(), d.Related.All())...)
			continue
		}
		keptAt[said] = len(kept)
		kept = append(kept, d)
	}
	return kept
}

func atTemplate(d model.Diagnostic, file Generated, place paths.Place) model.Diagnostic {
	built := model.Range{Path: d.Path, Line: d.Line, Column: d.Column}
	if d.EndLine == d.Line && file.isSameLine {
		d.EndLine = file.TemplateLine
	} else {
		d.EndLine, d.EndColumn = 0, 0
	}
	d.Path, d.Line, d.HasOneRepair = file.Template, file.TemplateLine, false
	d.Remedy = strings.TrimPrefix(d.Remedy+"; then generate "+place.Short(built.Path)+" again", "; then ")
	return d.WithRelated(append(d.Related.All(), built)...)
}

// findTemplate looks for the source that a notice names from the file's folder, and then from the top of its
// repository. Last comes the file's own name with a template's ending. No notice leads out of the repository.
func findTemplate(file, source string) string {
	dir := filepath.Dir(file)
	top := dir
	if root, inRepository := paths.GitRoot(dir); inRepository {
		top = root
	}
	var candidates []string
	if source != "" {
		candidates = []string{filepath.Join(dir, source), filepath.Join(top, source)}
	}
	for _, ending := range []string{".tmpl", ".template", ".j2", ".in"} {
		candidates = append(candidates, file+ending)
	}
	for _, candidate := range candidates {
		real := paths.Real(candidate)
		if _, inside := paths.Within(top, real); !inside || real == file {
			continue
		}
		if info, err := os.Stat(real); err == nil && info.Mode().IsRegular() {
			return real
		}
	}
	return ""
}
