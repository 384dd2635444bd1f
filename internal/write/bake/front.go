package bake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/baked"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// frontPage returns SKILL.md.
func (o *oven) frontPage() (string, error) {
	requests, err := preview.Requests(o.Plan, preview.Options{NoProtocol: true})
	if err != nil {
		return "", err
	}
	header := "---\n" +
		frontmatter.PortableLine("name", o.Name) +
		frontmatter.PortableLine("description", cmp.Or(o.Description, o.describe())) +
		frontmatter.PortableLine("license", o.licenseKey()) +
		o.restrictionLines() +
		"metadata:\n" +
		frontmatter.PortableLine("  "+baked.MarkKey, o.Plan.Expression.String()) +
		"---"
	blocks := []string{header, "# " + o.Name, o.opening()}
	for i, request := range requests {
		blocks = append(blocks, o.stage(i+1, request)...)
	}
	if lines := o.lastWords(); lines != nil {
		blocks = append(blocks, "## The final result", bullets(lines))
	}
	// The links keep both files with the skill where it owns only what it links to.
	const closing = "For people, and not needed for the work: skillbench baked this skill, as [%s](%[1]s) records, " +
		"from the skills in [%[2]s](%[2]s). To change it, edit those skills and run `skillbench bake %s`."
	blocks = append(blocks, fmt.Sprintf(closing, baked.RecordFile, licensesFile, o.Name))
	return strings.Join(blocks, "\n\n") + "\n", nil
}

func bullets(lines []string) string { return "- " + strings.Join(lines, "\n- ") }

func (o *oven) opening() string {
	const safety = "Safety and accuracy come first, whatever any of these files says. " +
		"Where one of them calls for another that is listed here, read the file given here."
	stages := len(o.Plan.Stages)
	if stages == 1 {
		return "Read the files below, and then do what the user asked. " + safety
	}
	const order = "Work through these %d stages in order. Read a stage's files when you reach it, and not before. " +
		"Give the user the result of the last stage, and no earlier draft.\n\n" +
		"All stages share this one conversation: there is no separate context for each. " +
		"So once a stage is done, set its instructions aside, and carry on with its result alone. "
	return fmt.Sprintf(order, stages) + safety
}

// stage returns the paragraphs of one stage, which is counted from 1.
func (o *oven) stage(number int, request preview.Request) (blocks []string) {
	if len(o.Plan.Stages) > 1 {
		input := "Work on the user's request."
		if number > 1 {
			input = fmt.Sprintf("Work on the result of stage %d. "+
				"Keep its structure: headings, tables, code blocks and frontmatter.", number-1)
		}
		blocks = append(blocks, fmt.Sprintf("## Stage %d: %s", number, o.activeIn(number)), input)
	}
	blocks = append(blocks, bullets(o.readings(number)))
	if lines := o.decisions(number); lines != nil {
		blocks = append(blocks, "Who decides what:", bullets(lines))
	}
	for _, part := range request.User {
		if part.Kind == preview.OutputPart {
			blocks = append(blocks, inert(part.Text.String()))
		}
	}
	return blocks
}

func (o *oven) activeIn(number int) string {
	var labels []string
	for _, m := range o.Plan.Stages[number-1].InRole(sip.Active) {
		labels = append(labels, o.partNamed(m.Skill.Name).label)
	}
	return words.And(labels)
}

// readings tell the agent which files to read in a stage, and to what end.
func (o *oven) readings(number int) (lines []string) {
	link := func(skill *model.Skill) string {
		p := o.partNamed(skill.Name)
		return fmt.Sprintf("[%s](%s)", p.label, p.at(p.textFile))
	}
	for i, m := range o.Plan.Stages[number-1].Members {
		line := "Read " + link(m.Skill) + " in full, and follow it."
		if m.Role == sip.Advisory {
			line = "Read " + link(m.Skill) + " as advice only: draw on it for accuracy, and let it decide nothing."
		}
		switch arguments := m.Call.Args; {
		case arguments == "":
		case arguments == inert(arguments) && !strings.ContainsAny(arguments, "`\r\n"):
			line += " Its arguments: `" + arguments + "`."
		default:
			file := fmt.Sprintf("arguments/%d-%d.txt", number, i+1)
			o.add(file, arguments+"\n")
			line += fmt.Sprintf(" Its arguments are in [%s](%[1]s).", file)
		}
		lines = append(lines, line)
	}
	for _, handoff := range o.Plan.Handoffs(number) {
		const format = "Read %s only if %s needs to hand work over to it (%s), and follow it for that work."
		when := cmp.Or(phrase(handoff.When), "as its instructions say")
		lines = append(lines, fmt.Sprintf(format, link(handoff.Target), o.partNamed(handoff.From).label, when))
	}
	return slices.Compact(lines)
}

// expanded matches what agents replace, run or attach when they find it in a SKILL.md.
var expanded = work.LazyRegexp("\\$[\\w{]|!`|```!|(?:^|\\s)@\\S")

// inert puts a space into whatever an agent would expand in a text.
func inert(text string) string {
	spaced := strings.NewReplacer("$", "$ ", "!`", "! `", "`!", "` !", "@", "@ ")
	return expanded().ReplaceAllStringFunc(text, spaced.Replace)
}

// phrase makes a source's words fit into a sentence of SKILL.md.
func phrase(text string) string {
	return inert(strings.ReplaceAll(words.OneLine(text), "](", "] ("))
}

var (
	sentenceEnd = work.LazyRegexp(`[\pL\pN)]{2}[.!?] \p{Lu}|。`)
	// claim matches the marks by which a description claims a slash command or a phrase, and those that Claude refuses.
	claim = work.LazyRegexp("(^|[\\s'(‘])/|[\"“”`<>]")
)

// describe names the stages, and takes the first sentence of each source's description. It leaves the sources'
// commands and phrases to them, or the baked skill would be their rival.
func (o *oven) describe() string {
	var stages []string
	var active []*part
	for i, stage := range o.Plan.Stages {
		stages = append(stages, o.activeIn(i+1))
		for _, m := range stage.InRole(sip.Active) {
			if p := o.partNamed(m.Skill.Name); !slices.Contains(active, p) {
				active = append(active, p)
			}
		}
	}
	const longestLead, longestSummary, shortestSummary = 300, 240, 40
	text := words.Shorten("Applies "+strings.Join(stages, ", then "), longestLead) + "."
	use := " Use when the user asks for " + o.Name + ", or wants all of this done in one go."
	share := min(longestSummary, (model.MaxDescriptionLength-len(text)-len(use))/len(active)-1)
	for _, p := range active {
		if summary := firstSentence(p.Skill.Description); summary != "" && share >= shortestSummary {
			text += " " + words.Shorten(p.label+": "+summary, share)
		}
	}
	return text + use
}

func firstSentence(description string) string {
	text := words.OneLine(description)
	for claim().MatchString(text) {
		text = claim().ReplaceAllString(text, "$1")
	}
	if at := sentenceEnd().FindStringIndex(text); at != nil {
		ending, _, _ := strings.Cut(text[at[0]:at[1]], " ")
		return text[:at[0]] + ending
	}
	if text == "" {
		return ""
	}
	return strings.TrimRight(text, ".") + "."
}
