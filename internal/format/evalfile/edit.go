package evalfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// ErrCaseGone refuses to edit a case that the file no longer holds as it was read.
var ErrCaseGone = errors.New("the case has changed on disk since it was read; open it again and repeat the edit")

// AddTrigger returns a file with one more trigger case. Without data it makes a new file.
func AddTrigger(data []byte, t Trigger) ([]byte, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	return edit(data, "[]\n", func(e *editor) error { return e.addTrigger(t) })
}

// SetTrigger returns a file in which the case was, as Read returned it, has the query and the answer of now.
func SetTrigger(data []byte, was, now Trigger) ([]byte, error) {
	if err := now.validate(); err != nil {
		return nil, err
	}
	return edit(data, "", func(e *editor) error {
		list, index, err := e.find(was.Place)
		if err != nil {
			return err
		}
		item := itemsOf(list.value)[index]
		switch {
		case list.isSorted && was.ShouldTrigger != now.ShouldTrigger:
			e.remove(list.value, index)
			return e.addTrigger(now)
		case was.Query != now.Query && !isObject(item):
			e.replace(item, quoted(now.Query))
		case was.Query != now.Query:
			e.set(item, queryKeys, quoted(now.Query))
		}
		if was.ShouldTrigger != now.ShouldTrigger {
			e.set(e.valueAt(item.StartOffset), triggerKeys, strconv.FormatBool(now.ShouldTrigger))
		}
		return nil
	})
}

// AddEval returns a file with one more output case. Without an ID it gets the next number. Without data it makes a new
// file for the skill of that name.
func AddEval(data []byte, skillName string, c Eval) ([]byte, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	blank := fmt.Sprintf("{\n  \"skill_name\": %s,\n  \"evals\": []\n}\n", quoted(skillName))
	return edit(data, blank, func(e *editor) error {
		list, err := e.listFor(func(list caseList, first *hujson.Value) bool {
			return !list.isSorted && (first == nil || field(first, triggerKeys...) == nil)
		})
		if err != nil {
			return err
		}
		items := itemsOf(list)
		id := idValue(cmp.Or(c.ID, nextID(items)))
		e.append(list, `{`+e.keyBreak(list)+`"id": `+id+e.itemBreak(list)+`}`)
		start := e.lastItemOf(list).StartOffset
		if len(items) > 0 && field(items[0], assertionKeys[1]) != nil {
			e.assertionKeys = []string{assertionKeys[1]}
		}
		e.changeEval(start, Eval{ID: c.ID}, c)
		return nil
	})
}

// SetEval returns a file in which the case was, as Read returned it, has the values of now. Only what differs is
// written, so the case's other keys and those of its assertions stay.
func SetEval(data []byte, was, now Eval) ([]byte, error) {
	if err := now.validate(); err != nil {
		return nil, err
	}
	return edit(data, "", func(e *editor) error {
		list, index, err := e.find(was.Place)
		if err == nil {
			e.changeEval(itemsOf(list.value)[index].StartOffset, was, now)
		}
		return err
	})
}

// Remove returns a file without the case at a place that Read returned.
func Remove(data []byte, place Place) ([]byte, error) {
	return edit(data, "", func(e *editor) error {
		list, index, err := e.find(place)
		if err == nil {
			e.remove(list.value, index)
		}
		return err
	})
}

func (t Trigger) validate() error {
	if strings.TrimSpace(t.Query) == "" {
		return errors.New("a trigger case needs a query")
	}
	return nil
}

func (e Eval) validate() error {
	if strings.TrimSpace(e.Prompt) == "" {
		return errors.New("a case needs a prompt")
	}
	for _, assertion := range e.Assertions {
		if err := assertion.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// find prefers the case on the place's line, because a file may hold the same case twice.
func (e *editor) find(place Place) (caseList, int, error) {
	if e.root == nil {
		return caseList{}, 0, ErrCaseGone
	}
	for _, needsLine := range []bool{true, false} {
		for _, list := range e.caseLists() {
			for i, item := range itemsOf(list.value) {
				if e.source(item) == place.source && (!needsLine || e.lineAt(item.StartOffset)+1 == place.Line) {
					return list, i, nil
				}
			}
		}
	}
	return caseList{}, 0, ErrCaseGone
}

// listFor returns the first list that fits, else the first that can take a case of any kind, else a new one.
func (e *editor) listFor(fits func(list caseList, first *hujson.Value) bool) (*hujson.Value, error) {
	lists := e.caseLists()
	for _, list := range lists {
		var first *hujson.Value
		if items := itemsOf(list.value); len(items) > 0 {
			first = items[0]
		}
		if fits(list, first) {
			return list.value, nil
		}
	}
	if at := slices.IndexFunc(lists, func(list caseList) bool { return !list.isSorted }); at >= 0 {
		return lists[at].value, nil
	}
	if !isObject(e.root) || field(e.root, caseListKeys[0]) != nil {
		return nil, errors.New(`the file has no list of cases; make it a list, or put one under "evals"`)
	}
	e.set(e.root, caseListKeys[:1], "[]")
	return field(e.root, caseListKeys[0]), nil
}

func (e *editor) addTrigger(t Trigger) error {
	isBare := false
	list, err := e.listFor(func(list caseList, first *hujson.Value) bool {
		if list.isSorted {
			isBare = list.shouldTrigger == t.ShouldTrigger
			return isBare
		}
		return first != nil && field(first, triggerKeys...) != nil
	})
	if err != nil {
		return err
	}
	if isBare {
		e.append(list, quoted(t.Query))
		return nil
	}
	key, inside, end := queryKeys[0], "", ""
	if items := itemsOf(list); len(items) > 0 {
		last := items[len(items)-1]
		if field(last, key) == nil && field(last, "prompt") != nil {
			key = "prompt"
		}
		if strings.Contains(e.source(last), "\n") {
			inside, end = e.keyBreak(list), e.itemBreak(list)
		}
	}
	const shape = `{%s%q: %s,%s"should_trigger": %t%s}`
	e.append(list, fmt.Sprintf(shape, inside, key, quoted(t.Query), cmp.Or(inside, " "), t.ShouldTrigger, end))
	return nil
}

func nextID(items []*hujson.Value) string {
	highest := len(items)
	for _, item := range items {
		if id, err := strconv.Atoi(textField(item, "id")); err == nil {
			highest = max(highest, id)
		}
	}
	return strconv.Itoa(highest + 1)
}

func idValue(id string) string {
	if number, err := strconv.Atoi(id); err == nil && strconv.Itoa(number) == id {
		return id
	}
	return quoted(id)
}

// changeEval writes what differs into the case that starts at an offset.
func (e *editor) changeEval(start int, was, now Eval) {
	if now.ID != was.ID && now.ID != "" {
		e.set(e.valueAt(start), []string{"id"}, idValue(now.ID))
	}
	setText := func(keys []string, was, now string) {
		if was != now {
			e.set(e.valueAt(start), keys, quoted(now))
		}
	}
	setText([]string{"name", "eval_name"}, was.Name, now.Name)
	setText(promptKeys, was.Prompt, now.Prompt)
	holdsList := func(key string) bool {
		_, isList := listOf(field(e.valueAt(start), key))
		return isList
	}
	if keys := assertionKeysOf(e.valueAt(start)); len(keys) > 0 {
		e.assertionKeys = keys
	}
	setText(slices.DeleteFunc(slices.Clone(expectedKeys), holdsList), was.ExpectedOutput, now.ExpectedOutput)
	if !slices.Equal(was.Files, now.Files) {
		paths := make([]string, len(now.Files))
		for i, path := range now.Files {
			paths[i] = quoted(path)
		}
		e.set(e.valueAt(start), []string{"files"}, "["+strings.Join(paths, ", ")+"]")
	}
	if !slices.Equal(was.Assertions, now.Assertions) {
		e.changeAssertions(start, was.Assertions, now.Assertions)
	}
}

// changeAssertions leaves alone those that stay. One that is reworded keeps its other keys, such as an id.
func (e *editor) changeAssertions(start int, was, now []Assertion) {
	list := func() *hujson.Value { return field(e.valueAt(start), e.assertionKeys...) }
	if _, isList := listOf(list()); !isList {
		e.set(e.valueAt(start), e.assertionKeys, "[]")
		was = nil
	}
	was = slices.Clone(was)
	for i := 0; i < len(now) || i < len(was); {
		isKept := i < len(was) && slices.Contains(now[min(i, len(now)):], was[i])
		switch {
		case i < len(was) && i < len(now) && was[i] == now[i]:
			i++
		case i == len(now) || i < len(was) && !isKept && slices.Contains(was[i:], now[i]):
			e.remove(list(), i)
			was = slices.Delete(was, i, i+1)
		case i == len(was) || isKept:
			text := assertionValue(now[i])
			if later := slices.Index(was[i:], now[i]); later >= 0 { // it moves up
				text = e.source(itemsOf(list())[i+later])
				e.remove(list(), i+later)
				was = slices.Delete(was, i+later, i+later+1)
			}
			e.insert(list(), i, text)
			was = slices.Insert(was, i, now[i])
		default:
			if item := itemsOf(list())[i]; isObject(item) && was[i].Kind == Judged && now[i].Kind == Judged {
				e.set(item, statementKeys, quoted(now[i].Text))
			} else {
				e.replace(item, assertionValue(now[i]))
			}
			was[i] = now[i]
		}
	}
}

func assertionValue(a Assertion) string {
	if a.Kind == Judged {
		return quoted(a.Text)
	}
	label := ""
	if a.Text != "" && a.Text != a.Value {
		label = `, "text": ` + quoted(a.Text)
	}
	return fmt.Sprintf(`{"type": %q, "value": %s%s}`, a.Kind, a.jsonValue(), label)
}
