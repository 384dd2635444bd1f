package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

func request(d *survey.Draft, ask survey.Ask) error {
	v := d.View
	home := v.AgentHome()
	readSettings(v, home)
	d.AddCatalog()
	addInstructions(d, home)
	offerSubagents(d, home)
	addPrompt(d, ask.Prompt)
	top := d.Top()
	for _, file := range d.View.SettingsFiles {
		d.UncountEach(survey.UncountedPlugin, file, d.Settings(file).Get("enabledPlugins"))
		d.UncountHooks(file, nil)
	}
	for _, file := range d.FilesIn(filepath.Join(home, "hooks"), ".json", false) {
		d.UncountHooks(file, nil)
	}
	for _, file := range d.FilesIn(filepath.Join(top, ".github/hooks"), ".json", false) {
		d.UncountHooks(file, survey.HookFolders{survey.RelativePath: top})
	}
	servers := append(d.Existing(home, "mcp-config.json"), d.Existing(top, ".mcp.json", ".github/mcp.json")...)
	for _, file := range servers {
		d.UncountEach(survey.UncountedServer, file, d.Settings(file).Get("mcpServers"))
	}
	d.UncountFolder(survey.UncountedExtension, filepath.Join(home, "extensions"))
	d.UncountFolder(survey.UncountedExtension, filepath.Join(top, ".github/extensions"))
	if v.Env.Getenv("COPILOT_CUSTOM_INSTRUCTIONS_DIRS") != "" {
		d.Uncount("variable", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "")
	}
	d.OmitNearby()
	return nil
}

// offerSubagents lists the subagents by name. Of the files that have one file name, the first counts.
func offerSubagents(d *survey.Draft, home string) {
	var offered []survey.Delegate
	holders := map[string]string{}
	for _, dir := range slices.Concat([]string{home}, projectFolders(d.View, ".github"), claudeFolders(d.View)) {
		for _, path := range d.FilesIn(filepath.Join(dir, "agents"), ".md", true) {
			file, isRead := d.Read(path)
			fields, isValid := d.SubagentHeader(file, nil)
			id := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".md"), ".agent")
			description := survey.DescriptionIn(path, fields)
			switch {
			case !isRead || !isValid:
			case description.Text == "":
				d.Undescribed(file, "description")
			case holders[id] != "":
				d.Outrank(path, holders[id], id)
			case fields.Get(survey.ManualKey).String() == "true" || fields.Get("infer").String() == "false":
				holders[id] = path
				d.Omit(path, "does not list a subagent that only the user may choose")
			default:
				holders[id] = path
				name := cmp.Or(fields.Get("name").String(), id)
				offered = append(offered, survey.Delegate{Name: name, Description: description})
			}
		}
	}
	slices.SortStableFunc(offered, func(a, b survey.Delegate) int { return strings.Compare(a.Name, b.Name) })
	lead := "User-provided custom agents:\n"
	for _, s := range offered {
		d.Offer(s, lead+"- **"+s.Name+"**: ", "")
		lead = "\n\n"
	}
}

var slashName = work.LazyRegexp(`(?:^|\s)/([\w:.-]*\w)`)

// addPrompt adds the prompt, after each skill that it names.
func addPrompt(d *survey.Draft, prompt string) {
	if prompt == "" {
		return
	}
	var named []*survey.Copy
	for _, match := range slashName().FindAllStringSubmatch(prompt, -1) {
		if c := d.View.Named(match[1]); c != nil && !slices.Contains(named, c) && d.View.Option("mode") != "headless" {
			named = append(named, c)
		}
	}
	if len(named) == 1 && strings.Fields(prompt)[0] == "/"+named[0].Name {
		d.AddCommand(prompt, "/")
		return
	}
	lead := slices.Clone(now)
	for _, c := range named {
		invocation, isSent := d.Invoke(c, c.Name, survey.Call{})
		if !isSent {
			continue
		}
		context := invocation.Parts[0].Text[len(now):]
		d.Add(survey.LoadedSkill, c.Path, slices.Concat(lead, context, preview.Text{survey.Framef("\n\n")})...)
		lead = nil
	}
	d.Add(survey.Prompt, "", append(lead, survey.Typed(prompt))...)
}
