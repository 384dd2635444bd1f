package layers

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// mostHops is as far as any agent follows imports.
const mostHops = 8

// documentArea is a folder whose documents belong together.
type documentArea struct {
	layer Layer
	// top is the folder from which the documents are named, and out of which no import may lead.
	top string
	// isOwn is set for the user's home folder, in which a link may lead anywhere. A checkout may be a stranger's.
	isOwn bool
	// plugin ships the documents, if it is set.
	plugin *Plugin
}

// candidate is a file that lies where an agent looks for documents.
type candidate struct {
	documentArea
	path, real string
	place      documentPlace
	// mustDeclare is set where only a name and a description show that the file is a subagent.
	mustDeclare bool
}

type documentSearch struct {
	plan    *layout
	scanned *scan
	view    tree.Tree
	old     *documentSet
	buffers map[string]*model.Skill

	set        *documentSet
	candidates []candidate
	// skillFiles and skillFolders hold real paths. What lies in a skill's folder is its resource, and no document.
	skillFiles, skillFolders map[string]bool
}

func findDocuments(plan *layout, scanned *scan, old *documentSet, buffers map[string]*model.Skill) *documentSet {
	d := &documentSearch{
		plan: plan, scanned: scanned, view: plan.view, old: cmp.Or(old, &documentSet{}), buffers: buffers,
		set:        &documentSet{byPath: map[string]int{}},
		skillFiles: make(map[string]bool, len(scanned.files)), skillFolders: make(map[string]bool, len(scanned.files)),
	}
	for _, f := range scanned.files {
		if plan.roots[f.rank].admits(f.skill) {
			d.skillFiles[f.real] = true
			if f.depth > 1 && f.skill.FileKind().OwnsFolder {
				d.skillFolders[filepath.Dir(f.real)] = true
			}
		}
	}
	d.lookInPlugins()
	d.lookInProject()
	d.lookInHome()
	// A file is shown where it really is, and not at a link to it.
	slices.SortStableFunc(d.candidates, func(a, b candidate) int { return d.detours(a) - d.detours(b) })
	for hop := 0; hop <= mostHops && len(d.candidates) > 0; hop++ {
		d.readCandidates()
	}
	d.sort()
	d.old = &documentSet{} // The set would otherwise keep every earlier one alive.
	d.set.search = d
	return d.set
}

// readUnlisted reads instructions that the search has not found, if they lie in the project or an agent's own folder.
func (d *documentSearch) readUnlisted(top, path, real string) *model.Skill {
	if d.skillFiles[real] || d.isInSkill(real) {
		return nil
	}
	holdsFile := func(dir string) bool { return dir != "" && d.mayRead(documentArea{top: dir}, real) }
	c := candidate{path: path, real: real, place: imported}
	switch {
	case holdsFile(top):
		c.documentArea = documentArea{layer: Project, top: top}
	case slices.ContainsFunc(d.plan.agentHomes, holdsFile):
		c.documentArea = documentArea{layer: Pack, top: d.plan.options.Home, isOwn: true}
	default:
		return nil
	}
	return d.read(c)
}

func (d *documentSearch) detours(c candidate) int {
	inner, _ := paths.Within(c.top, c.path)
	if filepath.Join(d.view.Real(c.top), inner) == c.real {
		return 0
	}
	return 1
}

func (d *documentSearch) lookInPlugins() {
	for _, p := range d.scanned.plugins {
		if p.Dir == "" {
			continue
		}
		area := documentArea{layer: Project, top: p.Dir, plugin: p}
		if p.Installed {
			area.layer = Pack
		}
		if p.Subagents == nil {
			d.lookAt(area, p.Dir, shippedSubagents)
		}
		for _, path := range p.Subagents {
			if d.view.IsDir(path) {
				d.lookIn(area, path, shippedSubagents, 0)
			} else {
				d.lookAtFile(area, path, shippedSubagents)
			}
		}
	}
}

// projectTop returns the repository or folder that was opened as a project, or "" if only some skills were.
func (l *layout) projectTop() string {
	if l.project != "" || !l.manifest.NamesLayers() {
		return l.project
	}
	dir := filepath.Dir(l.manifest.Path)
	if top, inRepository := paths.GitRoot(dir); inRepository && !l.holdsHome(top) {
		return top
	}
	return dir
}

func (d *documentSearch) lookInProject() {
	top := d.plan.projectTop()
	tops := map[string]string{} // by the folders to look in
	for _, f := range d.scanned.folders {
		if r := d.plan.roots[f.rank]; f.mayHoldDocuments && !f.fixture && !f.spared && r.Layer == Project {
			tops[f.path] = cmp.Or(top, r.Path)
		}
	}
	if top != "" && !d.plan.holdsHome(top) {
		tops[top] = top
		for _, dir := range paths.Ancestors(d.plan.options.Dir) {
			if _, inside := paths.Within(top, dir); inside {
				tops[dir] = top
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(tops)) {
		area := documentArea{layer: Project, top: tops[dir]}
		if _, inside := paths.Within(area.top, dir); !inside {
			area.top = dir
		}
		if dir != top && d.isInSkill(d.view.Real(dir)) || d.view.Real(dir) == d.view.Real(d.plan.options.Home) {
			continue
		}
		for _, place := range projectPlaces {
			d.lookAt(area, dir, place)
		}
		if dir == top || d.isCollection(area, dir) {
			first := len(d.candidates)
			d.lookAt(area, dir, shippedSubagents)
			for i := first; i < len(d.candidates); i++ {
				d.candidates[i].mustDeclare = true
			}
		}
	}
}

// isCollection reports whether a folder is laid out like a plugin. Among a project's docs, such a one is a translation.
func (d *documentSearch) isCollection(area documentArea, dir string) bool {
	inner, _ := paths.Within(area.top, dir)
	holds := func(name string) bool { return d.view.IsDir(filepath.Join(dir, name)) }
	isInDocs := slices.Contains(strings.Split(filepath.ToSlash(inner), "/"), "docs")
	return !isInDocs && (holds("skills") || holds("commands"))
}

func (d *documentSearch) isInSkill(real string) bool {
	return slices.ContainsFunc(paths.Ancestors(real), func(dir string) bool { return d.skillFolders[dir] })
}

func (d *documentSearch) lookInHome() {
	if d.plan.agentHomes == nil {
		return
	}
	area := documentArea{layer: Pack, top: d.plan.options.Home, isOwn: true}
	for i, dir := range d.plan.agentHomes {
		for _, place := range homePlaces[agentHomes[i].folder] {
			d.lookAt(area, dir, place)
		}
	}
	for _, dir := range paths.Ancestors(d.plan.project) {
		if _, inHome := paths.Within(area.top, dir); inHome {
			for _, place := range placesAbove {
				d.lookAt(area, dir, place)
			}
		}
	}
}

func (d *documentSearch) lookAt(area documentArea, dir string, place documentPlace) {
	path := filepath.Join(dir, filepath.FromSlash(place.path))
	if place.ending == "" {
		d.lookAtFile(area, path, place)
		return
	}
	d.set.targets = append(d.set.targets, path)
	d.lookIn(area, path, place, 0)
}

func (d *documentSearch) lookIn(area documentArea, dir string, place documentPlace, depth int) {
	entries, err := d.view.ReadDir(dir)
	if err != nil || depth > paths.MaxDepth {
		return
	}
	real := d.view.Real(dir)
	if slices.Contains(d.set.folders, real) && depth > 0 || d.skillFolders[real] || !d.mayRead(area, real) {
		return
	}
	d.set.folders = append(d.set.folders, real)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case paths.IsSkipped(entry.Name()):
		case entry.IsDir() || !entry.Type().IsRegular() && d.view.IsDir(path):
			d.lookIn(area, path, place, depth+1)
		case strings.HasSuffix(path, place.ending):
			d.lookAtFile(area, path, place)
		}
	}
}

func (d *documentSearch) lookAtFile(area documentArea, path string, place documentPlace) {
	d.set.targets = append(d.set.targets, path)
	if info, err := d.view.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	if real := d.view.Real(path); d.mayRead(area, real) && !d.skillFiles[real] {
		d.set.targets = append(d.set.targets, real)
		d.candidates = append(d.candidates, candidate{documentArea: area, path: path, real: real, place: place})
	}
}

func (d *documentSearch) mayRead(area documentArea, real string) bool {
	_, inside := paths.Within(d.view.Real(area.top), real)
	return inside || area.isOwn
}

// readCandidates adds the waiting files to the set, and leaves what they import waiting.
func (d *documentSearch) readCandidates() {
	waiting := d.candidates
	d.candidates = nil
	for _, c := range waiting {
		if at, isKnown := d.set.byPath[c.real]; isKnown {
			d.set.byPath[c.path] = at
			continue
		}
		document := d.read(c)
		if document == nil {
			continue
		}
		d.set.byPath[c.real], d.set.byPath[c.path] = len(d.set.copies), len(d.set.copies)
		d.set.copies = append(d.set.copies, Copy{Skill: document, Layer: c.layer, Root: c.top})
		if c.place.imports {
			d.followImports(c, document)
		}
	}
}

// read returns nil for a file that turns out to be no document.
func (d *documentSearch) read(c candidate) *model.Skill {
	if buffer := d.buffers[c.path]; buffer != nil {
		return buffer
	}
	source := d.sourceOf(c)
	data, err := d.view.Read(c.real)
	if err != nil {
		return model.Unreadable(source, err)
	}
	if _, isLinkInText := d.view.Pointer(c.real, data); isLinkInText {
		return nil
	}
	if c.place == imported && bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	document := model.ParseHeader(source, data)
	isDeclared := document.Field("name") != nil && document.Field("description") != nil
	isPage := strings.EqualFold(document.FileName(), "README.md") && document.Dialect == model.Subagent
	if (c.mustDeclare || isPage) && !isDeclared {
		return nil
	}
	if at, existed := d.old.byPath[c.path]; existed && source.FS == nil {
		if old := d.old.copies[at].Skill; old.FS == nil && old.Source == source && old.SameText(document) {
			return old
		}
	}
	return document
}

func (d *documentSearch) sourceOf(c candidate) model.Source {
	source := model.Source{
		Kind: model.FromDisk, Path: c.path, Real: c.real, Document: c.place.dialect,
		FS: d.view.Files, Replaces: d.view.Dir,
	}
	if name, replaced := d.view.Name(c.real); replaced {
		source.Kind, source.File = model.FromRevision, name
	}
	if c.plugin != nil {
		source.Plugin = c.plugin.Name
	}
	if c.plugin != nil && c.plugin.Installed {
		source.Kind = model.FromPlugin
	}
	inner, inside := paths.Within(c.top, c.path)
	switch {
	case c.place.dialect == model.Subagent:
		name := filepath.Base(c.path)
		source.Title = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".agent")
	case !inside:
		source.Title = filepath.ToSlash(c.path)
	case c.isOwn:
		source.Title = "~/" + filepath.ToSlash(inner)
	default:
		source.Title = filepath.ToSlash(inner)
	}
	return source
}

// imported stands for the place of a file that another imports.
var imported = documentPlace{dialect: model.Instructions, imports: true}

var importWord = work.LazyRegexp(`(?:^|[\s*_(])@((?:[^\s\\` + "`" + `]|\\ )+)`)

var codeSpan = work.LazyRegexp("`[^`]*`")

// followImports takes in whatever some agent would import. Which agent really does is a question for that agent.
func (d *documentSearch) followImports(from candidate, document *model.Skill) {
	contents, _ := document.Contents() // A file that cannot be read imports nothing.
	place := paths.Place{Dir: filepath.Dir(from.path), Home: d.plan.options.Home}
	area := from.documentArea
	for line := range markdown.Lines(contents.Body) {
		if line.Kind != markdown.Prose || !strings.Contains(line.Text, "@") {
			continue
		}
		for _, match := range importWord().FindAllStringSubmatch(codeSpan().ReplaceAllString(line.Text, " "), -1) {
			written, _, _ := strings.Cut(strings.ReplaceAll(match[1], `\ `, " "), "#")
			path := place.Abs(strings.TrimRight(written, ".,;:!?*_)"))
			if _, inside := paths.Within(area.top, path); inside && !d.isInSkill(d.view.Real(path)) {
				d.lookAtFile(area, path, imported)
			}
		}
	}
}

func (d *documentSearch) sort() {
	unsorted := slices.Clone(d.set.copies)
	slices.SortFunc(d.set.copies, func(a, b Copy) int {
		return cmp.Or(
			cmp.Compare(a.Skill.Dialect, b.Skill.Dialect),
			layerOrder[a.Layer]-layerOrder[b.Layer],
			strings.Compare(a.Skill.Path, b.Skill.Path),
		)
	})
	indexes := make(map[*model.Skill]int, len(unsorted))
	for i, c := range d.set.copies {
		indexes[c.Skill] = i
	}
	for path, at := range d.set.byPath {
		d.set.byPath[path] = indexes[unsorted[at].Skill]
	}
}
