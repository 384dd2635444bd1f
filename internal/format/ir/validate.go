package ir

import (
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/layers"
	"skillbench/model"
)

// Check is a line of the checklist.
type Check struct {
	Name     string    `json:"name"`
	Passed   bool      `json:"passed"`
	Failures []Failure `json:"failures"`
	// Warnings leave the IR valid.
	Warnings []Failure `json:"warnings"`
}

// Failure is a fault at a JSON pointer.
type Failure struct {
	Pointer string `json:"pointer"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

const (
	mostSentences = 3
	staticFile    = "static_file"
	// These two checks are named after the keys that they check.
	functionCheck = "function"
	ownerCheck    = "owner"
)

var (
	kebabID     = work.LazyRegexp(`^[a-z0-9]+(-[a-z0-9]+)*\.[a-z0-9]+(-[a-z0-9]+)*$`)
	ownerForm   = work.LazyRegexp(`^[a-z0-9][a-z0-9._-]*(:[\w.-]+)?$`)
	toolName    = work.LazyRegexp(`^[A-Za-z0-9_-]{1,64}$`)
	sentenceEnd = work.LazyRegexp(`[.!?]["')]?\s+\p{Lu}`)
	// URLPlace finds the {name} in a tool's URL.
	URLPlace = work.LazyRegexp(`\{([^{}]*)\}`)
)

func sentences(text string) int { return 1 + len(sentenceEnd().FindAllString(text, -1)) }

type validator struct {
	doc      Document
	manifest *layers.Manifest
	exists   func(path string) bool
	checks   []Check
}

// Validate goes through the checklist. Exists says whether a file that the IR names is there.
func Validate(doc Document, manifest *layers.Manifest, exists func(path string) bool) []Check {
	v := &validator{doc: doc, manifest: manifest, exists: exists}
	for _, check := range []struct {
		name string
		run  func()
	}{
		{name: "ir_version", run: v.version},
		{name: "skill_id format", run: v.id},
		{name: "semver", run: v.semver},
		{name: "title and description", run: v.texts},
		{name: functionCheck, run: v.function},
		{name: ownerCheck, run: v.owner},
		{name: "archetypes", run: v.archetypes},
		{name: "system_prompt and parameters", run: v.parameters},
		{name: "tools", run: v.tools},
		{name: "knowledge_sources", run: v.knowledge},
		{name: "output_contract", run: v.contract},
		{name: "telemetry and rbac", run: v.sections},
		{name: "lifecycle", run: v.lifecycle},
		{name: "ir_hash", run: v.hash},
	} {
		v.checks = append(v.checks, Check{Name: check.name, Passed: true})
		check.run()
	}
	return v.checks
}

// at returns the value at a pointer, and the line of it or of its nearest parent.
func (v *validator) at(pointer string) (value *model.Value, line int) {
	value, line = v.doc.Value, 1
	for step := range strings.SplitSeq(pointer[1:], "/") {
		if n, err := strconv.Atoi(step); err == nil && value.IsList() {
			value = value.Items[n]
		} else {
			value = value.Get(step)
		}
		if value == nil {
			break
		}
		line = value.Line
	}
	return value, line
}

func (v *validator) get(pointer string) *model.Value {
	value, _ := v.at(pointer)
	return value
}

// string returns the text at a pointer, or "" if that is no string.
func (v *validator) string(pointer string) string {
	if value := v.get(pointer); value.IsString() {
		return value.String()
	}
	return ""
}

// expect records a failure of the current check unless ok is true.
func (v *validator) expect(ok bool, pointer, format string, args ...any) {
	if !ok {
		v.fail(pointer, format, args...)
	}
}

func (v *validator) fail(pointer, format string, args ...any) {
	value, line := v.at(pointer)
	message := fmt.Sprintf(format, args...)
	if value == nil {
		message = "is missing; it " + message
	}
	check := &v.checks[len(v.checks)-1]
	check.Passed = false
	check.Failures = append(check.Failures, Failure{Pointer: pointer, Line: line, Message: message})
}

// advise records a warning unless ok is true. It is for what the IR's reference does not demand.
func (v *validator) advise(ok bool, pointer, message string) {
	if !ok {
		_, line := v.at(pointer)
		check := &v.checks[len(v.checks)-1]
		check.Warnings = append(check.Warnings, Failure{Pointer: pointer, Line: line, Message: message})
	}
}

// each checks that there is a list, and visits the pointer of each item.
func (v *validator) each(pointer string, required bool, visit func(item string)) {
	list := v.get(pointer)
	if !list.IsList() {
		v.expect(!required && list == nil, pointer, "must be a list")
		return
	}
	for i := range list.Items {
		visit(fmt.Sprint(pointer, "/", i))
	}
}

func (v *validator) oneOf(pointer string, allowed ...string) {
	v.expect(slices.Contains(allowed, v.string(pointer)), pointer, "must be %s", words.Or(allowed))
}

// listed checks a word against the manifest's list, where it has one.
func (v *validator) listed(pointer, setting string) {
	if allowed := v.manifest.Setting("ir", setting).Strings(); allowed != nil {
		v.oneOf(pointer, allowed...)
	} else {
		v.expect(v.string(pointer) != "", pointer, "must be a word")
	}
}

func (v *validator) version() {
	v.expect(v.string("/ir_version") == model.IRVersion, "/ir_version",
		"must be %s; the version %q is not known", model.IRVersion, v.doc.Text("ir_version"))
}

func (v *validator) id() {
	v.expect(kebabID().MatchString(v.string("/skill_id")), "/skill_id", "must be function.skill-name, in kebab-case")
}

func (v *validator) semver() {
	_, err := semver.StrictNewVersion(v.string("/skill_version"))
	v.expect(err == nil, "/skill_version", "must be a semantic version such as 1.4.2")
}

func (v *validator) texts() {
	length := utf8.RuneCountInString(v.string("/title"))
	v.expect(length > 0 && length <= longestTitle, "/title",
		"must have 1 to %d characters, not %d", longestTitle, length)
	length = utf8.RuneCountInString(v.string("/description"))
	v.expect(length > 0, "/description", "must say what the skill does")
	v.advise(length <= model.MaxDescriptionLength, "/description", "has over 1,024 characters, which agents refuse")
	if long, _ := v.doc.Extension("long_description").Bool(); !long {
		n := sentences(v.string("/description"))
		v.expect(n <= mostSentences, "/description", "must have 1 to 3 sentences, not %d", n)
	}
}

func (v *validator) function() {
	v.listed("/function", "functions")
	id, function := v.string("/skill_id"), v.string("/function")
	if kebabID().MatchString(id) && function != "" {
		prefix, _, _ := strings.Cut(id, ".")
		v.expect(prefix == function, "/function", "must be the part of skill_id before the dot, %s", prefix)
	}
}

func (v *validator) owner() {
	owner := v.string("/owner")
	v.expect(ownerForm().MatchString(owner) && owner != "customer", "/owner",
		"must be the publisher's name in lower case, or customer:TENANT")
}

func (v *validator) archetypes() {
	isChecked := len(v.get("/archetypes").List()) == 0 || v.manifest.Setting("ir", "known_archetypes") != nil
	v.advise(isChecked, "/archetypes", "was not checked against the roles that exist; "+
		"list them under extensions.skillbench.ir.known_archetypes in the manifest")
	v.each("/archetypes", true, func(item string) { v.listed(item, "known_archetypes") })
	v.each("/rbac/default_archetypes", false, func(item string) { v.listed(item, "known_archetypes") })
}

func (v *validator) unique(pointer string, seen map[string]bool) {
	v.expect(!seen[v.string(pointer)], pointer, "is used twice")
	seen[v.string(pointer)] = true
}

func (v *validator) parameters() {
	v.expect(v.get("/system_prompt").IsString(), "/system_prompt", "must be text")
	seen := map[string]bool{}
	v.each("/parameters", true, func(item string) {
		v.expect(v.string(item+"/name") != "", item+"/name", "must be a word")
		v.unique(item+"/name", seen)
		if !slices.Contains(model.InputTypes(), model.InputType(v.string(item+"/type"))) {
			v.fail(item+"/type", "must be one of %v", model.InputTypes())
		} else if _, err := model.ReadInput(v.get(item)); err != nil {
			v.fail(item, "%v", err)
		}
	})
}

func (v *validator) tools() {
	seen := map[string]bool{}
	v.each("/tools", false, func(tool string) {
		name := tool + "/name"
		v.expect(v.string(name) != "", name, "must be a word")
		v.advise(v.string(name) == "" || toolName().MatchString(v.string(name)), name,
			"is not 1 to 64 letters, digits, _ or -, so a model is offered the tool under another name")
		v.unique(name, seen)
		description := tool + "/description"
		v.advise(v.string(description) != "", description, "should tell the model what the tool does")
		v.oneOf(tool+"/input_schema/type", "object")
		kind := tool + "/implementation/type"
		v.expect(v.string(kind) != "", kind, "must name a kind of implementation, such as http_endpoint")
		if v.string(kind) != "http_endpoint" {
			v.advise(v.string(kind) == "", kind, "is not http_endpoint, the only kind that is checked, run and exported")
			return
		}
		v.oneOf(tool+"/implementation/method", "GET", "POST", "PUT", "PATCH", "DELETE")
		pointer := tool + "/implementation/url"
		address, err := url.Parse(URLPlace().ReplaceAllString(v.string(pointer), "x"))
		isWeb := err == nil && address.Host != "" && (address.Scheme == "https" || address.Scheme == "http")
		v.expect(isWeb, pointer, "must be an http or https URL")
		for _, m := range URLPlace().FindAllStringSubmatch(v.string(pointer), -1) {
			property := v.get(tool).Get("input_schema", "properties", m[1])
			v.expect(property != nil, pointer, "has %s, which is not among the tool's properties", m[0])
		}
	})
}

func (v *validator) knowledge() {
	v.each("/knowledge_sources", false, func(source string) {
		v.oneOf(source+"/type", staticFile, "hub_query")
		if v.get(source+"/scope") != nil {
			v.oneOf(source+"/scope", "always", "context_aware")
		}
		switch path := v.string(source + "/path"); v.string(source + "/type") {
		case staticFile:
			if !fs.ValidPath(strings.TrimPrefix(path, "./")) {
				v.fail(source+"/path", "must be a relative path that stays inside the skill")
			} else if !v.get(source+"/content").IsString() && !v.exists(path) {
				v.fail(source+"/path", "names %s, which does not exist", path)
			}
		case "hub_query":
			v.expect(v.get(source+"/query").IsMap(), source+"/query", "must be an object")
		}
	})
}

func (v *validator) contract() {
	if !v.get("/output_contract").IsMap() {
		v.fail("/output_contract", "must be an object")
		return
	}
	const format, sections = "/output_contract/format", "/output_contract/required_sections"
	v.expect(v.string(format) != "", format, "must name a format, such as markdown")
	v.each(sections, false, func(item string) { v.expect(v.string(item) != "", item, "must be a title") })
	const maxTokens = "/output_contract/max_tokens"
	if most := v.get(maxTokens); !most.IsNull() {
		n, err := strconv.Atoi(most.Text)
		v.expect(err == nil && n > 0 && !most.IsString(), maxTokens, "must be a whole number above 0")
	}
}

func (v *validator) sections() {
	for _, pointer := range []string{"/telemetry", "/rbac"} {
		v.expect(v.get(pointer).IsMap(), pointer, "must be an object")
	}
}

func (v *validator) lifecycle() {
	v.oneOf("/lifecycle/state", "draft", "published", "deprecated")
	v.moment("/lifecycle/published_at", false)
	v.moment("/lifecycle/deprecation_date", v.string("/lifecycle/state") == "deprecated")
	for _, pointer := range []string{"/lifecycle/deprecates", "/lifecycle/successor_skill_id"} {
		isID := kebabID().MatchString(v.string(pointer))
		v.expect(isID || v.get(pointer).IsNull(), pointer, "must be null or a skill_id")
	}
}

// moment checks that there is a time or a date.
func (v *validator) moment(pointer string, required bool) {
	_, notTime := time.Parse(time.RFC3339, v.string(pointer))
	_, notDate := time.Parse(time.DateOnly, v.string(pointer))
	leftOut := !required && v.get(pointer).IsNull()
	v.expect(notTime == nil || notDate == nil || leftOut, pointer, "must be a time such as 2026-04-12T00:00:00Z")
}

// hash checks the provenance, which an IR need not have.
func (v *validator) hash() {
	const pointer, fixtures = "/provenance/ir_hash", "/provenance/validated_against_fixtures"
	provenance := v.get("/provenance")
	v.expect(provenance.IsNull() || provenance.IsMap(), "/provenance", "must be an object")
	v.advise(v.string(fixtures) == "" || v.exists(v.string(fixtures)), fixtures, "names a file that was not found")
	if v.get(pointer).IsNull() {
		v.advise(false, pointer, "is not given, so no hash was checked; ir build adds one")
		return
	}
	hash, err := v.doc.Hash()
	v.expect(err == nil && v.string(pointer) == hash, pointer, "must be the computed hash, %s", hash)
}
