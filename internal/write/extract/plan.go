package extract

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/generated"
	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// Request names a section of a skill's own file by its heading, by the line of that heading, or by both.
type Request struct {
	Heading string
	Line    int
	// To is the new file, from the skill's folder. It is named after the heading if it is "".
	To string
	// When completes the sentence "Read this file when".
	When string
	// Unsaved holds an editor's texts by path, with LF line ends. They count in place of their files.
	Unsaved map[string]string
}

// Check refuses a skill from which no section can be moved.
func Check(skill *model.Skill, text string) error {
	why := authoring.WhyFixed(skill, text)
	switch {
	case why != "":
	case !skill.OwnsFolder():
		why = "this " + skill.FileKind().Noun + " has no folder of its own; make it a SKILL.md in a folder first"
	case filepath.Dir(paths.Real(skill.Path)) != paths.Real(skill.Dir()):
		why = "its file is a link to " + paths.Real(skill.Path) + "; move the section there"
	default:
		return nil
	}
	return fmt.Errorf("no section of %s can be moved: %s", skill.Name, why)
}

type planner struct {
	linker
	snapshot *layers.Snapshot
	request  Request
	move     Move
}

// Plan works out the move of a section, and writes nothing.
func Plan(s *layers.Snapshot, skill *model.Skill, request Request) (Move, error) {
	if err := Check(skill, ""); err != nil {
		return Move{}, err
	}
	p := planner{snapshot: s, request: request}
	p.dir, p.source = skill.Dir(), filepath.Base(skill.Path)
	source, err := p.open(skill.Path)
	if err != nil {
		return Move{}, err
	}
	if err := Check(skill, source.text); err != nil {
		return Move{}, err
	}
	sections := headingsOf(source.text)
	chosen, err := find(sections, request)
	if err != nil {
		return Move{}, fmt.Errorf("%s: %w", query.Place(s).Short(skill.Path), err)
	}
	section := sections[chosen]
	if err := p.chooseTarget(section.Title); err != nil {
		return Move{}, err
	}
	p.move = Move{Name: skill.Name, Source: skill.Path, Path: filepath.Join(p.dir, p.target), Section: section.Title}
	if err := p.split(source, sections, chosen); err != nil {
		return Move{}, err
	}
	if err := p.relinkOthers(skill); err != nil {
		return Move{}, err
	}
	if err := p.relinkOutside(skill); err != nil {
		return Move{}, err
	}
	p.move.Message = fmt.Sprintf("moved “%s” of %s to %s, which takes about %s out of its body",
		section.Title, skill.Name, p.target, words.Count(p.move.TokensSaved, "token"))
	return p.move, nil
}

func (p *planner) chooseTarget(title string) error {
	isGap := func(r rune) bool { return r == '-' }
	name := strings.Join(strings.FieldsFunc(markdown.Slug(title), isGap), "-")
	const longestName = 60
	if runes := []rune(name); len(runes) > longestName {
		name = strings.TrimRight(string(runes[:longestName]), "-")
	}
	if name == "" || name == "skill" || name == "claude" || name == "agents" || name == "gemini" {
		name = strings.TrimPrefix(name+"-section", "-") // Agents load files of those names by themselves.
	}
	to := cmp.Or(p.request.To, "references/")
	if strings.HasSuffix(filepath.ToSlash(to), "/") {
		to += name + ".md"
	}
	if !filepath.IsAbs(to) {
		to = filepath.Join(p.dir, to)
	}
	relative, isInside := paths.Within(p.dir, filepath.Clean(to))
	p.target = filepath.ToSlash(relative)
	switch {
	case !isInside || strings.HasPrefix(p.request.To, "~"):
		return fmt.Errorf("%s lies outside the skill's folder; choose a path such as references/%s.md", p.request.To, name)
	case !markdown.IsFile(to):
		return fmt.Errorf("%s is not a Markdown file; choose a name that ends in .md", p.target)
	case strings.EqualFold(path.Base(p.target), "SKILL.md"):
		return fmt.Errorf("%s would be read as a skill; choose another name", p.target)
	}
	return nil
}

// ErrTargetExists refuses a new file that is there already.
var ErrTargetExists = errors.New("exists already, and is never overwritten")

// create adds the new file to the folder of one copy of the skill.
func (p *planner) create(dir string, data []byte) error {
	file := filepath.Join(dir, p.target)
	short := query.Place(p.snapshot).Short(file)
	if _, isOpen := p.request.Unsaved[file]; isOpen || paths.Exists(file) {
		return fmt.Errorf("%s %w", short, ErrTargetExists)
	}
	existing := filepath.Dir(file)
	for !paths.Exists(existing) {
		existing = filepath.Dir(existing)
	}
	if _, isInside := paths.Within(paths.Real(dir), paths.Real(existing)); !isInside {
		return fmt.Errorf("a link would put %s outside the skill's folder; choose another folder", short)
	}
	p.move.Edits = append(p.move.Edits, changeset.Edit{Path: file, After: data, IsNew: true})
	return nil
}

// file is a text file that is being changed. Its document keeps the encoding and the line ends.
type file struct {
	changeset.Edit
	onDisk   []byte
	document textfile.Document
	text     string
}

func (p *planner) open(path string) (*file, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	f := &file{Edit: changeset.Edit{Path: path, Before: data}, onDisk: data, document: textfile.Open(data)}
	if text, isUnsaved := p.request.Unsaved[path]; isUnsaved {
		f.document.Splice(0, len(f.document.Lines), strings.Split(text, "\n")...)
		f.Before, err = f.document.Encode()
	}
	var lines []string
	for _, line := range f.document.Lines {
		lines = append(lines, line.Text)
	}
	f.text = strings.Join(lines, "\n")
	return f, err
}

func (f *file) setLines(lines []string) {
	for i, line := range lines {
		f.document.Lines[i].Text = line
	}
}

// replace adds the edit of a file and of its identical copies, and returns the paths of all of them.
func (p *planner) replace(f *file) (written []string, err error) {
	if f.After, err = f.document.Encode(); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	written = append([]string{f.Path}, query.Twins(p.snapshot, f.Path, f.onDisk)...)
	for _, path := range written {
		f.Path = path
		p.move.Edits = append(p.move.Edits, f.Edit)
	}
	return written, nil
}

// endFiller matches the lines at a section's end that lead up to the next section, and so stay.
var endFiller = work.LazyRegexp(`^\s*(<a\s+(id|name)=[^>]*>\s*(</a>)?)?\s*$`)

// split leaves the heading where it is, with a line that points to the new file.
func (p *planner) split(source *file, sections []markdown.Section, chosen int) error {
	section := sections[chosen]
	lines := strings.Split(source.text, "\n")
	start, below, end := section.Line-1, section.TextLine-1, section.EndLine-1
	for end > below && endFiller().MatchString(lines[end-1]) {
		end--
	}
	if end == below {
		return fmt.Errorf("the section %q is empty, so there is nothing to move", section.Title)
	}
	movedText := strings.Join(lines[start:end], "\n")
	p.mapAnchors(sections, chosen, movedText)
	kept, moved := p.relink(source.text, p.source, p.source), p.relink(source.text, p.source, p.target)
	header := frontmatter.Parse(source.text).BodyLine - 1
	copy(kept, lines[:max(0, header)])
	outside := func(lines []string) []string { return slices.Concat(lines[:below], lines[end:]) }

	reference := slices.Concat(moved[start:end], definitionsFor(moved[start:end], outside(moved)), []string{""})
	title := markdown.PlainTitle(section.Title)
	when := cmp.Or(strings.TrimRight(words.OneLine(p.request.When), ". "), `the task comes to "`+title+`"`)
	when = strings.TrimPrefix(when, "when ")
	pointer := fmt.Sprintf("Read [%s](%s) when %s.", p.target, markdown.LinkTo(p.target), when)
	stub := slices.Concat([]string{"", pointer}, definitionsFor(outside(kept), kept[below:end]))
	if end < len(lines) && lines[end] != "" {
		stub = append(stub, "")
	}
	data := []byte(strings.Join(reference, source.document.EndNear(start)))
	source.setLines(kept)
	source.document.Splice(below, end, stub...)
	p.move.Text = strings.Join(slices.Concat(kept[:below], stub, kept[end:]), "\n")
	p.move.Line = below + 2
	p.move.TokensSaved = max(0, tokens.Estimate(len(source.text))-tokens.Estimate(len(p.move.Text)))
	p.move.Notes = lostInReference(movedText)
	copies, err := p.replace(source)
	for _, copied := range copies {
		err = cmp.Or(err, p.create(filepath.Dir(copied), data))
	}
	if len(copies) > 1 {
		p.move.Notes = append(p.move.Notes, "each identical copy of the skill gets the same change")
	}
	return err
}

var placeholder = work.LazyRegexp(
	"(?m)\\$ARGUMENTS(\\[\\d+\\])?|\\$\\d\\b|\\$\\{CLAUDE_\\w+\\}|\\{\\{[^{}\n]+\\}\\}|\\B!`[^`\n]+`|^```!")

// lostInReference names what an agent fills in or runs only in a skill's own file.
func lostInReference(text string) []string {
	var found []string
	for _, match := range placeholder().FindAllString(text, -1) {
		if !slices.Contains(found, match) {
			found = append(found, match)
		}
	}
	if found == nil {
		return nil
	}
	const mostNamed = 6
	return []string{"a reference file is read as it is written, so no agent fills in or runs " +
		words.Some(found, mostNamed, "other") + " there; move back what depends on that"}
}

func (p *planner) relinkOthers(skill *model.Skill) error {
	resources, err := skill.Resources()
	if err != nil {
		return err
	}
	seen := map[string]bool{paths.Real(skill.Path): true}
	for _, resource := range resources {
		real := paths.Real(resource.File())
		if !markdown.IsFile(resource.Path) || resource.Refused != "" || seen[real] {
			continue
		}
		seen[real] = true
		other, err := p.open(resource.File())
		if err != nil {
			p.move.Notes = append(p.move.Notes, "the links of "+resource.Path+" were not checked: "+err.Error())
			continue
		}
		lines := p.relink(other.text, resource.Path, resource.Path)
		if strings.Join(lines, "\n") == other.text {
			continue
		}
		if generated.Is(other.text) {
			return fmt.Errorf("%s links to that section, and is generated; change its template first", resource.Path)
		}
		other.setLines(lines)
		if _, err := p.replace(other); err != nil {
			return err
		}
	}
	return nil
}
