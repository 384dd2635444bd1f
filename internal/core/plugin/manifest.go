package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

type reader struct {
	view tree.Tree
	// bounds is the real folder outside which nothing is read.
	bounds string
	set    *Set
	// layout is that of the host whose manifests are being read.
	layout layout
	// manifests are kept by their real paths, as the folders of several hosts are often links to one.
	manifests map[string]manifest
	reported  map[model.Diagnostic]bool
}

func newReader(view tree.Tree, bounds string) *reader {
	return &reader{
		view:      view,
		bounds:    view.Real(bounds),
		set:       &Set{},
		layout:    layouts[0],
		manifests: map[string]manifest{},
		reported:  map[model.Diagnostic]bool{},
	}
}

// manifest is a JSON file. Its path is empty if there is none, and its fields are nil if it is broken.
type manifest struct {
	path   string
	fields *model.Value
}

func (m manifest) isBroken() bool { return m.path != "" && m.fields == nil }

// entry is a plugin's item in a marketplace.
type entry struct {
	manifest
	marketplace string
	// atTop is set if the plugin's folder is the marketplace's own.
	atTop bool
}

func (r *reader) add(p *Plugin) { r.set.Plugins = append(r.set.Plugins, p) }

func (r *reader) keep(problem model.Diagnostic) {
	if !r.reported[problem] {
		r.reported[problem] = true
		r.set.Problems = append(r.set.Problems, problem)
	}
}

func finding(id rule.ID, path string, line int, message, remedy string) model.Diagnostic {
	return model.Range{Path: path, Line: line, Column: min(line, 1)}.Finding(id, message).WithRemedy(remedy)
}

// report records a fault. Only Claude Code fails a plugin's validation for a path that loads nothing.
func (r *reader) report(id rule.ID, path string, line int, message, remedy string) {
	problem := finding(id, path, line, message, remedy)
	if r.layout.host != Claude && id == rule.PluginPath {
		problem.Severity = model.Warning
	}
	r.keep(problem)
}

// reportRefusal records a fault for which the host does not install a plugin.
func (r *reader) reportRefusal(id rule.ID, path string, line int, cause, remedy string) {
	if r.layout.refusal == "" {
		r.report(id, path, line, cause+", so the plugin may not install", remedy)
		return
	}
	r.keep(finding(id, path, line, cause+", so "+r.layout.refusal, remedy))
}

func (r *reader) inBounds(path string) bool {
	_, inside := paths.Within(r.bounds, r.view.Real(path))
	return inside
}

func (r *reader) read(path string) manifest {
	if !r.view.Exists(path) {
		return manifest{}
	}
	real := r.view.Real(path)
	if known, isKnown := r.manifests[real]; isKnown {
		return known
	}
	r.set.Files = append(r.set.Files, path, real)
	r.manifests[real] = manifest{path: path} // ends a ring of links that were written as text
	r.manifests[real] = r.parse(path)
	return r.manifests[real]
}

func (r *reader) parse(path string) manifest {
	const meanwhile = "; until then the plugin does not install"
	if !r.inBounds(path) {
		const message = "the manifest is a link out of the repository, so it is not read"
		r.report(rule.PluginManifest, path, 0, message, "replace the link with the file")
		return manifest{path: path}
	}
	data, err := r.view.Read(path)
	if err != nil {
		message := "the manifest cannot be read: " + textfile.Cause(err).Error()
		r.report(rule.PluginManifest, path, 0, message, "make it a readable file"+meanwhile)
		return manifest{path: path}
	}
	if target, isPointer := r.view.Pointer(path, data); isPointer {
		return r.read(target)
	}
	text, format := textfile.Decode(data)
	if format.Encoding == textfile.UTF16LE || format.Encoding == textfile.UTF16BE {
		message := "the manifest is saved as " + string(format.Encoding) + ", which is not valid JSON to an agent"
		r.report(rule.PluginManifest, path, 1, message, "save the file as UTF-8"+meanwhile)
	}
	fields, invalid := frontmatter.ParseJSON(text)
	switch {
	case invalid != nil:
		message := "the manifest is not valid JSON: " + invalid.Message
		r.report(rule.PluginManifest, path, invalid.Line, message, "correct the JSON"+meanwhile)
	case !fields.IsMap():
		r.report(rule.PluginManifest, path, 1, "the manifest is not a JSON object",
			`start it as {"name": "NAME"}`+meanwhile)
	default:
		return manifest{path: path, fields: fields}
	}
	return manifest{path: path}
}

func (r *reader) readMarketplace(dir string) {
	l := r.layout
	if l.marketplace == "" {
		return
	}
	market := r.read(filepath.Join(dir, l.marketplace))
	isUsable := r.checkMarketplace(market)
	for _, fields := range market.fields.Get("plugins").List() {
		listed := entry{
			manifest:    manifest{path: market.path, fields: fields},
			marketplace: market.fields.Get("name").String(),
		}
		name := fields.Get("name").String()
		local, remote := sourceOf(fields.Get("source"))
		if name == "" || local == "" && remote == "" {
			const message = "this entry in the plugins list lacks its name or its source"
			r.report(rule.PluginManifest, market.path, fields.Line, message, `give it "name" and "source"`)
			continue
		}
		r.checkSourceKind(listed)
		if remote != "" {
			r.add(&Plugin{
				Name:        name,
				Host:        l.host,
				Marketplace: listed.marketplace,
				Entry:       name,
				Manifest:    market.path,
				Remote:      remote,
			})
			continue
		}
		pluginRoot := market.fields.Get("metadata", "pluginRoot").String()
		if folder, works := r.findSource(dir, pluginRoot, local, listed); folder != "" {
			listed.atTop = folder == dir
			p := r.readPlugin(folder, listed)
			p.Fails = p.Fails || !works || !isUsable
			p.marketDir, p.marketFile = dir, market.path
			r.add(p)
		}
	}
}

// sourceOf reads an entry's source, which is a folder of the marketplace or a place elsewhere.
func sourceOf(source *model.Value) (local, remote string) {
	if !source.IsMap() {
		return source.String(), ""
	}
	kind, address := source.Get("source").String(), source.Get("url").String()
	switch {
	case kind == "local":
		return source.Get("path").String(), ""
	case strings.HasPrefix(address, "./"):
		return address, ""
	}
	place := cmp.Or(address, source.Get("repo").String(), source.Get("package").String())
	return "", strings.TrimSpace(strings.Join([]string{kind, place, source.Get("path").String()}, " "))
}

// findSource returns the folder of an entry, or "" if it has none that may be read.
func (r *reader) findSource(dir, pluginRoot, source string, listed entry) (folder string, works bool) {
	line := listed.fields.Get("source").Line
	isBare := source != "." && !strings.HasPrefix(source, "./")
	folder = filepath.Join(dir, source)
	if isBare || !r.view.IsDir(folder) {
		folder = filepath.Join(dir, pluginRoot, source)
	}
	r.set.Files = append(r.set.Files, folder)
	_, inside := paths.Within(dir, folder)
	switch {
	case !inside || paths.IsRooted(source) || !r.inBounds(folder):
		cause := fmt.Sprintf("the source %q leads out of the marketplace", source)
		r.reportRefusal(rule.PluginPath, listed.path, line, cause, "move the plugin into the marketplace's folder")
		return "", false
	case !r.view.IsDir(folder):
		cause := fmt.Sprintf("the source %q is not a folder", source)
		r.reportRefusal(rule.PluginPath, listed.path, line, cause, "correct the path, or remove the entry")
		return "", false
	case r.layout.host == Codex && slices.Contains(strings.Split(source, "/"), ".."):
		cause := fmt.Sprintf("the source %q has .. in it", source)
		r.reportRefusal(rule.PluginPath, listed.path, line, cause, "write the path without ..")
		return folder, false
	case isBare && (r.layout.host == Codex || r.layout.host == Claude && pluginRoot == ""):
		cause := fmt.Sprintf("the source %q does not start with ./", source)
		r.reportRefusal(rule.PluginPath, listed.path, line, cause, fmt.Sprintf("write %q", "./"+source))
		return folder, false
	}
	return folder, true
}

// componentKeys are the keys that an entry with "strict": false may not set beside a plugin's own manifest.
var componentKeys = []string{"skills", "commands", "agents", "hooks", "outputStyles"}

func (r *reader) readPlugin(dir string, listed entry) *Plugin {
	l := r.layout
	own := r.ownManifest(dir)
	entryName := listed.fields.Get("name").String()
	p := &Plugin{
		Name:        cmp.Or(own.fields.Get("name").String(), entryName, filepath.Base(dir)),
		Version:     cmp.Or(own.fields.Get("version").String(), listed.fields.Get("version").String()),
		Host:        l.host,
		Marketplace: listed.marketplace,
		Entry:       entryName,
		Manifest:    cmp.Or(own.path, listed.path),
		Dir:         dir,
		Fails:       own.isBroken(),
		Needs:       slices.Concat(needsOf(own), needsOf(listed.manifest)),
	}
	if on, said := cmp.Or(listed.fields.Get("defaultEnabled"), own.fields.Get("defaultEnabled")).Bool(); said {
		p.OffByDefault = !on
	}
	r.checkSlips(own, listed)
	if !r.checkPlugin(own, listed) {
		p.Fails = true
	}
	strict, said := listed.fields.Get("strict").Bool()
	isSet := func(key string) bool { return listed.fields.Get(key) != nil }
	if i := slices.IndexFunc(componentKeys, isSet); i >= 0 && l.host == Claude && said && !strict && own.path != "" {
		p.Fails = true
		message := fmt.Sprintf(`the entry sets %s with "strict": false, but the plugin has its own plugin.json, `+
			"so none of its skills load", componentKeys[i])
		line := listed.fields.Field(componentKeys[i]).Line
		const remedy = `remove "strict": false, or move the list into plugin.json`
		r.report(rule.PluginManifest, listed.path, line, message, remedy)
	}
	contents{reader: r, plugin: p, added: map[string]bool{}}.read(own, listed)
	return p
}
