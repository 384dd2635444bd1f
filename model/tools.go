package model

import (
	"strings"
	"unicode"
)

func readTools(s *Skill) []string {
	var tools []string
	seen := map[string]bool{}
	for _, key := range [...]string{"allowed-tools", "tools", "suggested-tools", "suggested_tools"} {
		value := s.Fields.Get(key)
		for _, item := range value.List() {
			for _, name := range toolNames(item, value.IsList()) {
				if !seen[name] {
					seen[name] = true
					tools = append(tools, name)
				}
			}
		}
	}
	return tools
}

// toolNames reads one value. A space separates names in a plain string, but is part of a name in an item of a list.
func toolNames(value *Value, inList bool) []string {
	switch {
	case value.IsMap():
		return value.Get("name").Strings()
	case inList:
		return splitTools(value.String(), func(r rune) bool { return r == ',' })
	}
	separates := func(r rune) bool { return r == ',' || r < unicode.MaxASCII && unicode.IsSpace(r) }
	return splitTools(value.String(), separates)
}

// splitTools splits text at each separator, but not inside "Bash(git log:*)".
func splitTools(text string, separates func(rune) bool) []string {
	var names []string
	add := func(name string) {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(0, depth-1)
		case depth == 0 && separates(r):
			add(text[start:i])
			start = i + 1
		}
	}
	add(text[start:])
	return names
}
