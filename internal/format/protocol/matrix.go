package protocol

import "strings"

// Conflict is a row of the protocol's own conflict matrix, its section 6.
type Conflict struct {
	A          string `json:"a"`
	B          string `json:"b"`
	Conflict   string `json:"conflict"`
	Resolution string `json:"resolution"`
	Line       int    `json:"line"`
}

// Conflicts returns the rows of the matrix, with the skills' bare names.
func Conflicts(text string) []Conflict {
	_, tables := scan(text)
	var conflicts []Conflict
	for _, t := range tables {
		a, b, resolution := t.column("skill a"), t.column("skill b"), t.column("resolution")
		for i := 0; min(a, b, resolution) >= 0 && i < len(t.rows); i++ {
			name := func(column int) string {
				bare, _, _ := strings.Cut(t.text(t.rows[i], column), "(")
				return strings.Trim(bare, " `*/")
			}
			conflicts = append(conflicts, Conflict{name(a), name(b), t.text(t.rows[i], t.column("conflict")), t.text(t.rows[i], resolution), t.line + 2 + i})
		}
	}
	return conflicts
}
