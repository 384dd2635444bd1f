package evalfile

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// The keys that authors use for one thing. The first is the usual one.
var (
	queryKeys    = []string{"query", "prompt", "task", "input", "text"}
	promptKeys   = []string{"prompt", "task", "query", "input"}
	triggerKeys  = []string{"should_trigger", "should_activate", "expect_trigger"}
	expectedKeys = []string{
		"expected_output", "expected_behavior", "expected_behaviour", "expected_behaviors", "expected",
	}
	assertionKeys = []string{"assertions", "expectations"}
	caseListKeys  = []string{
		"evals", "triggers", "trigger_evals", "trigger_cases", "queries", "eval_queries", "cases", "tests", "test_cases",
	}
	// Lists under these keys hold bare requests, and the key says what should happen.
	positiveKeys = []string{"should_trigger", "positive"}
	negativeKeys = []string{"should_not_trigger", "negative"}
)

// caseList is a list of cases in a file.
type caseList struct {
	value *hujson.Value
	// isSorted is set if the list's key says whether its requests should trigger.
	isSorted, shouldTrigger bool
}

func (d *document) caseLists() []caseList {
	if _, isList := listOf(d.root); isList || d.isOneCase() {
		return []caseList{{value: d.root}}
	}
	return caseListsIn(d.root)
}

// isOneCase reports whether the file is a single case, with no list around it.
func (d *document) isOneCase() bool {
	return d.root != nil && len(caseListsIn(d.root)) == 0 && textField(d.root, promptKeys...) != ""
}

func caseListsIn(object *hujson.Value) []caseList {
	var lists []caseList
	for _, key := range slices.Concat(caseListKeys, positiveKeys, negativeKeys) {
		value := field(object, key)
		if _, isList := listOf(value); isList {
			isSorted := !slices.Contains(caseListKeys, key)
			lists = append(lists, caseList{value: value, isSorted: isSorted, shouldTrigger: slices.Contains(positiveKeys, key)})
		} else if value != nil {
			lists = append(lists, caseListsIn(value)...)
		}
	}
	return lists
}

// reader adds one file to a suite.
type reader struct {
	*document
	suite     *Suite
	skill     *model.Skill
	resources []model.Resource
	// private returns the resources that git ignores.
	private func() []model.Resource
	file    model.Resource
	// ids holds the line of each id so far.
	ids map[string]int
}

func (r *reader) read(data []byte) {
	d, syntax := parse(data)
	if syntax != nil {
		place := model.Range{Path: r.file.File(), Line: syntax.Line, Column: syntax.Column}
		r.suite.Faults = append(r.suite.Faults, place.Finding(rule.EvalFile, "the file is not valid JSON: "+syntax.Cause))
		return
	}
	if d.root == nil {
		place := model.Range{Path: r.file.File(), Line: 1, Column: 1}
		r.suite.Faults = append(r.suite.Faults, place.Finding(rule.EvalFile, "the eval file is empty"))
		return
	}
	r.document, r.ids = d, map[string]int{}
	lists := d.caseLists()
	if len(lists) == 0 {
		r.report(rule.EvalFile, d.root, `the file has no cases: it is not a list, and has no list under "evals"`)
		return
	}
	r.checkSkillName()
	for _, list := range lists {
		for i, item := range itemsOf(list.value) {
			r.readCase(list, item, i+1)
		}
	}
}

func (r *reader) report(of rule.Constant, at *hujson.Value, message string) {
	place := model.Range{Path: r.file.File()}
	place.Line, place.Column = r.position(at.StartOffset)
	r.suite.Faults = append(r.suite.Faults, place.Finding(of, message))
}

func (r *reader) placeOf(item *hujson.Value) Place {
	return Place{Path: r.file.File(), Line: r.lineAt(item.StartOffset) + 1, source: r.source(item)}
}

func (r *reader) checkSkillName() {
	name := textField(r.root, "skill_name")
	if name != "" && !slices.Contains([]string{r.skill.OwnName(), r.skill.FullName(), r.skill.Folder()}, name) {
		message := fmt.Sprintf("skill_name is %q, but the file lies beside the skill %q", name, r.skill.OwnName())
		r.report(rule.EvalDoubt, field(r.root, "skill_name"), message)
	}
}

func (r *reader) readCase(list caseList, item *hujson.Value, position int) {
	switch {
	case list.isSorted:
		query, _ := textOf(item)
		if isObject(item) {
			query = textField(item, queryKeys...)
		}
		r.addTrigger(item, query, list.shouldTrigger)
	case !isObject(item):
		r.report(rule.EvalCase, item, `a case must be an object, such as {"query": "…", "should_trigger": true}`)
	case field(item, triggerKeys...) != nil:
		r.readTrigger(item)
		if len(itemsOf(field(item, assertionKeys...))) > 0 {
			r.readEval(item, position)
		}
	case r.isMeantAsTrigger(item):
		r.report(rule.EvalCase, item, `the case lacks "should_trigger": true or false`+misspelt(item, triggerKeys[0]))
	default:
		r.readEval(item, position)
	}
}

func (r *reader) isMeantAsTrigger(item *hujson.Value) bool {
	isInTriggerFile := !strings.EqualFold(path.Base(r.file.Path), "evals.json")
	isGraded := field(item, slices.Concat(assertionKeysOf(item), expectedKeys[:1])...) != nil ||
		!isInTriggerFile && field(item, expectedKeys[1]) != nil
	return !isGraded && (isInTriggerFile || field(item, "query") != nil)
}

// assertionKeysOf returns the keys under which a case has its assertions. A list of what is expected is one of them.
func assertionKeysOf(item *hujson.Value) []string {
	keys := slices.DeleteFunc(slices.Concat(assertionKeys, expectedKeys), func(key string) bool {
		_, isList := listOf(field(item, key))
		return isAbsent(field(item, key)) || !isList && !slices.Contains(assertionKeys, key)
	})
	// An empty list does not hide a full one.
	if at := slices.IndexFunc(keys, func(key string) bool { return len(itemsOf(field(item, key))) > 0 }); at >= 0 {
		return keys[at : at+1]
	}
	return keys
}

// misspelt points to a key of an object that may be a slip for the one that is missing.
func misspelt(object *hujson.Value, missing string) string {
	for _, member := range membersOf(object) {
		if key, _ := textOf(&member.Name); key != missing && words.WithinOneSlip(key, missing) {
			return fmt.Sprintf("; is %q a misspelling of it?", key)
		}
	}
	return ""
}

func (r *reader) readTrigger(item *hujson.Value) {
	value := field(item, triggerKeys...)
	switch text, _ := textOf(value); strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1":
		r.addTrigger(item, textField(item, queryKeys...), true)
	case "false", "no", "0":
		r.addTrigger(item, textField(item, queryKeys...), false)
	default:
		r.report(rule.EvalCase, value, fmt.Sprintf("should_trigger must be true or false, not %.40s", compact(value)))
	}
}

func (r *reader) addTrigger(item *hujson.Value, query string, shouldTrigger bool) {
	if strings.TrimSpace(query) == "" {
		r.report(rule.EvalCase, item, `the case has no text under "query"`+misspelt(item, queryKeys[0]))
		return
	}
	if at := slices.IndexFunc(r.suite.Triggers, func(t Trigger) bool { return t.Query == query }); at >= 0 {
		earlier := r.suite.Triggers[at]
		message := fmt.Sprintf("the same query is on line %d of %s", earlier.Line, filepath.Base(earlier.Path))
		if earlier.ShouldTrigger != shouldTrigger {
			message += " with the opposite should_trigger, so one of the two cases must fail"
		}
		r.report(rule.EvalDoubt, item, message)
	}
	trigger := Trigger{Query: query, ShouldTrigger: shouldTrigger, Place: r.placeOf(item)}
	r.suite.Triggers = append(r.suite.Triggers, trigger)
}

func (r *reader) readEval(item *hujson.Value, position int) {
	e := Eval{
		ID:             textField(item, "id"),
		Name:           textField(item, "name", "eval_name"),
		Prompt:         textField(item, promptKeys...),
		ExpectedOutput: textField(item, expectedKeys...),
		Files:          []string{},
		Assertions:     []Assertion{},
		Place:          r.placeOf(item),
	}
	if e.Prompt == "" {
		r.report(rule.EvalCase, item, `the case has no text under "prompt"`+misspelt(item, promptKeys[0]))
		return
	}
	if line, isTaken := r.ids[e.ID]; e.ID == "" {
		e.ID = strconv.Itoa(position)
	} else if isTaken {
		r.report(rule.EvalDoubt, field(item, "id"), fmt.Sprintf("the case on line %d has the id %q too", line, e.ID))
	} else {
		r.ids[e.ID] = e.Line
	}
	for _, value := range itemsOf(field(item, "files")) {
		if err := r.addInput(&e, value); err != nil {
			r.refuse(&e, rule.EvalInput, value, err)
			if written, _ := textOf(value); strings.ContainsAny(written, "<{$") {
				// A placeholder such as <book> is for the tester to fill in. The case still cannot run as it is.
				r.suite.Faults[len(r.suite.Faults)-1].Severity = model.Info
			}
		}
	}
	for _, value := range itemsOf(field(item, assertionKeysOf(item)...)) {
		assertion, err := readAssertion(value)
		if err != nil {
			r.refuse(&e, rule.EvalCase, value, err)
		}
		e.Assertions = append(e.Assertions, assertion)
	}
	if expected := field(item, expectedKeys...); len(e.Criteria()) == 0 && expected != nil && isObject(expected) {
		r.refuse(&e, rule.EvalCase, expected, errors.New("what is expected must be a text, or a list of assertions"))
	} else if len(e.Criteria()) == 0 {
		r.report(rule.EvalDoubt, item,
			"the case has no assertions and no expected_output, so nothing is graded"+misspelt(item, assertionKeys[0]))
	}
	r.suite.Evals = append(r.suite.Evals, e)
}

// refuse reports a fault that keeps a case from running. The case stays listed.
func (r *reader) refuse(e *Eval, of rule.Constant, at *hujson.Value, cause error) {
	r.report(of, at, cause.Error())
	e.faults = append(e.faults, r.suite.Faults[len(r.suite.Faults)-1])
	e.Fault = strings.TrimPrefix(e.Fault+"; "+cause.Error(), "; ")
}
