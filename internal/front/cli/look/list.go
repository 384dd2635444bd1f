// Package look holds the commands that show skills, and what a model or an agent gets of them.
package look

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

func listCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [PATH]",
		Short: "List every skill and slash command, and where each comes from",
		Long: "List the skills that win, with where each lies. " +
			"A ~ marks a guessed domain, which show NAME explains and domain NAME --guess accepts.\n" +
			"Broken skills are listed too, and their faults go to standard error.",
		Example: "  skillbench list\n  skillbench list --project skills --pack ~/team-skills --json\n" +
			"  skillbench list --agent claude-code --installed",
		Args: command.TakesUpTo(1),
	}
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.Start(func(args []string) error {
		c.UsePath(args)
		if c.Agent.ID != "" {
			return listForAgent(c)
		}
		if err := c.CheckAgentOptions(); err != nil {
			return err
		}
		s, err := c.Load()
		if err != nil {
			return err
		}
		if c.JSON {
			console.JSON(c.Out, inspect.List(s))
		} else {
			printSkills(c, s)
		}
		return command.FailIf(s.Manifest() != nil && s.Manifest().Invalid)
	})
	return cmd
}

// printSkills prints straight from the snapshot, because a report would hold every row of a large collection.
func printSkills(c *command.Call, s *layers.Snapshot) {
	const widestName = 48
	guessed := app.GuessedDomains(s)
	domainTitle := "DOMAIN"
	if slices.ContainsFunc(guessed, model.Domain.Known) {
		domainTitle += " " + app.GuessMark + "guess"
	}
	c.Out.LongTable(func(yield func([]console.Span) bool) {
		var row []console.Span
		for _, title := range []string{"NAME", "FROM", domainTitle, "", "DESCRIPTION"} {
			row = append(row, console.Muted(title))
		}
		if c.Out.Terminal && len(s.Entries()) > 0 && !yield(row) {
			return
		}
		for i, entry := range s.Entries() {
			name := console.Plain(entry.Skill.Name)
			domain := console.Label(entry.Skill.SIP.Domain)
			domain.Text = cmp.Or(domain.Text, "-")
			if guessed[i] != "" {
				domain = console.In(themes.RoleOf(guessed[i]), app.Guess{Domain: guessed[i]}.Marked())
			}
			description := console.Muted(console.OneLine(entry.Skill.Description))
			origin := console.Origin(s, entry.Layer, entry.Skill.Path)
			row = append(row[:0], name, origin, domain, stateOf(s, entry), description)
			if !yield(row) {
				return
			}
		}
	}, widestName)
	c.Out.Flush()
	c.Err.Briefly(s.Diagnostics())
	hintIfEmpty(c, s)
	for _, note := range app.NotRead(s, command.Flags) {
		c.Err.Aside(note)
	}
}

// stateOf says whether a skill is broken, a command or a plugin's, and where the copies lie that it masks.
func stateOf(s *layers.Snapshot, entry *layers.Entry) console.Span {
	var facts, masked []string
	skill, style := entry.Skill, console.Muted
	for _, loser := range entry.Masked {
		masked = append(masked, query.OriginOf(s, loser))
		style = console.Warn
	}
	if skill.Broken() {
		facts = append(facts, "broken")
		style = console.Bad
	}
	if skill.FileKind().NamedByPlace {
		facts = append(facts, "command")
	}
	if skill.FullName() != skill.Name {
		facts = append(facts, skill.FullName())
	}
	if len(masked) > 0 {
		facts = append(facts, "masks "+strings.Join(slices.Compact(masked), ", "))
	}
	return style(strings.Join(facts, ", "))
}

func hintIfEmpty(c *command.Call, s *layers.Snapshot) {
	hasOwn := slices.ContainsFunc(s.Entries(), func(entry *layers.Entry) bool { return entry.Layer != layers.Bundled })
	if hasOwn || !c.Err.Terminal && len(s.Entries()) > 0 {
		return
	}
	c.Err.Aside(app.NothingFound(s))
}

func listForAgent(c *command.Call) error {
	if path := c.Layers.Path; path != "" && !paths.Exists(path) {
		return fmt.Errorf("cannot open %s: there is no such file or folder", path)
	}
	view, err := c.AgentView()
	if err != nil {
		return err
	}
	command.Print(c, inspect.ListForAgent(view), printAgentSkills)
	if len(view.Skills) == 0 && c.Err.Terminal && !c.Agent.AsIfInstalled() {
		c.Err.Aside(view.Profile.Name + " loads no skill here. " + installedHint)
	}
	return nil
}

func printAgentSkills(c *command.Call, listing inspect.AgentListing) {
	var table console.Table
	for _, skill := range listing.Skills {
		name := console.Plain(skill.Name)
		state := console.Label(skill.State)
		if skill.TypedOnly && skill.State == survey.Loads {
			state = console.Muted("typed only")
		} else if skill.TypedOnly {
			state.Text += ", typed only"
		}
		row := []console.Span{name, console.Label(skill.Layer), state, c.Out.Path(skill.Path)}
		if skill.BarredBy != "" {
			row = append(row, console.Muted("kept from the model by "+skill.BarredBy))
		}
		table.Add(row...)
	}
	c.Out.Table(table)
	c.Out.Flush()
	c.Err.Findings(listing.Diagnostics, model.Warning)
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	agentsCommand,
	catalogCommand,
	contextCommand,
	costCommand,
	listCommand,
	pluginsCommand,
	refsCommand,
	usageCommand,
	renderCommand,
	showCommand,
}

func pluginsCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugins [PATH]",
		Short: "List the plugins that the manifests describe, and those that are installed",
		Long: "List the plugins that the manifests describe, and those that are installed.\n" +
			"A plugin has a row for each agent that it has a manifest for. Remote plugins are never fetched.",
		Example: "  skillbench plugins",
		Args:    c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		c.Err.Findings(slices.DeleteFunc(s.LayerDiagnostics(), isAboutNoPlugin), model.Error)
		command.Print(c, app.Plugins(s), printPlugins)
		return nil
	})
	return cmd
}

func printPlugins(c *command.Call, report app.PluginsReport) {
	var table console.Table
	for _, p := range report.Plugins {
		contents := console.Plain(words.Count(p.SkillCount, "skill") + ", " + words.Count(p.CommandCount, "command"))
		switch {
		case p.Remote != "":
			contents = console.Muted("remote, not fetched")
		case p.Fails:
			contents = console.Bad("does not install")
		case p.Installed:
			contents.Text += ", installed"
		}
		table.Add(console.Accent(p.Name), console.Muted(string(p.Host)), contents, c.Out.Path(cmp.Or(p.Dir, p.Remote)))
	}
	c.Out.Table(table)
	for _, p := range report.Plugins {
		if p.Outdated != "" {
			c.Out.Line(console.Warn(p.Name + ": " + p.Outdated + "."))
		}
	}
	if len(table) == 0 {
		c.Err.Aside("There is no plugin manifest here, and no plugin is installed.")
	}
}

func isAboutNoPlugin(d model.Diagnostic) bool {
	return !rule.PluginManifest.Is(d.Rule) && !rule.PluginPath.Is(d.Rule)
}
