package protocol

import "strings"

// Conflict is a row of the protocol's own conflict matrix, its section 6.
type Conflict struct {
	A          string `json:"a"`
	B          string `json:"b"`
	Conflict   string `json:"conflict"`
	Resolution string `json:"resolution"`
	Line       int    `json:"line"`
	// LabelA and LabelB are what stands in brackets after the names, which is usually the domain.
	LabelA string `json:"-"`
	LabelB string `json:"-"`
}

// Conflicts returns the rows of the matrix, with the skills' bare names.
func Conflicts(text string) []Conflict {
	_, tables := scan(text)
	var conflicts []Conflict
	for _, t := range tables {
		a, b, resolution := t.column("skill a"), t.column("skill b"), t.column("resolution")
		if a < 0 || b < 0 || resolution < 0 {
			continue
		}
		for i, row := range t.rows {
			conflicts = append(conflicts, Conflict{
				A:          bareName(t.text(row, a)),
				B:          bareName(t.text(row, b)),
				Conflict:   t.text(row, t.column("conflict")),
				Resolution: t.text(row, resolution),
				Line:       t.line + 2 + i,
				LabelA:     bracketed(t.text(row, a)),
				LabelB:     bracketed(t.text(row, b)),
			})
		}
	}
	return conflicts
}

func bareName(cell string) string {
	name, _, _ := strings.Cut(cell, "(")
	return strings.Trim(name, " `*/")
}

func bracketed(cell string) string {
	_, label, _ := strings.Cut(cell, "(")
	return strings.Trim(label, " `*)")
}
