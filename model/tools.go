package model

import (
	"slices"
	"unicode"
)

func readTools(s *Skill) []string {
	var tools []string
	for _, key := range [...]string{"allowed-tools", "tools", "suggested-tools", "suggested_tools"} {
		for _, item := range s.Fields.Get(key).List() {
			names := splitTools(item.String())
			if item.IsMap() {
				names = item.Get("name").Strings()
			}
			for _, name := range names {
				if !slices.Contains(tools, name) {
					tools = append(tools, name)
				}
			}
		}
	}
	return tools
}

// splitTools splits at commas and spaces, but not inside "Bash(git log:*)".
func splitTools(text string) []string {
	var names []string
	start, depth := 0, 0
	for i, r := range text + " " {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(0, depth-1)
		case r < unicode.MaxASCII && (r == ',' || unicode.IsSpace(r)) && (depth == 0 || i == len(text)):
			if i > start {
				names = append(names, text[start:i])
			}
			start = i + 1
		}
	}
	return names
}
