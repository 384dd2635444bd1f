package skills

import (
	"context"

	"skillbench/internal/base/tokens"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// viewer is the right pane.
type viewer struct {
	host     Host
	area     draw.Rect
	pager    widget.Pager
	markdown content.Renderer
	entry    *layers.Entry
	kind     kind
	// resource is shown instead of the skill, if it is set.
	resource string

	page page
	// shown is the subject of the page. The scroll position is kept while the subject stays.
	shown string
	// tokens counts the tokens of the page's exact text, and is -1 until they are counted.
	tokens         int
	loading, count pane.Job
}

func (v *viewer) resize(area draw.Rect) {
	v.area = area
	v.pager.Resize(area.Inner().Size())
}

func (v *viewer) show(entry *layers.Entry) {
	if entry == nil || v.entry == nil || entry.Skill.Name != v.entry.Skill.Name {
		v.resource = ""
	}
	v.entry = entry
	r := request{
		snapshot: v.host.Snapshot(),
		entry:    entry,
		kind:     v.kind,
		resource: v.resource,
		theme:    v.host.Theme(),
		width:    v.area.Inner().W,
		markdown: &v.markdown,
		inputs:   v.host.Inputs(),
	}
	if v.kind == layersView || v.host.Chosen() != nil {
		r.agents = v.host.Agents()
	}
	pane.LatestOn(v.host, &v.loading, r.subject(), r.build, func(p page) {
		changed := p.exact != v.page.exact
		v.page = p
		v.pager.Set(p.rows)
		if r.subject() != v.shown {
			v.shown = r.subject()
			v.pager.ScrollTo(0)
		}
		if changed {
			v.tokens = -1
			count := func(context.Context) int { return tokens.Count(p.exact) }
			pane.LatestOn(v.host, &v.count, r.subject(), count, func(n int) { v.tokens = n })
		}
	})
}

func (v *viewer) switchTo(k kind) {
	v.kind, v.resource = (k+kindCount)%kindCount, ""
	v.show(v.entry)
}

func (v *viewer) handler(a *action.Action) pane.Handler {
	none := v.entry == nil
	switch a {
	case action.NextView:
		return pane.Do(func() { v.switchTo(v.kind + 1) })
	case action.PrevView:
		return pane.Do(func() { v.switchTo(v.kind - 1) })
	case action.ShowLayers:
		return pane.Do(func() { v.switchTo(layersView) })
	case action.Back:
		return pane.When(v.resource != "", func() { v.switchTo(v.kind) })
	case action.Resources:
		return pane.Unless(none, noSelection, v.chooseResource)
	case action.Copy:
		copyText := func() { v.host.Copy(v.page.what, v.page.exact) }
		return pane.Unless(v.page.exact == "", "there is no text to copy", copyText)
	case action.Edit:
		return pane.Unless(none, noSelection, func() { v.host.Edit(v.place()) })
	case action.EditOutside:
		return pane.Unless(none, noSelection, func() { v.host.EditOutside(v.place()) })
	}
	return pane.Handler{}
}

// place is the line that the reader has scrolled to, or else the start of the file.
func (v *viewer) place() pane.Place {
	isReading := v.pager.Moved() || v.resource != "" || v.entry.Skill.Broken()
	if at, ok := v.pager.Place(); ok && isReading && !v.loading.Busy() {
		return at
	}
	return pane.Place{Path: v.entry.Skill.Path, Line: 1}
}

func (v *viewer) chooseResource() {
	skill, masked := v.entry.Skill, v.entry.Masked
	pane.Try(v.host, skill.Resources, func(resources []model.Resource) {
		if len(resources)+len(masked) == 0 {
			v.host.Say(skill.Name + " has no resources")
			return
		}
		items := make([]widget.Item, len(resources))
		for i, resource := range resources {
			show := func() {
				v.resource = resource.Path
				v.show(v.entry)
			}
			items[i] = widget.Item{
				Label:   resource.Path,
				Note:    sizeOf(resource),
				Handler: pane.Unless(resource.Refused != "", "it "+resource.Refused, show),
			}
		}
		for _, c := range masked {
			edit := func() { v.host.Edit(pane.Place{Path: c.Skill.Path, Line: 1}) }
			items = append(items, widget.Item{
				Label:   query.Place(v.host.Snapshot()).Short(c.Skill.Path),
				Note:    "edit this masked copy",
				Handler: pane.Unless(c.Layer == layers.Bundled, "a bundled copy cannot be changed", edit),
			})
		}
		widget.OpenMenu(v.host, "Files of "+skill.Name, items)
	})
}

func (v *viewer) tabs() widget.Tabs { return widget.Tabs{Names: kindNames[:], Current: int(v.kind)} }

func (v *viewer) mouse(m pane.Mouse) {
	v.pager.Scroll(m.Scroll())
	if tab, ok := v.tabs().Clicked(m, v.area); ok && v.resource == "" {
		v.switchTo(kind(tab))
	}
}

func (v *viewer) view(focused bool) pane.Frame {
	box := draw.Box{Title: v.tabs().View(v.area.W - 4), Corner: draw.Line{draw.Muted(v.page.label)}, Focused: focused}
	if v.resource != "" {
		box.Title = draw.Line{draw.Title(v.resource)}.ClipLeft(v.area.W - 4)
	}
	if v.page.exact != "" && v.tokens >= 0 {
		hash := " · sha256 " + v.page.hash[:8]
		if v.area.W < 60 {
			hash = " · " + v.page.hash[:8]
		}
		box.Foot = draw.Line{draw.Muted(content.Cost(v.tokens, v.area.W-8-draw.Width(hash)) + hash)}
	}
	return v.pager.View(box, v.area)
}
