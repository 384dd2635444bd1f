package switches

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
)

// ChangedKeys shows the change of a file of settings by the keys that differ, since any other may hold a password.
// A program that applies patches passes over these lines.
func ChangedKeys(name string, before, after []byte) string {
	was, now := keysOf(before), keysOf(after)
	text := "change the settings in " + name + "\n"
	for _, key := range without(was, now) {
		text += "-" + key + "\n"
	}
	for _, key := range without(now, was) {
		text += "+" + key + "\n"
	}
	return secrets.RedactTyped(text)
}

// without takes one of the lines away for each of the others that equals it.
func without(lines, others []string) (left []string) {
	counts := map[string]int{}
	for _, other := range others {
		counts[other]++
	}
	for _, line := range lines {
		if counts[line]--; counts[line] < 0 {
			left = append(left, line)
		}
	}
	return left
}

// keysOf has a line for each value of a file of JSON or TOML, and none for another file.
func keysOf(data []byte) []string {
	text, _ := textfile.Decode(data)
	var top map[string]any
	if survey.FromJSON([]byte(text), &top) != nil && toml.Unmarshal([]byte(text), &top) != nil {
		return nil
	}
	return appendKeys(nil, "", top)
}

func appendKeys(lines []string, path string, value any) []string {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			lines = appendKeys(lines, path+"."+strings.Trim(quoted(key), `"`), value[key])
		}
	case []any:
		for _, item := range value {
			lines = appendKeys(lines, path+"["+labelOf(item)+"]", item)
		}
	default:
		written, _ := json.Marshal(value) // Only a number that JSON lacks fails, and is shown as nothing.
		lines = append(lines, fmt.Sprintf("%s = %s", path[1:], written))
	}
	return lines
}

// labelOf tells an item of a list from the others, as Codex does its entries.
func labelOf(item any) string {
	table, _ := item.(map[string]any)
	for _, key := range []string{"name", "path"} {
		if label, isText := table[key].(string); isText {
			return quoted(label)
		}
	}
	return ""
}
