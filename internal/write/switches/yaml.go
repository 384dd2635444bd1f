package switches

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
)

// MakeManual returns a skill's file with the key that keeps it from the model.
func MakeManual(data []byte) ([]byte, error) {
	text, _ := textfile.Decode(data)
	return setBool(data, frontmatter.Parse(text), "true", survey.ManualKey)
}

func flagOf(text string, keys []string) string {
	fields, _ := frontmatter.ParseYAML(text, 1) // An invalid file is refused when it is written.
	if value, isGiven := fields.Get(keys...).Bool(); isGiven {
		return strconv.FormatBool(value)
	}
	return ""
}

// setPolicy writes true for a flag that is taken away, which means the same.
func setPolicy(data []byte, s survey.Setting) ([]byte, error) {
	value := cmp.Or(s.Value, "true")
	if len(data) == 0 {
		return fmt.Appendf(nil, "%s:\n  %s: %s\n", s.Keys[0], s.Keys[1], value), nil
	}
	text, _ := textfile.Decode(data)
	document, err := frontmatter.AsDocument(text)
	if err != nil {
		return nil, err
	}
	return setBool(data, document, value, s.Keys...)
}

// setBool writes true or false without quotes, since some agents ignore a quoted one, or drop its skill.
func setBool(data []byte, document *frontmatter.Document, value string, path ...string) ([]byte, error) {
	text, _ := textfile.Decode(data)
	// Set quotes what would not be read as text, so a word that the file lacks marks the place of the value.
	mark := "mark"
	for strings.Contains(text, mark) {
		mark += "x"
	}
	file := textfile.Open(data)
	if err := document.Set(&file, mark, path...); err != nil {
		return nil, err
	}
	fill := strings.NewReplacer(`"`+mark+`"`, value, "'"+mark+"'", value, mark, value)
	for i, line := range file.Lines {
		file.Lines[i].Text = fill.Replace(line.Text)
	}
	return file.Encode()
}
