package widget

// SetInPlace is Set for a text that changes while it is read. If the reader has left the top or the first link, the
// row at the top of the view and the link under the cursor stay the same, wherever they now stand in the text.
func (p *Pager) SetInPlace(rows []Row) {
	if p.top != (position{}) {
		p.top.row = sameRow(p.rows, rows, p.top.row)
	}
	if p.link > 0 {
		p.link = sameRow(p.rows, rows, p.link)
	}
	p.Set(rows)
}

// sameRow returns the index in after of the row that has an index in before. If that row is gone, the next one that
// is left takes its place. Rows that read alike are told apart by their order.
func sameRow(before, after []Row, index int) int {
	places := map[string][]int{}
	for i, row := range after {
		text := row.Line.String()
		places[text] = append(places[text], i)
	}
	for i, row := range before {
		text := row.Line.String()
		left := places[text]
		if len(left) == 0 {
			continue
		}
		if i >= index {
			return left[0]
		}
		places[text] = left[1:]
	}
	return index
}
