package skills

import (
	"slices"

	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// selection is what the list's cursor is on: an entry, or else the heading of a section.
type selection struct {
	entry   *layers.Entry
	section *section
	// line is where a search of the text found its phrase in the entry's file, or 0.
	line int
}

// viewer is the right pane.
type viewer struct {
	host     Host
	area     draw.Rect
	pager    widget.Pager
	markdown content.Renderer
	costs    costMemo
	rivals   rivalMemo
	usage    usageState
	// focus gives the viewer the focus.
	focus func()
	// selectFile moves the list's cursor to the row of a file.
	selectFile func(path string)

	history *history

	selection
	// turned is the number of the open page in the table of pages.
	turned int
	form   textForm
	// resource is shown instead of the skill, if it is set.
	resource string

	page page
	// shown is the subject of the page. The scroll position is kept while the subject stays.
	shown   string
	loading pane.Job
}

func (v *viewer) resize(area draw.Rect) {
	v.area = area
	v.pager.Resize(area.Inner().Size())
}

func (v *viewer) show(selected selection) {
	entry := selected.entry
	if entry == nil || v.entry == nil || entry.Skill.Name != v.entry.Skill.Name {
		v.resource = ""
	}
	v.selection = selected
	r := request{
		snapshot: v.host.Snapshot(),
		own:      v.host.Session().Snapshot(),
		view:     v.host.Viewed(),
		entry:    entry,
		section:  selected.section,
		kind:     pages[v.turned],
		form:     v.form,
		resource: v.resource,
		theme:    v.host.Theme(),
		width:    v.area.Inner().W,
		markdown: &v.markdown,
		costs:    &v.costs,
		rivals:   &v.rivals,
		usage:    v.usage.usageRead,
		inputs:   v.host.Inputs(),
		agents:   v.host.Agents(),
		history:  v.history,
		problems: v.host.Findings(),
	}
	if r.kind.slow && entry != nil && r.subject() != v.shown {
		v.page = page{}
		v.pager.Set(content.Lines(themes.Muted, "Loading…"))
	}
	pane.LatestOn(v.host, &v.loading, r.subject(), r.build, func(p page) {
		v.page = p
		v.pager.Set(p.rows)
		if r.subject() != v.shown {
			v.shown = r.subject()
			v.pager.Rewind()
		}
		if selected.line > 0 && v.resource == "" {
			v.pager.Reveal(pane.Place{Path: entry.Skill.Path, Line: selected.line})
		}
	})
}

func (v *viewer) turnTo(number int) {
	v.turned, v.resource = widget.Round(number, len(pages)), ""
	v.show(v.selection)
}

func (v *viewer) showsText() bool {
	return pages[v.turned].name == textTitle && v.entry != nil && v.resource == ""
}

// nextForm turns to the Text page, or on that page to its next form.
func (v *viewer) nextForm() {
	if v.showsText() {
		v.form = (v.form + 1) % formCount
	}
	v.turnTo(slices.IndexFunc(pages, func(kind pageKind) bool { return kind.name == textTitle }))
}

// turnHandler handles the actions that turn to another page.
func (v *viewer) turnHandler(a *action.Action) pane.Handler {
	if a == action.NextForm {
		return pane.Unless(v.entry == nil, noSelection, v.nextForm)
	}
	to := slices.IndexFunc(pages, func(kind pageKind) bool { return kind.opener == a })
	if a == action.NextView || a == action.PrevView {
		to = widget.Round(v.turned+pane.Step(a == action.NextView), len(pages))
	}
	if to < 0 {
		return pane.Handler{}
	}
	if a == action.ShowUsage {
		return pane.Do(func() { v.askForUsage(to) })
	}
	return pane.Unless(v.entry == nil, noSelection, func() {
		v.turnTo(to)
		if a == action.ShowNear && v.focus != nil {
			v.focus()
		}
	})
}

// focusedHandler handles the actions that apply only while the viewer has the focus.
func (v *viewer) focusedHandler(a *action.Action) pane.Handler {
	link, has := v.pager.Link()
	switch {
	case v.pager.Typing():
	case a == action.FollowLink:
		return pane.When(has, func() { v.follow(link) })
	case a == action.MakeCase:
		return pane.When(link.Tag == requestLink, func() { v.follow(link) })
	case a == action.CompareTwo:
		near := v.nearEntry()
		if near == nil {
			return pane.Handler{}
		}
		isItself := near.Skill.Path == v.entry.Skill.Path
		return pane.Unless(isItself, "move the cursor to a neighbour first", func() { v.compareWith(near.Skill) })
	}
	return v.pager.Handler(a)
}

func (v *viewer) follow(link widget.Row) {
	switch link.Tag {
	case lineLink:
		v.host.Edit(link.From)
	case requestLink:
		v.offerCase(link.From)
	default:
		v.selectFile(link.From.Path)
	}
}

func (v *viewer) handler(a *action.Action) pane.Handler {
	none := v.entry == nil
	switch a {
	case action.Back:
		return pane.When(v.resource != "", func() { v.turnTo(v.turned) })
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
	if v.line > 0 && v.resource == "" && v.pager.Shows(pane.Place{Path: v.entry.Skill.Path, Line: v.line}) {
		return pane.Place{Path: v.entry.Skill.Path, Line: v.line}
	}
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
			v.host.Say(skill.Name + " has no other files and no other copy")
			return
		}
		items := make([]widget.Item, len(resources))
		for i, resource := range resources {
			show := func() {
				v.resource = resource.Path
				v.show(v.selection)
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
				Note:    "edit this copy, which loses",
				Handler: pane.Unless(!c.Skill.Writable(), "a bundled or installed copy cannot be changed", edit),
			})
		}
		widget.OpenMenu(v.host, "Files of "+skill.Name, items)
	})
}

func (v *viewer) tabs() widget.Tabs {
	tabs := widget.Tabs{Current: v.turned, Beside: draw.Width(v.page.label) + len("  ")}
	for _, kind := range pages {
		tabs.Names = append(tabs.Names, kind.name)
	}
	return tabs
}

func (v *viewer) forms() widget.Tabs {
	return widget.Tabs{Names: formNames(v.entry, v.host.Viewed()), Current: int(v.form)}
}

func formKey() draw.Span { return draw.In(themes.Accent, action.NextForm.Key(false)+" ") }

// clickedForm returns the form whose name a gesture clicks, in the lower border.
func (v *viewer) clickedForm(m pane.Mouse) (form int, isClicked bool) {
	if !v.showsText() || m.Gesture != pane.Click || m.Y != v.area.Y+v.area.H-1 {
		return 0, false
	}
	return v.forms().At(m.X-v.area.Inner().X-draw.Line{formKey()}.Width(), v.area.W)
}

func (v *viewer) mouse(m pane.Mouse) {
	v.pager.Scroll(m.Scroll())
	if tab, ok := v.tabs().Clicked(m, v.area); ok && v.resource == "" && v.entry != nil {
		v.turnTo(tab)
	} else if form, ok := v.clickedForm(m); ok {
		v.form = textForm(form)
		v.show(v.selection)
	} else if link, ok := v.pager.ClickedLink(m, v.area.Inner()); ok {
		v.follow(link)
	}
}

func (v *viewer) view(focused bool) pane.Frame {
	box := draw.Box{Title: v.tabs().View(v.area.W - 4), Corner: draw.Line{draw.Muted(v.page.label)}, Focused: focused}
	if v.resource != "" {
		box.Title = draw.Line{draw.Title(v.resource)}.ClipLeft(v.area.W - 4)
	} else if v.section != nil {
		box.Title = draw.Line{draw.Title(v.section.title)}.ClipLeft(v.area.W - 4)
	}
	if v.showsText() {
		box.Foot = append(draw.Line{formKey()}, v.forms().View(v.area.W)...)
	}
	const roomForHash = 60
	if (v.showsText() || v.resource != "") && v.page.exact != "" && v.area.W >= roomForHash {
		box.Foot = append(box.Foot, draw.Muted(" sha256 "+v.page.hash[:8]))
	}
	return v.pager.View(box, v.area)
}
