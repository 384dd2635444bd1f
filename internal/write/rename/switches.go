package rename

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/work"
	"skillbench/internal/write/switches"
	"skillbench/layers"
)

var (
	skillRule = work.LazyRegexp(`^(Skill\(\s*/?)(.+?)((?::\*| .*)?\s*\))$`)
	piEntry   = work.LazyRegexp(`^([-+!]?(?:.*/)??)([^/]+?)(\.md|/SKILL\.md|/\*\*?|/)?$`)
)

// split takes the text of a switch apart. The name is empty if the switch is about something else.
func split(s survey.Spelling, text string) (before, name, after string) {
	var parts []string
	switch s {
	case survey.AsName:
		return "", text, ""
	case survey.AsRule:
		parts = skillRule().FindStringSubmatch(text)
	case survey.AsPath:
		parts = piEntry().FindStringSubmatch(text)
	}
	if parts == nil {
		return "", "", ""
	}
	return parts[1], parts[2], parts[3]
}

func matches(s survey.Switch, pattern, name string) bool {
	if s.FoldsCase {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	matches, _ := path.Match(pattern, name) // A malformed pattern matches nothing but itself.
	return matches || pattern == name
}

// errUnreadable marks settings that their agent cannot read either.
var errUnreadable = errors.New("is not valid")

// findInSettings follows the switches in a file of an agent's settings.
func (p *planner) findInSettings(f *file, agent *survey.Settings) error {
	if agent.IsTOML {
		return p.findInCodexConfig(f)
	}
	for _, s := range agent.Switches {
		lists, err := switches.EntriesAt(f.text, s)
		if err != nil {
			return errUnreadable
		}
		for _, entries := range lists {
			p.followSwitches(f, s, entries)
		}
	}
	return nil
}

// followSwitches gives each entry that names the skill its new name. A pattern that would no longer match, and an
// entry that another skill may need, stay as they are, and an entry for the new name is put behind them.
// The new name is written only once. Of the entries that match a name, the last one counts.
func (p *planner) followSwitches(f *file, s survey.Switch, entries []switches.Entry) {
	type follower struct {
		change span
		value  string
		// mayStand is set for the renaming of an entry that no later one contradicts.
		mayStand bool
	}
	followers := map[string]*follower{}
	pairs := p.namePairs()
	for _, entry := range entries {
		before, name, after := split(s.Spelling, entry.Text)
		for _, pair := range pairs { // A name with a space in it would pass for a name and its arguments.
			rest, isWhole := strings.CutPrefix(name+after, pair.old)
			if isWhole && strings.HasPrefix(pair.old, name+" ") {
				name, after = pair.old, rest
			}
		}
		if s.Spelling == survey.AsPath && !p.isInScope(f, before) {
			continue
		}
		at := slices.IndexFunc(pairs, func(pair namePair) bool { return matches(s, name, pair.old) })
		fitsNew := slices.ContainsFunc(pairs, func(pair namePair) bool { return matches(s, name, pair.new) })
		if entry.Value != "" && (at >= 0) != fitsNew {
			said := verdict{agent: p.settings[f.path].agent, path: f.path, key: name, value: entry.Value}
			said.isOfOldOne = at >= 0
			f.verdicts = append(f.verdicts, said)
		}
		for _, earlier := range followers {
			earlier.mayStand = earlier.mayStand && (at < 0 || earlier.value == entry.Value)
		}
		if at < 0 || fitsNew {
			continue
		}
		renamed := before + pairs[at].new + after
		if slices.ContainsFunc(entries, func(other switches.Entry) bool { return other.Text == renamed }) {
			continue
		}
		quoted, _ := json.Marshal(renamed) // A string always has a JSON form.
		isPattern := !strings.EqualFold(name, pairs[at].old)
		isPath := strings.Contains(before, "/") && s.Spelling == survey.AsPath
		next := &follower{change: span{start: entry.Start, end: entry.End, text: string(quoted)}, value: entry.Value}
		if isPattern || p.keepsOldSwitch(f) && !isPath {
			added := ", " + string(quoted) + f.text[entry.End:entry.Last]
			next.change = span{start: entry.Last, end: entry.Last, text: added}
		} else {
			next.mayStand = true
		}
		if earlier := followers[renamed]; earlier == nil || !earlier.mayStand {
			followers[renamed] = next
		}
	}
	for _, each := range followers {
		f.changed = append(f.changed, each.change)
	}
}

// isInScope reports whether one of pi's entries can reach the skill, given what precedes the name. An entry of the
// user's reaches a project's skill only by a whole path.
func (p *planner) isInScope(f *file, before string) bool {
	dir := strings.TrimLeft(before, "+-!")
	if filepath.IsAbs(dir) || strings.HasPrefix(dir, "~") {
		dir = paths.Real(p.place().Abs(dir))
		return slices.ContainsFunc(p.Moves, func(move Move) bool { return filepath.Dir(move.From) == dir })
	}
	return p.settings[f.path].isUsers == (p.request.Entry.Layer != layers.Project)
}

func (p *planner) findInCodexConfig(f *file) error {
	entries, err := switches.CodexEntries(f.text)
	if err != nil {
		return errUnreadable
	}
	pairs := p.namePairs()
	for i, entry := range entries {
		was, now := entry.Path, entry.Path
		if full := p.place().Abs(was); was != "" && p.afterMoves(full) != full {
			now = p.afterMoves(full)
			if strings.HasPrefix(was, "~") {
				now = paths.Place{Home: p.place().Home, Dir: string(filepath.Separator)}.Short(now)
			}
		}
		if at := slices.IndexFunc(pairs, func(pair namePair) bool { return pair.old == entry.Name }); at >= 0 {
			was, now = entry.Name, pairs[at].new
		}
		if was == now {
			continue
		}
		change, isFound := codexValue(f.text, i, was, now)
		if was == entry.Name && p.keepsOldSwitch(f) {
			change, isFound = codexAddition(f.text, entry, now)
		}
		if !isFound {
			return fmt.Errorf("the entry for %s under skills.config in %s cannot be changed as it is written; "+
				"make it a [[skills.config]] table, and try again", was, p.short(f.path))
		}
		f.changed = append(f.changed, change)
	}
	return nil
}

// codexValue finds a value of the nth entry. The same words may stand elsewhere, so each place is tried and read back.
func codexValue(text string, n int, was, now string) (span, bool) {
	written := regexp.MustCompile(regexp.QuoteMeta(strconv.Quote(was)) + "|" + regexp.QuoteMeta("'"+was+"'"))
	for _, at := range written.FindAllStringIndex(text, -1) {
		change := span{start: at[0], end: at[1], text: strconv.Quote(now)}
		entries, _ := switches.CodexEntries(replaced(text, []span{change}, "")) // A place that breaks the file gives none.
		if n < len(entries) && (entries[n].Name == now || entries[n].Path == now) {
			return change, true
		}
	}
	return span{}, false
}

// codexAddition repeats an entry for another name at the end of the file.
func codexAddition(text string, entry switches.CodexEntry, name string) (span, bool) {
	end := len(strings.TrimRight(text, "\n"))
	table := "\n\n" + switches.CodexEntry{Name: name, Enabled: entry.Enabled}.Table()
	change := span{start: end, end: end, text: table}
	_, err := switches.CodexEntries(replaced(text, []span{change}, ""))
	return change, err == nil
}
