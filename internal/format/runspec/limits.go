package runspec

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// The keys that limit a run.
var (
	// hostKeys list the hosts that a skill may reach, under security or under security.network.
	hostKeys = []string{
		"allowed_hosts", "allowedHosts", "allowed_domains", "allowedDomains", "allowlist", "hosts", "domains",
	}
	// securityKeys are all the keys of security.
	securityKeys  = slices.Concat([]string{"sandbox", "network", "filesystem"}, hostKeys)
	networkKeys   = slices.Concat(hostKeys, []string{"allow"})
	conditionKeys = []string{"condition", "if", "when"}
)

// fileAccess is how much of the workspace a skill asks to use.
type fileAccess int

// The kinds of access, least first.
const (
	noFiles fileAccess = iota
	readFiles
	writeFiles
)

var fileAccessWords = map[string]fileAccess{
	"none": noFiles, "false": noFiles,
	"readonly": readFiles, "read": readFiles, "ro": readFiles,
	"readwrite": writeFiles, "write": writeFiles, "rw": writeFiles,
	"workspace": writeFiles, "full": writeFiles, "true": writeFiles,
}

var withoutJoiners = strings.NewReplacer("-", "", "_", "", "/", "")

// parseFileAccess reads the value of security.filesystem.
func parseFileAccess(text string) (access fileAccess, known bool) {
	access, known = fileAccessWords[withoutJoiners.Replace(strings.ToLower(text))]
	return access, known
}

var offWords = []string{"false", "no", "off", "none"}

// isOff reports whether the value of security.network turns the network off.
func isOff(text string) bool { return slices.Contains(offWords, strings.ToLower(text)) }

// hostsOf returns the list of hosts under security, or nil if it has none.
func hostsOf(security *model.Value) *model.Value {
	network := security.Get("network")
	if _, isSwitch := network.Bool(); !isSwitch && !isOff(network.String()) && !network.IsMap() && !network.IsNull() {
		return network
	}
	if hosts := frontmatter.Option(security, hostKeys...); hosts != nil {
		return hosts
	}
	return frontmatter.Option(network, networkKeys...)
}

// task is an action or a workflow step: something that a condition can hold back.
type task struct {
	fields      *model.Value
	conditional bool
}

func tasksOf(skill *model.Skill) []task {
	var tasks []task
	for _, step := range skill.Workflow() {
		tasks = append(tasks, task{fields: step.Fields, conditional: step.Condition != ""})
	}
	for _, action := range skill.Actions() {
		tasks = append(tasks, task{fields: action.Fields, conditional: action.Condition != ""})
	}
	return tasks
}

// options returns a task's keys from each place where frontmatter.Option looks for them.
func (t task) options() []model.Field {
	ownType := t.fields.Get("type").String()
	return slices.Concat(t.fields.Pairs(), t.fields.Get("config").Pairs(), t.fields.Get(ownType).Pairs())
}

// unclearLimits finds the limits whose key is right, but whose value says nothing or is a slip.
func unclearLimits(skill *model.Skill) []Doubt {
	var doubts []Doubt
	security := skill.Lookup("security")
	if security != nil && !security.IsMap() {
		doubts = append(doubts, Doubt{
			Line:   security.Line,
			Cause:  "the key security must have keys below it, and has none",
			Remedy: "write it as security: {sandbox: LEVEL}",
		})
	}
	network := security.Get("network")
	for _, field := range slices.Concat(security.Pairs(), network.Pairs()) {
		if field.Value.IsNull() {
			doubts = append(doubts, emptyLimit(field))
		}
	}
	if word := network.String(); word != "" && !isOff(word) && !strings.EqualFold(word, "on") {
		if meant := slipFor(word, offWords); meant != "" {
			doubts = append(doubts, Doubt{
				Line:   network.Line,
				Cause:  fmt.Sprintf("security.network is %q, which would be read as the name of a host", word),
				Remedy: "did you mean " + meant + "?",
			})
		}
	}
	for _, task := range tasksOf(skill) {
		for _, field := range task.options() {
			if slices.Contains(conditionKeys, field.Key) && field.Value.String() == "" {
				doubts = append(doubts, emptyLimit(field))
			}
		}
	}
	return append(doubts, unreadActions(skill)...)
}

func emptyLimit(field model.Field) Doubt {
	return Doubt{
		Line:   field.Line,
		Cause:  fmt.Sprintf("the key %q has no plain value, so it would limit nothing", field.Key),
		Remedy: "give the key a value, in quotes if the value starts with !, # or {, or delete the key",
	}
}

// unreadActions finds the items of actions that would be passed over while the others run.
func unreadActions(skill *model.Skill) []Doubt {
	if len(skill.Actions()) == 0 {
		return nil // a list of plain phrases is another tool's use of the key
	}
	var doubts []Doubt
	for _, item := range skill.Lookup("actions").List() {
		if !item.IsMap() {
			doubts = append(doubts, Doubt{
				Line:   item.Line,
				Cause:  "this item in the actions list has no keys",
				Remedy: "write it as - type: TYPE, with its other keys below",
			})
		}
	}
	return doubts
}
