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
		sameLine := slices.Index(strings.Split(textfile.TextOf(result.Template), "\n"), lines[line-1])
		result.TemplateLine = max(1, sameLine+1)
	}
	return result, true
}

// PointAtTemplates says in each finding of a generated file where the change belongs.
func PointAtTemplates(found []model.Diagnostic, place paths.Place) {
	type reader struct {
		disk          textfile.Scanner
		hasNoTemplate string
	}
	work.Each(len(found), func(r *reader, i int) {
		d := found[i]
		if d.Line == 0 || d.Path == r.hasNoTemplate {
			return
		}
		data, _, _ := r.disk.Read(d.Path) // A file that cannot be read has no notice.
		text, _ := textfile.Decode(data)
		file, _ := generatedAt(d.Path, text, d.Line)
		if file.Template == "" {
			r.hasNoTemplate = d.Path
			return
		}
		source := model.Range{Path: file.Template, Line: file.TemplateLine, Column: 1}
		where := fmt.Sprintf("make the change at %s:%d, from which this file is generated",
			place.Short(source.Path), source.Line)
		d.Remedy = strings.TrimPrefix(d.Remedy+"; "+where, "; ")
		found[i] = d.WithRelated(append(d.Related.All(), source)...)
	})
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
