package look

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/check/cost"
	"skillbench/internal/format/query"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func costCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cost [NAME] [PATH]",
		Short: "Rank the skills by what they cost in tokens, and find repeated text",
		Long: "Rank the skills by what they cost: always (their line in the catalog), when invoked (their body),\n" +
			"and on demand (their other text files). Then list the passages that many skills repeat.\n" +
			"Instruction files and subagents are listed apart, with the agents that read them.\n" +
			"With --agent, count the copies that this agent loads and all else in its first request, and set its\n" +
			"catalog against its budget.",
		Example: "  skillbench cost --by catalog\n  skillbench cost --agent claude-code --installed",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && isDocument(args[0]) {
				return nil // The path names a row of the report, and no layer.
			}
			return c.TakesNameOrPath(cmd, args)
		},
		ValidArgsFunction: c.CompleteName,
	}
	order := cmd.Flags().String("by", string(inspect.ByUse),
		"rank by this `COST`: "+words.Or(inspect.CostOrders())+"; the cost called use is the catalog plus the body")
	command.CompleteFlag(cmd, "by", inspect.CostOrders()...)
	top := cmd.Flags().Uint("top", 20, "print the first `N` rows of each table, or all for 0; JSON always has all")
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		report, err := measureCost(c, s, c.Name(args), inspect.CostOrder(*order))
		if err == nil {
			command.Print(c, report, costPrinter{top: int(*top), snapshot: s}.print)
		}
		return err
	})
	return cmd
}

func isDocument(path string) bool {
	dialect, _ := layers.DocumentAt("/" + path)
	return dialect != ""
}

func measureCost(c *command.Call, s *layers.Snapshot, name string, order inspect.CostOrder) (inspect.CostReport, error) {
	if err := c.CheckAgentOptions(); err != nil {
		return inspect.CostReport{}, err
	}
	if c.Agent.ID != "" {
		return measureForAgent(c, s, name, order)
	}
	report, err := inspect.Cost(s, order)
	if err != nil || name == "" {
		return report, err
	}
	match, err := app.FindAnyKind(s, name)
	if err != nil {
		return report, err
	}
	return report.Of(match.Skill), nil
}

func measureForAgent(c *command.Call, s *layers.Snapshot, name string, order inspect.CostOrder) (inspect.CostReport, error) {
	view, err := c.AgentView()
	if err != nil {
		return inspect.CostReport{}, err
	}
	report, err := inspect.CostForAgent(view, order)
	if err != nil || name == "" {
		return report, err
	}
	return report.NamedIn(view, s, name)
}

// costPrinter prints at most top rows of each table, or all for 0.
type costPrinter struct {
	top      int
	snapshot *layers.Snapshot
}

func (p costPrinter) shown(rows int) int { return min(rows, cmp.Or(p.top, rows)) }

func (p costPrinter) print(c *command.Call, report inspect.CostReport) {
	hasSkills := len(report.Skills) > 0
	if hasSkills {
		p.printSkills(c, report)
		if len(report.Skills) == 1 {
			p.printFiles(c, report.Skills[0])
		}
		c.Out.Line()
		c.Out.Line(console.Plain(cmp.Or(report.Note, report.RepeatedInWords())))
		p.printPassages(c, report.Repeated)
	}
	if hasSkills && (report.Documents != nil || report.Always != nil) {
		c.Out.Line()
	}
	p.printDocuments(c, report.Documents)
	p.printAlways(c, report.Always)
	if !hasSkills && report.Note != "" {
		c.Out.Line(console.Plain(report.Note))
	}
	if report.Budget != nil {
		c.Out.Line()
		for _, sentence := range report.Budget.Summary {
			c.Out.Line(console.Plain(sentence))
		}
		if report.Budget.ReadsNoneInPlace {
			c.Out.Line(console.Plain("Add --installed to count your skills as their users get them."))
		}
	}
	c.Out.Flush()
	for _, skill := range report.Skills {
		if skill.Error != "" {
			c.Err.Warnings(skill.Name + " was not counted in full: " + skill.Error)
		}
	}
	c.Err.Aside(report.Estimate)
}

func (p costPrinter) printSkills(c *command.Call, report inspect.CostReport) {
	table := console.Table{titles("ALWAYS", "INVOKED", "ON DEMAND", "REPEATED", "SKILL")}
	add := func(t cost.Tokens, name console.Span) {
		table.Add(figure(t.Catalog), figure(t.Body), figure(t.Resources), figure(t.Repeated), name)
	}
	shown := p.shown(len(report.Skills))
	for _, skill := range report.Skills[:shown] {
		add(skill.Tokens, console.Accent(skill.Name))
	}
	if len(report.Skills) > 1 {
		total := "all " + words.Count(len(report.Skills), "skill")
		if shown < len(report.Skills) {
			total += "; --top 0 lists each"
		}
		add(report.Total, console.Plain(total))
	}
	c.Out.Table(table)
}

func (p costPrinter) printDocuments(c *command.Call, documents []inspect.DocumentCost) {
	if len(documents) == 0 {
		return
	}
	table := console.Table{append(titles("ALWAYS", "LATER", "KIND"), console.Muted("FILE"), console.Muted("READ BY"))}
	shown := p.shown(len(documents))
	for _, d := range documents[:shown] {
		readers := console.Plain(d.Readers())
		table.Add(figure(d.Always), figure(d.Later), console.Muted(d.Kind), c.Out.Path(d.Path), readers)
	}
	c.Out.Table(table)
	if shown < len(documents) {
		c.Out.Line(console.Muted("and " + words.Count(len(documents)-shown, "more file") + "; --top 0 lists each"))
	}
}

func (p costPrinter) printAlways(c *command.Call, always *inspect.AlwaysReport) {
	if always == nil {
		return
	}
	table := console.Table{append(titles("ALWAYS", "PART"), console.Muted("FILE"))}
	shown, rest := p.shown(len(always.Parts)), always.Tokens
	for _, part := range always.Parts[:shown] {
		file := console.Plain("")
		if part.Path != "" {
			file = c.Out.Path(part.Path)
		}
		table.Add(figure(part.Tokens), console.Plain(string(part.Kind)), file)
		rest -= part.Tokens
	}
	if more := len(always.Parts) - shown; more > 0 {
		table.Add(figure(rest), console.Plain(words.Count(more, "more part")), console.Muted("--top 0 lists each"))
	}
	table.Add(figure(always.Tokens), console.Accent("the first request"))
	c.Out.Table(table)
	for _, sentence := range always.Summary {
		c.Out.Line(console.Plain(sentence))
	}
}

// printFiles starts with the skill's own file, whose count is the one that list and show give.
func (p costPrinter) printFiles(c *command.Call, skill cost.Skill) {
	files := slices.Clone(skill.Files)
	slices.SortStableFunc(files, func(a, b cost.File) int { return cmp.Compare(b.Tokens, a.Tokens) })
	if _, own, isListed := query.CopyAt(p.snapshot, skill.Path); isListed {
		files = slices.Insert(files, 0, cost.File{Path: own.Skill.FileName(), Tokens: tokens.Estimate(own.Skill.Size)})
	}
	if len(files) == 0 {
		return
	}
	table := console.Table{titles("TOKENS", "FILE")}
	for _, file := range files[:p.shown(len(files))] {
		table.Add(figure(file.Tokens), console.Plain(file.Path))
	}
	c.Out.Line()
	c.Out.Table(table)
}

func (p costPrinter) printPassages(c *command.Call, passages []cost.Passage) {
	if len(passages) == 0 {
		return
	}
	table := console.Table{append(titles("TOKENS", "SKILLS", "FIRST IN"), console.Muted("TEXT"))}
	for _, passage := range passages[:p.shown(len(passages))] {
		first := passage.Places[0]
		place := console.Plain(fmt.Sprintf("%s:%d", c.Out.Path(first.Path).Text, first.Line))
		table.Add(figure(passage.Tokens), figure(len(passage.Skills)), place, console.Muted(passage.Opening()))
	}
	c.Out.Table(table)
}

const figureWidth = len("9,999,999")

// figure is a number that ends at the right edge of its column.
func figure(n int) console.Span {
	return console.Plain(fmt.Sprintf("%*s", figureWidth, words.Number(n)))
}

// titles heads columns of figures, and then one column of text.
func titles(names ...string) []console.Span {
	var row []console.Span
	for _, name := range names[:len(names)-1] {
		row = append(row, console.Muted(fmt.Sprintf("%*s", figureWidth, name)))
	}
	return append(row, console.Muted(names[len(names)-1]))
}
