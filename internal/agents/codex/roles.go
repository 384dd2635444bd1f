package codex

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/preview"
)

// role is what Codex calls a subagent.
type role struct {
	Name         string `toml:"name"`
	Description  string `toml:"description"`
	Instructions string `toml:"developer_instructions"`
	Model        string `toml:"model"`
	Effort       string `toml:"model_reasoning_effort"`
	Skills       struct {
		Config []skillSwitch `toml:"config"`
	} `toml:"skills"`
	path string
}

// readRoles returns the roles that each file of settings declares or has beside it. The later file wins a name.
func readRoles(d *survey.Draft, s settings, files []string) map[string]role {
	roles := map[string]role{}
	isSeen := map[string]bool{}
	keep := func(r role) {
		if weaker, isTaken := roles[r.Name]; isTaken {
			d.Outrank(weaker.path, r.path, r.Name)
		}
		roles[r.Name] = r
	}
	for _, file := range files {
		for _, declared := range d.Settings(file).Get("agents").Pairs() {
			r := role{path: file}
			if own := declared.Value.Get("config_file").String(); own != "" {
				path := paths.Place{Dir: filepath.Dir(file), Home: d.View.Env.Home}.Abs(own)
				isSeen[path] = true
				r, _ = readRole(d, path)
			}
			if r.Name == "" {
				r.Name = declared.Key
			}
			if r.Description == "" {
				r.Description, r.path = declared.Value.Get("description").String(), file
			}
			if r.Description != "" {
				keep(r)
			}
		}
		for _, path := range d.FilesIn(filepath.Join(filepath.Dir(file), "agents"), ".toml", true) {
			if isSeen[path] {
				continue
			}
			isSeen[path] = true
			if r, isRead := readRole(d, path); isRead && isComplete(d, r) {
				keep(r)
			}
		}
	}
	for _, dir := range projectFolders(d.View.Env.Dir, s.Markers) {
		for _, path := range d.FilesIn(filepath.Join(dir, ".codex/agents"), ".toml", true) {
			if !isSeen[path] {
				d.Omit(path, "lists a project's subagents only once the project is trusted")
			}
		}
	}
	return roles
}

func readRole(d *survey.Draft, path string) (role, bool) {
	r := role{path: path}
	file, isRead := d.Read(path)
	text, _ := textfile.Decode([]byte(file.Text))
	if isRead && toml.Unmarshal([]byte(text), &r) != nil {
		d.DropSubagent(path, 1, "it is not valid TOML, or a value has the wrong type", "correct the file's syntax")
		return r, false
	}
	r.Name = strings.TrimSpace(r.Name)
	return r, isRead
}

func isComplete(d *survey.Draft, r role) bool {
	keys := []string{"name", "description", "developer_instructions"}
	for i, value := range []string{r.Name, r.Description, r.Instructions} {
		if strings.TrimSpace(value) == "" {
			d.DropSubagent(r.path, 1, "it has no "+keys[i],
				"give the file name, description and developer_instructions")
			return false
		}
	}
	return true
}

func offerRoles(d *survey.Draft, roles map[string]role) {
	lead := "Available roles:\n"
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		r := roles[name]
		description := survey.FileText(r.path, 1, strings.TrimSpace(r.Description))
		d.Offer(survey.Delegate{Name: name, Description: description}, lead+name+": {\n", "")
		d.Append(append(r.fixedSettings(), survey.Framef("\n}\n"))...)
		lead = ""
	}
}

// fixedSettings stands for the sentence in which Codex says that a role has its own model or effort.
func (r role) fixedSettings() preview.Text {
	size := len(r.Model) + len(r.Effort)
	switch {
	case size == 0:
		return nil
	case r.Effort == "":
		size += 55
	case r.Model == "":
		size += 66
	default:
		size += 105
	}
	return preview.Text{survey.Framef("\n"), survey.Prose(size)}
}

// becomeRole adds a role's instructions, and gives the draft the catalog that the role's switches leave.
func becomeRole(d *survey.Draft, roles map[string]role, name string) error {
	r, isKnown := roles[name]
	if !isKnown {
		return fmt.Errorf("%s offers no subagent %q here", d.View.Profile.Name, name)
	}
	d.Add(survey.SubagentBody, r.path, survey.FileText(r.path, 1, r.Instructions))
	if len(r.Skills.Config) == 0 {
		return nil
	}
	switches, err := toml.Marshal(map[string]map[string][]skillSwitch{"skills": {"config": r.Skills.Config}})
	if err != nil {
		return err
	}
	env := d.View.Env
	env.Options = append(slices.Clone(env.Options), "config="+string(switches))
	d.View.Catalog = d.View.Profile.Load(env).Catalog
	return nil
}
