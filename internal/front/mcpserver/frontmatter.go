package mcpserver

import (
	"math/big"
	"strconv"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// The plain scalars that YAML 1.2 reads as something other than text.
var (
	yamlBool    = work.LazyRegexp(`^(true|True|TRUE|false|False|FALSE)$`)
	yamlInteger = work.LazyRegexp(`^([-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+)$`)
	yamlFloat   = work.LazyRegexp(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
)

// asHostsRead gives each scalar the type that YAML 1.2 gives it, since a host compares the listed frontmatter with
// its own parse of the file. So 010 becomes the number 10, where skillbench otherwise keeps the text.
func asHostsRead(value *model.Value) *model.Value {
	typed := &model.Value{Kind: value.Kind, Style: value.Style, Text: value.Text}
	for _, item := range value.Items {
		typed.Items = append(typed.Items, asHostsRead(item))
	}
	for _, field := range value.Fields {
		typed.Fields = append(typed.Fields, model.Field{Key: field.Key, Value: asHostsRead(field.Value)})
	}
	if value.IsScalar() && value.Style == frontmatter.Plain {
		typed.Text = spelledForJSON(value.Text)
	}
	return typed
}

func spelledForJSON(plain string) string {
	switch {
	case yamlBool().MatchString(plain):
		return strings.ToLower(plain)
	case yamlInteger().MatchString(plain):
		base := 10
		if strings.ContainsAny(plain, "ox") {
			base = 0 // The prefix says which.
		}
		number, _ := new(big.Int).SetString(plain, base) // The pattern has checked the digits.
		return number.String()
	case yamlFloat().MatchString(plain):
		if number, err := strconv.ParseFloat(plain, 64); err == nil {
			return strconv.FormatFloat(number, 'g', -1, 64)
		}
	}
	return plain
}
