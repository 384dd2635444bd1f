package layers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/manifestfile"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// Manifest is a YAML file that names the layers.
type Manifest struct {
	Path string
	// Invalid is set if the file could not be read at all.
	Invalid bool

	settings *model.Value
	domains  map[string]model.Declaration
	grades   []grade
	rulings  []Ruling
	// discovers is set if the layers are searched for as if there were no manifest.
	discovers bool
}

// NamesLayers reports whether there is a manifest, and it takes the place of the search for skills.
func (m *Manifest) NamesLayers() bool { return m != nil && !m.discovers }

// discovers reports whether the manifest at a path leaves the layers to the search. It may say so. A file of settings
// also does if it leads to no folder at all, since it would otherwise hide every skill.
func (l *layout) discovers(path string) bool {
	data, unreadable := l.view.Read(path) // readManifest reports what is wrong with the file.
	text, _ := textfile.Decode(data)
	top, invalid := frontmatter.ParseYAML(text, 1)
	settings := top.Get("extensions", "skillbench")
	if isOn, isSwitch := settings.Get("discover").Bool(); isSwitch {
		return isOn
	}
	// A file is empty for a moment while it is saved, and a server must not then offer the skills of a search.
	isValid := unreadable == nil && len(data) > 0 && invalid == nil && (top.IsMap() || top.IsNull())
	namesFolders := top.Field("skills") != nil || settings.Field("project") != nil || settings.Field("search") != nil
	// A manifest with a name describes a server, which has only the skills that it lists.
	holdsSettings := filepath.Base(path) == ManifestName && top.Field("name") == nil
	return holdsSettings && isValid && !namesFolders && !l.view.Exists(projectFolderOf(path))
}

// projectFolderEnding makes the name of a manifest's own project folder: X.skills lies beside X.yaml.
const projectFolderEnding = ".skills"

func projectFolderOf(manifest string) string {
	return strings.TrimSuffix(manifest, filepath.Ext(manifest)) + projectFolderEnding
}

// manifestsBeside returns the manifest whose own project folder is dir, or none.
func manifestsBeside(view tree.Tree, dir string) []string {
	stem := strings.TrimSuffix(dir, projectFolderEnding)
	return slices.DeleteFunc([]string{stem + ".yaml", stem + ".yml"}, func(file string) bool { return !view.Exists(file) })
}

// FindManifest returns the manifest that Load would use, or nil, and reads no skills.
// Dir must be set.
func FindManifest(options Options) *Manifest { return discover(options).manifest }

// Setting returns the value at a path of keys below extensions.skillbench. The manifest may be nil.
func (m *Manifest) Setting(path ...string) *model.Value {
	if m == nil {
		return nil
	}
	return m.settings.Get(path...)
}

// CheckManifest returns what is wrong with a manifest that would hold data.
func CheckManifest(path string, data []byte, home string) []model.Diagnostic {
	l := &layout{manifest: &Manifest{Path: path}}
	l.parseManifest(data, home)
	return l.problems
}

func (l *layout) readManifest(path, home string) {
	l.manifest = &Manifest{Path: path, discovers: l.discovers(path)}
	l.wanted = append(l.wanted, path, l.view.Real(path))
	if l.manifest.NamesLayers() {
		l.add(Root{Layer: Project, Path: projectFolderOf(path)})
	} else {
		l.wanted = append(l.wanted, projectFolderOf(path))
	}
	data, err := l.view.Read(path)
	if err != nil {
		l.invalidManifest(0, "cannot be read: "+textfile.Cause(err).Error())
		return
	}
	l.parseManifest(data, home)
}

func (l *layout) invalidManifest(line int, cause string) {
	l.manifest.Invalid = true
	l.complain(model.Error, line, "the manifest "+cause,
		"correct the manifest; until then its packs and settings are not used")
}

func (l *layout) complain(severity model.Severity, line int, message, remedy string) {
	at := model.Range{Path: l.manifest.Path, Line: line, Column: min(line, 1)}
	l.problems = append(l.problems, at.Finding(rule.Manifest, message).WithSeverity(severity).WithRemedy(remedy))
}

func (l *layout) parseManifest(data []byte, home string) {
	text, _ := textfile.Decode(data)
	top, err := frontmatter.ParseYAML(text, 1)
	switch {
	case err != nil:
		l.invalidManifest(err.Line, "is not valid YAML: "+err.Message)
		return
	case !top.IsMap() && !top.IsNull():
		l.invalidManifest(top.Line, "does not consist of keys such as skills:")
		return
	}
	for _, field := range top.Duplicates() {
		message := fmt.Sprintf("the key %q is given twice; the last value is used", field.Key)
		l.complain(model.Error, field.Line, message, "delete one of the two keys")
	}
	l.checkOuterKeys(top)
	place := paths.Place{Dir: filepath.Dir(l.manifest.Path), Home: home}
	l.bundled = l.manifest.discovers && top.Field("skills") == nil
	for _, item := range top.Get("skills").List() {
		if on, isSwitch := item.Bool(); isSwitch {
			l.bundled = l.bundled || on
		} else if dir, ok := l.folderOf(item, "skills", place); ok {
			l.require(Pack, dir, model.Range{Path: l.manifest.Path, Line: item.Line, Column: 1})
		}
	}
	l.readSettings(top.Get("extensions", "skillbench"), place)
}

// checkOuterKeys warns of the keys outside extensions.skillbench that seem to be meant for skillbench. The others may
// be another program's.
func (l *layout) checkOuterKeys(top *model.Value) {
	ignore := func(field frontmatter.Field, remedy string) {
		l.complain(model.Warning, field.Line, fmt.Sprintf("the key %q is ignored", field.Key), remedy)
	}
	misspells := func(in *model.Value, key, meant string) bool {
		return in.Field(meant) == nil && len(words.Near(key, []string{meant})) > 0
	}
	// The manifest of a server has keys of its own, such as tools.
	isOurs := filepath.Base(l.manifest.Path) == ManifestName
	checkPlace := func(field frontmatter.Field) {
		switch {
		case isOurs && slices.Contains(manifestfile.Keys[manifestfile.Settings](), field.Key):
			ignore(field, "move it under extensions.skillbench")
		case isOurs && slices.Contains(manifestfile.Keys[manifestfile.Lint](), field.Key):
			ignore(field, "move it under extensions.skillbench.lint")
		}
	}
	for _, field := range top.Pairs() {
		switch {
		case field.Key == "skillbench":
			ignore(field, "move it under extensions")
		case misspells(top, field.Key, "skills"):
			ignore(field, "write skills: to name the packs")
		case misspells(top, field.Key, "extensions"):
			ignore(field, "write extensions:")
		default:
			checkPlace(field)
		}
	}
	extensions := top.Get("extensions")
	for _, field := range extensions.Pairs() {
		if misspells(extensions, field.Key, "skillbench") {
			ignore(field, "write skillbench:")
		} else {
			checkPlace(field)
		}
	}
}

func (l *layout) folderOf(item *model.Value, key string, place paths.Place) (string, bool) {
	if item.String() == "" {
		message := "this entry of " + key + " is not a path"
		l.complain(model.Error, item.Line, message, "write one folder on each line, such as - ./vendor-skills")
		return "", false
	}
	return place.Abs(item.String()), true
}

func (l *layout) readSettings(settings *model.Value, place paths.Place) {
	if !l.expectMap(settings, "extensions.skillbench") {
		return
	}
	l.manifest.settings = settings
	l.checkKeys(settings, manifestfile.Keys[manifestfile.Settings]())
	for _, item := range settings.Get("project").List() {
		dir, ok := l.folderOf(item, "project", place)
		if !ok {
			continue
		}
		root := l.add(Root{Layer: Project, Path: dir})
		if root.Missing {
			message := "the project folder " + item.String() + " does not exist"
			l.complain(model.Warning, item.Line, message, "create the folder, or correct its path")
		}
	}
	l.readSearch(settings.Get("search"), place)
	if domains := settings.Get("domains"); l.expectMap(domains, "domains") {
		l.readDomains(domains)
	}
	if rulings := settings.Get("rulings"); l.expectMap(rulings, "rulings") {
		l.readRulings(rulings)
	}
	if discover := settings.Get("discover"); discover != nil {
		if _, isSwitch := discover.Bool(); !isSwitch {
			l.complain(model.Error, discover.Line, "discover is neither true nor false", "write discover: true")
		}
	}
	if ir := settings.Get("ir"); l.expectMap(ir, "ir") {
		l.checkKeys(ir, manifestfile.Keys[manifestfile.IR]())
	}
	if lint := settings.Get("lint"); l.expectMap(lint, "lint") {
		l.readGrades(lint)
	}
}

// readSearch adds the folders that are read when there is no manifest.
func (l *layout) readSearch(value *model.Value, place paths.Place) {
	for _, item := range value.List() {
		switch strings.ToLower(item.String()) {
		case manifestfile.Repository:
			l.addProject(place.Dir, place.Dir)
		case manifestfile.Home:
			l.addHome(place.Home, place.Dir)
		default:
			message := fmt.Sprintf("%q is not a place to search", item.String())
			l.complain(model.Error, item.Line, message, "use "+words.Or(manifestfile.SearchPlaces))
		}
	}
}

// expectMap reports whether there is a map, and complains of anything else that is there.
func (l *layout) expectMap(value *model.Value, key string) bool {
	if !value.IsNull() && !value.IsMap() {
		message := key + " is ignored, since it does not consist of keys"
		l.complain(model.Error, value.Line, message, "write indented key: value lines below this key")
	}
	return value.IsMap()
}

func (l *layout) checkKeys(value *model.Value, known []string) {
	for _, field := range value.Pairs() {
		if !slices.Contains(known, field.Key) {
			message := fmt.Sprintf("the setting %q is not known%s", field.Key, words.Hint(field.Key, known))
			l.complain(model.Warning, field.Line, message, "use "+words.Or(known))
		}
	}
}

func (l *layout) readDomains(domains *model.Value) {
	l.manifest.domains = map[string]model.Declaration{}
	known := func(value *model.Value, line int) (model.Domain, bool) {
		domain := model.Domain(strings.ToLower(value.String()))
		if !domain.Known() {
			message := fmt.Sprintf("%q is not a domain%s", domain, words.Hint(string(domain), model.DomainNames()))
			l.complain(model.Warning, line, message, "use one of "+words.Or(model.DomainNames()))
		}
		return domain, domain.Known()
	}
	for _, field := range domains.Pairs() {
		declared := model.Declaration{Declared: true, Composable: true, FromManifest: true}
		value := field.Value
		if value.IsMap() {
			l.checkKeys(value, manifestfile.Keys[manifestfile.Declaration]())
			declared.Scope = strings.ToLower(value.Get("scope").String())
			for _, item := range value.Get("yields_to").List() {
				if domain, ok := known(item, item.Line); ok {
					declared.YieldsTo = append(declared.YieldsTo, domain)
				}
			}
			value = value.Get("domain")
		}
		if domain, ok := known(value, field.Line); ok {
			declared.Domain = domain
			l.manifest.domains[field.Key] = declared
		}
	}
}

// apply returns the skill as the manifest would have it: with the domain that
// it declares, and its findings graded.
func (m *Manifest) apply(skill *model.Skill) *model.Skill {
	if m == nil {
		return skill
	}
	declared, hasDomain := m.domains[skill.FullName()]
	if !hasDomain {
		declared, hasDomain = m.domains[skill.OwnName()]
	}
	if !hasDomain && (len(m.grades) == 0 || len(skill.Diagnostics) == 0) {
		return skill
	}
	adjusted := *skill
	adjusted.Diagnostics = m.Grade(skill.Diagnostics)
	if hasDomain {
		declared.Composable = skill.SIP.Composable
		if declared.Scope == "" {
			declared.Scope = skill.SIP.Scope
		}
		if declared.YieldsTo == nil {
			declared.YieldsTo = skill.SIP.YieldsTo
		}
		adjusted.SIP = declared
	}
	return &adjusted
}
