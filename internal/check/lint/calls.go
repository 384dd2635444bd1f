package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// pageCalls are the calls of one page that may prove stale once all skills are known.
type pageCalls struct {
	path  string
	calls []calls.Call
	// relative is as for a page.
	relative string
	// source is the same page in the copy from which this one was built, if there is one.
	source       string
	isTranslated bool
}

func (p pageCalls) makesSameCalls(other pageCalls) bool {
	isSame := func(a, b calls.Call) bool { return a.Name == b.Name && a.Form == b.Form }
	return p.relative == other.relative && slices.EqualFunc(p.calls, other.calls, isSame)
}

// isAside is true for a slash command in a README, where it is often an example,
// and for one of a single word in a reference, where it is often the route of an API.
func (p pageCalls) isAside(call calls.Call) bool {
	isOneWord := !strings.ContainsAny(call.Name, "-:")
	return p.isTranslated || namesExample(path.Base(p.relative)) ||
		call.Form == calls.Slash && p.relative != "" && (isHousekeeping(p.relative) || isOneWord)
}

func gatherCalls(s *subject, p *page) {
	if !p.isMain() && !calls.HoldsCalls(p.relative) {
		return
	}
	if suspects := calls.Suspects(calls.Find(p.text)); suspects != nil {
		s.calls = append(s.calls, pageCalls{path: p.path, calls: suspects, relative: p.relative})
	}
}

// callers is what is known of an entry's calls.
type callers struct {
	pages []pageCalls
	// stale holds the findings that resolver gave. They stand for as long as that resolver does.
	stale    []finding
	shown    []showing
	resolver *calls.Resolver
}

// resolverOf returns a resolver for all of the snapshots, and for the collections around them.
func resolverOf(snapshots []*layers.Snapshot) *calls.Resolver {
	return calls.NewResolver(snapshots[0], slices.Concat(snapshots[1:], calls.Surroundings(snapshots...))...)
}

// staleCalls resolves the calls of those entries that the collection's resolver has not yet seen.
func (c *collection) staleCalls(snapshots []*layers.Snapshot) []finding {
	var calling []*checked
	for _, p := range c.parts {
		for _, each := range slices.Concat(p.entries, p.documents) {
			if each.calls.pages != nil {
				calling = append(calling, each)
			}
		}
	}
	if c.resolver == nil && calling != nil {
		c.resolver = resolverOf(snapshots)
	}
	work.Each(len(calling), func(_ *struct{}, i int) { calling[i].calls.resolve(c.resolver, calling[i].entry.Skill) })
	var found []finding
	for _, each := range calling {
		found = append(found, each.calls.stale...)
	}
	return found
}

func (c *callers) resolve(resolver *calls.Resolver, from *model.Skill) {
	if c.resolver == resolver {
		return
	}
	c.resolver, c.stale, c.shown = resolver, nil, nil
	for _, page := range c.pages {
		for _, reference := range resolver.Resolve(from, page.path, page.calls) {
			if isRefused(reference) && !page.isAside(reference.Call) && !isHousekeeping(page.relative) {
				c.noteRefusal(reference)
			}
			if reference.To == nil && len(c.stale) < mostPerRule {
				d := staleFinding(reference)
				if page.isAside(reference.Call) {
					d = d.WithSeverity(model.Info)
				} else {
					d.HasOneRepair = from.Writable() && from.Dialect != model.IR && resolver.IsSure(reference)
				}
				c.stale = append(c.stale, finding{Diagnostic: d, about: reference.Name})
				if page.source != "" {
					atSource := d.WithRelated(startOf(d))
					atSource.Path = page.source
					c.shown = append(c.shown, showing{found: d, as: atSource})
				}
			}
		}
	}
}

// isRefused reports whether a call tells the model to start a skill that only the user may.
func isRefused(r calls.Reference) bool {
	return r.IsOrder && r.To != nil && r.To.FullName() != r.From.FullName() && query.IsManual(r.To)
}

// noteRefusal speaks once of each skill that a file calls in vain.
func (c *callers) noteRefusal(r calls.Reference) {
	isTold := func(f finding) bool { return f.Path == r.Path && f.about == r.To.Name }
	if len(c.stale) < mostPerRule && !slices.ContainsFunc(c.stale, isTold) {
		message := "this line tells the model to use " + r.Name + ", which has disable-model-invocation: true"
		c.stale = append(c.stale, finding{Diagnostic: placeOfCall(r).Finding(rule.CallManual, message), about: r.To.Name})
	}
}

func placeOfCall(r calls.Reference) model.Range {
	end := r.Column + utf8.RuneCountInString(r.Name)
	return model.Range{Path: r.Path, Line: r.Line, Column: r.Column, EndLine: r.Line, EndColumn: end}
}

func staleFinding(r calls.Reference) model.Diagnostic {
	at := placeOfCall(r)
	if r.OldPrefix {
		message := fmt.Sprintf("the call to %s has an old or wrong prefix; did you mean %s?", r.Name, r.Spelling())
		return at.Finding(rule.CallPrefix, message)
	}
	message := "this line calls " + r.Name + ", and there is no such skill"
	if r.Form == calls.Subagent {
		message = "this line starts " + r.Name + ", and there is no such subagent"
	}
	if r.Meant != nil {
		message += "; did you mean " + r.Spelling() + "?"
	}
	if r.Form == calls.Subagent {
		return at.Finding(rule.SubagentMissing, message)
	}
	return at.Finding(rule.CallMissing, message)
}

// calledAs reports whether two versions of an entry answer to the same calls.
func (c *checked) calledAs(other *checked) bool {
	a, b := c.entry.Skill, other.entry.Skill
	return c == other || a.Path == b.Path && a.FullName() == b.FullName() && slices.Equal(a.Commands(), b.Commands()) &&
		query.IsManual(a) == query.IsManual(b)
}

// mayChangeNames reports whether a plugin's manifest changed, since calls lead to those too.
func mayChangeNames(changed []string) bool {
	return slices.ContainsFunc(changed, func(path string) bool { return plugin.IsManifestName(filepath.Base(path)) })
}
