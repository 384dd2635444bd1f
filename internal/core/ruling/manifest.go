package ruling

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/manifestfile"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
)

// sides are the keys of a ruling's two lines.
var sides = []string{"line", "over"}

func pathTo(keys ...string) []string {
	return append([]string{"extensions", "skillbench", "rulings"}, keys...)
}

// Parse reads one entry of a manifest's rulings. Its lines are not looked for yet.
func Parse(entry frontmatter.Field) (Ruling, error) {
	value := entry.Value
	r := Ruling{ID: entry.Key, Say: words.OneLine(value.Get("say").String()), ManifestLine: entry.Line}
	r.Verdict = Verdict(cmp.Or(value.Get("verdict").String(), string(Wins)))
	if value.Get("verdict") == nil && r.Say != "" {
		r.Verdict = Instead
	}
	for _, side := range sides {
		line, err := parseLine(value.Get(side), side)
		if err != nil {
			return r, err
		}
		r.Lines = append(r.Lines, line)
	}
	return r, r.Check()
}

func parseLine(value *frontmatter.Value, side string) (Line, error) {
	skill, file := value.Get("skill").String(), value.Get("file").String()
	kept := Kept{Name: skill + file, Text: value.Get("text").String(), Digest: value.Get("digest").String()}
	switch {
	case (skill == "") == (file == ""):
		return Line{}, fmt.Errorf("it needs either skill: or file: below the key %s", side)
	case keyOf(kept.Text) == "" && kept.Digest == "":
		return Line{}, fmt.Errorf("it needs the words of the line, as text: below the key %s", side)
	}
	return Line{Skill: kept.Name, Text: kept.Text, IsInstructions: file != "", Kept: kept}, nil
}

// Check says why a ruling makes no sense, if it makes none.
func (r Ruling) Check() error {
	first, second := r.Lines[0], r.Lines[1]
	switch {
	case !slices.Contains(manifestfile.Verdicts, string(r.Verdict)):
		return fmt.Errorf("its verdict is %q, and not %s", r.Verdict, words.Or(manifestfile.Verdicts))
	case r.Verdict == Instead && r.Say == "":
		return fmt.Errorf("it has the verdict %s, but does not say what to do", Instead)
	case r.Verdict != Instead && r.Say != "":
		return fmt.Errorf("it says what to do, which goes only with the verdict %s", Instead)
	case first.Kept.Name == second.Kept.Name && first.IsInstructions == second.IsInstructions:
		return fmt.Errorf("both lines are in %s, and a file that contradicts itself needs an edit", first.Skill)
	case first.IsInstructions && second.IsInstructions:
		const format = "%s and %s are both instruction files, which skillbench never sends, so one of them needs an edit"
		return fmt.Errorf(format, first.Skill, second.Skill)
	}
	return nil
}

// NextID returns a number that no ruling of a manifest has.
func NextID(manifest []byte) string {
	text, _ := textfile.Decode(manifest)
	top, _ := frontmatter.ParseYAML(text, 1) // Write refuses a manifest that is not valid.
	highest := 0
	for _, entry := range top.Get(pathTo()...).Pairs() {
		number, _ := strconv.Atoi(entry.Key) // A name counts as 0.
		highest = max(highest, number)
	}
	return strconv.Itoa(highest + 1)
}

// setting is a key of a manifest with the text that it should have, or with "" if it should not be there.
type setting struct {
	path []string
	text string
}

// Write returns a manifest in which the ruling stands under its ID. All else stays as it is.
func Write(manifest []byte, r Ruling) ([]byte, error) {
	settings := []setting{{path: pathTo(r.ID, "verdict"), text: string(r.Verdict)}}
	var needless []setting
	add := func(text string, keys ...string) {
		if text == "" {
			needless = append(needless, setting{path: pathTo(keys...)})
		} else {
			settings = append(settings, setting{path: pathTo(keys...), text: text})
		}
	}
	for i, line := range r.Lines {
		skill, file := line.Kept.Name, ""
		if line.IsInstructions {
			skill, file = file, skill
		}
		add(skill, r.ID, sides[i], "skill")
		add(file, r.ID, sides[i], "file")
		add(line.Kept.Text, r.ID, sides[i], "text")
		add(line.Kept.Digest, r.ID, sides[i], "digest")
	}
	add(r.Say, r.ID, "say")
	return apply(manifest, append(settings, needless...)...)
}

// Remove returns a manifest without the ruling of an ID.
func Remove(manifest []byte, id string) ([]byte, error) {
	return apply(manifest, setting{path: pathTo(id)})
}

func apply(manifest []byte, settings ...setting) ([]byte, error) {
	for _, s := range settings {
		text, _ := textfile.Decode(manifest)
		doc, err := frontmatter.AsDocument(text)
		if err != nil {
			return nil, err
		}
		file := textfile.Open(manifest)
		switch {
		case s.text == "":
			err = doc.Unset(&file, s.path...)
		case doc.Fields.Get(s.path...).String() != s.text:
			err = doc.Set(&file, s.text, s.path...)
		}
		if err != nil {
			return nil, err
		}
		if manifest, err = file.Encode(); err != nil {
			return nil, err
		}
	}
	return manifest, nil
}
