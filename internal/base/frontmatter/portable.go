package frontmatter

import "strings"

// PortableLine writes "key: value" and a line feed so that every agent reads the value whole, or nothing for an
// empty value. Some readers end the frontmatter at any ---, so none may stand in a value.
func PortableLine(key, value string) string {
	if value == "" {
		return ""
	}
	if strings.Contains(value, "---") {
		return key + ": " + strings.ReplaceAll(DoubleQuote(value), "--", `-\u002D`) + "\n"
	}
	return key + ": " + Quote(value) + "\n"
}
