package orders

import (
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
)

// setting is what the headings and lead-ins around a text say about it.
type setting struct {
	// muted text gives no order: it is an example or a mistake.
	muted bool
	// listsOthers is set if lists and tables hold something else than orders, such as the requests that a skill is for.
	listsOthers bool
	// forbidding text lists things that must not be done.
	forbidding bool
	// condition is that of a heading or a lead-in, such as "If the tests fail:".
	condition string
	// title holds the terms of the nearest heading or lead-in.
	title []string
	// isUnderName is set if that heading is the skill's own name.
	isUnderName bool
}

// under returns the setting of the text below a heading or a lead-in.
func (r *Reader) under(s setting, title string) setting {
	const longestTitle = 8
	tokens := r.tokenize(title)
	s.forbidding, s.isUnderName, s.title = false, false, termsOf(tokens)
	for i, t := range tokens {
		isUse := t.lower == "use" && slices.ContainsFunc(tokens, func(t token) bool { return t.lower == "when" })
		switch isTitleWord := len(tokens) <= longestTitle || i == len(tokens)-2; {
		case t.is(mutingTitle) && isTitleWord, t.lower == "e.g":
			s.muted = true
		case t.is(listingTitle) && isTitleWord, isUse && len(tokens) <= longestTitle:
			s.listsOthers, s.condition = true, ""
		case t.is(forbiddingTitle) && len(s.title) <= 2 && !slices.ContainsFunc(tokens[:i], isPlainDo) &&
			(t.is(ban) || len(specific(termsOf(tokens[i+1:]))) == 0): // "Don't repeat yourself" heads no such list.
			s.forbidding = true
		case i == 0 && t.is(conditional):
			s.condition = strings.Trim(title, "*_: ")
		}
	}
	return s
}

// isPlainDo finds the first half of a title such as "Do and don't".
func isPlainDo(t token) bool { return t.lower == "do" || t.lower == "do's" || t.lower == "dos" }

// form is the kind of Markdown that a passage is.
type form int

const (
	paragraph form = iota
	item
	tableRow
	heading
)

// passage is a paragraph, a list item, a row of a table or a heading, with its lines joined.
type passage struct {
	text      string
	form      form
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

// outline follows a body line by line, and hands on its passages.
type outline struct {
	reader *Reader
	visit  func(passage)

	headings, items []frame
	// leadIn is set below a paragraph that introduces what follows it, such as "Avoid:".
	leadIn *setting
	// table is set below the head of a table.
	table *setting
	// open is the passage that the next line may continue.
	open   passage
	indent int
	// closer ends the comment or the example tag that is being passed over.
	closer string
}

// eachPassage visits the prose of a body, without code, quotations, comments and tagged examples.
func (r *Reader) eachPassage(body string, firstLine int, visit func(passage)) {
	o := outline{reader: r, visit: visit}
	for line := range markdown.Lines(body) {
		if line.Kind == markdown.Prose {
			o.read(line.Text, firstLine+line.Number-1)
		} else {
			o.close()
			o.leadIn = nil
		}
	}
	o.close()
}

// longestPassage, in bytes, keeps the work for a paragraph of thousands of lines in step with its length.
const longestPassage = 2000

func (o *outline) read(line string, number int) {
	text := strings.TrimSpace(line)
	margin := line[:strings.Index(line, text)]
	indent := len(margin) + 3*strings.Count(margin, "\t")
	level, title := markdown.Heading(line)
	isIndentedCode := indent >= 4 && o.open.text == "" && len(o.items) == 0
	if !strings.HasPrefix(text, "|") {
		o.table = nil
	}
	switch content, isItem := withoutMarker(text); {
	case o.passesOver(text), text == "", isImport(text), isIndentedCode, text[0] == '<' && strings.HasSuffix(text, ">"), isRule(text):
		o.close()
	case level > 0:
		o.enterSection(level, title, number)
	case text[0] == '|':
		o.readRow(text, number)
	case text[0] == '>':
		o.readQuoted(strings.TrimLeft(text, "> "), number)
	case isItem:
		o.start(content, number, indent, item)
	case o.open.text == "" || len(o.open.text) > longestPassage,
		strings.HasPrefix(text, "**") || words.HasAnySuffix(o.open.text, ":", ":**"):
		o.start(text, number, indent, paragraph)
	default:
		o.open.breaks = append(o.open.breaks, len(o.open.text)+1)
		o.open.text += " " + text
	}
}

// isImport recognises a line of an instruction file such as "@AGENTS.md".
func isImport(text string) bool { return strings.HasPrefix(text, "@") && !strings.Contains(text, " ") }

func isRule(text string) bool { return strings.TrimLeft(text, "-=*_|: ") == "" }

// withoutMarker takes the bullet, the number and the check box off a list item.
func withoutMarker(text string) (content string, isItem bool) {
	marker, content, _ := strings.Cut(text, " ")
	isNumber := len(marker) > 1 && strings.Trim(marker[:len(marker)-1], "0123456789") == "" &&
		words.HasAnySuffix(marker, ".", ")")
	if !isNumber && marker != "-" && marker != "*" && marker != "+" && marker != "•" {
		return text, false
	}
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		content = strings.TrimPrefix(content, box)
	}
	return strings.TrimSpace(content), true
}

// passesOver reports whether a line is part of a comment or of a tagged example.
func (o *outline) passesOver(text string) bool {
	if o.closer == "" && strings.HasPrefix(text, "<") {
		tag := strings.ToLower(text[1:strings.IndexAny(text+" ", " >")])
		if strings.HasPrefix(tag, "!--") {
			o.closer = "-->"
		} else if words.ContainsAny(tag, "example", "bad", "good") && tag[0] != '/' {
			o.closer = "</" + text[1:1+len(tag)]
		}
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
	o.close()
	if strings.HasPrefix(text, "**") && !strings.HasPrefix(text, `**"`) {
		o.start(text, number, 0, paragraph)
	}
}

// readRow takes the head of a table for a title, which may say that its rows are mistakes.
func (o *outline) readRow(text string, number int) {
	o.close()
	text = strings.Trim(text, "| ")
	if o.table == nil {
		head := o.within()
		for cell := range strings.SplitSeq(text, "|") {
			column := o.reader.under(head, cell)
			head.muted = column.muted || column.forbidding
		}
		o.table = &head
		return
	}
	o.open = passage{text: text, form: tableRow, firstLine: number, setting: *o.table}
	o.close()
}

func (o *outline) enterSection(level int, title string, number int) {
	o.close()
	o.headings = slices.DeleteFunc(o.headings, func(f frame) bool { return f.depth >= level })
	o.items, o.leadIn = nil, nil
	around := o.within()
	inside := o.reader.under(around, title)
	if level == 1 && len(o.headings) == 0 {
		inside = setting{title: inside.title, isUnderName: true} // The title names the whole skill.
	} else if !inside.muted && !inside.forbidding && !inside.listsOthers {
		title, _ = withoutMarker(title)
		o.visit(passage{text: title, form: heading, firstLine: number, setting: around})
	}
	o.headings = append(o.headings, frame{depth: level, setting: inside})
}

func (o *outline) within() setting {
	switch {
	case len(o.items) > 0:
		return o.items[len(o.items)-1].setting
	case o.leadIn != nil:
		return *o.leadIn
	case len(o.headings) > 0:
		return o.headings[len(o.headings)-1].setting
	}
	return setting{}
}

func (o *outline) start(text string, number, indent int, kind form) {
	o.close()
	o.items = slices.DeleteFunc(o.items, func(f frame) bool { return f.depth >= indent })
	if kind != item && len(o.items) == 0 && (o.leadIn == nil || !o.leadIn.muted || o.open.form == item) {
		o.leadIn = nil
	}
	o.open, o.indent = passage{text: text, form: kind, firstLine: number, setting: o.within()}, indent
	o.open.forbidding = o.open.forbidding && kind == item
	if kind != item && len(o.items) == 0 {
		o.leadIn = nil
	}
}

func (o *outline) close() {
	p := o.open
	if p.text == "" {
		return
	}
	o.open.text = ""
	if !p.muted && (!p.listsOthers || p.form == paragraph) {
		o.visit(p)
	}
	below := p.setting
	isBoldLabel := strings.HasPrefix(p.text, "**") && strings.HasSuffix(p.text, "**") &&
		strings.Count(p.text, "**") == 2
	leadsIn := words.HasAnySuffix(p.text, ":", ":**") || isBoldLabel
	if leadsIn {
		below = o.reader.under(below, p.text[strings.LastIndex(p.text, ". ")+1:])
	}
	if p.form == item {
		o.items = append(o.items, frame{depth: o.indent, setting: below})
	} else if leadsIn && len(o.items) == 0 {
		o.leadIn = &below
	}
}
