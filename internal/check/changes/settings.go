package changes

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/model"
)

// setting is one thing that a file of settings says: a hook, a server, a command, an item of a list or a single value.
// Agents add settings all the time, so a setting counts as a grant unless it is known to be none.
type setting struct {
	// key is the path to the setting, with dots, and value is all that the setting says.
	key, value string
	effect     effect
	// isItem is set if other settings may have the same key.
	isItem bool
	// subject names a hook, a server, a command or a permission. It is empty for any other setting.
	subject string
}

// effect says which way a setting works.
type effect int

const (
	// unknown may widen what an agent can do both when it comes and when it goes.
	unknown effect = iota
	allows
	restricts
)

// toolsKey lists the only tools that a subagent gets. Without it, the subagent inherits them all.
const toolsKey = "tools"

// noTools stands for an empty list of tools, which is not the same as no list.
var noTools = setting{key: toolsKey, isItem: true}

// widenings describes each difference between two versions of a file that may let an agent do more.
func widenings(before, after []setting) []string {
	was, is := map[setting]bool{}, map[setting]bool{}
	for _, each := range before {
		was[each] = true
	}
	var lines []string
	hasKey, isTold := map[string]bool{}, map[string]bool{}
	for _, each := range after {
		is[each], hasKey[each.key] = true, true
		if !was[each] && each.effect != restricts && each != noTools {
			lines, isTold[each.key] = append(lines, each.arrival()), true
		}
	}
	for _, each := range before {
		isReplaced := !each.isItem && isTold[each.key]
		// A shorter list of what is offered offers less, but without the list there may be no limit.
		isOffer := each.isItem && each.effect == unknown && each.subject == "" && !strings.HasPrefix(each.value, "{")
		isTightened := !each.isItem && hasKey[each.key] && each.value != "deny" && !isTold[each.key]
		switch {
		case is[each] || each.effect == allows || isReplaced || isTightened || isOffer && hasKey[each.key]:
		case isOffer && each.key == toolsKey:
			lines = append(lines, "may now use every tool, since it no longer lists its tools")
		case isOffer:
			lines = append(lines, "drops the whole list "+each.key+", and any limit that it set")
		default:
			lines = append(lines, each.departure())
		}
	}
	return missingFrom(nil, lines)
}

func (s setting) arrival() string {
	switch {
	case s.subject != "":
		return "new " + s.subject
	case s.isItem:
		return "adds " + s.shown() + " to " + s.key
	}
	return "sets " + s.key + " to " + s.shown()
}

func (s setting) departure() string {
	switch {
	case s.subject != "":
		return "removes the " + s.subject
	case s.isItem:
		return "removes " + s.shown() + " from " + s.key
	}
	return "drops " + s.key + ", which was " + s.shown()
}

// The patterns below are matched against one key.
var (
	// describing keys only tell people about something, or choose a look or a model.
	describing = work.LazyRegexp(`(?i)^(\$schema|_?comment|(display)?name|description|version|author|owner|homepage|` +
		`repository|license|keywords|category|tags|metadata|interface|theme|ui|tui|keybinds|colou?r|language|` +
		`(small_)?model|model_reasoning_\w+|effort(level)?|temperature|timeout(sec)?|statusmessage|attribution)$`)
	banning = work.LazyRegexp(`(?i)^(deny|denied|disallowed|disabled|blocked|exclude_?tools)|` +
		`^(ask|excluded?|always_deny|always_confirm)$`)
	secretKey  = work.LazyRegexp(`(?i)(token|key|secret|password|authorization)$`)
	ofServers  = work.LazyRegexp(`(?i)^(mcp([_-]?servers)?|servers)$`)
	ofTools    = work.LazyRegexp(`(?i)^(disallowed-?)?tools$`)
	blockingOn = work.LazyRegexp(`(?i)^(pre|before|permission|user_?prompt)`)
	// empowering are the keys of a manifest or a frontmatter that bear on what may be run.
	empowering = work.LazyRegexp(`(?i)hooks|servers|monitors|permission|disallowed|excludetools|sandbox|^security$|` +
		`^settings$|^dependencies$|^source$`)
)

func (s setting) shown() string {
	if secretKey().MatchString(s.key) {
		return "a hidden value"
	}
	return s.value
}

// settingsInHeader reads the frontmatter of a skill or a subagent.
func settingsInHeader(header *model.Value, further ...string) []setting {
	var found settingList
	for _, field := range header.Pairs() {
		isPower := empowering().MatchString(field.Key) && field.Key != "source" && field.Key != "dependencies"
		if isPower || slices.Contains(further, field.Key) {
			found.add([]string{field.Key}, field.Value, false)
		}
	}
	return found
}

// settingList collects the settings of a document of any shape.
type settingList []setting

func (l *settingList) add(path []string, value *model.Value, isItem bool) {
	key, parent := last(path, 1), last(path, 2)
	isServer := ofServers().MatchString(parent) && value.IsMap() && actionOf(value) != ""
	isNamedByUser := parent == "env" || strings.HasPrefix(parent, "permission") || parent == "skill"
	switch {
	case isServer:
		l.addRunner(path, "MCP server "+key, value, allows)
	case value.IsMap() && len(value.Get("command").Strings()) > 0:
		l.addRunner(path, "command under "+cmp.Or(strings.Join(path, "."), "the top"), value, allows)
	case describing().MatchString(key) && !isNamedByUser:
	case key == "hooks" && value.IsMap():
		for _, event := range value.Pairs() {
			l.addHooks(slices.Concat(path, []string{event.Key}), event.Key, event.Value)
		}
	case value.IsMap():
		for _, field := range value.Pairs() {
			l.add(slices.Concat(path, []string{field.Key}), field.Value, isItem)
		}
	case value.IsList() && len(value.List()) == 0 && slices.Equal(path, []string{toolsKey}):
		*l = append(*l, noTools)
	case value.IsList():
		for _, item := range value.List() {
			l.addItem(path, item)
		}
	case ofTools().MatchString(key):
		for tool := range strings.SplitSeq(value.String(), ",") {
			l.addValue(path, strings.TrimSpace(tool), true)
		}
	default:
		l.addValue(path, value.String(), isItem)
	}
}

func (l *settingList) addItem(path []string, item *model.Value) {
	switch name := item.Get("name").String(); {
	case name != "":
		l.add(slices.Concat(path, []string{"[" + name + "]"}), item, false)
	case item.IsMap() && item.Get("hooks") == nil && item.Get("command") == nil:
		// The keys of a rule mean something only together, and the rule may be a ban.
		l.addValue(path, asJSON(item), true)
	default:
		l.add(path, item, true)
	}
}

// last returns the key that stands so many from the end of a path, or "".
func last(path []string, back int) string {
	if len(path) < back {
		return ""
	}
	return path[len(path)-back]
}

func (l *settingList) addValue(path []string, text string, isItem bool) {
	key := last(path, 1)
	found := setting{key: strings.ReplaceAll(strings.Join(path, "."), ".[", "["), value: text, isItem: isItem}
	switch {
	case text == "", isLocal(text) && (key == "hooks" || slices.Contains(path, "source")):
		return
	case key == "source" && last(path, 2) == "source":
		return // It is only the kind of a plugin's source.
	case isItem && key == "allow":
		found.effect, found.subject = allows, "tool permission: "+text
	case isItem && banning().MatchString(key), !isItem && (text == "deny" || text == "ask"),
		text == "off" && last(path, 2) == "skillOverrides":
		found.effect = restricts
	case !isItem && text == "allow":
		found.effect = allows
	}
	*l = append(*l, found)
}

func isLocal(path string) bool { return path == "." || strings.HasPrefix(path, "./") }

// addHooks reads the hooks of an event, which may be grouped under matchers.
func (l *settingList) addHooks(path []string, when string, value *model.Value) {
	for _, hook := range value.List() {
		matched := when
		if matcher := hook.Get("matcher").String(); matcher != "" {
			matched += " (" + matcher + ")"
		}
		switch {
		case !hook.IsMap():
			l.add(path, hook, value.IsList())
		case hook.Get("hooks") != nil:
			l.addHooks(path, matched, hook.Get("hooks"))
		case blockingOn().MatchString(when):
			// Such a hook may be a guard, so its removal counts too.
			l.addRunner(path, "hook on "+matched, hook, unknown)
		default:
			l.addRunner(path, "hook on "+matched, hook, allows)
		}
	}
}

// actionKeys hold what a hook or a server runs, asks or calls.
var actionKeys = []string{"command", "args", "bash", "powershell", "prompt", "url", "httpUrl", "serverUrl"}

func actionOf(value *model.Value) string {
	var parts []string
	for _, key := range actionKeys {
		parts = append(parts, value.Get(key).Strings()...)
	}
	return strings.Join(parts, " ")
}

// addRunner adds a hook, a server or a command as one setting, of which any changed option makes a new one.
func (l *settingList) addRunner(path []string, what string, value *model.Value, works effect) {
	var options, texts []string
	for _, field := range value.Pairs() {
		isPlain := slices.Contains(actionKeys, field.Key) || field.Key == "type" || field.Key == "matcher"
		if !isPlain && !describing().MatchString(field.Key) {
			options, texts = append(options, field.Key), append(texts, field.Key+" "+asJSON(field.Value))
		}
	}
	slices.Sort(options)
	slices.Sort(texts)
	subject := what + ": " + cmp.Or(actionOf(value), asJSON(value))
	if len(options) > 0 {
		subject += " (with " + strings.Join(options, ", ") + ")"
	}
	*l = append(*l, setting{
		key:     strings.Join(path, "."),
		value:   actionOf(value) + "\n" + strings.Join(texts, "\n"),
		effect:  works,
		isItem:  true,
		subject: subject,
	})
}
