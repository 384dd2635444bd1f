package switches

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
)

// CodexEntry is an entry of skills.config in Codex's settings.
type CodexEntry struct {
	Name, Path string
	Enabled    *bool
}

// CodexEntries reads the entries of a config.toml.
func CodexEntries(text string) ([]CodexEntry, error) {
	var config struct {
		Skills struct{ Config []CodexEntry }
	}
	err := toml.Unmarshal([]byte(text), &config)
	return config.Skills.Config, err
}

// Table returns the entry as a table of its own, with no line end after it.
func (e CodexEntry) Table() string { return "[[skills.config]]\n" + strings.Join(e.pairs(), "\n") }

func (e CodexEntry) pairs() []string {
	naming := "name = " + quoted(e.Name)
	if e.Path != "" {
		naming = "path = " + quoted(e.Path)
	}
	return []string{naming, fmt.Sprint("enabled = ", e.Enabled == nil || *e.Enabled)}
}

func entryFor(s survey.Setting) CodexEntry {
	entry := CodexEntry{Enabled: new(s.Value != "false")}
	if s.Keys[0] == "path" {
		entry.Path = s.Keys[1]
	} else {
		entry.Name = s.Keys[1]
	}
	return entry
}

// lastLike returns the index of the entry that counts among those which name the same skill, or -1.
func lastLike(entries []CodexEntry, wanted CodexEntry) int {
	for i, entry := range slices.Backward(entries) {
		if entry.Name == wanted.Name && entry.Path == wanted.Path && entry.Enabled != nil {
			return i
		}
	}
	return -1
}

func codexValue(text string, s survey.Setting) (string, error) {
	entries, err := CodexEntries(text)
	if err != nil {
		return "", errInvalid
	}
	if at := lastLike(entries, entryFor(s)); at >= 0 {
		return strconv.FormatBool(*entries[at].Enabled), nil
	}
	return "", nil
}

var (
	// plainTable is a table with no comment among its lines, and the empty line above it.
	plainTable = work.LazyRegexp(`(?m)(?:^\r?\n)?^[ \t]*\[\[skills\.config\]\][ \t]*\r?\n` +
		`(?:[ \t]*(?:name|path|enabled)[ \t]*=[^#\n]*(?:\n|\z)){2}`)
	enabledValue = work.LazyRegexp(`enabled["']?[ \t]*=[ \t]*(true|false)`)
	inlineList   = work.LazyRegexp(`config["']?[ \t]*=[ \t]*\[`)

	errTableForm = errors.New("skills.config cannot be changed as it is written; " +
		"make it [[skills.config]] tables, and try again")
)

// setInCodex tries each place that looks right and reads the result back, since the same words may stand in a string.
// An entry that has comments, or is written inline, is not taken away but set to true.
func setInCodex(text, lineEnd string, s survey.Setting) (string, error) {
	entries, _ := CodexEntries(text) // The caller has read the value.
	wanted := entryFor(s)
	at := lastLike(entries, wanted)
	if at < 0 {
		return withCodexEntry(text, lineEnd, entries, wanted)
	}
	if s.Value == "" {
		others := slices.Delete(slices.Clone(entries), at, at+1)
		for _, place := range plainTable().FindAllStringIndex(text, -1) {
			edited := text[:place[0]] + text[place[1]:]
			if holds(edited, others) && lastLike(others, wanted) >= 0 {
				return setInCodex(edited, lineEnd, s)
			} else if holds(edited, others) {
				return edited, nil
			}
		}
	}
	entries[at] = wanted
	for _, place := range enabledValue().FindAllStringSubmatchIndex(text, -1) {
		if edited := text[:place[2]] + strconv.FormatBool(*wanted.Enabled) + text[place[3]:]; holds(edited, entries) {
			return edited, nil
		}
	}
	return "", errTableForm
}

func withCodexEntry(text, lineEnd string, entries []CodexEntry, added CodexEntry) (string, error) {
	gap := "\n\n"
	if text == "" {
		gap = ""
	} else if strings.HasSuffix(text, "\n") {
		gap = "\n"
	}
	edited := text + strings.ReplaceAll(gap+added.Table()+"\n", "\n", lineEnd)
	if holds(edited, append(slices.Clone(entries), added)) {
		return edited, nil
	}
	inline := "{ " + strings.Join(added.pairs(), ", ") + " }"
	if len(entries) > 0 {
		inline += ", "
	}
	for _, place := range inlineList().FindAllStringIndex(text, -1) {
		edited = text[:place[1]] + inline + text[place[1]:]
		if holds(edited, append([]CodexEntry{added}, entries...)) {
			return edited, nil
		}
	}
	return "", errTableForm
}

func holds(text string, wanted []CodexEntry) bool {
	entries, err := CodexEntries(text)
	return err == nil && slices.EqualFunc(entries, wanted, func(a, b CodexEntry) bool { return reflect.DeepEqual(a, b) })
}
