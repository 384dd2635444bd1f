package tension

import (
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
)

// reach says how much of a skill's work a text is about. A bare "keep it short" is only about that much.
type reach int

const (
	// wholeSkill is the reach under no title, or under one such as "Rules".
	wholeSkill reach = iota
	// unclear is the reach under a title whose words are not known.
	unclear
	// onePart is the reach under a title such as "Subject lines" or "Step 2".
	onePart
)

// setting is what the headings, labels and lead-ins around a text say about it.
type setting struct {
	// muted text gives no standing order: it is an example, a mistake, or holds only under a condition.
	muted bool
	reach reach
	// forbidding text lists things that must not be done.
	forbidding bool
	// occasions lists the requests that the skill is for. Its items are no orders, but its paragraphs may be.
	occasions bool
}

// under returns the setting of the text below a heading, a label or a lead-in.
func (s setting) under(title string) setting {
	g := grammar()
	title = strings.Trim(plainWords(title), " :.")
	if g.occasionsTitle.MatchString(title) {
		return setting{muted: s.muted, reach: max(s.reach, unclear), occasions: true}
	}
	s.muted = s.muted || g.notOrders.MatchString(title) || g.isConditional(title) || g.branch.MatchString(title)
	s.forbidding = g.forbiddingTitle.MatchString(title)
	switch {
	case g.partTitle.MatchString(title):
		s.reach = onePart
	case !s.forbidding && !isGeneral(title):
		s.reach = max(s.reach, unclear)
	}
	return s
}

// passage is a paragraph or a list item, with its lines joined.
type passage struct {
	text      string
	firstLine int
	// breaks are the offsets in text at which its further lines start.
	breaks []int
	setting
}

func (p passage) lineAt(offset int) int {
	passed, _ := slices.BinarySearch(p.breaks, offset+1)
	return p.firstLine + passed
}

// frame is a heading or a list item, with the setting that it gives to what is below it.
type frame struct {
	depth int
	setting
}

// outline follows a body line by line, and gathers its passages.
type outline struct {
	passages []passage
	headings []frame
	items    []frame
	// leadIn is the paragraph that introduces what follows it, such as "Avoid:", or "".
	leadIn string
	// open is the passage that the next line may continue, and lines are its lines so far.
	open     passage
	lines    []string
	length   int
	indent   int
	isItem   bool
	isQuoted bool
	// closer ends the comment or the example tag that is being passed over.
	closer string
}

// passages returns the prose of a body, without code, tables, quotations, comments and tagged examples.
func passages(body string, firstLine int) []passage {
	var o outline
	for line := range markdown.Lines(body) {
		if line.Kind == markdown.Prose {
			o.read(line.Text, firstLine+line.Number-1)
		} else {
			o.close()
			o.leadIn = ""
		}
	}
	o.close()
	return o.passages
}

func (o *outline) read(line string, number int) {
	g := grammar()
	text := strings.TrimSpace(line)
	indent := len(strings.ReplaceAll(line[:strings.Index(line, text)], "\t", "    "))
	level, title := markdown.Heading(line)
	isIndentedCode := indent >= 4 && len(o.lines) == 0 && len(o.items) == 0
	switch marker := g.listMarker.FindString(text); {
	case o.passesOver(text), text == "", text[0] == '|', isIndentedCode, g.noProse.MatchString(text):
		o.close()
	case level > 0:
		o.close()
		o.enterSection(level, title)
	case text[0] == '>':
		o.readQuoted(strings.TrimLeft(text, "> "), number)
	case marker != "":
		o.start(text[len(marker):], number, indent, true)
	case len(o.lines) == 0 || o.isQuoted || g.label.MatchString(text):
		o.start(text, number, indent, false)
	default:
		o.add(text)
	}
}

// passesOver reports whether a line is part of a comment or of a tagged example.
func (o *outline) passesOver(text string) bool {
	if o.closer == "" && strings.HasPrefix(text, "<!--") {
		o.closer = "-->"
	} else if tag := grammar().exampleTag.FindStringSubmatch(text); o.closer == "" && tag != nil {
		o.closer = "</" + tag[1]
	}
	if o.closer == "" {
		return false
	}
	if strings.Contains(text, o.closer) {
		o.closer = ""
	}
	return true
}

// readQuoted keeps a block quote only if it is a callout, such as "> **Important:** ...".
func (o *outline) readQuoted(text string, number int) {
	if o.isQuoted && len(o.lines) > 0 {
		o.add(text)
		return
	}
	o.start(text, number, 0, false)
	o.isQuoted = true
	o.open.muted = o.open.muted || !grammar().callout.MatchString(text)
}

func (o *outline) enterSection(level int, title string) {
	o.headings = slices.DeleteFunc(o.headings, func(f frame) bool { return f.depth >= level })
	o.items, o.leadIn = nil, ""
	within := innermost(o.headings).under(title)
	if level == 1 && len(o.passages) == 0 {
		within = setting{forbidding: within.forbidding} // The title names the whole skill.
	}
	o.headings = append(o.headings, frame{depth: level, setting: within})
}

func innermost(frames []frame) setting {
	if len(frames) == 0 {
		return setting{}
	}
	return frames[len(frames)-1].setting
}

func (o *outline) start(text string, number, indent int, isItem bool) {
	o.close()
	followsList := len(o.items) > 0
	o.items = slices.DeleteFunc(o.items, func(f frame) bool { return f.depth >= indent })
	if followsList && !isItem && len(o.items) == 0 {
		o.leadIn = ""
	}
	within := innermost(o.headings)
	switch {
	case len(o.items) > 0:
		within = innermost(o.items)
	case o.leadIn != "":
		within = within.under(o.leadIn)
	}
	within.forbidding = within.forbidding && isItem
	within.muted = within.muted || within.occasions && isItem
	o.open = passage{firstLine: number, setting: within}
	o.indent, o.isItem, o.isQuoted = indent, isItem, false
	o.add(text)
}

func (o *outline) add(text string) {
	if len(o.lines) > 0 {
		o.open.breaks = append(o.open.breaks, o.length)
	}
	o.lines = append(o.lines, text)
	o.length += len(text) + 1
}

func (o *outline) close() {
	if len(o.lines) == 0 {
		return
	}
	p := o.open
	p.text = strings.Join(o.lines, " ")
	o.lines, o.length = nil, 0
	if !p.muted {
		o.passages = append(o.passages, p)
	}
	switch {
	case o.isItem:
		below := p.under(lastSentence(p.text))
		below.muted = below.muted || grammar().opensWithCondition.MatchString(plainWords(p.text))
		o.items = append(o.items, frame{depth: o.indent, setting: below})
	case len(o.items) > 0:
	case grammar().leadIn.MatchString(p.text):
		o.leadIn = lastSentence(p.text)
	default:
		o.leadIn = ""
	}
}
