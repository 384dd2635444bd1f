package rename

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/evalfile"
	"skillbench/layers"
	"skillbench/model"
)

// findName finds the name in the skill's own file, in its copies, and in a template such as SKILL.md.tmpl.
func (p *planner) findName(f *file) {
	path := f.path
	if !p.ownFiles[path] {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if !p.ownFiles[path] {
		return
	}
	fields := model.Parse(model.Source{Path: path}, []byte(f.text)).Fields
	keys := []*model.Field{fields.Field("name"), fields.Field("skill", "id"), fields.Field("skill", "name"),
		fields.Field("skill_id")}
	for _, field := range keys {
		if field == nil {
			continue
		}
		value := strings.TrimSpace(field.Value.String())
		if value == p.Old || field.Key == "skill_id" && strings.HasSuffix(value, "."+p.Old) {
			start := offsetOfLine(f.text, field.Line)
			start += strings.Index(f.text[start:], field.Key) + len(field.Key)
			if at := strings.Index(f.text[start:], value); at >= 0 {
				end := start + at + len(value)
				f.changed = append(f.changed, span{start: end - len(p.Old), end: end})
			}
		}
	}
}

func offsetOfLine(text string, line int) int {
	offset := 0
	for range line - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	return offset
}

// holdsPrompts reports whether a file is data with prompts in it: an eval, or the card that Codex shows for a skill.
func holdsPrompts(path string) bool {
	slashed := filepath.ToSlash(path)
	isData := slices.Contains([]string{".json", ".jsonl", ".yaml", ".yml"}, filepath.Ext(path))
	return isData && (strings.Contains(slashed, "/evals/") || evalfile.IsFileName(filepath.Base(path)) ||
		strings.HasSuffix(slashed, "/agents/openai.yaml"))
}

// unescaped blanks the JSON around a prompt, so that a call may open a string or a line. No byte moves.
var unescaped = strings.NewReplacer(`\\`, "  ", `\n`, "  ", `\t`, "  ", `\"`, ` "`, `":"`, `" "`, `","`, `" "`)

// speaksOfSkills reports whether a file of no skill is about skills. In other documents /login may well be a route.
func speaksOfSkills(path string) bool {
	name, slashed := strings.ToUpper(filepath.Base(path)), filepath.ToSlash(path)
	dialect, _ := layers.DocumentAt(path) // The layers that were asked for may leave the documents out.
	return strings.HasPrefix(name, "README") || dialect != "" || strings.Contains(slashed, "/evals/")
}

func (p *planner) findCalls(f *file) {
	text := f.text
	switch {
	case holdsPrompts(f.path) || plugin.IsManifestName(filepath.Base(f.path)):
		text = unescaped.Replace(text)
	case p.reach.owners.IsSkillFile(f.path), f.owner != nil && f.owner.FileKind().Started:
	case !calls.HoldsCalls(filepath.ToSlash(f.path)):
		return
	}
	isAboutSkills := f.owner != nil || speaksOfSkills(f.path) || holdsPrompts(f.path)
	references := p.resolver.In(p.speaker(f), calls.File{Path: f.path, Text: text})
	for _, reference := range references {
		isPlain := reference.Certainty == calls.Sure ||
			reference.Form != calls.Mention && calls.IsCompound(reference.Name)
		if !p.isCalled(reference) || reference.Form == calls.Link || !isAboutSkills && !isPlain {
			continue
		}
		if calls.MayBeRoute(text, reference, references, p.isServed) {
			continue
		}
		for _, old := range p.oldNames {
			if reference.Name != old && !strings.HasSuffix(reference.Name, ":"+old) {
				continue
			}
			s := span{start: reference.End - len(old), end: reference.End}
			if reference.Form == calls.Mention && reference.Certainty == calls.Possible && !p.request.Mentions {
				f.mentions = append(f.mentions, s)
			} else {
				f.changed = append(f.changed, s)
			}
			break
		}
	}
}

const longestCallLead = 32

var toolLead = work.LazyRegexp(`\bSkill\(\{? ?(?:["']?(?:skill|name)["']? ?[:=] ?)?["']$`)

// findToolCalls finds Skill("Old Name"), which is a call in whatever way the name is spelled.
func (p *planner) findToolCalls(f *file) {
	if !calls.HoldsCalls(filepath.ToSlash(f.path)) || !p.isCalled(p.referenceTo(f, p.Old)) {
		return
	}
	for _, s := range p.spelled(f.text) {
		lead := f.text[max(0, s.start-longestCallLead):s.start]
		if toolLead().MatchString(lead) && strings.HasPrefix(f.text[s.end:], lead[len(lead)-1:]) {
			f.changed = append(f.changed, s)
		}
	}
}

// speaker returns the skill as which a file's names are resolved. A file of no skill speaks for the plugin around it.
func (p *planner) speaker(f *file) *model.Skill {
	if f.owner != nil {
		return f.owner
	}
	source, nearest := model.Source{Path: f.path}, ""
	for _, each := range p.snapshot.Plugins() {
		if _, inside := paths.Within(each.Dir, f.path); inside && len(each.Dir) > len(nearest) {
			source.Plugin, nearest = each.Name, each.Dir
		}
	}
	return &model.Skill{Source: source}
}

// isCalled is false for a bare name that several plugins share, unless it is written in the skill's own plugin.
func (p *planner) isCalled(reference calls.Reference) bool {
	if reference.To == nil || reference.To.Path != p.skill.Path {
		return false
	}
	isShared := len(p.snapshot.Namesakes(reference.Name)) > 1 && p.skill.Plugin != ""
	return !isShared || reference.From.Plugin == p.skill.Plugin
}

var (
	skillNameKey = work.LazyRegexp(`(?:^|[\s{,"'])skill(?:_name|-name|Name)?["']?\s*:\s*["']?(?:[\w-]+:)?$`)
	inSkillsList = work.LazyRegexp(`"(?:skills|commands)"\s*:\s*\[[^\]]*"$`)
)

// findSettings finds the name as a value in an eval file or a plugin's manifest, and as a key in our own manifest.
func (p *planner) findSettings(f *file) {
	var precedes func(string) bool
	switch manifest := p.snapshot.Manifest(); {
	case manifest != nil && paths.Real(manifest.Path) == f.path:
		p.findDomain(f, manifest.Setting("domains").Field(p.Old))
		return
	case holdsPrompts(f.path):
		precedes = skillNameKey().MatchString
	case plugin.IsManifestName(filepath.Base(f.path)):
		precedes = inSkillsList().MatchString
	default:
		return
	}
	const longestLead = 4 << 10
	for _, s := range p.occurrences(f.text) {
		endsValue := s.end == len(f.text) || strings.IndexByte("\"'\n,} ", f.text[s.end]) >= 0
		if endsValue && precedes(f.text[max(0, s.start-longestLead):s.start]) && p.means(f, s) {
			f.changed = append(f.changed, s)
		}
	}
}

func (p *planner) findDomain(f *file, field *model.Field) {
	if field == nil {
		return
	}
	start := offsetOfLine(f.text, field.Line)
	for _, s := range p.occurrences(f.text) {
		if s.start >= start && strings.HasPrefix(strings.TrimLeft(f.text[s.end:], `"' `), ":") {
			f.changed = append(f.changed, s)
			return
		}
	}
}

// means reports whether an old name in a file is that of the skill, and not of a namesake.
func (p *planner) means(f *file, s span) bool {
	return p.isCalled(p.referenceTo(f, f.text[s.start:s.end]))
}

func (p *planner) referenceTo(f *file, name string) calls.Reference {
	from := p.speaker(f)
	return calls.Reference{Call: calls.Call{Name: name}, From: from, To: p.resolver.Lookup(from, name)}
}
