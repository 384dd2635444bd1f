package manage

import (
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/tui/internal/pane"
)

// CreateLinked calls open with the file that a link leads to, and creates that file if it is missing.
// If the place has no text, its file is read.
func (m Manager) CreateLinked(at authoring.LinkAt, open func(pane.Place)) {
	s := m.Host.Snapshot()
	pane.Try(m.Host, func() (authoring.Outcome, error) {
		if at.Text == "" {
			data, err := textfile.Read(at.Path)
			if err != nil {
				return authoring.Outcome{}, err
			}
			at.Text, _ = textfile.Decode(data)
		}
		return authoring.CreateLinked(s, at, m.Getenv)
	}, func(outcome authoring.Outcome) {
		m.Host.Reload(func() {
			const belowTitle = 3
			m.Host.Say(outcome.Message)
			open(pane.Place{Path: outcome.Path, Line: belowTitle})
		})
	})
}
