package opencode

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/model"
	"skillbench/preview"
)

// subagent is all definitions of one name, merged.
type subagent struct {
	// path is that of the strongest definition, and is "" for one of OpenCode's own that nothing changes.
	path, mode  string
	description preview.Segment
	isOff       bool
	// builtinSize is the size of the entry of one of OpenCode's own.
	builtinSize int
}

func readSubagents(d *survey.Draft, folders []string) map[string]subagent {
	all := map[string]subagent{"explore": {builtinSize: 495}, "general": {builtinSize: 160}}
	for _, name := range []string{"build", "plan", "compaction", "title", "summary"} {
		all[name] = subagent{mode: "primary"}
	}
	merge := func(name, path string, fields *model.Value) {
		name = cmp.Or(fields.Get("name").String(), name)
		s := all[name]
		if description := survey.DescriptionIn(path, fields); description.Text != "" {
			if s.description.Text != "" {
				d.Outrank(s.description.Path, path, name)
			}
			s.description = description
		}
		if isOff, isGiven := fields.Get("disable").Bool(); isGiven {
			s.isOff = isOff
		}
		s.path = path
		s.mode = cmp.Or(fields.Get("mode").String(), s.mode)
		all[name] = s
	}
	for _, file := range d.View.SettingsFiles {
		for _, field := range d.Settings(file).Get("agent").Pairs() {
			merge(field.Key, file, field.Value)
		}
	}
	repair := func(yaml string) string { return survey.Requote(survey.Untab(yaml), asBlock) }
	for _, folder := range folders {
		for _, dir := range []string{filepath.Join(folder, "agent"), filepath.Join(folder, "agents")} {
			for _, path := range d.FilesIn(dir, ".md", true) {
				file, isRead := d.Read(path)
				if fields, isValid := d.SubagentHeader(file, repair); isRead && isValid {
					merge(filepath.ToSlash(strings.TrimSuffix(path[len(dir)+1:], ".md")), path, fields)
				}
			}
		}
	}
	return all
}

func offerSubagents(d *survey.Draft, s settings, folders []string) {
	all := readSubagents(d, folders)
	before := len(d.Parts)
	for _, name := range slices.SortedFunc(maps.Keys(all), survey.LocaleOrder()) {
		sub := all[name]
		reason := ""
		switch {
		case sub.isOff:
			reason = "does not list the subagent " + name + ", which has disable: true"
		case sub.mode == "primary":
			reason = "does not list " + name + " as a subagent, because its mode is primary"
		case s.denies("task", name):
			reason = "does not list the subagent " + name + ", because the setting permission denies it"
		case sub.description.Text != "":
			d.Offer(survey.Delegate{Name: name, Description: sub.description}, "\n- "+name+": ", "")
		case sub.builtinSize > 0:
			d.Add(survey.OwnWording, "", survey.Framef("\n"), survey.Prose(sub.builtinSize))
		default:
			d.Subagents = append(d.Subagents, name)
			d.Add(survey.SubagentEntry, sub.path, survey.Framef("\n- %s: ", name), survey.Prose(57))
		}
		if reason != "" && sub.path != "" {
			d.Omit(sub.path, reason)
		}
	}
	if len(d.Subagents) == 0 {
		d.Parts = d.Parts[:before] // The user's files add nothing to the list.
	}
}
