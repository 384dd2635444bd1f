package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

var (
	slug         = work.LazyRegexp(`^[a-z0-9_-]+$`)
	subagentKeys = []string{
		"kind", "name", "description", "display_name", "tools", "mcp_servers", "model", "temperature", "max_turns",
		"timeout_mins",
	}
)

// offerSubagents lists the project's subagents that the user has acknowledged, and then the user's own.
func offerSubagents(d *survey.Draft, own string) {
	var offered []survey.Delegate
	acknowledged := d.Settings(filepath.Join(own, "acknowledgments/agents.json")).Get(d.View.Env.Dir)
	for _, dir := range slices.Compact([]string{filepath.Join(d.View.Env.Dir, ".gemini"), own}) {
		for _, path := range d.FilesIn(filepath.Join(dir, "agents"), ".md", false) {
			file, isRead := d.Read(path)
			if !isRead {
				continue
			}
			s, isValid := parseSubagent(d, file)
			hash := sha256.Sum256([]byte(file.Text))
			at := slices.IndexFunc(offered, func(other survey.Delegate) bool { return other.Name == s.Name })
			switch {
			case !isValid:
			case dir != own && d.View.Option("trusted") != "yes":
				d.Omit(path, "skips the files of a folder that is not trusted")
			case dir != own && acknowledged.Get(s.Name).String() != hex.EncodeToString(hash[:]):
				d.Omit(path, "lists a project's new or changed subagent only once the user has acknowledged it")
			case isSwitchedOff(d, s.Name):
				d.Omit(path, "does not list the subagent, because the settings switch it off")
			case at >= 0:
				d.Outrank(path, offered[at].Description.Path, s.Name)
			default:
				offered = append(offered, s)
			}
		}
	}
	for _, s := range offered {
		d.Offer(s, "- "+s.Name+" -> ", "\n")
	}
}

func isSwitchedOff(d *survey.Draft, name string) bool {
	for _, file := range slices.Backward(d.View.SettingsFiles) {
		if isOn, isGiven := d.Settings(file).Get("agents", "overrides", name, "enabled").Bool(); isGiven {
			return !isOn
		}
	}
	return false
}

func parseSubagent(d *survey.Draft, file preview.Segment) (s survey.Delegate, isValid bool) {
	if strings.HasPrefix(filepath.Base(file.Path), "_") {
		d.Omit(file.Path, "skips a subagent whose file name starts with _")
		return s, false
	}
	fields, isValid := d.SubagentHeader(file, nil)
	if !isValid {
		return s, false
	}
	if fields.IsList() || fields.Get("kind").String() == "remote" || fields.Get("agent_card_url") != nil {
		d.Uncount("remote subagent", filepath.Base(file.Path), file.Path)
		return s, false
	}
	for _, key := range []string{"name", "description"} {
		if fields.Get(key).String() == "" {
			d.Undescribed(file, key)
			return s, false
		}
	}
	s = survey.Delegate{Name: fields.Get("name").String(), Description: survey.DescriptionIn(file.Path, fields)}
	for _, field := range fields.Pairs() {
		switch {
		case !slices.Contains(subagentKeys, field.Key):
			d.DropSubagent(file.Path, field.Line, "it has the unknown key "+field.Key, "remove the key")
		case field.Key == "name" && !slug().MatchString(s.Name):
			d.DropSubagent(file.Path, field.Line, "its name is not valid", "use only small letters, digits, - and _")
		case field.Key == "tools" && !field.Value.IsList():
			d.DropSubagent(file.Path, field.Line, "its tools are not a list", "write the tools as a YAML list")
		default:
			continue
		}
		return s, false
	}
	return s, true
}
