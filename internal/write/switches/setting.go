// Package switches turns skills on, to manual-only or off in an agent's own settings, and takes such a turn back.
// Each agent's package says which setting that is. Only that setting changes, and every other byte of its file stays.
package switches

import (
	"errors"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/textfile"
)

// errInvalid leaves out the parser's own message, which may quote a key from the file.
var errInvalid = errors.New("it is not valid")

// valueOf returns what a file says for a setting, or "".
func valueOf(data []byte, s survey.Setting) (string, error) {
	text, _ := textfile.Decode(data)
	switch s.Syntax {
	case survey.YAMLFlag:
		return flagOf(text, s.Keys), nil
	case survey.CodexEntry:
		return codexValue(text, s)
	}
	return jsonValue(text, s)
}

// Set returns a file with one setting changed. A file that does not exist yet has no data.
func Set(data []byte, s survey.Setting) ([]byte, error) {
	was, err := valueOf(data, s)
	if err != nil || was == s.Value || was == "" && s.OnlyIfSet {
		return data, err
	}
	if s.Syntax == survey.YAMLFlag {
		return setPolicy(data, s)
	}
	file := textfile.Open(data)
	var text strings.Builder
	for _, line := range file.Lines {
		text.WriteString(line.Text + line.End)
	}
	set := setInJSON
	if s.Syntax == survey.CodexEntry {
		set = setInCodex
	}
	edited, err := set(text.String(), file.EndNear(0), s)
	if err != nil {
		return nil, err
	}
	file.Lines = textfile.SplitLines(edited)
	return file.Encode()
}

// lineStart returns where the line that holds an offset begins.
func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], "\r\n") + 1 }

const blanks = " \t\r\n"
