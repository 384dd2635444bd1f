package ir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/gowebpki/jcs"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// Level is how far a change goes.
type Level string

// The levels, the least first.
const (
	None  Level = "none"
	Patch Level = "patch"
	Minor Level = "minor"
	Major Level = "major"
)

func (l Level) rank() int { return slices.Index([]Level{None, Patch, Minor, Major}, l) }

// Change is one difference.
type Change struct {
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

// Comparison sets what changed against what the version number declares.
type Comparison struct {
	Level       Level    `json:"level"`
	Declared    Level    `json:"declared"`
	Understated bool     `json:"understated"`
	Changes     []Change `json:"changes"`

	from, to *semver.Version
}

func (c *Comparison) add(level Level, format string, args ...any) {
	c.Changes = append(c.Changes, Change{Level: level, Message: fmt.Sprintf(format, args...)})
	if level.rank() > c.Level.rank() {
		c.Level = level
	}
}

func (d Document) version() (*semver.Version, error) {
	version, err := semver.StrictNewVersion(cmp.Or(d.Text("skill_version"), defaultVersion))
	if err != nil {
		return nil, fmt.Errorf("the skill_version %q is not a semantic version", d.Text("skill_version"))
	}
	return version, nil
}

// Compare calls a change major if it can break a caller, minor if it adds something, and else a patch.
func Compare(old, fresh Document) (Comparison, error) {
	c := Comparison{Level: None, Declared: None}
	was, oldErr := old.version()
	is, freshErr := fresh.version()
	if err := cmp.Or(oldErr, freshErr); err != nil {
		return c, err
	}
	c.from, c.to = was, is
	switch {
	case is.LessThan(was):
		return c, fmt.Errorf("the version goes back, from %s to %s", was, is)
	case is.Major() > was.Major():
		c.Declared = Major
	case is.Minor() > was.Minor():
		c.Declared = Minor
	case is.GreaterThan(was):
		c.Declared = Patch
	}
	c.permissions(old.permissions(), fresh.permissions())
	done := words.SetOf([]string{"skill_version", "provenance", "$schema"})
	for _, field := range slices.Concat(old.Fields, fresh.Fields) {
		if !done[field.Key] {
			done[field.Key] = true
			c.section(field.Key, old, fresh)
		}
	}
	c.Understated = c.Level.rank() > c.Declared.rank()
	return c, nil
}

// Err says how the version understates the change, and where to raise it. It is nil if the version is enough.
func (c Comparison) Err() error {
	if !c.Understated {
		return nil
	}
	next := c.from.IncPatch()
	switch c.Level {
	case Major:
		next = c.from.IncMajor()
	case Minor:
		next = c.from.IncMinor()
	}
	if c.to.String() == defaultVersion {
		return fmt.Errorf("%s, the version of a skill that states none, understates a %s change; "+
			"put version: %q under metadata in the skill's frontmatter, and build the IR again",
			c.to, c.Level, next.String())
	}
	return fmt.Errorf("going from %s to %s understates a %s change; raise the skill's version to %s",
		c.from, c.to, c.Level, next.String())
}

func same(a, b *model.Value) bool {
	canonical := func(v *model.Value) string {
		data, _ := v.MarshalJSON()
		data, _ = jcs.Transform([]byte("[" + string(data) + "]"))
		return string(data)
	}
	return canonical(a) == canonical(b)
}

func (c *Comparison) section(key string, old, fresh Document) {
	was, is := old.Get(key), fresh.Get(key)
	before := len(c.Changes)
	if same(was, is) {
		return
	}
	switch key {
	case "skill_id", "function", "ir_version":
		c.add(Major, "%s changed", key)
	case "parameters":
		c.parameters(old.Inputs(), fresh.Inputs())
	case "archetypes":
		c.roles("archetype", was.Strings(), is.Strings())
	case "tools":
		c.tools(was, is)
	case "knowledge_sources":
		c.set("knowledge file", field(was, "path"), field(is, "path"), Patch, Minor)
	case "output_contract":
		if !same(was.Get("format"), is.Get("format")) {
			c.add(Major, "the output's format changed")
		}
		c.lists("required section", was, is, Major, Minor, "required_sections")
	case "rbac":
		c.rbac(was, is)
	case "extensions":
		// Permissions are graded already.
		if same(withoutPermissions(was), withoutPermissions(is)) && c.Level != None {
			return
		}
	case "lifecycle":
		if is.Get("state").String() == "deprecated" && was.Get("state").String() != "deprecated" {
			c.add(Minor, "the skill is deprecated")
		}
	}
	if len(c.Changes) == before {
		c.add(Patch, "%s changed", key)
	}
}

func (c *Comparison) tools(was, is *model.Value) {
	c.set("tool", field(was, "name"), field(is, "name"), Major, Minor)
	earlierTools := map[string]*model.Value{}
	for _, tool := range was.List() {
		earlierTools[tool.Get("name").String()] = tool
	}
	for _, tool := range is.List() {
		name := tool.Get("name").String()
		if earlier := earlierTools[name]; earlier != nil {
			c.reach(name, earlier.Get("implementation"), tool.Get("implementation"))
			c.lists("required argument of "+name, earlier, tool, Minor, Major, "input_schema", "required")
			c.set("argument of "+name, properties(earlier), properties(tool), Major, Minor)
		}
	}
}

func (c *Comparison) rbac(was, is *model.Value) {
	c.roles("default archetype", was.Get("default_archetypes").Strings(), is.Get("default_archetypes").Strings())
	c.lists("blocked group", was, is, Minor, Major, "blocklist_groups")
	for _, key := range []string{"require_mfa_in_session", "require_decision_capture"} {
		wasSet, isSet := was.Get(key).String() == "true", is.Get(key).String() == "true"
		if isSet && !wasSet {
			c.add(Major, "%s is now set", key)
		} else if wasSet && !isSet {
			c.add(Major, "%s is no longer set", key)
		}
	}
}

// lists compares the lists that two values have at a path, as sets.
func (c *Comparison) lists(noun string, was, is *model.Value, removed, added Level, path ...string) {
	c.set(noun, was.Get(path...).Strings(), is.Get(path...).Strings(), removed, added)
}

func withoutPermissions(extensions *model.Value) *model.Value {
	return extensions.With(nil, "skillbench", "suggested_tools")
}

func field(list *model.Value, key string) (texts []string) {
	for _, item := range list.List() {
		texts = append(texts, item.Get(key).String())
	}
	return texts
}

func properties(tool *model.Value) (texts []string) {
	for _, property := range tool.Get("input_schema", "properties").Pairs() {
		texts = append(texts, property.Key+" ("+property.Value.Get("type").String()+")")
	}
	return texts
}

func (c *Comparison) set(noun string, was, is []string, removed, added Level) {
	before, after := words.SetOf(was), words.SetOf(is)
	for _, item := range was {
		if !after[item] {
			c.add(removed, "the %s %s was removed", noun, item)
		}
	}
	for _, item := range is {
		if !before[item] {
			c.add(added, "the %s %s was added", noun, item)
		}
	}
}

// roles compares lists of roles, in which an empty list allows every role.
func (c *Comparison) roles(noun string, was, is []string) {
	switch {
	case len(was) == 0 && len(is) > 0:
		c.add(Major, "only some %ss are now allowed", noun)
	case len(is) == 0 && len(was) > 0:
		c.add(Minor, "any %s is now allowed", noun)
	default:
		c.set(noun, was, is, Major, Minor)
	}
}

func (c *Comparison) parameters(old, fresh []model.Input) {
	needed := model.Input.NeedsValue
	before, after := byName(old), byName(fresh)
	for _, was := range old {
		if _, stays := after[was.Name]; !stays {
			c.add(Major, "the parameter %s was removed", was.Name)
		}
	}
	for _, is := range fresh {
		was, existed := before[is.Name]
		switch {
		case needed(is) && (!existed || !needed(was)):
			c.add(Major, "the parameter %s is now required", is.Name)
		case !existed:
			c.add(Minor, "the optional parameter %s was added", is.Name)
		case is.Type != was.Type:
			c.add(Major, "the parameter %s went from %s to %s", is.Name, was.Type, is.Type)
		case narrows(was.Validation, is.Validation):
			c.add(Major, "the parameter %s takes fewer values", is.Name)
		case narrows(is.Validation, was.Validation), needed(was) && !needed(is), is.DefaultText() != was.DefaultText():
			c.add(Minor, "the parameter %s takes more values, or has another default", is.Name)
		}
	}
}

func byName(inputs []model.Input) map[string]model.Input {
	named := make(map[string]model.Input, len(inputs))
	for _, input := range inputs {
		named[input.Name] = input
	}
	return named
}

func narrows(was, is model.Validation) bool {
	allowed := words.SetOf(is.Enum)
	higherMin := is.Min != nil && (was.Min == nil || *is.Min > *was.Min)
	lowerMax := is.Max != nil && (was.Max == nil || *is.Max < *was.Max)
	newPattern := is.Pattern != "" && is.Pattern != was.Pattern
	dropsChoice := slices.ContainsFunc(was.Enum, func(choice string) bool { return !allowed[choice] })
	fewerChoices := len(is.Enum) > 0 && (len(was.Enum) == 0 || dropsChoice)
	return higherMin || lowerMax || newPattern || fewerChoices
}
