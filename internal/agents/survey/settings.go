package survey

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/model"
)

const largestSettings = 16 * textfile.MaxSize

// settingsFault says why a file of settings cannot be read. It quotes nothing from the file, which can hold keys.
type settingsFault struct {
	file            string
	line            int
	message, remedy string
}

// WrongWord is a value in some settings that is none of the words that may stand there.
type WrongWord struct {
	Line    int
	Allowed []string
}

func (w WrongWord) Error() string { return "the value is not " + words.Or(w.Allowed) }

// ReadSettings decodes each file that exists over the last, into a struct of only the keys that bear on skills.
func ReadSettings[T any](v *View, into *T, decode func([]byte, *T) error, files ...string) {
	v.SettingsFiles = append(v.SettingsFiles, files...)
	for _, file := range files {
		if !v.decodeFile(file, func(data []byte) error { return decode(data, into) }) {
			v.Warn("the settings in " + file + " cannot be read, and are not taken into account")
		}
	}
}

// decodeFile hands a file's text to decode, unless the agent refuses it. It returns false if it has noted a fault.
func (v *View) decodeFile(file string, decode func([]byte) error) (isSound bool) {
	data, err := v.Env.Files.ReadLimit(file, largestSettings)
	if planned, isPlanned := v.Env.Planned[file]; isPlanned {
		data, err = planned, nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	if err != nil {
		message := "the file cannot be read: " + textfile.Cause(err).Error()
		v.faults = append(v.faults, settingsFault{file: file, message: message})
		return false
	}
	text, _ := textfile.Decode(data)
	if v.Profile.Settings.IsStrict {
		if strings.TrimSpace(text) == "" {
			return true
		}
		err = json.Unmarshal([]byte(text), new(json.RawMessage))
	}
	if err == nil {
		err = decode([]byte(text))
	}
	if err != nil {
		v.faults = append(v.faults, v.Profile.faultIn(file, text, err))
	}
	return err == nil
}

// faultIn finds the line and the cause of an error in the text of some settings.
func (p *Profile) faultIn(file, text string, err error) settingsFault {
	fault := settingsFault{file: file}
	if filepath.Ext(file) == ".toml" {
		if wrong, isPlaced := errors.AsType[*toml.DecodeError](err); isPlaced {
			fault.line, _ = wrong.Position()
		}
		fault.message = p.Name + " cannot use these settings: their syntax or a value is wrong"
		return fault
	}
	if wrong, isWord := errors.AsType[WrongWord](err); isWord {
		fault.line, fault.remedy = wrong.Line, "correct the value"
		fault.message = p.Name + " refuses these settings, because " + wrong.Error()
		return fault
	}
	if wrong, isOfType := errors.AsType[*json.UnmarshalTypeError](err); isOfType {
		fault.line = 1 + strings.Count(text[:min(int(wrong.Offset), len(text))], "\n")
		fault.message = p.Name + " cannot use this " + wrong.Value + ", because another kind of value belongs here"
		fault.remedy = "correct the value"
		return fault
	}
	fault.message = "the file is not valid JSON, so " + p.Name + " uses none of its settings"
	// The parser stops at the first comment, which is no fault for most agents.
	mayStopEarly := !p.Settings.IsStrict && (strings.Contains(text, "// ") || strings.Contains(text, "/*"))
	if _, slips, invalid := frontmatter.RecoverJSON(text); invalid != nil && !mayStopEarly {
		fault.line = invalid.Line
	} else if len(slips) > 0 && p.Settings.IsStrict {
		fault.line, fault.remedy = slips[0].Line, slips[0].Remedy
		fault.message += ": " + slips[0].Message
	}
	return fault
}

// CannotRead reports whether a file of settings was found to be invalid.
func (v *View) CannotRead(file string) bool {
	return slices.ContainsFunc(v.faults, func(fault settingsFault) bool { return fault.file == file })
}

// Blank returns a view with nothing loaded, in which settings can be read again with no effect on this one.
func (v *View) Blank() *View { return &View{Profile: v.Profile, Env: v.Env} }

// FromJSON decodes JSON that may have comments and trailing commas.
func FromJSON[T any](data []byte, into *T) error {
	if json.Valid(data) {
		return json.Unmarshal(data, into)
	}
	// hujson sets no limit on nesting, so millions of brackets would overflow the stack.
	const mostBrackets = 100_000
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostBrackets {
		return errors.New("the settings have too many lists and objects")
	}
	// hujson wants a line feed after a comment on the last line.
	standard, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

// DecodeSettings returns all keys of a file of JSON or TOML.
func DecodeSettings(path string, data []byte) (*model.Value, error) {
	text, _ := textfile.Decode(data)
	if filepath.Ext(path) == ".toml" {
		var table map[string]any // The keys are the user's.
		if err := toml.Unmarshal([]byte(text), &table); err != nil {
			return nil, err
		}
		standard, _ := json.Marshal(table) // What JSON cannot hold leaves no text, which is invalid.
		text = string(standard)
	}
	value, _, invalid := frontmatter.RecoverJSON(text)
	if invalid != nil {
		return nil, errors.New(invalid.Message)
	}
	return value, nil
}

// SettingsIn returns all keys of a file of settings, or nil if the agent cannot read it.
func (v *View) SettingsIn(path string) (value *model.Value) {
	v.decodeFile(path, func(data []byte) (err error) {
		if len(data) > 0 {
			value, err = DecodeSettings(path, data)
		}
		return err
	})
	return value
}

// Settings is SettingsIn for a source of the request, which reports a file that cannot be read.
func (d *Draft) Settings(path string) *model.Value {
	if !d.Has(path) {
		return nil
	}
	return d.View.SettingsIn(path)
}

// SettingsAs is Draft.Settings for a struct, which also finds a value of the wrong type. It decodes over what is there.
func SettingsAs[T any](d *Draft, path string, into *T) {
	d.Follow(path)
	if d.View.Env.Files.Exists(path) {
		d.View.decodeFile(path, func(data []byte) error { return FromJSON(data, into) })
	}
}

// reportSettings reports the first fault of each file that the draft has read.
func (d *Draft) reportSettings() {
	for _, fault := range d.View.faults {
		if d.isNew("settings\x00" + fault.file) {
			d.Surprise(rule.SettingsUnreadable, fault.file, fault.line, fault.message, fault.remedy)
		}
	}
}
