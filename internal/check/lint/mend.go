package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
)

// CanFix reports whether Fix or FixResources repairs a finding.
func CanFix(d model.Diagnostic) bool { return d.HasOneRepair || isWhollyFixable(d.Rule) }

func isWhollyFixable(id string) bool {
	return isFixable(model.Diagnostic{Rule: id}) && rule.ID(id).Definition().Fixable
}

// edits are changes to the text of a page. They do not overlap, and none takes in a line's end.
type edits = []markdown.Replacement

// mender repairs those findings of a rule that have one right answer.
type mender struct {
	rule rule.ID
	// check is the one that reports the rule. It is nil if edits needs no report to go by.
	check func(*subject, *page)
	edits func(*subject, *page) edits
	// speaksOnce is set if one finding stands for all places in its file.
	speaksOnce bool
}

var menders = []mender{
	{rule: rule.HiddenCharacter, check: checkHiddenCharacters, edits: dropHiddenCharacters},
	{rule: rule.UnknownKey, edits: respellKeys},
	{rule: rule.ToolUnknown, check: onMainPage(checkTools), edits: respellTools},
	{rule: rule.FieldType, edits: unquoteSwitches},
	{rule: rule.NameFolder, edits: nameAfterFolder},
	{rule: rule.NameStyle, edits: nameAfterFolder},
	{rule: rule.FenceOpen, check: checkFences, edits: closeFence, speaksOnce: true},
	{rule: rule.LinkDead, edits: relink},
	{rule: rule.PathMissing, check: checkPaths, edits: respellPaths},
	{rule: rule.InstallPath, check: checkInstallPaths, edits: dropInstallFolders, speaksOnce: true},
	{rule: rule.RepositoryPath, check: checkPaths, edits: dropRepositoryFolders, speaksOnce: true},
	{rule: rule.SkillVariable, edits: respellVariables},
	{rule: rule.DollarDigit, check: onMainPage(checkDollars), edits: shieldDollars, speaksOnce: true},
}

func onMainPage(check func(*subject)) func(*subject, *page) {
	return func(s *subject, p *page) {
		if p.isMain() && s.FileKind().Specified {
			check(s)
		}
	}
}

func (s *subject) isMendable() bool { return s.Writable() && s.Dialect != model.IR }

// mends reports whether the findings of a rule in a file are to be repaired.
func (s *subject) mends(id rule.ID, path string) bool {
	return len(toMend([]model.Diagnostic{model.Range{Path: path}.Finding(id, "")}, s.manifest, s.only)) > 0
}

// toMend leaves out the findings that the manifest switches off, and those of other rules than the ones asked for.
func toMend(found []model.Diagnostic, manifest *layers.Manifest, only []string) []model.Diagnostic {
	isOther := func(d model.Diagnostic) bool { return len(only) > 0 && !slices.Contains(only, d.Rule) }
	return slices.DeleteFunc(slices.Clone(manifest.Grade(found)), isOther)
}

// markRepairs notes which of a page's findings a mender repairs.
func (s *subject) markRepairs(p *page) {
	if len(p.found) == 0 || !p.isMarkdown || !s.isMendable() {
		return
	}
	for _, m := range menders {
		isOfRule := func(f finding) bool { return m.rule.Is(f.Rule) && f.Path == p.path && !f.HasOneRepair }
		if m.rule == rule.LinkDead || !slices.ContainsFunc(p.found, isOfRule) {
			continue // A dead link's finding is marked as it is made.
		}
		lines := map[int]bool{}
		for _, change := range m.edits(s, p) {
			lines[p.at(change.Start).Line] = true
		}
		for i, f := range p.found {
			// A tool is reported at its key, which may stand some lines above it.
			isMended := lines[f.Line] || m.speaksOnce && len(lines) > 0
			if m.rule == rule.ToolUnknown {
				isMended = len(lines) > 0 && toolMeant(f.about) != ""
			}
			if isOfRule(f) && isMended {
				p.found[i].HasOneRepair = true
			}
		}
	}
}

// FixResources plans the repair of each of a skill's other pages that has a finding with one right answer.
func FixResources(skill *model.Skill, manifest *layers.Manifest, resolver *calls.Resolver, only ...string) []Repair {
	s := subjectToMend(skill, manifest, only)
	if s == nil || !skill.FileKind().Listed {
		return nil
	}
	var repairs []Repair
	var inVain []scriptUse
	if skill.FileKind().Specified {
		inVain = s.startedInVain(s.scriptUses())
	}
	for _, resource := range s.files.all {
		p := resourcePage(resource)
		if p == nil {
			continue
		}
		if !p.isMarkdown {
			if r := s.mendScript(resource, p, inVain); r.Rules != nil {
				repairs = append(repairs, r)
			}
			continue
		}
		data, err := resource.Read()
		if err != nil {
			continue // the file is gone, and its findings with it
		}
		r := Repair{Path: resource.File(), NewPath: resource.File(), Before: data, After: data}
		r.mendText(resolver, func(data []byte) (*subject, *page) {
			text, _ := textfile.Decode(data)
			return s, pageOf(resource, text)
		})
		if len(r.Rules)+len(r.Left) > 0 {
			repairs = append(repairs, r)
		}
	}
	return repairs
}

// subjectToMend returns nil for a skill whose text cannot be repaired.
func subjectToMend(skill *model.Skill, manifest *layers.Manifest, only []string) *subject {
	contents, err := skill.Contents()
	if err != nil {
		return nil
	}
	resources, _ := skill.Resources() // without them no link has a match
	s := &subject{
		Skill:    skill,
		page:     mainPage(skill, contents),
		contents: contents,
		manifest: manifest,
		only:     only,
		files:    filesOf(resources),
		around:   surroundings{seen: new(sightings)},
	}
	if !s.isMendable() {
		return nil
	}
	return s
}

// mendText applies the menders until none has more to do, since one repair may bring another fault to light.
func (r *Repair) mendText(resolver *calls.Resolver, read func(data []byte) (*subject, *page)) {
	const mostSteps = 64
	for range mostSteps {
		s, p := read(r.After)
		if s == nil || !r.mendOnce(s, p, resolver) {
			return
		}
	}
}

func (r *Repair) mendOnce(s *subject, p *page, resolver *calls.Resolver) (changed bool) {
	for _, m := range menders {
		if !s.mends(m.rule, p.path) || !s.FileKind().Listed && m.rule != rule.HiddenCharacter {
			continue
		}
		if m.check != nil {
			p.found = nil
			m.check(s, p)
			if !slices.ContainsFunc(p.found, func(f finding) bool { return m.rule.Is(f.Rule) }) {
				continue
			}
		}
		changes := m.edits(s, p)
		renames := len(changes) > 0 && (m.rule == rule.NameFolder || m.rule == rule.NameStyle)
		if renames && r.keepsName(s, resolver) {
			continue
		}
		if r.splice(p, m.rule, changes) {
			return true
		}
	}
	respelt := sync.OnceValue(func() map[rule.ID]edits { return respellCalls(s, p, resolver) })
	for _, id := range []rule.ID{rule.CallPrefix, rule.CallMissing, rule.SubagentMissing} {
		if resolver != nil && s.mends(id, p.path) && r.splice(p, id, respelt()[id]) {
			return true
		}
	}
	return false
}

// keepsName reports whether another file calls the skill by its present name, and then says so in Left.
func (r *Repair) keepsName(s *subject, resolver *calls.Resolver) bool {
	usesName := func(call calls.Reference) bool { return strings.HasSuffix(call.Name, s.OwnName()) }
	if resolver == nil || !slices.ContainsFunc(resolver.UsedBy(context.Background(), s.Skill), usesName) {
		return false
	}
	const format = "other files call the skill by its name; run: skillbench rename %q %s"
	reason := fmt.Errorf(format, s.OwnName(), s.Folder())
	if !slices.ContainsFunc(r.Left, func(said error) bool { return said.Error() == reason.Error() }) {
		r.Left = append(r.Left, reason)
	}
	return true
}

// splice makes the changes to a page, whose text is that of After.
func (r *Repair) splice(p *page, id rule.ID, changes edits) (changed bool) {
	if len(changes) == 0 {
		return false
	}
	slices.SortFunc(changes, func(a, b markdown.Replacement) int { return b.Start - a.Start })
	file := textfile.Open(r.After)
	for _, change := range changes {
		lineStart := strings.LastIndexByte(p.text[:change.Start], '\n') + 1
		at := strings.Count(p.text[:lineStart], "\n")
		// A line with invalid bytes differs from its decoded text, and is left alone.
		after, isThere := strings.CutPrefix(file.Lines[at].Text, p.text[lineStart:change.End])
		if !isThere || change.Text == p.text[change.Start:change.End] {
			continue
		}
		text, added, addsLine := strings.Cut(p.text[lineStart:change.Start]+change.Text+after, "\n")
		if addsLine { // The copy keeps the line's own ending, and the line takes that of the one above.
			file.Lines = slices.Insert(file.Lines, at, file.Lines[max(0, at-1)])
			file.Lines[at+1].Text = added
		}
		file.Lines[at].Text, changed = text, true
	}
	if !changed {
		return false
	}
	data, err := file.Encode()
	if err != nil {
		r.Left = append(r.Left, err)
		return false
	}
	r.After = data
	if !slices.Contains(r.Rules, string(id)) {
		r.Rules = append(r.Rules, string(id))
	}
	return true
}

// respellCalls returns the sure repairs of a page's stale calls, by the rule that reports each.
func respellCalls(s *subject, p *page, resolver *calls.Resolver) map[rule.ID]edits {
	changes := map[rule.ID]edits{}
	s.calls = nil
	if s.FileKind().Listed {
		gatherCalls(s, p)
	} else {
		checkDocument(s)
	}
	for _, page := range s.calls {
		for _, call := range resolver.Resolve(s.Skill, page.path, page.calls) {
			if resolver.IsSure(call) && !page.isAside(call.Call) {
				id := rule.ID(staleFinding(call).Rule)
				changes[id] = append(changes[id], markdown.Replacement{Start: call.Start, End: call.End, Text: call.Spelling()})
			}
		}
	}
	return changes
}

// dropHiddenCharacters deletes the invisible spaces among plain words. Beside a sign, such a space may be there to
// keep the sign from acting, and in code or in another script it may be meant.
func dropHiddenCharacters(_ *subject, p *page) (changes edits) {
	isPlain := func(b byte, signs string) bool {
		isWordy := b < unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
		return isWordy || strings.IndexByte(signs, b) >= 0
	}
	for start, char := range p.text {
		if !strings.ContainsRune("\u200b\u2060\ufeff\u00ad", char) || start == 0 {
			continue
		}
		end := start + len(string(char))
		isAmongWords := isPlain(p.text[start-1], " \n.,;)") && (end == len(p.text) || isPlain(p.text[end], " \n.,;"))
		if isAmongWords && !p.isInCode(start-p.bodyOffset) {
			changes = append(changes, markdown.Replacement{Start: start, End: end})
		}
	}
	return changes
}

// isInCode reports whether a byte of the body lies in fenced code or in a code span.
func (p *page) isInCode(offset int) bool {
	return p.isInCodeBlock(offset) || slices.ContainsFunc(p.refs.Spans, func(span markdown.Ref) bool {
		return span.Offset <= offset && offset <= span.Offset+len(span.Text)
	})
}

// replacing returns the change of some bytes of the body.
func (p *page) replacing(start, end int, text string) markdown.Replacement {
	return markdown.Replacement{Start: p.bodyOffset + start, End: p.bodyOffset + end, Text: text}
}
